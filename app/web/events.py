"""Events as a server-sent stream. All of this runs on the web's event loop."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable

from app.outputs.records import event_record
from app.visits.results import Event

BACKLOG = 256  # batches for which a listener may stall. Its stream then ends, so that it knows of the gap.
HEARTBEAT = 15  # seconds. Proxies drop a connection that is silent for long.


class Events:
    def __init__(self) -> None:
        self._listeners: set[asyncio.Queue[str | None]] = set()

    def publish(self, events: Iterable[Event]) -> None:
        batch = "".join(f"data: {json.dumps(event_record(event))}\n\n" for event in events)
        for listener in list(self._listeners):
            if listener.qsize() < BACKLOG:
                listener.put_nowait(batch)
            else:
                self._end(listener)

    async def stream(self) -> AsyncIterator[str]:
        listener: asyncio.Queue[str | None] = asyncio.Queue()
        self._listeners.add(listener)
        try:
            yield ": listening\n\n"
            while batch := await _next_batch(listener):
                yield batch
        finally:
            self._listeners.discard(listener)

    def close(self) -> None:
        for listener in list(self._listeners):
            self._end(listener)

    def _end(self, listener: asyncio.Queue[str | None]) -> None:
        self._listeners.remove(listener)
        listener.put_nowait(None)


async def _next_batch(listener: asyncio.Queue[str | None]) -> str | None:
    try:
        async with asyncio.timeout(HEARTBEAT):
            return await listener.get()
    except TimeoutError:
        return ": listening\n\n"
