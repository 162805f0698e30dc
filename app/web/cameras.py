"""How each camera is doing, as far as can be told without the loop's help, since that may be frozen."""

from dataclasses import dataclass
from typing import Literal

from app.runtime.loop import Loop
from app.web.pictures import Pictures


@dataclass(frozen=True)
class CameraState:
    """One source, as its tile and the header show it."""

    source: str
    # Silent: it has not failed, yet gives no picture. Lost: the loop is frozen, so nothing is known.
    status: Literal["connecting", "up", "silent", "down", "paused", "ended", "lost"]
    since: float | None = None  # when it went down, in seconds since 1970
    cause: str | None = None


def camera_states(loop: Loop, pictures: Pictures) -> list[CameraState]:
    """In the order given. A file that is waiting for its turn is left out."""
    shots = pictures.shots
    states = {name: state for name, state in loop.sources().items() if name in shots or name in loop.live}
    cameras = []
    for name in states | shots:
        state, shot = states.get(name), shots.get(name)
        if pictures.frozen:
            cameras.append(CameraState(name, "lost"))
        elif state and state.status in ("down", "ended"):
            cameras.append(CameraState(name, state.status, state.since, state.error.cause if state.error else None))
        elif loop.paused or name in loop.pauses.sources:
            cameras.append(CameraState(name, "paused"))
        else:
            cameras.append(CameraState(name, "connecting" if shot is None else "silent" if shot.silent else "up"))
    return cameras
