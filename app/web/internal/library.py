"""The people and unknown groups in the library, their moments, and what the user says of them."""

from collections import Counter
from typing import Any

import numpy as np
from fastapi import APIRouter, Response

from app.learn.live.examples import NOBODY
from app.library.catalogue import storable
from app.library.library import Library
from app.library.moments import Moment, Query
from app.people import moments as answers
from app.people.actions import Action
from app.people.roster import Roster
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
async def cast(backend: Served, most: Id) -> dict[str, Any]:
    """Everybody who is in the library, and the `most` groups that are seen most."""

    def read(library: Library) -> dict[str, Any]:
        found, names = library.select(Query()), library.store.people.names()
        unknown = found["person"] == NOBODY
        people, groups = _tally(found[~unknown], "person"), _tally(found[unknown], "group")
        return {
            "files": len(library.catalogue.paths()),
            "outdated": library.outdated(),
            "people": [each | {"name": names[each["id"]]} for each in people],
            "groups": groups[:most],
            "more": len(groups[most:]),
        }

    return await backend.library.ask(read)


def _tally(moments: np.ndarray, field: str) -> list[dict[str, int]]:
    """For each person or group, the most seen first: its id, its clearest face and its number of moments."""
    moments = moments[np.argsort(-moments["clarity"], kind="stable")]
    ids, firsts, counts = np.unique(moments[field], return_index=True, return_counts=True)
    rows = np.column_stack([ids, moments["id"][firsts], counts])[np.lexsort((firsts, -counts))]
    return [{"id": whose, "face": face, "moments": count} for whose, face, count in rows.tolist()]


@router.get("/moments")
async def moments(backend: Served, most: Id, person: Id | None = None, group: Id | None = None) -> dict[str, Any]:
    """Of a person or a group, the latest files first."""

    def read(library: Library) -> dict[str, Any]:
        name = None if person is None else library.store.people.name(person)
        found = library.select(Query([name] if name else [], group=group))
        file_by_file = np.cumsum(np.r_[0, np.diff(found["recording"]) != 0])[: len(found)]
        shown = found[np.argsort(-file_by_file, kind="stable")][:most]
        return {"name": name, "count": len(found), "moments": shown_moments(library, shown)}

    return await backend.library.ask(read)


def shown_moments(library: Library, verdicts: np.ndarray) -> list[dict[str, Any]]:
    people = {name: person for person, name in library.store.people.names().items()}

    def shown(moment: Moment) -> dict[str, Any]:
        fields = "id", "recording", "start", "end", "name", "group", "box", "date", "missing"
        whose = {"file": storable(moment.file.name), "person": people.get(moment.name or "")}
        return whose | {field: getattr(moment, field) for field in fields}

    return list(map(shown, library.moments(verdicts)))


@router.get("/faces/{track}")
async def face(backend: Served, track: Id) -> Response:
    return thumbnail(await backend.library.ask(lambda library: library.tracks.crop(track)))


@router.post("/groups/{group}/name")
async def name_group(backend: Served, group: Id, who: Naming) -> dict[str, Any]:
    return await backend.library.ask(
        lambda it: _outcome(it, answers.name_group(it, group, _name(it, who), insist=who.anyway))
    )


@router.post("/moments/{moment}/name")
async def name_moment(backend: Served, moment: Id, who: Naming) -> dict[str, Any]:
    return await backend.library.ask(
        lambda it: _outcome(it, answers.name_moment(it, moment, _name(it, who), insist=who.anyway))
    )


@router.post("/moments/{moment}/reject")
async def reject_moment(backend: Served, moment: Id, shown: Shown) -> dict[str, Any]:
    return await backend.library.ask(lambda it: _outcome(it, answers.reject_moment(it, moment, _name(it, shown))))


def _name(library: Library, who: Who | Shown) -> str:
    return who.name_in(Roster(library.store))


def _outcome(library: Library, action: Action) -> dict[str, Any]:
    return outcome(Roster(library.store), action)
