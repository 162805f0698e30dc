"""From what has happened to visits to the events and alerts that the outputs get."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from app.runtime.alerts import Alerts
from app.runtime.announcing import Happening
from app.runtime.open_visit import OpenVisit
from app.runtime.results import Event, EventKind, Visit


class EventQueue:
    """Holds events and alerts until the next result takes them."""

    def __init__(self, alerts: Alerts | None, look_up: Callable[[OpenVisit], None]) -> None:
        """`look_up` fills in an unnamed visit's group, and whether that is ignored."""
        self._rules, self._look_up = alerts, look_up
        self._events: list[Event] = []
        self._alerts: list[Event] = []

    def add(self, happenings: Iterable[Happening], names: Mapping[int, str]) -> None:
        for kind, visit in happenings:
            if kind != "arrived" and visit.person is None and not visit.void:
                self._look_up(visit)
            if kind != "unknown":
                self._events.append(_event(kind, visit, names))
            elif self._rules and visit.good_look and self._rules.is_news(visit):
                self._alerts.append(replace(_event("stranger", visit, names), scene=visit.good_look.scene))
            if kind in ("unknown", "left") and visit.good_look:
                visit.good_look.scene = None

    def take(self) -> tuple[tuple[Event, ...], tuple[Event, ...]]:
        """The events and the alerts."""
        taken = tuple(self._events), tuple(self._alerts)
        self._events, self._alerts = [], []
        return taken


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
