"""Relatives, a door, the night and swaps. Each is tracked once, and its scenes are then judged in several ways."""

import csv
import random
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from pathlib import Path, PurePosixPath

import cv2
import numpy as np
import public_sets
from disguises import FACE_SHARE
from labelled_faces import MARGIN

from app.errors import FamiliarError
from app.evaluation.footage import Clip
from app.faces.geometry import Rect
from app.faces.network import Network
from app.faces.reader import FaceReader
from app.faces.view import View
from app.library.collecting import Collector
from app.library.hindsight import name_tracks
from app.media.files.photos import read_photo
from app.media.frame import ArrayPicture, Frame, Pixels
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.naming.settings import Settings
from app.people.enrolment import Enroller, choose_face, unfitness
from app.store.store import Store
from app.tracking.scene import Scene, TrackedFace
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

Truth = list[tuple[str, Rect]]  # who is in a frame, and where
Names = list[dict[int, int | None]]  # for each scene, the person of each track

PAUSE = 2  # seconds between takes
SWAP_FPS, SWAP_FACE = 25, 120  # pixels from a face's top to its bottom


@dataclass
class Household:
    """People who share a store, and what their camera saw."""

    photos: dict[str, View]  # of those who can be enrolled
    takes: list[list[Scene]] = field(default_factory=list)
    truths: list[Truth] = field(default_factory=list)  # for each scene
    numbers: TrackNumbers = field(default_factory=TrackNumbers)

    def film(self, reader: FaceReader, fps: int, frames: Iterable[tuple[Pixels, Truth]]) -> None:
        tracker, start = Tracker(reader, self.numbers, FaceFilter()), self.takes[-1][-1].time if self.takes else 0
        self.takes.append([])
        for index, (pixels, truth) in enumerate(frames):
            self.takes[-1].append(tracker.update(Frame("", index, start + PAUSE + index / fps, ArrayPicture(pixels))))
            self.truths.append(truth)


def judge(network: Network, households: list[Household], way: str) -> Counter[str]:
    """Enrols each half of the people in turn. The way is "library", or a learner that names the scenes live."""
    counts = Counter[str]()
    for household in households:
        scenes = [scene for take in household.takes for scene in take]
        for half in 0, 1:
            with Store(None, lambda: network) as store:
                cast, enroller = list(household.photos.items())[half::2], Enroller(store)
                people = {name: None if unfitness(view) else enroller.enrol(name, view).person for name, view in cast}
                names = _in_hindsight(store, household.takes) if way == "library" else _live(store, scenes, way)
            for scene, truth, named in zip(scenes, household.truths, names, strict=True):
                for name, place in truth:
                    there = (face for face in scene.faces if place.contains(Rect(*face.box).centre))
                    face = max(there, key=lambda face: place.overlap(Rect(*face.box)), default=None)
                    given = named.get(face.track) if face else None
                    if name in people:
                        counts.update(["enrolled", "right" if given == people[name] else "wrong"][: 2 if given else 1])
                    else:
                        counts.update(["stranger", "stranger named"][: 2 if given else 1])
    return counts


def _live(store: Store, scenes: list[Scene], learner: str) -> Names:
    namer = Namer(Gallery(store, Settings(learner)), learn=True)
    return [{face.tracked.track: face.person for face in namer.name(scene)} for scene in scenes]


def _in_hindsight(store: Store, takes: list[list[Scene]]) -> Names:
    tracks = []
    for take in takes:
        collector = Collector(store.network)
        for scene in take:
            collector.add(scene)
        tracks += collector.finish()
    named = list(zip(tracks, name_tracks(store, tracks), strict=True))
    times = (scene.time for take in takes for scene in take)
    return [{each.number: who for each, who in named if each.start == t or each.start < t < each.end} for t in times]


def families(folder: Path, reader: FaceReader, most: int) -> list[Household]:
    """A household for each family, whose takes are its photos. A member with four faces or more can be enrolled."""
    faces = defaultdict(list)
    with zipfile.ZipFile(_find(folder, "test.zip")) as archive:
        for member in archive.infolist():
            if member.filename.endswith(".jpg"):
                faces[PurePosixPath(member.filename).parts[-3]].append(member)
        return [_family(reader, archive, faces[family]) for family in sorted(faces)[:most]]


def _family(reader: FaceReader, archive: zipfile.ZipFile, files: list[zipfile.ZipInfo]) -> Household:
    """The files are MEMBER/PHOTO_faceN.jpg. A member's largest has the most detail, and is their portrait."""
    household, album, numbers = Household({}), defaultdict(list), count(1)
    labels = [(path.parent.name, path.name.split("_")[0]) for path in (PurePosixPath(f.filename) for f in files)]
    counts = Counter(name for name, _ in labels)
    for file, (name, photo) in sorted(zip(files, labels, strict=True), key=lambda each: -each[0].file_size):
        if labels.count((name, photo)) > 1:  # One of the two is labelled wrongly.
            continue
        bgr = np.pad(read_photo(archive.read(file)), ((MARGIN,) * 2, (MARGIN,) * 2, (0, 0)), constant_values=110)
        found = reader.detector.look_closer(bgr, Rect.of(bgr).square(FACE_SHARE))
        views = reader.read(bgr, [found] if found else [])
        if views and counts[name] >= 4 and name not in household.photos:
            household.photos[name] = views[0]
        else:
            album[photo].append((name, views))
    household.photos = dict(sorted(household.photos.items()))
    for index, photo in enumerate(random.Random(0).sample(sorted(album), len(album))):
        tracked, truth = [], []
        for place, (name, views) in enumerate(album[photo]):
            box, track = (200 * place, 0, 100, 100), next(numbers)
            tracked += [TrackedFace(track, box, replace(view, track=track)) for view in views]
            truth.append((name, Rect(*box)))
        household.takes.append([Scene("", PAUSE * index, PAUSE * index, tuple(tracked))])
        household.truths.append(truth)
    return household


