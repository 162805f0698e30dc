"""What is wrong with a request's fields, as a cause and a cure."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request

from app.errors import FamiliarError

_PHOTO = "Send the file in a multipart form, as curl does with -F photo=@ann.jpg."


def wording(fault: Mapping[str, Any], request: Request) -> str:
    """`fault` is one of pydantic's, whose own messages name Python's classes."""
    place, *path = fault["loc"]
    field = next((part for part in reversed(path) if isinstance(part, str)), None)
    kind, limits = fault["type"], fault.get("ctx", {})
    if field == "photo":
        return _about_photo(fault, request)
    if place == "path":
        return f"The {field} in the address must be its id, a whole number as the list gives it."
    if field is None:
        return 'The body must be a JSON object, such as {"name": "Ann"}, sent with Content-Type: application/json.'
    if kind == "missing":
        return f"The {field} is missing or empty. Give one."
    if kind == "literal_error":
        return f"The {field} must be {limits['expected']}."
    if kind == "string_type":
        return f"The {field} must be text. If it begins with @ or <, curl needs --form-string."
    if "ge" in limits or "le" in limits:
        return f"The {field} must be {limits['ge']:g} or more." if "ge" in limits else f"The {field} is too large."
    return f"The {field} must be {'true or false' if kind.startswith('bool') else 'a number'}."


def _about_photo(fault: Mapping[str, Any], request: Request) -> str:
    if isinstance(fault["input"], str):
        return f"The photo came as text, and not as a file. {_PHOTO} Mind the @."
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        return f"The form has no file called photo. {_PHOTO}"
    return f"No photo came. {_PHOTO}"


async def refuse_repeats(request: Request, *fields: str) -> None:
    """Of a form's field that comes twice, only the last would count."""
    form = await request.form()
    for field in fields:
        if any(value != form[field] for value in form.getlist(field)):
            raise FamiliarError(f"The form has more than one {field}. Send one in each request.")


async def refuse_other_files(request: Request) -> None:
    for field, value in (await request.form()).multi_items():
        if field != "photo" and not isinstance(value, str):
            raise FamiliarError(f"The file in the field {field} would be left out. Call every photo's field photo.")
