"""Each person's references and learned views. Enrolling, renaming and forgetting are in the public API."""

from typing import Any

from fastapi import APIRouter, Response

from app.people.profiles import Profile
from app.people.roster import Roster
from app.web.backend import Id, Served
from app.web.internal.thumbnail import thumbnail

router = APIRouter()


@router.get("/people")
async def people(backend: Served) -> list[Profile]:
    return await backend.ask(Roster.profiles)


@router.get("/people/{person}")
async def views_of(backend: Served, person: Id) -> dict[str, Any]:
    return await backend.ask(
        lambda roster: {
            "name": roster.person(person).name,
            "references": roster.references(person),
            "learned": roster.learned_views(person),
        }
    )


@router.post("/people/{person}/merge/{into}", status_code=204)
async def merge(backend: Served, person: Id, into: Id) -> None:
    await backend.ask(lambda roster: roster.merge(person, into))


@router.get("/references/{reference}")
async def reference_face(backend: Served, reference: Id) -> Response:
    return thumbnail(await backend.ask(lambda roster: roster.reference_crop(reference)))


@router.delete("/references/{reference}", status_code=204)
async def remove_reference(backend: Served, reference: Id) -> None:
    await backend.ask(lambda roster: roster.remove_reference(reference))


@router.get("/learned/{node}")
async def learned_face(backend: Served, node: Id) -> Response:
    return thumbnail(await backend.ask(lambda roster: roster.learned_crop(node)))


@router.delete("/learned/{node}", status_code=204)
async def remove_learned_view(backend: Served, node: Id) -> None:
    await backend.ask(lambda roster: roster.remove_learned_view(node))