def door(folder: Path, reader: FaceReader, most: int) -> list[Household]:
    """The photos are frames of the same walk, which flatters recall. Everybody takes part."""
    video, truths = _find(folder, "door.mp4"), defaultdict(list)
    for frame, name, *box in list(csv.reader(video.with_name("faces.csv").read_text("utf-8").splitlines()))[1:]:
        if "reflected" not in name:
            truths[int(frame)].append((name, Rect(*map(float, box))))
    photos = sorted(video.with_name("photos").iterdir())
    household = Household({path.stem: choose_face(reader, read_photo(path), "central") for path in photos})
    household.film(reader, 30, ((frame.picture.bgr, truths[frame.index]) for frame in Clip(video).frames()))
    return [household]


def night(folder: Path, reader: FaceReader, most: int) -> list[Household]:
    """The second series of Pointing'04 in visits of two seconds, made grey, dim and grainy. The photos are by day."""
    data, grain = public_sets.pointing04(folder), np.random.default_rng(0)
    people = dict(list(data.people.items())[:most])
    household = Household({name: choose_face(reader, each.photo(), "largest") for name, each in people.items()})

    def dimmed(name: str, bgr: Pixels) -> tuple[Pixels, Truth]:
        grey = (0.6 * bgr.mean(axis=2) + grain.normal(0, 8, bgr.shape[:2])).clip(0, 255).astype(np.uint8)
        return np.dstack([grey] * 3), [(name, Rect.of(bgr))]

    length = 2 * data.fps
    visits = [(name, start) for name, each in people.items() for start in range(0, len(each.takes[1]), length)]
    for name, start in random.Random(0).sample(visits, len(visits)):
        household.film(reader, data.fps, (dimmed(name, shot()) for shot in people[name].takes[1][start:][:length]))
    return [household]


def swaps(folder: Path, reader: FaceReader, most: int) -> list[Household]:
    """Each person of Pointing'04 turns into the next, on the same spot. Afterwards everybody comes again alone."""
    people = dict(list(public_sets.pointing04(folder).people.items())[:most])
    household = Household({name: choose_face(reader, each.photo(), "largest") for name, each in people.items()})
    # The middle of a series is its frontal pose.
    faces = {name: _centred(reader, each.takes[1][len(each.takes[1]) // 2]()) for name, each in people.items()}

    def film(frames: Iterable[tuple[Pixels, str | None]]) -> None:
        swaying = ((np.roll(bgr, round(2 * np.sin(n / 9)), axis=1), name) for n, (bgr, name) in enumerate(frames))
        household.film(reader, SWAP_FPS, ((bgr, [(name, Rect.of(bgr))] if name else []) for bgr, name in swaying))

    for first, second in pairwise(faces):
        for change in _dissolve, _pass_a_card:
            unscored = [*change(faces[first], faces[second]), *[faces[second]] * (SWAP_FPS // 5)]
            before, after = ([(faces[name], name)] * SWAP_FPS for name in (first, second))
            film([*before, *((bgr, None) for bgr in unscored), *after])
    for name, bgr in faces.items():
        film([(bgr, name)] * SWAP_FPS)
    return [household]


def _centred(reader: FaceReader, bgr: Pixels) -> Pixels:
    box = max((face.box for face in reader.detector.detect(bgr)), key=lambda box: box.area)
    gain = SWAP_FACE / box.height
    matrix = np.column_stack([gain * np.eye(2), np.array(Rect.of(bgr).centre) - gain * np.array(box.centre)])
    return np.asarray(cv2.warpAffine(bgr, matrix, bgr.shape[1::-1], borderMode=cv2.BORDER_REPLICATE), np.uint8)


def _dissolve(first: Pixels, second: Pixels) -> Iterator[Pixels]:
    for share in np.linspace(0, 1, SWAP_FPS):
        yield ((1 - share) * first + share * second).astype(np.uint8)


def _pass_a_card(first: Pixels, second: Pixels) -> Iterator[Pixels]:
    """It rises over the face, and sinks again."""
    x, y = map(int, Rect.of(first).centre)
    for share in np.linspace(-1, 1, SWAP_FPS):
        bgr, top = (first if share < 0 else second).copy(), int(y + SWAP_FACE * (1.5 * abs(share) - 0.8))
        bgr[top : top + SWAP_FACE * 8 // 5, x - SWAP_FACE * 5 // 9 : x + SWAP_FACE * 5 // 9] = 120, 150, 200
        yield bgr


def _find(folder: Path, name: str) -> Path:
    if path := next(folder.rglob(name), None):
        return path
    raise FamiliarError(f"{folder} lacks this data set, which has the file {name}. Put it there.")


SETS = {"families": families, "door": door, "night": night, "swaps": swaps}
