"""What the user has said, each by its id, to be undone or redone alone."""

from collections.abc import Awaitable
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel

from app.errors import FamiliarError
from app.library.library import Library
from app.library.places import Places
from app.people.actions import Action
from app.people.roster import Roster
from app.people.tally import Tally, changes, tally
from app.web.backend import Backend, Id, Served, T
from app.web.internal.thumbnail import thumbnail

router = APIRouter()


class Shown(BaseModel):
    """Somebody whom the page showed. They go by their id, as the name may have changed hands since."""

    person: Id

    def name_in(self, roster: Roster) -> str:
        return roster.person(self.person).name


class Who(BaseModel):
    """Somebody whom the page showed, or else a name that was typed."""

    person: Id | None = None
    name: str = ""

    def name_in(self, roster: Roster) -> str:
        return self.name if self.person is None else roster.person(self.person).name


class Naming(Who):
    """Unless it is meant `anyway`, a name for a face that looks nothing like that person is refused as `unlike`."""

    anyway: bool = False


async def outcome(backend: Backend, answer: Awaitable[Action]) -> dict[str, Any]:
    """What every answer gives the page: the action, what it changed, and any references that it calls into question."""
    action, changed = await counting(backend, answer)
    mistaken = await backend.ask(lambda roster: roster.mistaken_references(action.id))
    return {"action": action, "sentence": action.sentence + changed, "mistaken": mistaken}


async def counting(backend: Backend, change: Awaitable[T]) -> tuple[T, str]:
    """The result of a change, and whose visits and moments it changed."""
    before, result = await _tally(backend), await change
    return result, changes(before, await _tally(backend))


async def _tally(backend: Backend) -> Tally:
    try:
        return await backend.library.ask(lambda library: tally(library.store))
    except FamiliarError:  # The library cannot be opened.
        return await backend.ask(Roster.tally)


@router.get("/actions")
async def actions(backend: Served, most: Id, ignored: bool = False) -> list[Action]:
    return await backend.ask(lambda roster: roster.actions(most, kind="ignore" if ignored else None))


@router.get("/actions/{action}/face")
async def action_face(backend: Served, action: Id) -> Response:
    def sorted_face(library: Library) -> bytes | None:
        tracks = Places(library.database).sorted_at(library.store.ledger.get(action).date)
        return library.tracks.crop(tracks[0]) if tracks else None

    crop = await backend.ask(lambda roster: roster.action_crop(action))
    return thumbnail(crop or await backend.library.ask(sorted_face))


@router.post("/actions/{action}/undo")
async def undo(backend: Served, action: Id) -> str:
    return "".join(await counting(backend, backend.ask(lambda roster: roster.undo(action))))


@router.post("/actions/{action}/redo")
async def redo(backend: Served, action: Id) -> dict[str, Any]:
    sentence = "".join(await counting(backend, backend.ask(lambda roster: roster.redo(action))))
    return {"sentence": sentence, "action": await backend.ask(lambda roster: roster.action(action))}
