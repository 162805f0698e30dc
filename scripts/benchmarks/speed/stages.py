"""The CPU time of each stage, taken by wrapping the app's methods."""

import pkgutil
import threading
import time
from collections.abc import Callable
from typing import Any

STAGES = {
    "decoding": "app.media.files.decoder:Decoder._send",
    "converting to colour": "app.media.files.video_picture:Converter.to_bgr",
    "noticing motion": "app.tracking.motion:Motion.area_to_scan",
    "following faces": "app.tracking.tracker:Tracker.update",
    "detecting": "app.faces.detector:Detector.scan",
    "aligning": "app.faces.reader:FaceReader.read",
    "embedding": "app.faces.embedder:Embedder.embed",
    "naming and learning": "app.naming.namer:Namer.name",
    "visits": "app.runtime.engine:Engine.process",
}


class Stages:
    """A stage's time leaves out the stages that it calls, and any threads that a library starts for it."""

    def __init__(self) -> None:
        self.cpu = dict.fromkeys(STAGES, 0.0)
        self._thread = threading.local()
        for stage, place in STAGES.items():
            owner, _, method = place.rpartition(".")
            setattr(pkgutil.resolve_name(owner), method, self._timed(stage, pkgutil.resolve_name(place)))

    def _timed(self, stage: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any, **options: Any) -> Any:
            began, counted = time.thread_time(), getattr(self._thread, "counted", 0.0)
            try:
                return method(*arguments, **options)
            finally:
                spent, inside = time.thread_time() - began, getattr(self._thread, "counted", 0.0) - counted
                self.cpu[stage] += spent - inside
                self._thread.counted = counted + spent

        return timed
