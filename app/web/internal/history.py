"""Past visits. The page's browser says where a day begins and ends, and in which time zone it writes."""

import io
import math
import time
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import FiniteFloat

from app.errors import FamiliarError
from app.outputs.history import write_history
from app.people.roster import Roster
from app.store.clock import DAY
from app.store.history import PastVisit
from app.web.backend import LARGEST_ID, Id, Served
from app.web.internal.actions import Naming, Shown, outcome

router = APIRouter()


class VisitNaming(Naming):
    visit: str


class VisitShown(Shown):
    visit: str


@router.get("/visits")
async def visits(
    backend: Served,
    since: FiniteFloat = 0,
    until: FiniteFloat = LARGEST_ID,
    find: str = "",
    person: Id | None = None,
    most: Id = LARGEST_ID,
) -> dict[str, Any]:
    """`until` itself belongs to the next day."""

    def read(roster: Roster) -> dict[str, Any]:
        found = roster.visits(since, math.nextafter(until, -math.inf), most, search=find, person=person)
        earlier = [] if found else roster.visits(until=since, limit=1)
        portraits, kept_since = roster.portraits(), time.time() - DAY * roster.retention().keep_strangers
        return {
            "visits": [
                vars(visit)
                | {"portrait": portraits.get(visit.person or 0), "faceless": _why_faceless(visit, kept_since)}
                for visit in found
            ],
            "earlier": earlier[0].start if earlier else None,
            "kept": roster.retention().keep_history > 0,
        }

    return await backend.ask(read)


def _why_faceless(visit: PastVisit, kept_since: float) -> str | None:
    if visit.person or visit.face:
        return None
    return "unfit" if visit.group is None and visit.start > kept_since else "gone"


@router.post("/visits/name")
async def name_visit(backend: Served, said: VisitNaming) -> dict[str, Any]:
    return await outcome(
        backend, backend.ask(lambda roster: roster.name_visit(said.visit, said.name_in(roster), insist=said.anyway))
    )


@router.post("/visits/reject")
async def reject_visit(backend: Served, said: VisitShown) -> dict[str, Any]:
    return await outcome(backend, backend.ask(lambda roster: roster.reject_visit(said.visit, said.name_in(roster))))


@router.get("/visits.csv")
async def spreadsheet(backend: Served, zone: str) -> Response:
    try:
        time_zone = ZoneInfo(zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise FamiliarError(
            f"The time zone {zone} is not known here. Choose another in this device's settings."
        ) from None
    file = io.StringIO(newline="")
    await run_in_threadpool(write_history, file, reversed(await backend.ask(Roster.visits)), time_zone)
    # Without the byte order mark, Excel garbles every name that is not ASCII.
    return Response(file.getvalue().encode("utf-8-sig"), media_type="text/csv")
