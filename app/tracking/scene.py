"""What tracking tells naming. It owes nothing to who is enrolled, so one scene can be judged by several learners."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from app.faces.landmarks import Landmarks
from app.faces.view import View
from app.media.frame import Box


@dataclass(frozen=True)
class TrackedFace:
    """One face in one frame."""

    track: int  # counts from 1 in each run
    box: Box
    view: View  # the track's latest
    fresh: bool = True  # the view is new: from this frame, or from a moment before
    certain: bool = True  # the detector has been sure that it is a face
    still_for: float = 0  # seconds since it moved
    has_moved: bool = False
    frontal: bool = False  # the view is as good as a photo


@dataclass(frozen=True)
class Scene:
    """The faces of one frame, as plain data."""

    source: str
    time: float  # seconds within the source
    date: float  # seconds since 1970
    faces: tuple[TrackedFace, ...] = ()
    # Those that have just proved to hold two people, each with the date of its last view that surely shows the first.
    false_tracks: Mapping[int, float] = field(default_factory=dict)

    def to_json(self) -> str:
        faces = [vars(face) | {"view": _view_record(face.view)} for face in self.faces]
        return json.dumps(vars(self) | {"faces": faces, "false_tracks": list(self.false_tracks.items())})

    @classmethod
    def from_json(cls, text: str) -> Self:
        record = json.loads(text)
        faces = (face | {"box": tuple(face["box"]), "view": _view(face["view"])} for face in record["faces"])
        record["faces"] = tuple(TrackedFace(**face) for face in faces)
        return cls(**record | {"false_tracks": dict(record["false_tracks"])})


def _view_record(view: View) -> dict[str, Any]:
    return vars(view) | {
        "embedding": view.embedding.tolist(),
        "crop": b64encode(view.crop).decode(),
        "landmarks": view.landmarks.to_bytes().hex() if view.landmarks else "",
    }


def _view(record: dict[str, Any]) -> View:
    record["embedding"], record["crop"] = np.array(record["embedding"], np.float32), b64decode(record["crop"])
    record["landmarks"] = Landmarks.from_bytes(bytes.fromhex(record["landmarks"]))
    return View(**record)
