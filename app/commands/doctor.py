"""Check the models, display, cameras, store and speed, do the job in small, and give the cure for each problem."""

import argparse
import os
import tempfile
import timeit
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from app.commands import options
from app.commands.console import counted
from app.commands.cures import worded
from app.commands.demo import ENROLLED
from app.commands.trial import run_trial
from app.errors import FamiliarError
from app.faces.geometry import Rect
from app.faces.hog import check_dlib
from app.faces.model_files import YUNET
from app.faces.network import Network
from app.faces.networks import better_than
from app.faces.reader import FaceReader
from app.media.files.photos import read_photo
from app.media.sources.cameras import list_cameras, why_unavailable
from app.people.roster import Roster
from app.tracking.tracker import EMBEDDINGS_A_SECOND
from app.window import display_available


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_store(parser)
    options.add_models(parser)


def run(given: argparse.Namespace) -> int:
    """Fails only for what stops every use: a box with no screen or camera can still read streams."""
    finder, network = options.model_finder(given), _network_in_use(given)
    _check("network", lambda: _describe(network))
    for file in network.model, YUNET:
        _check("model", partial(finder.find, file))
    _check("dlib", _dlib)
    _check("display", _display)
    _check("cameras", _cameras)
    store_works = _check("store", lambda: _store(given))
    reader = cache(lambda: FaceReader.load(network, None, finder))
    job_works = _check("trial", lambda: run_trial(reader()))
    fast_enough = _check("speed", lambda: _speed(reader()))
    return 0 if store_works and job_works and fast_enough else 1


def _check(subject: str, look: Callable[[], object]) -> bool:
    try:
        print(f"ok       {subject}: {look()}", flush=True)
    except FamiliarError as error:
        print(f"problem  {subject}: {worded(error)}", flush=True)
        return False
    return True


def _network_in_use(given: argparse.Namespace) -> Network:
    """The store's, or else the one that a new store would get."""
    with suppress(FamiliarError), options.existing_store(given) as store:  # The store's own check tells of an error.
        if store.folder:
            return store.network
    return options.new_network(given)


def _describe(network: Network) -> str:
    if better := better_than(network):
        return f"{network.title}. `python -m app models use {better.name}` moves to {better.title}. {better.summary}"
    return f"{network.title}. {network.terms}" if network.terms else network.title


def _dlib() -> str:
    check_dlib()
    return "it runs on this processor"


def _display() -> str:
    if not display_available():
        raise FamiliarError("There is none. Run it from a desktop, or use --web PORT and a browser.")
    return "a window can be opened"


def _cameras() -> str:
    cameras = list_cameras()
    if working := [f"{camera.index} is {camera.name}" for camera in cameras if camera.size]:
        return "; ".join(working)
    raise next((camera.problem for camera in cameras if camera.problem), why_unavailable())


def _store(given: argparse.Namespace) -> str:
    folder = options.store_folder(given).absolute()
    with options.existing_store(given) as store:
        people, learned = len((roster := Roster(store)).names()), len(store.graph.ids())
        if damage := roster.find_damage():
            raise FamiliarError(" ".join(damage))
    try:
        with tempfile.TemporaryFile(dir=next(each for each in (folder, *folder.parents) if each.exists())) as trial:
            trial.write(bytes(2**16))
            trial.flush()
            os.fsync(trial.fileno())
    except OSError as error:
        raise FamiliarError(f"Cannot write to {folder}: {error.strerror}. Make room, or use --store.") from error
    return f"{counted(people, 'person', 'people')} and {counted(learned, 'learned view')} in {folder}"


def _speed(reader: FaceReader) -> str:
    detector, photo = reader.detector, read_photo(ENROLLED)
    faces = detector.scan(photo, Rect.of(photo), 1)[:1]
    scan = _quickest(lambda: detector.scan(photo, Rect.of(photo), detector.smallest / 32))
    embedding = _quickest(lambda: reader.read(photo, faces))
    figures = f"a scan by {detector.name} takes {1000 * scan:.0f} ms, and a face's embedding {1000 * embedding:.0f} ms"
    if scan / detector.scan_interval + embedding * EMBEDDINGS_A_SECOND / 3 > 0.8:
        raise FamiliarError(f"Too slow for every frame: {figures}. Use --size 640x480, --min-face 80 or --region.")
    return figures


def _quickest(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=5))
