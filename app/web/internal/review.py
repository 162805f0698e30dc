"""The groups of unknown faces that await an answer."""

from typing import Any

from fastapi import APIRouter, Response

from app.people.roster import Roster
from app.web.backend import Id, Served
from app.web.internal.thumbnail import thumbnail
from app.web.schemas import Naming

SHOWN_GROUPS = 48  # The rest move up as these are answered.

router = APIRouter()


@router.get("/groups")
async def groups(backend: Served) -> dict[str, Any]:
    found, retention = await backend.ask(Roster.groups), await backend.ask(Roster.retention)
    return {
        "groups": found[:SHOWN_GROUPS],
        "more": len(found[SHOWN_GROUPS:]),
        "keep_strangers": retention.keep_strangers,
    }


@router.get("/strangers/{face}")
async def stranger_face(backend: Served, face: Id) -> Response:
    return thumbnail(await backend.ask(lambda roster: roster.group_crop(face)))


@router.post("/groups/{group}/name", status_code=204)
async def name_group(backend: Served, group: Id, naming: Naming) -> None:
    await backend.ask(lambda roster: roster.name_group(group, naming.name))


@router.post("/groups/{group}/reject", status_code=204)
async def reject_group(backend: Served, group: Id, shown: Naming) -> None:
    """Another visit may have changed the suggestion since it was shown, and then the wrong name would be barred."""
    await backend.ask(lambda roster: roster.reject_group(group, shown.name))


@router.post("/groups/{group}/ignore", status_code=204)
async def ignore_group(backend: Served, group: Id) -> None:
    await backend.ask(lambda roster: roster.ignore_group(group))
