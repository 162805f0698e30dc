"""Serving the site from a thread of its own, as one of the loop's outputs."""

import asyncio
import ipaddress
import os
import socket
import threading
from urllib.parse import quote

import uvicorn

from app.errors import FamiliarError, UsageError
from app.runtime.loop import Loop
from app.visits.results import Result
from app.web.backend import Backend
from app.web.site import make_site

MOST_CONNECTIONS = 256  # Each may hold one answer in memory.
GRACE = 0.5  # seconds for which the last answers may delay the end of a run


class WebServer:
    """An output that serves the page and the HTTP API on a thread of its own."""

    def __init__(self, loop: Loop, host: str, port: int, token: str) -> None:
        listener = _listen(host, port)
        address, port = listener.getsockname()[:2]
        if ipaddress.ip_address(address).is_unspecified:  # as 0.0.0.0 is, which browsers will not open
            host = "::1" if ":" in address else "127.0.0.1"
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        self.link = f"{self.url}/#?token={quote(token, safe='')}"  # What follows # reaches no server's log.
        self._backend = Backend(loop)
        config = uvicorn.Config(
            make_site(self._backend, token),
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MOST_CONNECTIONS,
        )
        self._server = uvicorn.Server(config)
        self._event_loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=[listener], name="web", daemon=True)
        self._thread.start()

    def write(self, result: Result) -> None:
        self._backend.pictures.put(result)
        if result.events:
            self._event_loop.call_soon_threadsafe(self._backend.events.publish, result.events)

    def close(self) -> None:
        """Close the loop first, so that no request still waits for it."""
        self._event_loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        self._backend.close()

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._event_loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        serving = asyncio.create_task(self._server.serve([listener]))
        await self._closing.wait()
        self._backend.events.close()
        self._server.should_exit = True
        await asyncio.wait([serving], timeout=GRACE)
        for stalled in list(self._server.server_state.connections):
            stalled.transport.abort()
        await serving


def _listen(host: str, port: int) -> socket.socket:
    try:
        choices = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise UsageError(f"There is no host {host!r}. Give an address of this machine, such as 127.0.0.1.") from None
    family, _, _, _, address = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise FamiliarError(f"Cannot listen on port {port} of {host}: {reason}. Choose another port or host.") from None
    # Connections inherit it. Otherwise an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
