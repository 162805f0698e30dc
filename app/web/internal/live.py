"""What is happening now, and corrections to the faces in view."""

from typing import Any

from fastapi import APIRouter, Response

from app.errors import FamiliarError
from app.runtime.engine import Engine
from app.web.backend import Id, Served
from app.web.schemas import Naming

router = APIRouter()


@router.get("/pictures")
async def pictures(backend: Served, after: int = -1) -> Response:
    return Response(await backend.pictures.newer_than(after), media_type="application/octet-stream")


@router.get("/overview")
async def overview(backend: Served) -> dict[str, Any]:
    """Every view asks for this every few seconds."""

    def read(engine: Engine) -> dict[str, Any]:
        status = backend.loop.status()
        return {
            "fps": status.fps,
            "saving": status.saving,
            "revision": engine.gallery.revision,
            "waiting": len(engine.store.groups.waiting()),
        }

    shots = [shot for shot in backend.pictures.shots.values() if not shot.silent]
    named = [int(face.track) for shot in shots for face in shot.sightings if face.name]
    return await backend.call(read) | {"named_tracks": named}


@router.post("/tracks/{track}/name")
async def name_track(backend: Served, track: Id, naming: Naming) -> str:
    return await backend.call(lambda _: backend.loop.confirm(track, naming.name))


@router.post("/tracks/{track}/reject")
async def reject_track(backend: Served, track: Id, shown: Naming) -> str:
    """The face's name may have changed since it was shown, and then the wrong one would be barred."""

    def reject(engine: Engine) -> str:
        belief = engine.namer.belief(track)
        if engine.gallery.names.get(belief.person or belief.suggestion or 0) != shown.name:
            raise FamiliarError("That face's name has changed. Choose it again.")
        return backend.loop.reject(track)

    return await backend.call(reject)


@router.post("/undo")
async def undo(backend: Served) -> str:
    return await backend.call(lambda _: backend.loop.undo())
