"""What is happening now, and answers about the faces in view. A track is known by the id that no other run shares."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from app.errors import FamiliarError, NotFoundError
from app.people.actions import Action
from app.people.roster import Roster
from app.web.backend import Id, Served
from app.web.cameras import CameraState, camera_states
from app.web.internal.actions import Naming, Shown, outcome
from app.web.pictures import Encoded

MOST_TRACKS = 2**32  # of one run, whose ids follow on from a random one

router = APIRouter()


async def _of_this_run(backend: Served, track: Id) -> int:
    if not 0 < track - backend.loop.engine.track_id(0) < MOST_TRACKS:
        raise NotFoundError("Familiar has been restarted since you chose that face. Close this, and choose it again.")
    return track


Track = Annotated[int, Depends(_of_this_run)]


@router.get("/pictures")
async def pictures(backend: Served, after: int = -1) -> Response:
    """A line of JSON about every source, then the JPEGs that the viewer lacks, end to end."""
    serial, encoded = await backend.pictures.newer_than(after)
    states = camera_states(backend.loop, backend.pictures)
    tiles = [_tile(state, encoded.get(state.source), after if after <= serial else -1) for state in states]
    line = json.dumps({"serial": serial, "cameras": [tile | {"length": len(jpeg)} for tile, jpeg in tiles]})
    return Response(
        b"".join([line.encode(), b"\n", *(jpeg for _, jpeg in tiles)]), media_type="application/octet-stream"
    )


def _tile(state: CameraState, picture: Encoded | None, after: int) -> tuple[dict[str, Any], bytes]:
    if picture is None or state.status == "paused":
        return vars(state) | {"size": None, "faces": []}, b""
    faces = picture.faces if state.status == "up" else []
    return vars(state) | {"size": picture.size, "faces": faces}, picture.jpeg if picture.serial > after else b""


@router.get("/overview")
async def overview(backend: Served) -> dict[str, Any]:
    """Every view asks for this every few seconds, so it must not queue behind a loop that is frozen."""
    if backend.pictures.frozen:
        return {"frozen": True}

    def read(roster: Roster) -> dict[str, Any]:
        status = backend.loop.status()
        return {
            "fps": status.fps,
            "saving": status.saving,
            "revision": roster.revision,
            "waiting": len(roster.groups()),
            "cameras": camera_states(backend.loop, backend.pictures),
        }

    return await backend.ask(read)


@router.post("/tracks/{track}/name")
async def name_track(backend: Served, track: Track, who: Naming) -> dict[str, Any]:
    def confirm(roster: Roster) -> Action:
        name = who.name_in(roster)
        if not who.anyway and roster.looks_unlike(name, track):
            doubt = f"This face looks nothing like {name}'s others. A wrong one would give a stranger that name."
            raise FamiliarError(doubt, code="unlike")
        return roster.confirm(track, name)

    return await outcome(backend, backend.ask(confirm))


@router.post("/tracks/{track}/reject")
async def reject_track(backend: Served, track: Track, shown: Shown) -> dict[str, Any]:
    return await outcome(backend, backend.ask(lambda roster: roster.reject(track, shown.name_in(roster))))
