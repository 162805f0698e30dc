"""A face as an answer, or inside one."""

import base64

from fastapi import Response

from app.errors import NotFoundError


def thumbnail(jpeg: bytes | None) -> Response:
    if jpeg is None:
        raise NotFoundError("That face is no longer kept.")
    return Response(jpeg, media_type="image/jpeg")


def inline(jpeg: bytes) -> str:
    return base64.b64encode(jpeg).decode()
