"""What may be asked over MQTT, where the user has allowed it: to pause a camera, and to name or ignore a visitor."""

import json
import logging
from collections import deque
from collections.abc import Collection
from functools import partial

from app.errors import FamiliarError
from app.home.mqtt.link import Link
from app.home.mqtt.topics import Topics, camera_key
from app.people.roster import Roster
from app.runtime.loop import Loop

log = logging.getLogger(__name__)

_MOST_WAITING = 100
_FORM = 'Send {"action": "ignore", "group": 3} or {"action": "name", "group": 3, "name": "Ann"}.'


class Commands:
    def __init__(self, link: Link, topics: Topics, loop: Loop) -> None:
        self._link, self._topics, self._loop = link, topics, loop
        self._waiting: deque[tuple[str, bytes]] = deque(maxlen=_MOST_WAITING)
        for topic in topics.command, topics.camera("+", "paused/set"):
            link.route(topic, self._receive)

    def serve(self, sources: Collection[str]) -> None:
        """One command a turn, so that no flood of them keeps frames out. For the loop's thread."""
        if self._waiting:
            topic, payload = self._waiting.popleft()
            if topic == self._topics.command:
                self._link.events.append((self._topics.answer, partial(dict, self._answer(payload))))
            else:
                self._pause(self._topics.camera_in(topic, "paused/set"), payload, sources)

    def show_switch(self, source: str) -> None:
        state = b"ON" if source in self._loop.pauses.sources else b"OFF"
        self._link.retain(self._topics.camera(camera_key(source), "paused"), state)

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        if not retained:  # That would be carried out again each time we join the broker.
            self._waiting.append((topic, payload))

    def _pause(self, camera: str | None, payload: bytes, sources: Collection[str]) -> None:
        source = next((source for source in sources if camera_key(source) == camera), None)
        paused = {b"ON": True, b"OFF": False}.get(payload.strip().upper())
        if source is None or paused is None:
            cameras = ", ".join(map(camera_key, sources))
            log.warning("A command to pause was not understood. Send ON or OFF, for one of: %s.", cameras)
        else:
            self._loop.pauses.set(source, paused)
            self.show_switch(source)

    def _answer(self, payload: bytes) -> dict[str, object]:
        try:
            command = json.loads(payload)
        except (ValueError, RecursionError):
            command = None
        label = {"id": command["id"]} if isinstance(command, dict) and isinstance(command.get("id"), str) else {}
        try:
            return {"ok": True, "message": self._loop.ask(partial(_carry_out, command)), **label}
        except FamiliarError as error:
            log.warning("A command over MQTT was refused. %s", error)
            cure = " If it is them, name them on the page, under Review." if error.code == "unlike" else ""
            return {"ok": False, "message": f"{error}{cure}", **label}


def _carry_out(command: object, roster: Roster) -> str:
    match command:
        case {"action": "ignore", "group": group}:
            return roster.ignore_group(_number(group)).sentence
        case {"action": "name", "group": group, "name": str(name), **rest}:
            return roster.name_group(_number(group), name, insist=rest.get("anyway") is True).sentence
    raise FamiliarError("That is not a command.", _FORM)


def _number(group: object) -> int:
    """Templates are apt to put a number in quotes."""
    text = str(group)
    if not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise FamiliarError("`group` must be the number that an alert gave.", _FORM)
    return int(text)
