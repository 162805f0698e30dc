"""Each person's references and learned views. Renaming is in the public API."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel

from app.errors import NotFoundError
from app.people.actions import Action
from app.people.profiles import Profile
from app.people.roster import Roster
from app.runtime.engine import Engine
from app.store.names import folded
from app.web.backend import Id, Served
from app.web.internal.actions import Who, counting, outcome
from app.web.internal.thumbnail import thumbnail

router = APIRouter()


class Move(BaseModel):
    references: list[Id]
    to: Who | None = None  # With nobody, they are only taken away.


@router.get("/people")
async def people(backend: Served, find: str = "") -> list[Profile]:
    return [person for person in await backend.ask(Roster.profiles) if folded(find) in folded(person.name)]


@router.get("/people/{person}")
async def views_of(backend: Served, person: Id) -> dict[str, Any]:
    return await backend.ask(
        lambda roster: {
            "name": roster.person(person).name,
            "references": roster.references(person),
            "learned": roster.learned_views(person),
            "last_seen": next(each.last_seen for each in roster.profiles() if each.id == person),
        }
    )


@router.get("/people/{person}/forgetting")
async def forgetting(backend: Served, person: Id) -> dict[str, Any]:
    erasure = await backend.ask(lambda roster: roster.forgetting(person))
    fields = "key", "seen_by", "faces", "description"
    lookalikes = [{field: getattr(each, field) for field in fields} for each in erasure.lookalikes]
    return {"loss": erasure.loss, "lookalikes": lookalikes}


@router.post("/people/{person}/forget", status_code=204)
async def forget(backend: Served, person: Id, picked: list[str]) -> None:
    await backend.ask(lambda roster: roster.forget(person, picked))


@router.post("/people/{person}/merge/{into}")
async def merge(backend: Served, person: Id, into: Id) -> dict[str, Any]:
    return await outcome(backend, backend.ask(lambda roster: roster.merge(person, into)))


@router.post("/references/move")
async def move_references(backend: Served, move: Move) -> dict[str, Any]:
    def change(roster: Roster) -> Action:
        return roster.move_references(move.references, move.to.name_in(roster) if move.to else None)

    return await outcome(backend, backend.ask(change))


@router.post("/references/reaffirm")
async def reaffirm(backend: Served, references: list[Id]) -> dict[str, Any]:
    return await outcome(backend, backend.ask(lambda roster: roster.reaffirm(references)))


@router.get("/references/{reference}")
async def reference_face(backend: Served, reference: Id) -> Response:
    return thumbnail(await backend.ask(lambda roster: roster.reference_crop(reference)))


@router.get("/references/{reference}/standing")
async def reference_standing(backend: Served, reference: Id) -> dict[str, Any]:
    """With whether it is the person's `only` one, which cannot be removed for good."""

    def read(engine: Engine) -> dict[str, Any]:
        if (person := engine.store.people.owners().get(reference)) is None:
            raise NotFoundError("That reference has been removed.")
        own = engine.roster.references(person)
        return next(vars(each) for each in own if each.id == reference) | {"only": len(own) == 1}

    return await backend.call(read)


@router.delete("/references/{reference}")
async def remove_reference(backend: Served, reference: Id) -> str:
    _, changed = await counting(backend, backend.ask(lambda roster: roster.remove_reference(reference)))
    return f"Removed.{changed}"


@router.get("/learned/{view}")
async def learned_face(backend: Served, view: Id) -> Response:
    return thumbnail(await backend.ask(lambda roster: roster.learned_crop(view)))


@router.delete("/learned/{view}", status_code=204)
async def remove_learned_view(backend: Served, view: Id) -> None:
    await backend.ask(lambda roster: roster.remove_learned_view(view))
