"""Past visits, and how long they are kept."""

import io
import time
from typing import Annotated, Any

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, FiniteFloat

from app.outputs.history import write_history
from app.people import erasure
from app.runtime.engine import Engine
from app.web.backend import Served

SHOWN_VISITS = 1000  # of one day

router = APIRouter()


class Retention(BaseModel):
    keep_history: Annotated[FiniteFloat, Field(ge=0)]  # days
    keep_strangers: Annotated[FiniteFloat, Field(ge=0)]


@router.get("/visits")
async def visits(backend: Served, since: FiniteFloat, until: FiniteFloat) -> dict[str, Any]:
    found = await backend.call(lambda r: r.store.history.visits(since, until, SHOWN_VISITS + 1))
    earlier = [] if found else await backend.call(lambda r: r.store.history.visits(until=since, limit=1))
    return {
        "visits": found[:SHOWN_VISITS],
        "more": len(found) > SHOWN_VISITS,
        "earlier": earlier[0].start if earlier else None,
    }


@router.get("/visits.csv")
async def spreadsheet(backend: Served) -> Response:
    file = io.StringIO(newline="")
    await run_in_threadpool(write_history, file, reversed(await backend.call(lambda r: r.store.history.visits())))
    # Without the byte order mark, Excel garbles every name that is not ASCII.
    return Response(file.getvalue().encode("utf-8-sig"), media_type="text/csv")


@router.get("/retention")
async def retention(backend: Served) -> Retention:
    return await backend.call(
        lambda r: Retention(keep_history=r.store.keep_history, keep_strangers=r.store.keep_strangers)
    )


@router.put("/retention", status_code=204)
async def set_retention(backend: Served, wanted: Retention) -> None:
    def change(engine: Engine) -> None:
        with engine.store.database.transaction():
            for key, days in wanted:
                engine.store.database.set(key, days)
            erasure.expire(engine.store, time.time())

    await backend.call(change)
