"""The chain of faces from a reference to a named face."""

import base64
from typing import Any

from fastapi import APIRouter

from app.people.roster import Explanation
from app.web.backend import Id, Served

router = APIRouter()


@router.get("/tracks/{track}/why")
async def why_track(backend: Served, track: Id) -> dict[str, Any]:
    track = await backend.call(lambda engine: engine.track_id(track))
    return _chain(await backend.ask(lambda roster: roster.why(track)))


@router.get("/learned/{node}/why")
async def why_learned(backend: Served, node: Id) -> dict[str, Any]:
    return _chain(await backend.ask(lambda roster: roster.why_learned(node)))


def _chain(explanation: Explanation) -> dict[str, Any]:
    steps = [
        {"kind": step.kind, "date": step.date, "jpeg": base64.b64encode(step.thumbnail).decode()}
        for step in explanation.steps
    ]
    return {"person": explanation.person, "name": explanation.name, "steps": steps}
