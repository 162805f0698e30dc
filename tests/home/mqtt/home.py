"""Running the MQTT output against a broker, and reading what it has sent."""

import json
from contextlib import closing

from app.home.mqtt import Mqtt
from app.media.sources.feed import SourceState
from app.visits.results import Result
from tests.outputs.waiting import wait_for

STATUS = "familiar/home/status"
EVENT, LAST, SNAPSHOT = (f"familiar/home/camera/door/{leaf}" for leaf in ("event", "last", "snapshot"))
ANN_IN_VIEW, BOB_IN_VIEW = (f"familiar/home/person/{person}/in_view" for person in (1, 2))


def connected(broker, people, node="home", sources=("door",), snapshots=True, login=""):
    url = f"{broker.url}/{node}".replace("://", f"://{login}")
    cameras = sources if isinstance(sources, dict) else dict.fromkeys(sources, SourceState("up"))
    return closing(Mqtt(url, lambda: cameras, lambda: people, snapshots, broker.ca_file))


def run_until(mqtt, condition):
    return wait_for(lambda: mqtt.write(Result(None)) or condition())


def retained_once(mqtt, broker, condition=lambda retained: retained.get(STATUS) == b"online"):
    return run_until(mqtt, lambda: condition(retained := broker.retained()) and retained)


def events(messages, topic=EVENT):
    return [json.loads(message.payload) for message in messages if message.topic == topic]


def mentions(retained, *words):
    return [topic for topic, payload in retained.items() if any(word.encode() in payload for word in words)]
