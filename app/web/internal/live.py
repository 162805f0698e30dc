"""What is happening now, and corrections to the faces in view."""

from typing import Any

from fastapi import APIRouter, Response

from app.people.roster import Roster
from app.web.backend import Id, Served
from app.web.schemas import Naming

router = APIRouter()


@router.get("/pictures")
async def pictures(backend: Served, after: int = -1) -> Response:
    return Response(await backend.pictures.newer_than(after), media_type="application/octet-stream")


@router.get("/overview")
async def overview(backend: Served) -> dict[str, Any]:
    """Every view asks for this every few seconds."""

    def read(roster: Roster) -> dict[str, Any]:
        status = backend.loop.status()
        return {
            "fps": status.fps,
            "saving": status.saving,
            "revision": roster.revision,
            "waiting": len(roster.groups()),
        }

    shots = [shot for shot in backend.pictures.shots.values() if not shot.silent]
    named = [int(face.track) for shot in shots for face in shot.sightings if face.name]
    return await backend.ask(read) | {"named_tracks": named}


@router.post("/tracks/{track}/name")
async def name_track(backend: Served, track: Id, naming: Naming) -> str:
    track = await backend.call(lambda engine: engine.track_id(track))
    return (await backend.ask(lambda roster: roster.confirm(track, naming.name))).sentence


@router.post("/tracks/{track}/reject")
async def reject_track(backend: Served, track: Id, shown: Naming) -> str:
    """The face's name may have changed since it was shown, and then the wrong one would be barred."""
    track = await backend.call(lambda engine: engine.track_id(track))
    return (await backend.ask(lambda roster: roster.reject(track, shown.name))).sentence


@router.post("/undo")
async def undo(backend: Served) -> str:
    return await backend.ask(Roster.undo)
