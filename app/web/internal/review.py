"""The groups of unknown faces that await an answer."""

from typing import Any

from fastapi import APIRouter, Response

from app.errors import NotFoundError
from app.people.actions import Action
from app.people.roster import Roster
from app.web.backend import Id, Served
from app.web.internal.actions import Naming, Shown, outcome
from app.web.internal.thumbnail import thumbnail

router = APIRouter()


class GroupNaming(Naming):
    but: tuple[Id, ...] = ()  # faces that show somebody else


@router.get("/groups")
async def groups(backend: Served, only: Id | None = None) -> dict[str, Any]:
    def read(roster: Roster) -> list[dict[str, Any]]:
        found = roster.groups() if only is None else [roster.group(only)]
        return [vars(group) | {"visit_of": roster.group_visits(group.id)} for group in found]

    try:
        found = await backend.ask(read)
    except NotFoundError:
        found = []
    return {"groups": found, "kept": (await backend.ask(Roster.retention)).keep_strangers > 0}


@router.get("/group-faces/{face}")
async def group_face(backend: Served, face: Id) -> Response:
    return thumbnail(await backend.ask(lambda roster: roster.group_crop(face)))


@router.post("/groups/{group}/name")
async def name_group(backend: Served, group: Id, who: GroupNaming) -> dict[str, Any]:
    def name(roster: Roster) -> Action:
        return roster.name_group(group, who.name_in(roster), but=who.but, insist=who.anyway)

    return await outcome(backend, backend.ask(name))


@router.post("/groups/{group}/reject")
async def reject_group(backend: Served, group: Id, shown: Shown) -> dict[str, Any]:
    """Another visit may have changed the suggestion since it was shown, and then the wrong name would be barred."""
    return await outcome(backend, backend.ask(lambda roster: roster.reject_group(group, shown.name_in(roster))))


@router.post("/groups/{group}/ignore")
async def ignore_group(backend: Served, group: Id) -> dict[str, Any]:
    return await outcome(backend, backend.ask(lambda roster: roster.ignore_group(group)))
