"""Cameras on this computer, read through OpenCV."""

import logging
import os
import sys
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from app.errors import FamiliarError
from app.media.frame import ArrayPicture, Frame
from app.media.playback import Playback
from app.media.source import Source, SourceOptions
from app.media.times import Selection

log = logging.getLogger(__name__)

_DEVICES = Path("/dev")
_DEVICE_NAMES = Path("/sys/class/video4linux")
_MOST_CAMERAS = 8  # macOS and Windows give OpenCV no list, so this many numbers are tried
_ERRORS_ONLY = 2  # OpenCV's LOG_LEVEL_ERROR
_RETRY = 0.25
_STDERR = threading.Lock()  # Two cameras that silenced it at once would never get it back.
_PERMISSION_CURES = {
    "darwin": "Allow your terminal under System Settings > Privacy & Security > Camera, and start it again.",
    "win32": "Let desktop apps use the camera under Settings > Privacy & security > Camera.",
}


@dataclass(frozen=True)
class CameraInfo:
    index: int
    name: str
    size: tuple[int, int] | None  # the width and height that it starts with; None if it cannot be opened
    problem: FamiliarError | None = None  # why it cannot be opened


def list_cameras() -> list[CameraInfo]:
    """Opens each camera for a moment, so call it on the main thread."""
    cameras = []
    for index in _candidates():
        capture = _open_capture(index)
        if capture.isOpened():
            cameras.append(CameraInfo(index, _device_name(index), _size(capture)))
        elif _system() == "linux" and _is_main_device(index):
            cameras.append(CameraInfo(index, _device_name(index), None, why_unavailable(index)))
        capture.release()
    return cameras


def why_unavailable(index: int = 0) -> FamiliarError:
    """The likely cause, and the cure on this system. OpenCV gives no reason."""
    device = _DEVICES / f"video{index}"
    if _system() != "linux":
        cause = f"Camera {index} is missing, in use or not allowed. {_PERMISSION_CURES[_system()]}"
        return FamiliarError(cause, "Close other programs that use it.", code="camera-refused")
    if not device.exists():
        return FamiliarError(f"There is no camera {index} ({device}).", "Plug one in.", code="no-camera")
    if not os.access(device, os.R_OK | os.W_OK):
        cure = "Run `sudo usermod -aG video $USER`, then log in again."
        return FamiliarError(f"You may not use camera {index} ({device}).", cure)
    cause = f"Camera {index} is in use or gives no video. Close the program that `fuser -v {device}` shows."
    return FamiliarError(cause, code="camera-busy")


class Camera(Source):
    honours = frozenset({"end", "sample_fps", "size", "rate", "timeout"})
    reconnects = True

    def __init__(self, name: str, options: SourceOptions, index: int) -> None:
        super().__init__(name, options)
        self.duration = options.end
        self._index = index
        self._capture: cv2.VideoCapture | None = None
        self._selection = Selection(0.0, options)
        self._began: float | None = None
        self._count = 0

    def prepare(self) -> None:
        # macOS asks for permission only from the main thread, and opening fails while the question shows.
        self._capture = self._open(patience=self.timeout if _system() == "darwin" else 0.0)

    def silence(self) -> FamiliarError:
        return FamiliarError(
            f"Camera {self._index} gives no picture. Open its shutter, close other programs that use it, "
            "or plug it in again.",
            _PERMISSION_CURES.get(_system(), ""),
            code="camera-silent" if _system() == "linux" else None,
        )

    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        capture, self._capture = self._capture or self._open(patience=0.0), None
        try:
            while self._grab(capture, playback):
                now = time.monotonic()
                self._began = self._began or now
                index, seconds = self._count, now - self._began
                self._count += 1
                if self._selection.is_over(seconds):
                    return
                if self._selection.takes(seconds):  # Only now is the frame decompressed and converted.
                    decoded, pixels = capture.retrieve()
                    if decoded:
                        yield Frame(self.name, index, seconds, ArrayPicture(np.asarray(pixels, np.uint8)), received=now)
        finally:
            capture.release()

    def _grab(self, capture: cv2.VideoCapture, playback: Playback) -> bool:
        """False on a stop. Many cameras fail a few times while they wake."""
        deadline = time.monotonic() + self.timeout
        while not playback.stopped:
            if capture.grab():
                return True
            if time.monotonic() > deadline:
                raise self.silence()
            playback.sleep(_RETRY / 5)
        return False

    def _open(self, patience: float) -> cv2.VideoCapture:
        deadline = time.monotonic() + patience
        while not (capture := _open_capture(self._index)).isOpened():
            if time.monotonic() >= deadline:
                raise why_unavailable(self._index)
            time.sleep(_RETRY)
        self._configure(capture)
        return capture

    def _configure(self, capture: cv2.VideoCapture) -> None:
        size, rate = self.options.size, self.options.rate
        if (size or rate) and _system() == "linux":
            # USB 2 carries uncompressed 720p at only 10 frames a second. A camera without MJPEG keeps its format.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        if size:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        if rate:
            capture.set(cv2.CAP_PROP_FPS, rate)
        reported = capture.get(cv2.CAP_PROP_FPS)
        self.fps = reported if reported > 0 else None
        if size and _size(capture) != size:
            log.warning("Camera %d cannot give %dx%d, and gives %dx%d.", self._index, *size, *_size(capture))
        if rate and self.fps and abs(self.fps - rate) > 0.5:
            log.warning("Camera %d cannot give %g frames a second, and gives %g.", self._index, rate, self.fps)


def _system() -> str:
    return sys.platform if sys.platform in _PERMISSION_CURES else "linux"


def _open_capture(index: int) -> cv2.VideoCapture:
    """One backend for each system, as they number cameras differently."""
    backend = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_MSMF}[_system()]
    # The user gets one message from us, in place of OpenCV's warning at each failed attempt.
    getattr(cv2.utils, "logging", cv2).setLogLevel(_ERRORS_ONLY)  # OpenCV 4.11 has it at the top level.
    with _stderr_silenced() if backend == cv2.CAP_AVFOUNDATION else nullcontext():
        return cv2.VideoCapture(index, backend)


@contextmanager
def _stderr_silenced() -> Iterator[None]:
    """OpenCV's macOS backend prints its complaints directly, past the log level."""
    with _STDERR, os.fdopen(os.dup(2), "wb") as original, Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original.fileno(), 2)


def _size(capture: cv2.VideoCapture) -> tuple[int, int]:
    return round(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), round(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))


def _candidates() -> list[int]:
    if _system() != "linux":
        return list(range(_MOST_CAMERAS))
    numbers = (device.name.removeprefix("video") for device in _DEVICES.glob("video*"))
    return sorted(int(number) for number in numbers if number.isdecimal())


def _device_name(index: int) -> str:
    return _device_attribute(index, "name") or f"Camera {index}"


def _is_main_device(index: int) -> bool:
    """A USB camera on Linux has a second device, for metadata, which never opens."""
    return _device_attribute(index, "index") in (None, "0")


def _device_attribute(index: int, name: str) -> str | None:
    try:
        return (_DEVICE_NAMES / f"video{index}" / name).read_text(errors="replace").strip()
    except OSError:
        return None
