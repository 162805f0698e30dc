"""Add people: NAME PHOTO..., or --folder DIR, or NAME --source CAMERA|VIDEO."""

import argparse
import sys
from collections.abc import Iterator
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
from app.people.enrolment import WATCH_FOR, Choice, Enrolled, Enroller, photo_faces, pick_face, watch_face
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
    parser.add_argument("--yes", action="store_true", help="do not ask about a face that is unlike the person's others")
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
        return enrol_photos(store, reader, photos, given.face, ask=_may_ask(given))


def enrol_photos(
    store: Store,
    reader: FaceReader,
    photos: list[tuple[str, Path]],
    choice: Choice | int | None,
    quiet: bool = False,
    ask: bool = False,
) -> tuple[set[int], set[Path]]:
    """Returns the people who were enrolled, and the photos that were refused."""
    enroller, people, refused = Enroller(store), set(), set()
    with progress("Enrolling", len(photos)) as show:
        for done, (name, photo) in enumerate(photos):
            show(done)
            try:
                name, bgr = clean_name(name), read_photo(photo)
                view = _pick(reader, bgr, choice, photo, store.folder if len(photos) == 1 else None, quiet)
                if ask and enroller.is_unlike(store.people.find(name), view):
                    _ask_about_unlike(photo, name)
                enrolled = enroller.enrol(name, view)
            except (CannotWriteError, StoreReplacedError):
                raise
            except FamiliarError as error:
                say(f"Skipped: {worded(error)}" if str(photo) in str(error) else f"Skipped {photo}: {worded(error)}")
                refused.add(photo)
                continue
            people.add(enrolled.person)
            if not quiet:
                _tell(enrolled, store.people.name(enrolled.person), str(photo))
    if len(photos) != 1 and not quiet:
        say(f"Enrolled {counted(len(people), 'person', 'people')} from {counted(len(photos) - len(refused), 'photo')}.")
    return people, refused


def _pick(
    reader: FaceReader, bgr: Pixels, choice: Choice | int | None, photo: Path, folder: Path | None, quiet: bool
) -> View:
    """Where the photo leaves a choice, its faces are numbered on a picture in `folder`."""
    try:
        view, number, faces = pick_face(reader, bgr, choice)
    except FamiliarError as error:
        if error.code in ("several-faces", "no-such-face"):
            _show_faces(reader, bgr, folder)
        raise
    if faces > 1 and not isinstance(choice, int) and not quiet:
        say(f"Taking face {number} of the {faces} in {photo}, counted from the left. --face N takes another.")
        _show_faces(reader, bgr, folder)
    return view


def _show_faces(reader: FaceReader, bgr: Pixels, folder: Path | None) -> None:
    if folder:
        boxes = {face.number: face.box for face in photo_faces(reader, bgr)}
        leave_picture(folder / NUMBERED_FACES, numbered_faces(bgr, boxes), "the numbered faces")


def _may_ask(given: argparse.Namespace) -> bool:
    """A script cannot answer, so it gets a warning."""
    return not given.yes and sys.stdin is not None and sys.stdin.isatty()


def _ask_about_unlike(photo: Path | str, name: str) -> None:
    if not agrees(f"The face in {photo} looks nothing like {name}'s others. Add it all the same?"):
        raise FamiliarError("It was not added. Answer y, or add --yes.")


def _enrol_from_source(given: argparse.Namespace, name: str) -> None:
    reader = options.face_reader(given, options.store_network(given))
    sources = open_given(given, [given.source])
    if sources[0].live:
        say(f"Look at the camera, and turn your head a little each way, for {WATCH_FOR} seconds.")
    with Feed(sources[:1]) as feed:
        views = watch_face(reader, _frames(feed, until=(given.start or 0) + WAIT_FOR_A_FACE), given.face)
    with Store(options.store_folder(given), lambda: reader.network) as store:
        enroller = Enroller(store)
        if _may_ask(given) and all(enroller.is_unlike(store.people.find(name), view) for view in views):
            _ask_about_unlike(sources[0].name, name)
        with store.database.transaction():
            results = [enroller.enrol(name, view) for view in views]
    first = next((each for each in results if each.resembles), results[0])
    _tell(first, name, f"{counted(len(views), 'view')} of {sources[0].name}")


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
