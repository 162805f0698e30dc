"""The library on a thread of its own. Naming a large one takes seconds, for which frames must not wait."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from app.library.library import Library
from app.store.store import Store

T = TypeVar("T")


class LibraryThread:
    """It has its own connection to the store, so the engine follows its answers as it follows a command's."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._store: Store | None = None
        self._opened, self._thread = ExitStack(), ThreadPoolExecutor(1, "library")

    async def ask(self, question: Callable[[Library], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._answer, question))

    def close(self) -> None:
        self._thread.submit(self._opened.close)
        self._thread.shutdown()

    def _answer(self, question: Callable[[Library], T]) -> T:
        self._store = self._store or self._opened.enter_context(Store(self._folder))
        with Library(self._store) as library:  # each time, since a scan may have made its file meanwhile
            return question(library)
