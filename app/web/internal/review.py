"""The groups of unknown faces that await an answer."""

from typing import Any

from fastapi import APIRouter, Response

from app.errors import FamiliarError
from app.people import corrections
from app.runtime.engine import Engine
from app.web.backend import Id, Served
from app.web.internal.thumbnail import thumbnail
from app.web.schemas import Naming

SHOWN_GROUPS = 48  # The rest move up as these are answered.

router = APIRouter()


@router.get("/groups")
async def groups(backend: Served) -> dict[str, Any]:
    def read(engine: Engine) -> dict[str, Any]:
        found, gallery = engine.store.groups.waiting(), engine.gallery
        portraits = {gallery.names[example.person]: example.id for example in reversed(gallery.references)}
        return {
            "groups": [
                vars(each) | {"reference": portraits.get(each.suggestion or "")} for each in found[:SHOWN_GROUPS]
            ],
            "more": len(found[SHOWN_GROUPS:]),
            "keep_strangers": engine.store.keep_strangers,
        }

    return await backend.call(read)


@router.get("/strangers/{face}")
async def stranger_face(backend: Served, face: Id) -> Response:
    return thumbnail(await backend.call(lambda r: r.store.groups.crop(face)))


@router.post("/groups/{group}/name", status_code=204)
async def name_group(backend: Served, group: Id, naming: Naming) -> None:
    await backend.call(lambda r: corrections.name_group(r.store, group, naming.name))


@router.post("/groups/{group}/reject", status_code=204)
async def reject_group(backend: Served, group: Id, shown: Naming) -> None:
    """Another visit may have changed the suggestion since it was shown, and then the wrong name would be barred."""

    def reject(engine: Engine) -> None:
        if engine.store.groups.group(group).suggestion != shown.name:
            raise FamiliarError("That card has changed. Look at it again.")
        corrections.reject_group(engine.store, group)

    await backend.call(reject)


@router.post("/groups/{group}/ignore", status_code=204)
async def ignore_group(backend: Served, group: Id) -> None:
    await backend.call(lambda r: corrections.ignore_group(r.store, group))
