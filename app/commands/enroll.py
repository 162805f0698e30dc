"""Add people: NAME PHOTO..., or --folder DIR, or NAME --source CAMERA|VIDEO."""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from app.commands import options
from app.commands.console import agrees, counted, progress, say
from app.commands.cures import worded
from app.commands.pictures import leave_picture
from app.commands.sources import add_camera_options, open_given
from app.errors import FamiliarError, UsageError
from app.faces.reader import FaceReader
from app.faces.view import View
from app.media.files.folders import find_files
from app.media.files.photos import read_photo
from app.media.frame import Frame, Pixels
from app.media.sources.opening import Feed
from app.outputs.numbered_faces import numbered_faces
from app.people.enrolment import WATCH_FOR, Choice, Enrolled, Enroller, PhotoFace, photo_faces, pick, watch_face
from app.people.roster import Roster
from app.store.database import CannotWriteError
from app.store.file import StoreReplacedError
from app.store.names import clean_name
from app.store.store import NUMBERED_FACES, Store

WAIT_FOR_A_FACE = 30  # seconds of the source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("photos", nargs="*", type=options.path, metavar="PHOTO", help="photos, or folders of them")
    parser.add_argument("--folder", type=options.path, metavar="DIR", help="DIR/Name/*.jpg or DIR/Name.jpg")
    parser.add_argument("--source", metavar="CAMERA|VIDEO", help="take a few good, varied views from here")
    parser.add_argument(
        "--at", dest="start", type=options.moment, metavar="TIME", help="where in the video, as in 12:34"
    )
    parser.add_argument(
        "--face", type=_face, metavar="largest|central|N", help="which, of several; N counts from the left"
    )
    parser.add_argument("--yes", action="store_true", help="add a face even if it is unlike the person's others")
    options.add_store(parser)
    options.add_reader(parser)
    add_camera_options(parser.add_argument_group("with --source"))


def _face(text: str) -> Choice | int:
    if text.strip().isdecimal() and int(text) > 0:
        return int(text)
    if text in ("largest", "central"):
        return "largest" if text == "largest" else "central"
    raise argparse.ArgumentTypeError(f"give largest, central or a number from 1, not {text!r}")


def run(given: argparse.Namespace) -> int:
    forms = [bool(given.photos), given.folder is not None, given.source is not None]
    if sum(forms) != 1 or (given.name is None) != forms[1]:
        raise UsageError(
            "Give NAME and a PHOTO, or NAME and --source, or --folder alone. See `familiar enroll --help`."
        )
    if given.start is not None and given.source is None:
        raise UsageError("--at is a moment in a video. Give the video with --source.")
    if given.source is None and (given.rotate or given.aspect):
        raise UsageError("--rotate and --aspect are for --source. A photo's way up is found by itself.")
    if given.folder:
        enrolled, _ = _enrol_photos(given, list(photos_by_name(given.folder)))
        return 0 if enrolled else 1
    name = clean_name(given.name)
    if given.source is not None:
        _enrol_from_source(given, name)
        return 0
    photos = [photo for path in given.photos for photo in (find_files(path, _skipped) if path.is_dir() else [path])]
    enrolled, refused = _enrol_photos(given, [(name, photo) for photo in photos])
    return 0 if enrolled and not (refused & set(given.photos)) else 1


def photos_by_name(folder: Path) -> Iterator[tuple[str, Path]]:
    if not folder.is_dir():
        raise FamiliarError(f"There is no folder {folder}. It should hold Name.jpg or Name/*.jpg for each person.")
    for photo in find_files(folder, _skipped):
        first, *rest = photo.relative_to(folder).parts
        yield first if rest else _name_of(photo), photo


def _name_of(photo: Path) -> str:
    """A photo with no extension may still have a dot in its name, as "J. Smith" has."""
    return photo.stem if photo.suffix[1:].isalnum() else photo.name


def _skipped(path: Path, reason: str) -> None:
    say(f"Skipped {path}: {reason}.")


def _enrol_photos(given: argparse.Namespace, photos: list[tuple[str, Path]]) -> tuple[set[int], set[Path]]:
    reader = options.face_reader(given, options.store_network(given))
    with Store(options.store_folder(given), lambda: reader.network) as store:
        return enrol_photos(Roster(store), reader, photos, given.face, insist=given.yes)


