"""The messages from which Home Assistant makes its entities."""

import json
import re
from collections.abc import Mapping
from typing import get_args

from app.home.mqtt.link import Link
from app.home.mqtt.topics import Topics, camera_key
from app.visits.results import EventKind

# A cleared topic arrives as an empty message, at which Home Assistant must drop the value that it shows.
_LAST_PERSON = "{{ (value_json.name or 'Stranger') if value_json is defined else 'unknown' }}"
_LAST_SEEN = "{{ value_json.date if value_json is defined else None }}"
_VISIT = "{{ {'visit': value} | tojson }}"
_HEALTH = "{{ {'online': 'ON', 'offline': 'OFF'}.get(value) }}"


class Discovery:
    def __init__(self, link: Link, topics: Topics, snapshots: bool, commands: bool) -> None:
        self._link, self._topics, self._snapshots, self._commands = link, topics, snapshots, commands
        self._always = {"availability_topic": topics.status}
        self._device = {"identifiers": [topics.device], "name": "Familiar", "model": f"Familiar on {topics.node}"}

    def person(self, person: int, name: str | None) -> None:
        """With no name, the entity is removed."""
        if name is None:
            self._link.retain(self._topics.config("binary_sensor", f"person_{person}"), None)
        else:
            entity = {"state_topic": self._topics.in_view(person), "device_class": "occupancy", **self._always}
            self._announce("binary_sensor", f"person_{person}", f"{name} in view", self._device, entity)

    def slot(self, slot: int) -> None:
        entity = {
            "image_topic": self._topics.slot(slot, "picture"),
            "content_type": "image/jpeg",
            "json_attributes_topic": self._topics.slot(slot, "visit"),
            "json_attributes_template": _VISIT,
            "entity_category": "diagnostic",
            **self._always,
        }
        self._announce("image", f"alert_picture_{slot}", f"Alert picture {slot}", self._device, entity)

    def camera(self, source: str, watched: bool) -> None:
        """One that is not watched only posts photos. Nothing is known of its health, and it cannot be paused."""
        camera, topics = camera_key(source), self._topics
        status = topics.camera(camera, "status")
        both = {"availability": [{"topic": topics.status}, {"topic": status}], "availability_mode": "all"}
        last = {"state_topic": topics.camera(camera, "last")}
        entities: dict[tuple[str, str], dict[str, object]] = {
            ("event", "Visit"): _events(topics.camera(camera, "event"), get_args(EventKind)),
            ("event", "Alert"): _events(topics.camera(camera, "alert"), ("stranger",)),
            ("sensor", "Last person"): {**last, "value_template": _LAST_PERSON, "icon": "mdi:account"},
            ("sensor", "Last seen"): {**last, "value_template": _LAST_SEEN, "device_class": "timestamp"},
        }
        if self._snapshots:
            snapshot = topics.camera(camera, "snapshot")
            entities["image", "Snapshot"] = {"image_topic": snapshot, "content_type": "image/jpeg"}
        for entity in entities.values():
            entity |= both if watched else self._always
        if watched:
            health = {"state_topic": status, "value_template": _HEALTH, "device_class": "connectivity"}
            entities["binary_sensor", "Health"] = {**health, **self._always}
        if watched and self._commands:  # It works while the camera is down, so that one can come back paused.
            state, command = topics.camera(camera, "paused"), topics.camera(camera, "paused/set")
            switch = {"state_topic": state, "command_topic": command, "icon": "mdi:eye-off"}
            entities["switch", "Pause"] = {**switch, **self._always}
        device = {
            "identifiers": [f"{topics.device}/{camera}"],
            "name": f"Familiar {source.encode(errors='replace').decode()}",
            "model": f"Camera on {topics.node}",
        }
        for (component, name), entity in entities.items():
            self._announce(component, f"{camera}_{name.lower().replace(' ', '_')}", name, device, entity)

    def outlasts_a_run(self, topic: str) -> bool:
        """Whether it makes a camera's entity of a kind that this run has too. That camera may yet turn up."""
        kinds = [("event", ".+"), ("sensor", ".+"), ("binary_sensor", ".+_health")]
        kinds += [("image", ".+_snapshot")] * self._snapshots + [("switch", ".+")] * self._commands
        return any(re.fullmatch(self._topics.config(*kind), topic) for kind in kinds)

    def _announce(self, component: str, key: str, name: str, device: object, entity: Mapping[str, object]) -> None:
        shared = {"unique_id": f"{self._topics.device}/{key}", "device": device, "origin": {"name": "Familiar"}}
        self._link.retain(self._topics.config(component, key), json.dumps({"name": name, **entity, **shared}).encode())


def _events(topic: str, kinds: tuple[str, ...]) -> dict[str, object]:
    return {"state_topic": topic, "event_types": kinds, "qos": 1}
