"""The chain of faces from a reference to a named face."""

import base64
from typing import Any

from fastapi import APIRouter

from app.errors import NotFoundError
from app.naming.belief import Belief
from app.naming.explaining import why
from app.naming.gallery import Gallery
from app.web.backend import Id, Served

router = APIRouter()


@router.get("/tracks/{track}/why")
async def why_track(backend: Served, track: Id) -> dict[str, Any]:
    return await backend.call(lambda r: _chain(r.gallery, r.namer.belief(track)))


@router.get("/learned/{node}/why")
async def why_learned(backend: Served, node: Id) -> dict[str, Any]:
    return await backend.call(lambda r: _chain(r.gallery, _belief_about(r.gallery, node)))


def _belief_about(gallery: Gallery, wanted: int) -> Belief:
    for node, owner in gallery.nodes():
        if node.id == wanted:
            belief = Belief(gallery.network.distances, node.view, node.view.date)
            belief.person = owner
            return belief
    raise NotFoundError("That view is no longer kept. Choose another.")


def _chain(gallery: Gallery, belief: Belief) -> dict[str, Any]:
    steps = [
        {"kind": step.kind, "date": step.date, "jpeg": base64.b64encode(step.thumbnail).decode()}
        for step in why(gallery, belief)
    ]
    return {"person": belief.person, "name": gallery.names.get(belief.person or 0), "steps": steps}
