"""Enrolling from a photo, with the questions that it may raise. The page sends the photo again with each answer."""

import hashlib
from typing import Annotated, Any

from fastapi import APIRouter, Form, UploadFile

from app.errors import FamiliarError, NotFoundError
from app.people.enrolment import PhotoFace, photo_faces
from app.people.roster import Roster
from app.store.names import clean_name
from app.web.backend import Id, Served
from app.web.internal.thumbnail import inline

router = APIRouter()


@router.get("/owner")
async def owner(backend: Served, name: str) -> dict[str, Any]:
    """Whom a typed name means at this moment, so that photos that have to wait go to that person or to nobody."""
    try:
        return vars(await backend.ask(lambda roster: roster.person(roster.named(name))))
    except NotFoundError:
        return {"name": clean_name(name)}


@router.post("/photos")
async def enrol(
    backend: Served,
    photo: UploadFile,
    person: Annotated[Id | None, Form()] = None,
    name: Annotated[str, Form()] = "",
    face: Annotated[str | None, Form()] = None,
    anyway: Annotated[bool, Form()] = False,
) -> dict[str, Any]:
    """The outcome is `several` or `unlike`, which are questions, or else `added` or `had`."""
    offered = await backend.examine(photo, photo_faces)
    faces = [each for each in offered if _id(each) == face] or offered
    if all(each.unfit for each in faces):
        raise FamiliarError(str(max(faces, key=lambda each: each.box[2]).unfit))
    shown = {"faces": [{"id": _id(each), "jpeg": inline(each.view.crop), "unfit": each.unfit} for each in faces]}
    if len(faces) > 1:
        return shown | {"outcome": "several"}

    def add(roster: Roster) -> dict[str, Any]:
        done = roster.enrol(name if person is None else person, faces[0].view, insist=anyway)
        outcome = "added" if done.added else "had"
        return {"outcome": outcome, "person": roster.person(done.person), "resembles": done.resembles}

    try:
        return shown | await backend.ask(add)
    except FamiliarError as error:
        if error.code != "unlike":
            raise
        return shown | {"outcome": "unlike"}


def _id(face: PhotoFace) -> str:
    """Its place in the row could mean another face after a restart with another detector."""
    return hashlib.sha256(face.view.crop).hexdigest()[:16]
