"""The library's files, for the player. They go by id, so that no request can name a path."""

from collections.abc import AsyncIterator, Generator
from contextlib import closing
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Response
from fastapi import Query as Parameter
from fastapi.concurrency import iterate_in_threadpool, run_in_threadpool
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel

from app.errors import NotFoundError
from app.faces.geometry import Rect, resize
from app.library.catalogue import Recording, storable
from app.library.library import Library
from app.library.marking import mark
from app.library.moments import Query
from app.library.periods import typed_date
from app.media.files.photos import encode_jpeg, read_photo
from app.outputs.playable import Conversion, native_type
from app.web.backend import Id, Served
from app.web.internal.library import dated, shown_moments

WIDEST_PHOTO = 2048  # pixels

router = APIRouter(prefix="/library/recordings/{recording}")


async def _present(backend: Served, recording: Id) -> Recording:
    found = await backend.library.ask(lambda library: library.catalogue.recording(recording))
    if found.missing:
        raise NotFoundError(f"{storable(str(found.path))} has been moved or changed, or its disk is not plugged in.")
    return found


Present = Annotated[Recording, Depends(_present)]


@router.get("")
async def describe(backend: Served, recording: Id) -> dict[str, Any]:
    def read(library: Library) -> dict[str, Any]:
        found, moments = library.catalogue.recording(recording), library.select(Query(recording=recording))
        about = {"path": storable(str(found.path)), "duration": found.duration, "missing": found.missing}
        return (
            about
            | dated(found)
            | {"folder": storable(str(found.path.parent)), "moments": shown_moments(library, moments)}
        )

    return await backend.library.ask(read)


@router.get("/photo")
def photo(found: Present, side: Annotated[int, Parameter(ge=1, le=WIDEST_PHOTO)] = WIDEST_PHOTO) -> Response:
    """Upright and as a JPEG, whatever the file is. The header gives its full width, in which boxes are counted."""
    pixels = read_photo(found.path, true_colours=True)
    jpeg = encode_jpeg(resize(pixels, min(1, side / max(pixels.shape))))
    return Response(jpeg, media_type="image/jpeg", headers={"X-Width": str(pixels.shape[1])})


class Dating(BaseModel):
    date: str | None  # None takes the user's date back
    folder: bool = False  # for all the files in and below this one's folder


@router.post("/date")
async def set_date(backend: Served, recording: Id, said: Dating) -> int:
    """Gives the number of files."""

    def write(library: Library) -> int:
        path, date = library.catalogue.recording(recording).path, None if said.date is None else typed_date(said.date)
        return library.set_date([path.parent if said.folder else path], date)

    return await backend.library.ask(write)


@router.post("/faces")
async def mark_face(backend: Served, recording: Id, box: Annotated[tuple[Id, Id, Id, Id], Body()]) -> int:
    """Gives the new face's moment."""
    return await backend.library.ask(lambda library: mark(library, backend.loop.engine.reader, recording, Rect(*box)))


@router.get("/video")
def video(found: Present) -> FileResponse:
    """The file itself, with ranges."""
    if (media_type := native_type(found.path)) is None:
        raise NotFoundError("Browsers cannot play that file as it is.")
    return FileResponse(found.path, media_type=media_type)


@router.get("/converted")
async def converted(found: Present, start: Annotated[float, Parameter(ge=0, le=1e7)] = 0) -> StreamingResponse:
    conversion = await run_in_threadpool(Conversion, found.path, start)
    chunks = conversion.chunks()
    first = await run_in_threadpool(next, chunks)  # A failure can still be told now.
    return StreamingResponse(_streamed(first, chunks), media_type=conversion.media_type)


async def _streamed(first: bytes, rest: Generator[bytes, None, None]) -> AsyncIterator[bytes]:
    with closing(rest):
        yield first
        async for chunk in iterate_in_threadpool(rest):
            yield chunk
