"""What Frigate says of a person on MQTT."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from app.faces.geometry import Rect


@dataclass(frozen=True)
class Message:
    """One person's event as it stands. Times are by Frigate's clock, and boxes in pixels of its frame."""

    event: str
    camera: str
    over: bool
    start: float
    time: float  # of this message's frame, or of the end
    box: Rect
    sub_label: str | None
    has_snapshot: bool
    snapshot_box: Rect  # The snapshot is the best frame so far, which may be long ago.
    snapshot_time: float | None


def read_message(payload: bytes) -> Message | None:
    """None if it is not about a person. Raises ValueError if it is not Frigate's."""
    try:
        message = json.loads(payload)
        after = message["after"]
        if after["label"] != "person" or after.get("false_positive"):
            return None
        event, camera, snapshot, label = (
            after["id"],
            after["camera"],
            after.get("snapshot") or {},
            after.get("sub_label"),
        )
        if not (re.fullmatch(r"\w[\w.-]{0,99}", event, re.ASCII) and is_camera_name(camera)):
            raise ValueError("no id or camera")
        start = _number(after["start_time"])
        label = label[0] if isinstance(label, list) else label  # with its score, or in old versions bare
        return Message(
            event,
            camera,
            over=message["type"] == "end",
            start=start,
            time=max(start, _number(after.get("end_time") or after.get("frame_time") or start)),
            box=_box(after["box"]),
            sub_label=None if label is None else str(label),
            # `has_snapshot` says that one will be kept. While the event goes on, any can be fetched.
            has_snapshot=bool(after.get("has_snapshot") or (snapshot and message["type"] != "end")),
            snapshot_box=_box(snapshot.get("box") or after["box"]),
            snapshot_time=_number(snapshot["frame_time"]) if "frame_time" in snapshot else None,
        )
    except (LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(repr(error)) from error


def is_camera_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name) <= 100 and name.isprintable()


def _box(corners: Any) -> Rect:
    left, top, right, bottom = map(_number, corners)
    if right <= left or bottom <= top:
        raise ValueError("an empty box")
    return Rect(left, top, right - left, bottom - top)


def _number(value: Any) -> float:
    if not (math.isfinite(value) and abs(value) < 1e10):
        raise ValueError("a number out of range")
    return float(value)
