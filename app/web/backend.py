"""What the routes reach: the loop, its pictures and events, and threads for photos and the library."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypeAlias, TypeVar

from fastapi import Depends, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from app.faces.reader import FaceReader
from app.media.files.photos import read_photo
from app.media.frame import Pixels
from app.people.roster import Roster
from app.runtime.engine import Engine
from app.runtime.loop import Loop
from app.web.events import Events
from app.web.library_thread import LibraryThread
from app.web.pictures import Pictures

T = TypeVar("T")

LARGEST_ID = 2**53 - 1  # that JavaScript can hold


class Backend:
    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.pictures, self.events = Pictures(loop.live), Events()
        # One photo at a time: each takes a core from the cameras, and a large one hundreds of megabytes.
        self._photos = ThreadPoolExecutor(1, "photos")
        self.library = LibraryThread(loop.ask(lambda roster: roster.folder))

    async def call(self, command: Callable[[Engine], T]) -> T:
        """The only way to the engine. Frames wait meanwhile, so keep it short."""
        return await run_in_threadpool(self.loop.call, command)

    async def ask(self, question: Callable[[Roster], T]) -> T:
        return await self.call(lambda engine: question(engine.roster))

    async def examine(self, photo: UploadFile, look: Callable[[FaceReader, Pixels], T]) -> T:
        work = self._photos.submit(lambda: look(self.loop.engine.reader, read_photo(photo.file.read())))
        return await asyncio.wrap_future(work)

    def close(self) -> None:
        self._photos.shutdown()
        self.library.close()


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


Served: TypeAlias = Annotated[Backend, Depends(_backend)]
Id: TypeAlias = Annotated[int, Field(ge=0, le=LARGEST_ID)]
