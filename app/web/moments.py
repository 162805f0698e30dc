"""Searching the library, as part of the HTTP API. The docstrings and descriptions appear in /openapi.json."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, UploadFile
from fastapi import Query as Parameter
from pydantic import BaseModel, Field

from app.library.catalogue import storable
from app.library.moments import Query
from app.library.periods import period
from app.outputs.moments import moment_record
from app.people.library_answers import face_to_look_for
from app.web.backend import Backend, Served

router = APIRouter()


class Moment(BaseModel):
    file: str = Field(description="Its path on the machine that runs Familiar.")
    start: float = Field(description="Seconds into the file. With `end`, it is 0 for a photo.")
    end: float
    name: str | None
    group: int | None = Field(description="Of a face with no name. The moments of one group are probably one person.")
    box: list[int] = Field(min_length=4, max_length=4, description="A typical x, y, width and height.")
    date: str = Field(description="When it was shot, in ISO 8601.")
    missing: bool = Field(description="Whether the file is away, as on a disk that is not plugged in.")
    id: int
    dated_by: str = Field(description="user, tags, name, or file if the date is only the file's last change.")


async def _query(
    name: Annotated[list[str], Parameter(default_factory=list, description="Repeat it for people seen together.")],
    without: Annotated[list[str], Parameter(default_factory=list, description="People who must not be in view.")],
    unknown: Annotated[bool, Parameter(description="Faces with no name.")] = False,
    since: Annotated[str | None, Parameter(description="2019, 2019-07 or 2019-07-14.")] = None,
    until: Annotated[str | None, Parameter(description="The same. That year, month or day is included.")] = None,
) -> Query:
    return Query(name, None, None, unknown, *period(since, until), without=without)


Wanted = Annotated[Query, Depends(_query)]


@router.get("/moments")
async def find(backend: Served, query: Wanted) -> list[Moment]:
    """The library's moments at which these people are in view, or everybody's, by date."""
    return await _found(backend, query)


@router.post("/moments")
async def find_by_photo(backend: Served, query: Wanted, photo: UploadFile) -> list[Moment]:
    """The same for the person in a photo, who need not be enrolled. Nothing is stored."""
    face = await backend.examine(photo, lambda reader, bgr: face_to_look_for(reader, bgr, None))
    return await _found(backend, replace(query, like=face))


async def _found(backend: Backend, query: Query) -> list[Moment]:
    return await backend.library.ask(
        lambda library: [
            Moment.model_validate(moment_record(moment) | {"file": storable(str(moment.file))})
            for moment in library.find(query)
        ]
    )
