"""What the broker is told about visits and people."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from app.outputs.mqtt.address import parse_address
from app.outputs.mqtt.link import Link
from app.outputs.mqtt.topics import Topics, camera_key, default_node
from app.outputs.records import event_record
from app.runtime.results import Event, Result


@dataclass(frozen=True)
class _Visitor:
    person: int | None = None
    snapshot: bytes | None = None


class Mqtt:
    """`people` gives the enrolled people's names by id. A broker's absence is logged, and stops nothing."""

    def __init__(
        self,
        url: str,
        sources: Sequence[str],
        people: Callable[[], Mapping[int, str]],
        snapshots: bool,
        ca_file: Path | None,
    ) -> None:
        address = parse_address(url)
        self._topics = Topics(address.node or default_node())
        self._link = Link(address, ca_file, self._topics.status, self._topics.all)
        self._people = people
        self._snapshots = snapshots
        self._names: dict[int, str] = {}
        self._ids: dict[str, int] = {}
        self._visitors: dict[str, _Visitor] = {}  # by visit, while it lasts
        self._last: dict[str, dict[str, Any]] = {}  # by camera
        for source in sources:
            self._announce_camera(source)

    def write(self, result: Result) -> None:
        if (people := self._people()) != self._names:
            self._follow_people(dict(people))
        for event in result.events:
            self._publish(event)
        for topic, payload in self._link.leftovers():
            self._settle_leftover(topic, payload)
        self._link.send()

    def close(self) -> None:
        self.write(Result(None))
        self._link.close()

    def _announce_camera(self, source: str) -> None:
        for topic, payload in self._topics.camera_discovery(source, self._snapshots).items():
            self._link.retain(topic, payload)

    def _publish(self, event: Event) -> None:
        visit, camera = event.visit, camera_key(event.visit.source)
        self._announce_camera(visit.source)  # A posted photo may name a camera that is no source.
        before = self._visitors.pop(visit.id, _Visitor())
        # The event may still carry a name that has since been changed or forgotten.
        person = None if visit.name is None else self._ids.get(visit.name, before.person)
        visitor = _Visitor(person, event.snapshot or before.snapshot)
        if event.kind != "left":
            self._visitors[visit.id] = visitor
        self._set_in_view(before.person)
        self._set_in_view(person)

        record = event_record(event) | {"name": None if person is None else self._names.get(person)}
        last = self._last.get(camera)
        if event.kind == "stranger" or (event.kind == "recognized" and record["name"]):
            self._set_last(camera, {key: record[key] for key in ("name", "date", "visit")})
            self._link.retain(self._topics.snapshot(camera), visitor.snapshot if self._snapshots else None)
        elif last and last["visit"] == visit.id:
            self._set_last(camera, last | {"name": record["name"]})
        self._link.events.append((self._topics.events(camera), json.dumps(record).encode()))

    def _set_in_view(self, person: int | None) -> None:
        if person is not None and person in self._names:
            present = any(visitor.person == person for visitor in self._visitors.values())
            self._link.retain(self._topics.in_view(person), b"ON" if present else b"OFF")

    def _set_last(self, camera: str, record: dict[str, Any] | None) -> None:
        if record is None:
            self._last.pop(camera, None)
            self._link.retain(self._topics.snapshot(camera), None)
        else:
            self._last[camera] = record
        self._link.retain(self._topics.last(camera), None if record is None else json.dumps(record).encode())

    def _follow_people(self, names: dict[int, str]) -> None:
        before, self._names = self._names, names
        self._ids = {name: person for person, name in names.items()}
        for person, name in names.items():
            if before.get(person) != name:
                self._link.retain(self._topics.person_config(person), self._topics.person_discovery(person, name))
                self._set_in_view(person)
        for person in before.keys() - names.keys():
            self._link.retain(self._topics.person_config(person), None)
            self._link.retain(self._topics.in_view(person), None)
        self._replace_names({name: names.get(person) for person, name in before.items() if names.get(person) != name})

    def _replace_names(self, changes: Mapping[str, str | None]) -> None:
        """In what is retained or waits to be sent. A forgotten person's new name is None."""
        for camera, record in list(self._last.items()):
            if record["name"] in changes:
                name = changes[record["name"]]
                self._set_last(camera, record | {"name": name} if name else None)
        for _ in range(len(self._link.events)):
            topic, payload = self._link.events.popleft()
            record = json.loads(payload)
            record["name"] = changes.get(record["name"], record["name"])
            self._link.events.append((topic, json.dumps(record).encode()))

    def _settle_leftover(self, topic: str, payload: bytes) -> None:
        """Of an earlier run, only cameras stay, and their last person unless that name is gone."""
        if camera := self._topics.camera_of_last(topic):
            self._set_last(camera, self._still_valid(payload))
        elif not self._topics.describes_camera(topic, self._snapshots):
            self._link.retain(topic, None)

    def _still_valid(self, payload: bytes) -> dict[str, Any] | None:
        try:
            found = json.loads(payload)
            # Visit ids may start again in each run, so the old one must match none of ours.
            record = {"name": found["name"], "date": found["date"], "visit": None}
            return record if record["name"] is None or record["name"] in self._ids else None
        except (ValueError, TypeError, KeyError):  # Anyone on the broker can write there.
            return None
