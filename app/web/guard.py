"""Who may ask, and how much they may send. Every request passes here before any route sees it."""

import re
import secrets

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.web.session import cookie_for

MEGABYTE = 1_000_000
LARGEST_UPLOAD = 32 * MEGABYTE  # room for a phone's largest JPEG
LARGEST_JSON = MEGABYTE // 10  # Unlike an upload, it is held in memory.

_PAGE = re.compile(r"/|/static/[\w-]+\.\w+")  # It is the same for everybody, and is what asks for the token.
_SAFETY_HEADERS = [
    (b"cache-control", b"no-store"),
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token, self._cookie = app, token, cookie_for(token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFETY_HEADERS]
            await send(message)

        headers = Headers(scope=scope)
        if refusal := self._refusal(headers, for_page=bool(_PAGE.fullmatch(scope["path"]))):
            await refusal(scope, receive, send_safely)
        else:
            await self._app(scope, _limited(receive, headers), send_safely)

    def _refusal(self, headers: Headers, for_page: bool) -> JSONResponse | None:
        if for_page:
            return None
        if _is_from_another_site(headers):
            return _refuse(403, "Other web sites may not use Familiar. Behind a proxy, pass the Host header on.")
        if not self._is_signed_in(headers):
            cure = "Send the header Authorization: Bearer TOKEN, with what `familiar token` prints."
            return _refuse(401, f"The token is missing or wrong. {cure}")
        return None

    def _is_signed_in(self, headers: Headers) -> bool:
        """Any host name will do: a site that points its own at this machine gets neither token nor cookie by that."""
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return secrets.compare_digest(token.strip().encode(), self._token.encode())
        name, value = self._cookie
        return secrets.compare_digest(cookie_parser(headers.get("cookie", "")).get(name, "").encode(), value.encode())


def _is_from_another_site(headers: Headers) -> bool:
    """Programs send neither header. Browsers leave Origin out when they fetch a picture or a script."""
    own = (None, *(f"{scheme}://{headers.get('host')}" for scheme in ("http", "https")))
    return headers.get("origin") not in own or headers.get("sec-fetch-site") not in (None, "none", "same-origin")


def _refuse(status: int, message: str) -> JSONResponse:
    return JSONResponse({"detail": message}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def _limited(receive: Receive, headers: Headers) -> Receive:
    """Bytes are counted as they come, as a chunked body does not declare its length."""
    is_upload = headers.get("content-type", "").lower().startswith("multipart/form-data")
    limit, received = LARGEST_UPLOAD if is_upload else LARGEST_JSON, 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            cure = "Scale the photo down." if is_upload else "Send photos as multipart/form-data, as curl -F does."
            raise HTTPException(413, f"That is more than {limit / MEGABYTE:g} MB. {cure}")
        return message

    return receive_within_limit
