"""The chain of faces from a reference to a named face."""

import base64
from typing import Any

from fastapi import APIRouter

from app.errors import NotFoundError
from app.naming.belief import Belief
from app.naming.explaining import why
from app.naming.gallery import Memory
from app.web.backend import Id, Served

router = APIRouter()


@router.get("/tracks/{track}/why")
async def why_track(backend: Served, track: Id) -> dict[str, Any]:
    return await backend.call(lambda r: _chain(r.memory, r.namer.belief(track)))


@router.get("/learned/{node}/why")
async def why_learned(backend: Served, node: Id) -> dict[str, Any]:
    return await backend.call(lambda r: _chain(r.memory, _belief_about(r.memory, node)))


def _belief_about(memory: Memory, wanted: int) -> Belief:
    for node, owner in memory.nodes():
        if node.id == wanted:
            belief = Belief(node.view, node.view.date)
            belief.person = owner
            return belief
    raise NotFoundError("That view is no longer kept. Choose another.")


def _chain(memory: Memory, belief: Belief) -> dict[str, Any]:
    steps = [
        {"kind": step.kind, "date": step.date, "jpeg": base64.b64encode(step.thumbnail).decode()}
        for step in why(memory, belief)
    ]
    return {"person": belief.person, "name": memory.names.get(belief.person or 0), "steps": steps}
