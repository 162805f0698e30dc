"""Why a face has its name, or has none."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter

from app.errors import NotFoundError
from app.naming.explaining import Explanation
from app.web.backend import Backend, Id, Served
from app.web.cameras import camera_states
from app.web.internal.thumbnail import inline

MOST_FACES = 12  # that are explained at once

router = APIRouter()


@router.get("/why")
async def why_in_view(backend: Served) -> dict[str, Any]:
    """One face at a time, so that frames get their turn in between."""
    tracks, faces = _in_view(backend), []
    for track in sorted(tracks)[:MOST_FACES]:
        with suppress(NotFoundError):
            faces.append(await _explain(backend, track, tracks[track]))
    return {"faces": faces, "more": max(0, len(tracks) - MOST_FACES)}


@router.get("/tracks/{track}/why")
async def why_track(backend: Served, track: Id) -> dict[str, Any]:
    return {"faces": [await _explain(backend, track, _in_view(backend).get(track))]}


@router.get("/learned/{view}/why")
async def why_learned(backend: Served, view: Id) -> dict[str, Any]:
    return {"faces": [_record(await backend.ask(lambda roster: roster.why_learned(view))) | {"id": view}]}


async def _explain(backend: Backend, track: int, source: str | None) -> dict[str, Any]:
    explanation = await backend.ask(lambda roster: roster.why(track))
    return _record(explanation) | {"id": track, "source": source, "left": source is None}


def _in_view(backend: Backend) -> dict[int, str]:
    """Each track's source."""
    up = {camera.source for camera in camera_states(backend.loop, backend.pictures) if camera.status == "up"}
    shots = backend.pictures.shots.items()
    return {face.track_id: source for source, shot in shots if source in up for face in shot.sightings if face.track_id}


def _record(explanation: Explanation) -> dict[str, Any]:
    steps = [vars(step) | {"thumbnail": inline(step.thumbnail)} for step in explanation.steps]
    return vars(explanation) | {"steps": steps}
