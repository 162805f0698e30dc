"""The HTTP API. It is small because it is for ever. The routes' docstrings appear in /openapi.json."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Depends, File, Form, Request, UploadFile
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPBearer

from app.errors import FamiliarError
from app.faces.view import View
from app.outputs.records import face_record
from app.people.enrolment import Choice, choose_face, unfitness
from app.people.roster import Roster
from app.runtime.engine import Engine
from app.store.database import CannotWriteError
from app.store.names import LONGEST_NAME, clean_name
from app.tracking.photo import read_faces
from app.web import moments
from app.web.backend import Backend, Id, Served
from app.web.invalid import refuse_other_files, refuse_repeats
from app.web.schemas import Enrolment, Face, Health, Naming, Person, Problem, Recognition

_CURES = {
    "several-faces": "Crop it, or add the field face, with largest or central.",
    "unlike": "If it is the same person, add the field anyway, with true.",
}

router = APIRouter(
    prefix="/api",
    # This only describes the token. The guard checks it.
    dependencies=[Depends(HTTPBearer(description="What `familiar token` prints.", auto_error=False))],
    responses={
        "4XX": {"model": Problem, "description": "The request cannot be met as it is."},
        503: {"model": Problem, "description": "The store cannot be written, or Familiar is shutting down."},
    },
    generate_unique_id_function=lambda route: route.name,
)
router.include_router(moments.router)


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


@router.get("/people")
async def list_people(backend: Served) -> list[Person]:
    """Everybody who is enrolled, by name."""
    return [Person(**asdict(person)) for person in await backend.ask(Roster.people)]


@router.post("/people")
async def enrol(
    backend: Served,
    request: Request,
    name: Annotated[str, Form(examples=["Ann"])],
    photo: Annotated[list[UploadFile], File(description="One or more, all of this person.")],
    face: Annotated[Choice | None, Form(description="Which to take, of faces of similar size.")] = None,
    anyway: Annotated[bool, Form(description="Add a face even if it looks nothing like the person's others.")] = False,
) -> Enrolment:
    """Adds each photo's face as a reference, or none if one is unfit. A name that nobody has makes a new person."""
    await refuse_repeats(request, "name", "face", "anyway")
    await refuse_other_files(request)
    name = clean_name(name)
    views = [await _reference_in(backend, each, face, among=len(photo)) for each in photo]

    def add(engine: Engine) -> Enrolment:
        roster, done = engine.roster, []
        with engine.store.database.transaction():
            for each, view in zip(photo, views, strict=True):
                with _blamed_on(each, among=len(photo)):
                    done.append(roster.enrol(name, view, insist=anyway))
        added, twin = any(each.added for each in done), next((each.resembles for each in done if each.resembles), None)
        return Enrolment(**asdict(roster.person(done[0].person)), added=added, resembles=twin)

    return await backend.call(add)


@router.patch("/people/{person}")
async def rename(backend: Served, person: Id, naming: Naming) -> Person:
    """Answers 409 if somebody else has that name."""

    def change(roster: Roster) -> Person:
        roster.rename(person, naming.name)
        return Person(**asdict(roster.person(person)))

    return await backend.ask(change)


@router.delete("/people/{person}", status_code=204)
async def forget(backend: Served, person: Id) -> None:
    """Erases for good what has the person's name. Unnamed groups stay."""
    await backend.ask(lambda roster: roster.forget(person))


@router.post("/recognize")
async def recognize(
    backend: Served,
    request: Request,
    photo: UploadFile,
    camera: Annotated[
        str | None, Form(description="With a camera's name, each face is also a visit: in events, history and Review.")
    ] = None,
) -> Recognition:
    """Names the faces of a photo, and learns nothing from it."""
    await refuse_repeats(request, "photo", "camera")
    source = None if camera is None else _camera_name(camera)
    faces = await backend.examine(photo, read_faces)
    sightings = await backend.call(lambda engine: engine.identify(faces, source))
    return Recognition(faces=[Face(**face_record(sighting)) for sighting in sightings])


@router.get("/events", response_class=StreamingResponse, responses={200: {"content": {EventStream.media_type: {}}}})
async def events(backend: Served) -> EventStream:
    """Server-sent events from now on. Each one's data is JSON with event_type, visit, source, name, date and duration.

    A visit's `event_type` is `arrived`, then `recognized` or `stranger`, then `left`. `recognized` may follow
    `stranger`.
    """
    return EventStream(backend.events.stream(), headers={"X-Accel-Buffering": "no"})  # or nginx holds them back


@router.get("/health")
async def health(backend: Served) -> Health:
    """Answered by the thread that recognises, so an answer shows that it runs."""
    status = await backend.call(lambda _: backend.loop.status())
    frame_age = round(status.frame_age, 3) if backend.pictures.shots else None
    return Health(fps=round(status.fps, 1), frame_age=frame_age, saving=status.saving)


async def _reference_in(backend: Backend, photo: UploadFile, choice: Choice | None, among: int) -> View:
    with _blamed_on(photo, among):
        view = await backend.examine(photo, lambda reader, bgr: choose_face(reader, bgr, choice))
        if reason := unfitness(view):
            raise FamiliarError(reason)
    return view


@contextmanager
def _blamed_on(photo: UploadFile, among: int) -> Iterator[None]:
    try:
        yield
    except CannotWriteError:
        raise
    except FamiliarError as error:
        which = f"No photo was added, because of {photo.filename}. " if among > 1 else ""
        fault = f"{error.cause} {_CURES[error.code]}" if error.code in _CURES else error
        raise FamiliarError(f"{which}{fault}", code=error.code) from None


def _camera_name(typed: str) -> str:
    if not (0 < len(name := typed.strip()) <= LONGEST_NAME and name.isprintable()):
        raise FamiliarError(f"A camera's name needs 1 to {LONGEST_NAME} printable characters, as in door.")
    return name
