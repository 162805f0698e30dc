"""TLS on FFmpeg's behalf, so that a camera's certificate is checked in the same way on every system.

FFmpeg cannot trust a certificate by its fingerprint, reads no file of authorities on Windows, and checks nothing for
a playlist's segments. So it talks plainly to a port on loopback, and each connection is carried on from there.
"""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import SplitResult, urlsplit

from app.media import certificates

TLS_PORTS = {"https": 443, "rtsps": 322, "rtmps": 443}
# Plain RTSP could fall back to UDP, and plain HTTP would take its password to the proxy that the environment names.
FFMPEG_OPTIONS = {"rtsp_transport": "tcp", "http_proxy": "none"}
_CHUNK = 2**16  # bytes; more than a TLS record, so none stays behind where `select` cannot see it


class Tunnel(socketserver.ThreadingTCPServer):
    """To one server. It holds no secret: whoever else connects to it gets only what the server gives anybody."""

    daemon_threads = True

    def __init__(self, url: str, ca_file: Path | None, patience: float) -> None:
        parts = urlsplit(url)
        self.host, self.port = _place(parts)
        self.failure: OSError | UnicodeError | None = None  # FFmpeg sees only that its connection was closed.
        self._context = certificates.context_for(self.host, self.port, ca_file)
        self._patience = patience
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self._entrance = f"127.0.0.1:{self.server_address[1]}"
        self._site = parts.netloc.rpartition("@")[2]

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.2], name="tunnel", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    def route(self, url: str) -> str:
        """The address for FFmpeg. One of another server stays as it is."""
        with suppress(ValueError):
            if (parts := urlsplit(url)).scheme in TLS_PORTS and _place(parts) == (self.host, self.port):
                login, at, _ = parts.netloc.rpartition("@")
                return f"{parts.scheme.removesuffix('s')}://{login}{at}{self._entrance}{url.partition(parts.netloc)[2]}"
        return url

    def finish_request(self, request: Any, client_address: object) -> None:
        try:
            with socket.create_connection((self.host, self.port), self._patience) as connection:
                server = self._context.wrap_socket(connection, server_hostname=self.host)
        except (OSError, UnicodeError) as error:
            self.failure = error
            return
        with server, suppress(OSError):
            self._carry(request, server)

    def _carry(self, player: socket.socket, server: ssl.SSLSocket) -> None:
        our_host, true_host = (f"\nHost: {host}\r".encode() for host in (self._entrance, self._site))
        while True:
            ready, _, _ = select.select([player, server], [], [])
            if player in ready:
                if not (sent := player.recv(_CHUNK)):
                    return
                server.settimeout(self._patience)
                server.sendall(sent.replace(our_host, true_host))  # A server may hold several sites.
            if server in ready:
                server.settimeout(0)  # What has come may be only TLS's own talk.
                with suppress(ssl.SSLWantReadError):
                    if not (received := server.recv(_CHUNK)):
                        return
                    player.sendall(received)


def _place(parts: SplitResult) -> tuple[str, int]:
    return parts.hostname or "", parts.port or TLS_PORTS[parts.scheme]
