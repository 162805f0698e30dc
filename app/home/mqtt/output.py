"""What the broker is told about cameras, visits and people."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from app.home.mqtt.address import parse_address
from app.home.mqtt.commands import Commands
from app.home.mqtt.discovery import Discovery
from app.home.mqtt.link import Link
from app.home.mqtt.pictures import SLOTS, AlertPictures
from app.home.mqtt.presence import Presence
from app.home.mqtt.topics import Topics, camera_key, default_node
from app.media.sources.feed import SourceState
from app.outputs.records import event_record
from app.runtime.loop import Loop
from app.store.store import Store
from app.visits.results import Event, Result

_QUEUED_ALERTS = 30  # More would outlast a longer outage, and then flood the phone.
_HEALTH = {"connecting": b"connecting", "up": b"online", "down": b"offline", "ended": b"offline"}


class Mqtt:
    """Publishes to a broker. Its absence is logged, and stops nothing."""

    def __init__(
        self,
        url: str,
        cameras: Callable[[], Mapping[str, SourceState]],
        people: Callable[[], Mapping[int, str]],
        snapshots: bool = False,
        ca_file: Path | None = None,
        commanded: Loop | None = None,
        store: Store | None = None,
    ) -> None:
        """`people` gives the names by id. Commands are taken only if there is a loop for them."""
        address = parse_address(url)
        self._topics = topics = Topics(address.node or default_node(store))
        self.link = link = Link(address, ca_file, topics.status, topics.all)
        self._cameras, self._people = cameras, people
        self._discovery = Discovery(link, topics, snapshots, commands=bool(commanded))
        self._presence = Presence(link, topics, snapshots)
        self._pictures = AlertPictures(link, topics) if snapshots else None
        self._commands = Commands(link, topics, commanded) if commanded else None
        self._names: dict[int, str] = {}
        self._health: dict[str, bytes | None] = {}  # as published, for each camera that is watched
        self._alerts: deque[Event] = deque(maxlen=_QUEUED_ALERTS)  # until the broker is there to take their pictures
        for slot in SLOTS if snapshots else ():
            self._discovery.slot(slot)

    def write(self, result: Result) -> None:
        if self._commands:
            self._commands.serve(self._health)
        self._publish(result)

    def close(self) -> None:
        self._publish(Result(None))
        self._release_alerts()
        self.link.close()

    def _publish(self, result: Result) -> None:
        if (people := self._people()) != self._names:
            self._follow_people(dict(people))
        self._presence.follow_visits(result.events)
        for event in result.events:
            self._queue(self._topics.camera(camera_key(event.visit.source), "event"), event)
        self._alerts += result.alerts
        if self.link.is_up:
            self._release_alerts()
        for source, state in self._cameras().items():
            self._follow_camera(source, _HEALTH[state.status])
        for source in {event.visit.source for event in result.events} - self._health.keys():
            self._discovery.camera(source, watched=False)
        for topic, payload in self.link.leftovers():
            self._settle_leftover(topic, payload)
        self.link.send()

    def _follow_people(self, names: dict[int, str]) -> None:
        before, self._names = self._names, names
        for person in before.keys() | names.keys():
            if before.get(person) != names.get(person):
                self._discovery.person(person, names.get(person))
        self._presence.follow_people(names)
        if self._pictures and before.keys() - names.keys():  # Anybody may be in the scene of an alert.
            self._pictures.clear()
            self._alerts = deque((replace(each, snapshot=None, scene=None) for each in self._alerts), _QUEUED_ALERTS)

    def _follow_camera(self, source: str, health: bytes) -> None:
        if source not in self._health:
            self._health[source] = None
            self._discovery.camera(source, watched=True)
            if self._commands:
                self._commands.show_switch(source)
        # An unavailable entity fires no automation, so a camera that has died is online until its last events are out.
        has_more_to_say = self._presence.has_visit(source) or self.link.events
        if health != self._health[source] and not (self._health[source] == _HEALTH["up"] and has_more_to_say):
            self._health[source] = health
            self.link.retain(self._topics.camera(camera_key(source), "status"), health)

    def _release_alerts(self) -> None:
        while self._alerts:
            alert = self._alerts.popleft()
            topics = {"picture": None, "face": None, "command": self._topics.command if self._commands else None}
            topics |= self._pictures.put(alert) if self._pictures else {}
            self._queue(self._topics.camera(camera_key(alert.visit.source), "alert"), alert, **topics)

    def _queue(self, topic: str, event: Event, **more: str | None) -> None:
        record = event_record(event) | more
        self.link.events.append((topic, partial(self._with_names, record, event.visit.person, event.visit.suggested)))

    def _with_names(self, record: dict[str, Any], person: int | None, suggested: int | None) -> dict[str, Any]:
        """As they are when the event goes out. Somebody who has been forgotten meanwhile has none."""
        return record | {"name": self._names.get(person or 0), "suggestion": self._names.get(suggested or 0)}

    def _settle_leftover(self, topic: str, payload: bytes) -> None:
        """Of an earlier run, only cameras stay, with their last person."""
        if camera := self._topics.camera_in(topic, "last"):
            self._presence.restore(camera, payload)
        elif self._topics.camera_in(topic, "status"):
            self.link.retain(topic, _HEALTH["down"])
        elif not self._discovery.outlasts_a_run(topic):
            self.link.retain(topic, None)
