"""Frigate's HTTP API. No message here repeats the address as it was given, since that may hold a password."""

import json
import os
import ssl
from dataclasses import dataclass
from http import HTTPStatus
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import urllib3

from app.errors import FamiliarError, NotFoundError, UsageError
from app.faces.geometry import Rect
from app.home.frigate.messages import is_camera_name
from app.media import certificates

TIMEOUT = 10  # seconds of silence
LONGEST_LABEL = 100
_LARGEST_ANSWER = 32 << 20  # bytes
_FORM = (
    "Write Frigate's address as http://HOST:5000, or as https://USER@HOST:8971 "
    "with the password in FAMILIAR_FRIGATE_PASSWORD."
)


class NoAccessError(FamiliarError):
    """Frigate cannot be reached, or will not let us in."""


@dataclass(frozen=True)
class Camera:
    frame: Rect  # in which Frigate measures its boxes
    keeps_crops: bool  # `snapshots.crop` in Frigate's settings


class Client:
    """Each call may wait for long. Any thread may make one."""

    def __init__(self, url: str, ca_file: Path | None = None) -> None:
        try:
            parts = urlsplit(url.strip())
            is_address = parts.scheme in ("http", "https") and parts.port != 0 and (parts.hostname or "").encode("idna")
        except ValueError:
            raise UsageError(_FORM) from None
        if not is_address or parts.query or parts.fragment or "@" in parts.path:
            raise UsageError(_FORM)
        self.address = (
            f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/').removesuffix('/api')}"
        )
        self._user = unquote(parts.username or "")
        self._password = unquote(parts.password or "") or os.environ.get("FAMILIAR_FRIGATE_PASSWORD", "")
        self._token = os.environ.get("FAMILIAR_FRIGATE_TOKEN", "").strip()
        if bool(self._user) != bool(self._password):
            raise UsageError(f"A login needs both a user and a password. {_FORM}")
        if not (self._token.isascii() and self._token.isprintable()):
            raise UsageError("FAMILIAR_FRIGATE_TOKEN holds more than a token. Set it to the token alone.")
        if ca_file and parts.scheme != "https":
            raise UsageError("A certificate file is for TLS: start Frigate's address with https://.")
        self._tls = (parts.hostname or "", parts.port or 443) if parts.scheme == "https" else None  # host and port
        self._ca_file = ca_file
        self._pool()  # so that a bad file is refused at the start

    def cameras(self) -> dict[str, Camera]:
        try:
            cameras = json.loads(self._ask("config"))["cameras"]
            return {name: _camera(settings) for name, settings in cameras.items() if is_camera_name(name)}
        except (NotFoundError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise FamiliarError(f"{self.address} does not list Frigate's cameras. Check the address.") from error

    def snapshot(self, event: str, crop: bool) -> bytes:
        """A JPEG. Without `height=0`, Frigate 0.18 would shrink it to the height in its settings."""
        return self._ask(f"events/{event}/snapshot.jpg?crop={crop:d}&height=0&bbox=0&timestamp=0&quality=95")

    def label(self, event: str, name: str, confidence: float) -> None:
        """An empty name takes the label away."""
        score = {"subLabelScore": round(min(1, max(0.01, float(confidence))), 2)} if name else {}
        self._ask(f"events/{event}/sub_label", {"subLabel": name[:LONGEST_LABEL], **score})

    def _ask(self, path: str, body: object = None) -> bytes:
        status, content, _ = self._send(path, body)
        if status == HTTPStatus.UNAUTHORIZED and self._user:  # A token lasts a day.
            self._log_in()
            status, content, _ = self._send(path, body)
        if status == HTTPStatus.OK:
            return content
        if status == HTTPStatus.NOT_FOUND:
            raise NotFoundError(f"Frigate has no {path}.")
        if status == HTTPStatus.UNAUTHORIZED:
            raise NoAccessError(f"Frigate at {self.address} wants a login, or the token has expired. {_FORM}")
        if status == HTTPStatus.FORBIDDEN:
            raise FamiliarError(f"Frigate at {self.address} refuses this user. Writing names takes the admin role.")
        raise NoAccessError(
            f"Frigate at {self.address} answers with status {status}. Check whether it takes http:// or https://, "
            "and look in its log."
        )

    def _log_in(self) -> None:
        status, _, headers = self._send("login", {"user": self._user, "password": self._password})
        cookies = SimpleCookie(headers.get("Set-Cookie", ""))
        if status != HTTPStatus.OK or not cookies:
            raise NoAccessError(f"Frigate at {self.address} refused the login. Check the user and the password.")
        self._token = next(iter(cookies.values())).value

    def _send(self, path: str, body: object) -> tuple[int, bytes, urllib3.HTTPHeaderDict]:
        """Through no proxy, and with no redirect: names and the token go to this address alone."""
        method, url = "GET" if body is None else "POST", f"{self.address}/api/{path}"
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        try:
            with (
                self._pool() as pool,
                pool.request(method, url, headers=headers, json=body, preload_content=False) as answer,
            ):
                return answer.status, answer.read(_LARGEST_ANSWER), answer.headers
        except urllib3.exceptions.HTTPError as error:
            if self._tls and isinstance(error.args[0], ssl.SSLCertVerificationError):
                raise NoAccessError(str(certificates.refusal("Frigate", *self._tls, error.args[0]))) from error
            cause = error.__cause__ or error
            raise NoAccessError(f"Frigate at {self.address} cannot be reached ({cause}). Check the address.") from error

    def _pool(self) -> urllib3.PoolManager:
        """A new one for each request, so that trusting Frigate's new certificate takes no restart."""
        return urllib3.PoolManager(
            retries=False,
            timeout=TIMEOUT,
            ssl_context=self._tls and certificates.context_for(*self._tls, self._ca_file),
            assert_fingerprint=self._tls and certificates.trusted(*self._tls),  # or urllib3 warns of no check
        )


def _camera(settings: dict[str, Any]) -> Camera:
    frame = Rect(0, 0, int(settings["detect"]["width"]), int(settings["detect"]["height"]))
    return Camera(frame, bool(settings["snapshots"]["crop"]))
