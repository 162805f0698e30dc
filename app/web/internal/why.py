"""Why a face has its name, or has none."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter

from app.errors import NotFoundError
from app.naming.explaining import Explanation
from app.people.roster import Roster
from app.web.backend import Backend, Id, Served
from app.web.cameras import camera_states
from app.web.internal.thumbnail import inline

MOST_FACES = 12  # that are explained at once. Each holds up the frames for a few milliseconds.

router = APIRouter()


@router.get("/why")
async def why_in_view(backend: Served) -> dict[str, Any]:
    tracks = _in_view(backend)

    def explain(roster: Roster) -> list[dict[str, Any]]:
        faces = []
        for track in sorted(tracks)[:MOST_FACES]:
            with suppress(NotFoundError):
                faces.append(_record(roster.why(track)) | {"id": track, "source": tracks[track]})
        return faces

    return {"faces": await backend.ask(explain), "more": max(0, len(tracks) - MOST_FACES)}


@router.get("/tracks/{track}/why")
async def why_track(backend: Served, track: Id) -> dict[str, Any]:
    source = _in_view(backend).get(track)
    explanation = await backend.ask(lambda roster: roster.why(track))
    return {"faces": [_record(explanation) | {"id": track, "source": source, "left": source is None}]}


@router.get("/learned/{node}/why")
async def why_learned(backend: Served, node: Id) -> dict[str, Any]:
    return {"faces": [_record(await backend.ask(lambda roster: roster.why_learned(node))) | {"id": node}]}


def _in_view(backend: Backend) -> dict[int, str]:
    """Each track's source."""
    up = {camera.source for camera in camera_states(backend.loop, backend.pictures) if camera.status == "up"}
    shots = backend.pictures.shots.items()
    return {face.track_id: source for source, shot in shots if source in up for face in shot.sightings if face.track_id}


def _record(explanation: Explanation) -> dict[str, Any]:
    steps = [vars(step) | {"thumbnail": inline(step.thumbnail)} for step in explanation.steps]
    return vars(explanation) | {"steps": steps}
