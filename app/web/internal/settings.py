"""The store's network, and how long it keeps what was seen."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, FiniteFloat

from app.faces.network import Network
from app.faces.networks import better_than
from app.people.roster import Roster
from app.store.store import default_folder
from app.web.backend import Served

router = APIRouter()


class Retention(BaseModel):
    keep_history: Annotated[FiniteFloat, Field(ge=0)]  # days
    keep_strangers: Annotated[FiniteFloat, Field(ge=0)]


@router.get("/network")
async def network(backend: Served) -> dict[str, Any]:
    """`store` is the folder, unless it is the usual one."""
    own, folder = await backend.ask(lambda roster: (roster.network, roster.folder))
    better = better_than(own)
    store = None if folder is None or folder.resolve() == default_folder().resolve() else str(folder.resolve())
    return _described(own) | {"better": _described(better) if better else None, "store": store}


def _described(network: Network) -> dict[str, Any]:
    return {"name": network.name, "title": network.title, "summary": network.summary, "terms": network.terms}


@router.get("/retention")
async def retention(backend: Served) -> Retention:
    return Retention(**vars(await backend.ask(Roster.retention)))


@router.put("/retention", status_code=204)
async def set_retention(backend: Served, wanted: Retention) -> None:
    await backend.ask(lambda roster: roster.set_retention(wanted.keep_history, wanted.keep_strangers))
