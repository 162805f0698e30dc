"""Where each message goes, and the discovery messages that tell Home Assistant so.

Names travel only inside JSON. People are known in topics by their id, and cameras by a key.
"""

import hashlib
import json
import re
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from app.runtime.results import EventKind

# A cleared topic arrives as an empty message, at which Home Assistant must drop the value that it shows.
_LAST_PERSON = "{{ (value_json.name or 'Stranger') if value_json is defined else 'unknown' }}"
_LAST_SEEN = "{{ value_json.date if value_json is defined else None }}"


def default_node() -> str:
    """The host's name is not enough, as every new Raspberry Pi has the same one."""
    host, machine_id = socket.gethostname().split(".")[0], Path("/etc/machine-id")
    return _key(host, machine_id.read_text() if machine_id.is_file() else "")


def camera_key(source: str) -> str:
    """A plain name stands for itself. Any other gets a digest, so that "a/b" and "a+b" stay apart."""
    return source if re.fullmatch(r"[A-Za-z0-9-]{1,40}", source) else _key(source)


def _key(text: str, salt: str = "") -> str:
    digest = hashlib.sha256(ascii((text, salt)).encode()).hexdigest()[:6]
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:40] + "_" + digest


class Topics:
    def __init__(self, node: str) -> None:
        self._node = node
        self._device = f"familiar_{node}"
        self._root = f"familiar/{node}"
        self.status = f"{self._root}/status"
        self.all = [f"{self._root}/#", self._config("+", "+")]

    def events(self, camera: str) -> str:
        return f"{self._root}/camera/{camera}/event"

    def last(self, camera: str) -> str:
        return f"{self._root}/camera/{camera}/last"

    def snapshot(self, camera: str) -> str:
        return f"{self._root}/camera/{camera}/snapshot"

    def in_view(self, person: int) -> str:
        return f"{self._root}/person/{person}/in_view"

    def person_config(self, person: int) -> str:
        return self._config("binary_sensor", f"person_{person}")

    def camera_of_last(self, topic: str) -> str | None:
        match = re.fullmatch(self.last("([^/]+)"), topic)
        return match[1] if match else None

    def describes_camera(self, topic: str, snapshots: bool) -> bool:
        return bool(re.fullmatch(self._config("(event|sensor|image)" if snapshots else "(event|sensor)", ".+"), topic))

    def person_discovery(self, person: int, name: str) -> bytes:
        device = {"identifiers": [self._device], "name": "Familiar", "model": f"Familiar on {self._node}"}
        entity = {"name": f"{name} in view", "state_topic": self.in_view(person), "device_class": "occupancy"}
        return self._discovery(f"person_{person}", device, entity)

    def camera_discovery(self, source: str, snapshots: bool) -> dict[str, bytes]:
        camera = camera_key(source)
        last = {"state_topic": self.last(camera)}
        entities: dict[tuple[str, str], dict[str, object]] = {
            ("event", "Visit"): {"state_topic": self.events(camera), "event_types": get_args(EventKind), "qos": 1},
            ("sensor", "Last person"): {**last, "value_template": _LAST_PERSON, "icon": "mdi:account"},
            ("sensor", "Last seen"): {**last, "value_template": _LAST_SEEN, "device_class": "timestamp"},
        }
        if snapshots:
            entities["image", "Snapshot"] = {"image_topic": self.snapshot(camera), "content_type": "image/jpeg"}
        device = {
            "identifiers": [f"{self._device}/{camera}"],
            "name": f"Familiar {source.encode(errors='replace').decode()}",
            "model": f"Camera on {self._node}",
        }
        messages = {}
        for (component, name), entity in entities.items():
            key = f"{camera}_{name.lower().replace(' ', '_')}"
            messages[self._config(component, key)] = self._discovery(key, device, {"name": name, **entity})
        return messages

    def _config(self, component: str, key: str) -> str:
        return f"homeassistant/{component}/{self._device}/{key}/config"

    def _discovery(self, key: str, device: object, entity: Mapping[str, object]) -> bytes:
        shared = {"unique_id": f"{self._device}/{key}", "availability_topic": self.status, "device": device}
        return json.dumps({**entity, **shared, "origin": {"name": "Familiar"}}).encode()
