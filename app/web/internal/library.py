"""The people and unknown groups in the library, their moments, and what the user says of them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Response
from fastapi import Query as Parameter
from pydantic import BaseModel, Field

from app.library.catalogue import Recording, storable
from app.library.library import Library
from app.library.marking import faceless_photos
from app.library.moments import Moment, Query
from app.library.periods import period
from app.naming.labels import NOBODY
from app.people import library_answers
from app.people.actions import Action
from app.people.roster import Roster
from app.store.ledger import Sorting
from app.store.names import folded
from app.web.backend import Id, Served
from app.web.internal.actions import Naming, Shown, Who, outcome
from app.web.internal.thumbnail import thumbnail

router = APIRouter(prefix="/library")


@router.get("/revision")
async def revision(backend: Served) -> int:
    """Rises while a scan goes on."""
    return await backend.library.ask(lambda library: library.database.revision)


@router.get("/troubles")
async def troubles(backend: Served, most: Id) -> dict[str, Any]:
    """The files that cannot be played or were not read: how many in each state, and the first `most`."""
    entries = await backend.library.ask(lambda library: library.catalogue.entries())
    found = [entry for entry in entries if entry.state in ("missing", "changed", "unreadable")]
    found.sort(key=lambda entry: entry.state == "missing")  # A disk that is away would crowd the others out.
    files = [{"path": storable(str(each.path)), "state": each.state, "problem": each.problem} for each in found[:most]]
    return {"counts": Counter(entry.state for entry in found), "files": files, "more": len(found[most:])}


@router.get("/cast")
async def cast(backend: Served, most: Id, find: str = "") -> dict[str, Any]:
    """Everybody in the library whose name holds `find`, and the `most` groups that are seen most."""

    def read(library: Library) -> dict[str, Any]:
        found, names = library.select(Query()), library.store.people.names()
        people, groups = _tally(found, "person"), _tally(found, "group")
        suggested = Counter(found["suggestion"].tolist())
        people = [each | {"suggested": suggested[each["id"]]} for each in people]
        return {
            "files": len(library.catalogue.paths()),
            "outdated": library.outdated(),
            "people": [each | {"name": name} for each in people if folded(find) in folded(name := names[each["id"]])],
            "groups": groups[:most],
            "more": len(groups[most:]),
        }

    return await backend.library.ask(read)


def _tally(moments: np.ndarray, field: str) -> list[dict[str, int]]:
    """For each person or group, the most seen first: its id, its clearest face and its number of moments."""
    moments = moments[moments[field] != NOBODY]
    moments = moments[np.argsort(-moments["clarity"], kind="stable")]
    ids, firsts, counts = np.unique(moments[field], return_index=True, return_counts=True)
    rows = np.column_stack([ids, moments["id"][firsts], counts])[np.lexsort((firsts, -counts))]
    return [{"id": whose, "face": face, "moments": count} for whose, face, count in rows.tolist()]


class Search(BaseModel):
    """What the page's address asks for. People go by their ids."""

    most: Id
    person: Id | None = None
    group: Id | None = None
    ignored: bool = False
    company: list[Id] = Field([], alias="with")
    without: list[Id] = []
    since: str | None = None
    until: str | None = None


@router.get("/moments")
async def moments(backend: Served, search: Annotated[Search, Parameter()]) -> dict[str, Any]:
    """The latest files first."""

    def read(library: Library) -> dict[str, Any]:
        people, (since, until) = library.store.people, period(search.since, search.until)
        name = None if search.person is None else people.name(search.person)
        names = list(filter(None, [name, *map(people.name, search.company)]))
        query = Query(names, group=search.group, since=since, until=until, ignored=search.ignored)
        found = library.select(replace(query, without=list(map(people.name, search.without))))
        found = found[found["person"] == search.person] if name else found
        file_by_file = np.cumsum(np.r_[0, np.diff(found["recording"]) != 0])[: len(found)]
        return {
            "name": name,
            "count": len(found),
            "suggested": search.person and len(library.suggestions(search.person)),
            "moments": shown_moments(library, found[np.argsort(-file_by_file, kind="stable")][: search.most]),
            "people": [{"id": person, "name": name} for person, name in people.names().items()],
        }

    return await backend.library.ask(read)


@router.get("/suggestions")
async def suggestions(backend: Served, person: Id) -> dict[str, Any]:
    def read(library: Library) -> dict[str, Any]:
        name, found = library.store.people.name(person), library.suggestions(person)
        return {"name": name, "count": len(found), "moments": shown_moments(library, found[: library_answers.GRID])}

    return await backend.library.ask(read)


def shown_moments(library: Library, verdicts: np.ndarray) -> list[dict[str, Any]]:
    people = {name: person for person, name in library.store.people.names().items()}

    def shown(moment: Moment) -> dict[str, Any]:
        fields = "id", "recording", "start", "end", "name", "group", "box", "missing"
        whose = {"file": storable(moment.file.name), "person": people.get(moment.name or "")}
        return whose | dated(moment) | {field: getattr(moment, field) for field in fields}

    return list(map(shown, library.moments(verdicts)))


def dated(shot: Moment | Recording) -> dict[str, Any]:
    return {"day": shot.local_date.date(), "dated_by": shot.dated_by}


@router.get("/faceless")
async def faceless(backend: Served, most: Id) -> dict[str, Any]:
    """The photos in which no face was found, in the shape of moments."""

    def read(library: Library) -> dict[str, Any]:
        found = faceless_photos(library)
        shown = sorted(library.catalogue.recordings(found[:most]).values(), key=lambda photo: -photo.date)
        photos = [{"recording": p.id, "file": storable(p.path.name), "missing": p.missing, **dated(p)} for p in shown]
        return {"count": len(found), "moments": photos}

    return await backend.library.ask(read)


@router.get("/faces/{track}")
async def face(backend: Served, track: Id) -> Response:
    return thumbnail(await backend.library.ask(lambda library: library.tracks.crop(track)))


class Chosen(BaseModel):
    """Groups or moments, `but` for some moments that show somebody else."""

    groups: list[Id] = []
    moments: list[Id] = []
    but: list[Id] = []


class Named(Chosen, Naming):
    pass


class Rejected(Shown):
    moments: list[Id] = Field(min_length=1)


@router.post("/name")
async def name(backend: Served, said: Named) -> dict[str, Any]:
    give, ids = (
        (library_answers.name_group, said.groups) if said.groups else (library_answers.name_moment, said.moments)
    )
    return await _outcome(backend, lambda it: give(it, ids, _name(it, said), but=said.but, insist=said.anyway))


@router.post("/reject")
async def reject(backend: Served, said: Rejected) -> dict[str, Any]:
    return await _outcome(backend, lambda it: library_answers.reject_moment(it, said.moments, _name(it, said)))


@router.post("/sort/{kind}")
async def sort(backend: Served, kind: Sorting, chosen: Chosen) -> dict[str, Any]:
    return await _outcome(backend, lambda it: library_answers.sort(it, kind, **chosen.model_dump()))


def _name(library: Library, who: Who | Shown) -> str:
    return who.name_in(Roster(library.store))


async def _outcome(backend: Served, answer: Callable[[Library], Action]) -> dict[str, Any]:
    return await outcome(backend, backend.library.ask(answer))
