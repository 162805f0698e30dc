"""A stored face as an answer."""

from fastapi import Response

from app.errors import NotFoundError


def thumbnail(jpeg: bytes | None) -> Response:
    if jpeg is None:
        raise NotFoundError("That face is no longer kept.")
    return Response(jpeg, media_type="image/jpeg")
