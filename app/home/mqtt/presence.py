"""Who is in view, and whom each camera saw last. People are held by id, and get their names on the way out."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from app.home.mqtt.link import Link
from app.home.mqtt.topics import Topics, camera_key
from app.outputs.records import iso_date
from app.visits.results import Event


@dataclass(frozen=True)
class _Last:
    person: int | None
    date: str  # in UTC, so that later sorts later
    visit: str | None  # None if it is from an earlier run


class Presence:
    def __init__(self, link: Link, topics: Topics, snapshots: bool) -> None:
        self._link, self._topics, self._snapshots = link, topics, snapshots
        self._names: Mapping[int, str] = {}
        self._open: dict[str, Event] = {}  # the latest of each visit that goes on
        self._last: dict[str, _Last] = {}  # by camera
        self._pictured: dict[str, int | None] = {}  # whom each camera's snapshot shows

    def has_visit(self, source: str) -> bool:
        return any(event.visit.source == source for event in self._open.values())

    def follow_people(self, names: Mapping[int, str]) -> None:
        before, self._names = self._names, names
        for person in before.keys() ^ names.keys():
            self._show_in_view(person)
        for camera, last in list(self._last.items()):
            self._set_last(camera, last)
        if before.keys() - names.keys():  # An unnamed face may have been theirs too.
            for camera in [camera for camera, person in self._pictured.items() if person not in names]:
                self._link.retain(self._topics.camera(camera, "snapshot"), None)

    def follow_visits(self, events: Sequence[Event]) -> None:
        for event in events:
            visit, camera = event.visit, camera_key(event.visit.source)
            before = self._open.pop(visit.id, event)
            if event.kind != "left":
                self._open[visit.id] = replace(event, snapshot=event.snapshot or before.snapshot)
            self._show_in_view(before.visit.person)
            self._show_in_view(visit.person)
            if event.kind in ("recognized", "stranger"):
                self._show_snapshot(camera, self._open[visit.id])
                self._offer_last(camera, event, event.date)
            elif (last := self._last.get(camera)) and last.visit == visit.id:
                self._set_last(camera, replace(last, person=visit.person))
        for gone in (event for event in events if event.kind == "left" and event.visit.person is not None):
            for other in self._open.values():  # A stranger who outstays everybody known is the last person now.
                if other.kind == "stranger" and other.visit.source == gone.visit.source and not gone.visit.void:
                    self._offer_last(camera_key(other.visit.source), other, max(other.date, gone.date))

    def restore(self, camera: str, payload: bytes) -> None:
        """An earlier run's last person stays, unless that name is gone. Its ids may be those of another store."""
        try:
            found = json.loads(payload)
            people = {None: None} | {name: person for person, name in self._names.items()}
            last = _Last(people[found["name"]], found["date"], None)
        except (ValueError, TypeError, KeyError):  # Anyone on the broker can write there.
            last = None
        self._set_last(camera, last)

    def _offer_last(self, camera: str, event: Event, date: float) -> None:
        """A stranger never replaces somebody known who is still there, nor anybody who was seen later."""
        visit, last = event.visit, self._last.get(camera)
        offered = _Last(visit.person, iso_date(date), visit.id)
        if visit.person is None:
            others = (each.visit for each in self._open.values() if each.visit.source == visit.source)
            if any(other.person is not None for other in others) or (last and last.visit and last.date > offered.date):
                return
        self._set_last(camera, offered)

    def _set_last(self, camera: str, last: _Last | None) -> None:
        topic = self._topics.camera(camera, "last")
        if last and (last.person is None or last.person in self._names):
            self._last[camera] = last
            record = {"name": self._names.get(last.person or 0), "date": last.date, "visit": last.visit}
            self._link.retain(topic, json.dumps(record).encode())
        else:
            self._last.pop(camera, None)
            self._link.retain(topic, None)

    def _show_snapshot(self, camera: str, event: Event) -> None:
        person = event.visit.person
        if self._snapshots and (person is None or person in self._names):
            self._pictured[camera] = person
            self._link.retain(self._topics.camera(camera, "snapshot"), event.snapshot)

    def _show_in_view(self, person: int | None) -> None:
        if person is not None:
            state = b"ON" if any(event.visit.person == person for event in self._open.values()) else b"OFF"
            self._link.retain(self._topics.in_view(person), state if person in self._names else None)
