"""Past visits, and how long they are kept."""

import io
from typing import Annotated, Any

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, FiniteFloat

from app.outputs.history import write_history
from app.people.roster import Roster
from app.web.backend import Served

SHOWN_VISITS = 1000  # of one day

router = APIRouter()


class Retention(BaseModel):
    keep_history: Annotated[FiniteFloat, Field(ge=0)]  # days
    keep_strangers: Annotated[FiniteFloat, Field(ge=0)]


@router.get("/visits")
async def visits(backend: Served, since: FiniteFloat, until: FiniteFloat) -> dict[str, Any]:
    found = await backend.ask(lambda roster: roster.visits(since, until, SHOWN_VISITS + 1))
    earlier = [] if found else await backend.ask(lambda roster: roster.visits(until=since, limit=1))
    return {
        "visits": found[:SHOWN_VISITS],
        "more": len(found) > SHOWN_VISITS,
        "earlier": earlier[0].start if earlier else None,
    }


@router.get("/visits.csv")
async def spreadsheet(backend: Served) -> Response:
    file = io.StringIO(newline="")
    await run_in_threadpool(write_history, file, reversed(await backend.ask(Roster.visits)))
    # Without the byte order mark, Excel garbles every name that is not ASCII.
    return Response(file.getvalue().encode("utf-8-sig"), media_type="text/csv")


@router.get("/retention")
async def retention(backend: Served) -> Retention:
    return Retention(**vars(await backend.ask(Roster.retention)))


@router.put("/retention", status_code=204)
async def set_retention(backend: Served, wanted: Retention) -> None:
    await backend.ask(lambda roster: roster.set_retention(wanted.keep_history, wanted.keep_strangers))
