"""The groups of unknown faces that await an answer."""

from typing import Any

from fastapi import APIRouter, Response

from app.recognition import corrections
from app.web.backend import Id, Served
from app.web.internal.thumbnail import thumbnail
from app.web.schemas import Naming

SHOWN_GROUPS = 48  # The rest move up as these are answered.

router = APIRouter()


@router.get("/groups")
async def groups(backend: Served) -> dict[str, Any]:
    found, days = await backend.call(lambda r: (r.store.strangers.groups(), r.store.keep_strangers))
    return {"groups": found[:SHOWN_GROUPS], "more": len(found[SHOWN_GROUPS:]), "keep_strangers": days}


@router.get("/strangers/{face}")
async def stranger_face(backend: Served, face: Id) -> Response:
    return thumbnail(await backend.call(lambda r: r.store.strangers.crop(face)))


@router.post("/groups/{group}/name", status_code=204)
async def name_group(backend: Served, group: Id, naming: Naming) -> None:
    await backend.call(lambda r: corrections.name_group(r.store, group, naming.name))


@router.post("/groups/{group}/reject", status_code=204)
async def reject_group(backend: Served, group: Id) -> None:
    await backend.call(lambda r: corrections.reject_group(r.store, group))


@router.post("/groups/{group}/ignore", status_code=204)
async def ignore_group(backend: Served, group: Id) -> None:
    await backend.call(lambda r: corrections.ignore_group(r.store, group))
