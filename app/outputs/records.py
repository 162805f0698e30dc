"""Faces and events as plain data, the same in JSON lines, MQTT and the HTTP API."""

from datetime import UTC, datetime
from typing import Any

from app.visits.results import Event, Sighting


def face_record(sighting: Sighting) -> dict[str, Any]:
    return {
        "track": int(sighting.track),
        "box": [int(number) for number in sighting.box],
        "name": sighting.name,
        "confidence": round(float(sighting.confidence), 4),
        "suggestion": sighting.suggestion,
        "reason": sighting.reason,
    }


def event_record(event: Event) -> dict[str, Any]:
    """The snapshot is left out: a face travels only where the user has asked for it."""
    return {
        "event_type": event.kind,  # the key that Home Assistant's event entities read
        "visit": event.visit.id,
        "source": event.visit.source,
        "name": event.visit.name,
        "date": iso_date(event.date),
        "duration": round(float(event.visit.end - event.visit.start), 3),
        "reason": event.visit.reason,
        "suggestion": event.visit.suggestion,
        "confidence": round(float(event.visit.confidence), 4),
        "group": event.visit.group,
        "ignored": event.visit.ignored,
    }


def iso_date(date: float) -> str:
    return datetime.fromtimestamp(date, UTC).isoformat(timespec="milliseconds")