def enrol_photos(
    roster: Roster,
    reader: FaceReader,
    photos: list[tuple[str, Path]],
    choice: Choice | int | None,
    *,
    quiet: bool = False,
    insist: bool = False,
) -> tuple[set[int], set[Path]]:
    """Returns the people who were enrolled, and the photos that were refused."""
    enroller, people, refused = roster.enroller(), set(), set()
    folder = roster.folder if len(photos) == 1 else None
    with progress("Enrolling", len(photos)) as show:
        for done, (name, photo) in enumerate(photos):
            show(done)
            try:
                name, bgr = clean_name(name), read_photo(photo)
                face = _choose(photo_faces(reader, bgr), bgr, choice, None if quiet else str(photo), folder)
                enrolled = _enrol(enroller, name, [face.view], str(photo), insist)
            except (CannotWriteError, StoreReplacedError):
                raise
            except FamiliarError as error:
                say(f"Skipped: {worded(error)}" if str(photo) in str(error) else f"Skipped {photo}: {worded(error)}")
                refused.add(photo)
                continue
            people.add(enrolled.person)
            if not quiet:
                _tell(enrolled, roster.names()[enrolled.person], str(photo))
    if len(photos) != 1 and not quiet:
        say(f"Enrolled {counted(len(people), 'person', 'people')} from {counted(len(photos) - len(refused), 'photo')}.")
    return people, refused


def _choose(
    faces: list[PhotoFace], bgr: Pixels, choice: Choice | int | None, origin: str | None, folder: Path | None
) -> PhotoFace:
    """Where there is a choice, the faces are numbered on a copy in `folder`. It is silent with no `origin`."""

    def show_faces() -> None:
        if folder:
            picture = numbered_faces(bgr, {face.number: face.box for face in faces})
            leave_picture(folder / NUMBERED_FACES, picture, "the numbered faces")

    try:
        face = pick(faces, bgr, choice)
    except FamiliarError as error:
        if error.code in ("several-faces", "no-such-face"):
            show_faces()
        raise
    if len(faces) > 1 and not isinstance(choice, int) and origin:
        say(
            f"Taking face {face.number} of the {len(faces)} in {origin}, counted from the left. --face N takes another."
        )
        show_faces()
    return face


def _enrol(enroller: Enroller, name: str, views: list[View], origin: str, insist: bool) -> Enrolled:
    """A face that is unlike the person's others needs a yes, which a script can give only beforehand."""
    try:
        return enroller.enrol_all(name, views, insist=insist)
    except FamiliarError as error:
        if error.code != "unlike":
            raise
        doubt = f"The face in {origin} looks nothing like {name}'s others"
        if not (sys.stdin and sys.stdin.isatty() and agrees(f"{doubt}. Add it all the same?")):
            raise FamiliarError(f"{doubt}, and was not added. If it is {name}, add --yes.") from None
    return enroller.enrol_all(name, views, insist=True)


def _enrol_from_source(given: argparse.Namespace, name: str) -> None:
    reader, folder = options.face_reader(given, options.store_network(given)), options.store_folder(given)
    source, *_ = open_given(given, [given.source])
    if source.live:
        say(f"Look at the camera, and turn your head a little each way, for {WATCH_FOR} seconds.")
    with Store(folder, lambda: reader.network) as store:
        with Feed([source]) as feed:
            frames = _frames(feed, until=(given.start or 0) + WAIT_FOR_A_FACE)
            views = watch_face(reader, frames, partial(_choose, choice=given.face, origin=source.name, folder=folder))
        enrolled = _enrol(Roster(store).enroller(), name, views, source.name, given.yes)
    _tell(enrolled, name, f"{counted(len(views), 'view')} of {source.name}")


def _frames(feed: Feed, until: float) -> Iterator[Frame]:
    while not feed.finished:
        if isinstance(frame := feed.next(1), Frame):
            if frame.time > until:
                return
            yield frame


def _tell(enrolled: Enrolled, name: str, origin: str) -> None:
    say(f"Enrolled {name} from {origin}." if enrolled.added else f"{name} has {origin} already.")
    if enrolled.unlike:
        say(f"Warning: that face looks nothing like {name}'s others. If it is not them, remove it on the page.")
    if enrolled.resembles:
        say(f"Warning: that face closely matches {enrolled.resembles}. If they are one person, run `people merge`.")
