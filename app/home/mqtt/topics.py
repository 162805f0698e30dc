"""Where each message goes. Names travel only inside JSON: topics know people by their id, and cameras by a key."""

import hashlib
import re
import socket
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

from app.store.database import CannotWriteError
from app.store.store import Store

CameraLeaf: TypeAlias = Literal["event", "alert", "last", "snapshot", "status", "paused", "paused/set"]
SlotLeaf: TypeAlias = Literal["picture", "face", "visit"]


def default_node(store: Store | None) -> str:
    """The store keeps it: after a change of host name, nobody would clear the names retained under the old node."""
    host, machine_id = socket.gethostname().split(".")[0], Path("/etc/machine-id")
    node = _key(host, machine_id.read_text() if machine_id.is_file() else "")  # Every new Raspberry Pi has one name.
    if store:
        node = store.database.setting("mqtt_node", node)
        with suppress(CannotWriteError), store.database.transaction():
            store.database.set("mqtt_node", node)
    return node


def camera_key(source: str) -> str:
    """A plain name stands for itself. Any other gets a digest, so that "a/b" and "a+b" stay apart."""
    return source if re.fullmatch(r"[A-Za-z0-9-]{1,40}", source) else _key(source)


def _key(text: str, salt: str = "") -> str:
    digest = hashlib.sha256(ascii((text, salt)).encode()).hexdigest()[:6]
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:40] + "_" + digest


class Topics:
    def __init__(self, node: str) -> None:
        self.node = node
        self.device = f"familiar_{node}"
        self._root = f"familiar/{node}"
        self.status = f"{self._root}/status"
        self.command = f"{self._root}/command"
        self.answer = f"{self._root}/command/result"
        self.all = [f"{self._root}/#", self.config("+", "+")]

    def camera(self, camera: str, leaf: CameraLeaf) -> str:
        return f"{self._root}/camera/{camera}/{leaf}"

    def camera_in(self, topic: str, leaf: CameraLeaf) -> str | None:
        """The camera's key, if the topic is one of this kind."""
        match = re.fullmatch(self.camera("([^/]+)", leaf), topic)
        return match[1] if match else None

    def slot(self, slot: int, leaf: SlotLeaf) -> str:
        return f"{self._root}/alert/{slot}/{leaf}"

    def in_view(self, person: int) -> str:
        return f"{self._root}/person/{person}/in_view"

    def config(self, component: str, key: str) -> str:
        return f"homeassistant/{component}/{self.device}/{key}/config"
