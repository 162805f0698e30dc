"""Keeping a browser signed in.

It takes a cookie from the server: Safari erases within a week what scripts store, and a video element sends no header.
"""

import hashlib
import hmac

from fastapi import APIRouter, Request, Response

LIFETIME = 400 * 24 * 3600  # seconds: the most that browsers allow. It starts again whenever the page is opened.

router = APIRouter()


def cookie_for(token: str) -> tuple[str, str]:
    """Its name and value. The name differs too, or two stores on one machine would sign each other's browsers out."""
    name, value = (hmac.new(token.encode(), purpose, hashlib.sha256).hexdigest() for purpose in (b"name", b"value"))
    return f"familiar-{name[:8]}", value


@router.put("/session")
async def sign_in(request: Request) -> Response:
    name, value = request.app.state.cookie
    return _setting(request, name, value, LIFETIME)


@router.delete("/session")
async def sign_out(request: Request) -> Response:
    return _setting(request, request.app.state.cookie[0], "", 0)


def _setting(request: Request, name: str, value: str, seconds: int) -> Response:
    """With no path, it goes only to this route's folder, wherever a proxy has put that.

    Cookies ignore the port, so with the path / every other server on the machine would be sent it.
    """
    response, over_tls = Response(status_code=204), request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, value, seconds, path=None, secure=over_tls, httponly=True, samesite="strict")
    return response
