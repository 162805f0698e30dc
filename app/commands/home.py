"""The options for a home's automation, which `webcam` and `web` share: MQTT, alerts and Frigate."""

import argparse
import re
from collections.abc import Iterator

from app.commands import options
from app.errors import UsageError
from app.faces.reader import FaceReader
from app.media.sources.feed import SourceState
from app.outputs.output import Output
from app.runtime.loop import Loop
from app.runtime.pauses import Pauses
from app.store.store import Store
from app.visits.alerts import COOLDOWN, AlertRules

_NEEDS = {
    "mqtt": ("mqtt_snapshots", "mqtt_commands", "mqtt_ca", "alert_cooldown", "alert_source", "frigate"),
    "frigate": ("frigate_ca", "frigate_topic"),
}


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("Home Assistant and MQTT").add_argument
    add("--mqtt", metavar="URL", help="publish visits and alerts to mqtt://USER@HOST")
    add("--mqtt-snapshots", action="store_true", help="send pictures too")
    add(
        "--mqtt-commands", action="store_true", help="let the broker's users pause cameras, and name or ignore visitors"
    )
    add("--mqtt-ca", type=options.path, metavar="FILE", help="the authority that signed the broker's certificate")
    add(
        "--alert-cooldown",
        type=options.amount,
        metavar="SECONDS",
        help=f"how long a visitor must be away to raise another alert (default: {COOLDOWN})",
    )
    add("--alert-source", action="append", metavar="NAME", help="a camera that raises alerts (default: all do)")

    add = parser.add_argument_group("Frigate").add_argument
    add("--frigate", metavar="URL", help="name the people whom the Frigate at http://HOST:5000 finds")
    add("--frigate-topic", type=_prefix, metavar="PREFIX", help="its topic_prefix (default: frigate)")
    add("--frigate-ca", type=options.path, metavar="FILE", help="the authority that signed its certificate")


def check_options(given: argparse.Namespace, sources: list[str]) -> None:
    for needed, dependents in _NEEDS.items():
        for option in dependents:
            value = getattr(given, option)
            if value is not None and value is not False and not getattr(given, needed):
                raise UsageError(f"--{option.replace('_', '-')} needs --{needed} URL. Give that too.")
    # Frigate's cameras, and those that post photos to the page, are not known yet.
    if sources and not given.frigate and not given.web and (unknown := set(given.alert_source or ()) - set(sources)):
        raise UsageError(f"--alert-source {min(unknown)} is not a source. The sources are: {', '.join(sources)}.")


def alert_rules(given: argparse.Namespace) -> AlertRules | None:
    cooldown = COOLDOWN if given.alert_cooldown is None else given.alert_cooldown
    return AlertRules(cooldown, given.alert_source) if given.mqtt else None


def pauses(given: argparse.Namespace, store: Store) -> Pauses:
    """An earlier run's pauses hold only where there is a switch to end them."""
    return Pauses(store if given.mqtt_commands else None)


def open_outputs(given: argparse.Namespace, loop: Loop, reader: FaceReader) -> Iterator[Output]:
    if not given.mqtt:
        return
    from app.home.frigate.client import Client
    from app.home.frigate.follower import Follower
    from app.home.mqtt import Mqtt

    frigate = Follower(Client(given.frigate, given.frigate_ca), loop, reader) if given.frigate else None

    def cameras() -> dict[str, SourceState]:
        return (frigate.cameras() if frigate else {}) | loop.sources()

    commanded = loop if given.mqtt_commands else None
    mqtt = Mqtt(given.mqtt, cameras, loop.names, given.mqtt_snapshots, given.mqtt_ca, commanded, loop.engine.store)
    yield mqtt
    if frigate:
        frigate.start(mqtt.link, given.frigate_topic or "frigate")
        yield frigate


def _prefix(text: str) -> str:
    if not (re.fullmatch(r"[^#+]+", prefix := text.strip().rstrip("/")) and prefix.isprintable()):
        raise argparse.ArgumentTypeError("write it as in Frigate's mqtt.topic_prefix, with no # or +")
    return prefix
