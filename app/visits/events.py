"""From what has happened to visits to the events and alerts that the outputs get."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from app.people.roster import Roster
from app.store.database import CannotWriteError
from app.visits.alerts import Alerts
from app.visits.announcing import Happening
from app.visits.open_visit import OpenVisit
from app.visits.results import Event, EventKind, Visit


class EventQueue:
    """Holds events and alerts until the next result takes them."""

    def __init__(self, roster: Roster, rules: Alerts | None) -> None:
        self._roster, self._rules = roster, rules
        self._events: list[Event] = []
        self._alerts: list[Event] = []

    def add(self, happenings: Sequence[Happening], names: Mapping[int, str], saving: bool) -> None:
        for visit in dict.fromkeys(visit for kind, visit in happenings if kind in ("stranger", "unknown")):
            if visit.reason != "picture":
                self._find_group(visit, saving)
        for kind, visit in happenings:
            if kind != "unknown":
                self._events.append(_event(kind, visit, names))
            elif self._rules and visit.alert_look and self._rules.is_news(visit):
                self._alerts.append(replace(_event("stranger", visit, names), scene=visit.alert_look.scene))
            for look in filter(None, (visit.good_look, visit.poor_look) if kind in ("unknown", "left") else ()):
                look.scene = None

    def take(self) -> tuple[tuple[Event, ...], tuple[Event, ...]]:
        """The events and the alerts."""
        taken = tuple(self._events), tuple(self._alerts)
        self._events, self._alerts = [], []
        return taken

    def _find_group(self, visit: OpenVisit, saving: bool) -> None:
        """A new face gets its group now and not when it leaves, so that it can be named from the alert."""
        visitor, start, end = None, visit.epoch + visit.start, visit.epoch + visit.end
        if saving:
            with suppress(CannotWriteError):  # The next save will say so.
                visitor = self._roster.admit(visit.id, visit.views, visit.source, start, end)
        if visitor := visitor or self._roster.visitor(visit.views):
            visit.group, visit.ignored = visitor.group, visitor.ignored


def _event(kind: EventKind, visit: OpenVisit, names: Mapping[int, str]) -> Event:
    summary = Visit(visit.id, visit.source, None, visit.start, visit.end, visit.void, confidence=visit.confidence)
    if visit.person is None:
        summary = replace(summary, reason=visit.reason, group=visit.group, ignored=visit.ignored)
        if visit.suggestion is not None and visit.suggestion in names:
            summary = replace(summary, suggestion=names[visit.suggestion], suggested=visit.suggestion)
    elif kind in ("recognized", "left") and visit.person in names:
        summary = replace(summary, name=names[visit.person], person=visit.person)
    view = None if kind == "left" else visit.best_view
    return Event(kind, summary, visit.epoch + visit.end, view.crop if view else None)
