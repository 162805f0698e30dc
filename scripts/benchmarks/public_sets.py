"""The public data sets, found by their files' names anywhere under a folder, and cast as people and visits."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.errors import FamiliarError
from app.evaluation.footage import Clip
from app.media.files.photos import read_photo
from app.media.frame import Frame, Pixels

Shot = Callable[[], Pixels]  # read when it is wanted, as all of them together would fill the memory

# The clips of intel-iot-devkit/sample-videos, by what each signer wears. The grouping is model-labelled.
SIGNERS = {
    "glasses": "hungry want",
    "grey": "bird milk please sorry thanks",
    "orange": "book learn school walk",
    "pattern": "eat night sister",
    "skull": "again brother help no student yes",
}
_POSE = re.compile(r"person(?:ne)?(\d\d)([12])\d\d([+-]\d+)([+-]\d+)\.jpg")
_PRESS_PHOTO = re.compile(r"([^/]+)_000([12])\.jpg$")


@dataclass(frozen=True)
class Person:
    photo: Shot  # to be enrolled from; it is in none of the takes
    takes: Sequence[Sequence[Shot]]


@dataclass(frozen=True)
class DataSet:
    people: dict[str, Person]
    fps: int
    visit_seconds: tuple[float, float]
    middle: float  # the share of the picture's width in which its subject's face lies; others are bystanders


def pointing04(folder: Path) -> DataSet:
    """The photo is the first series' frontal pose. Each series is played row by row, the head swinging to and fro."""
    series: dict[str, dict[str, dict[tuple[int, int], Shot]]] = defaultdict(lambda: defaultdict(dict))
    for path in sorted(folder.rglob("person*.jpg")):
        if pose := _POSE.fullmatch(path.name):
            series[pose[1]][pose[2]][int(pose[3]), int(pose[4])] = partial(read_photo, path)
    people = {}
    for number, both in series.items():
        photo = both["1"].pop((0, 0))
        people[f"Person {number}"] = Person(photo, [_to_and_fro(poses) for poses in both.values()])
    return DataSet(_some(people, "person01100-90+0.jpg", folder), 5, (1, 3), 0.8)


def _to_and_fro(poses: dict[tuple[int, int], Shot]) -> list[Shot]:
    tilts = sorted({tilt for tilt, _ in poses})
    return [poses[pose] for pose in sorted(poses, key=lambda pose: (pose[0], pose[1] * (-1) ** tilts.index(pose[0])))]


def signers(folder: Path) -> DataSet:
    """The photo is from the start of a person's first clip, which is then left out."""
    files = {path.stem: path for path in folder.rglob("*.mkv")}
    people = {}
    for name, signs in SIGNERS.items():
        if set(signs.split()) <= files.keys():
            first, *takes = ([_shot_of(frame) for frame in Clip(files[sign]).frames()] for sign in signs.split())
            people[name] = Person(first[0], takes)
    return DataSet(_some(people, "hungry.mkv", folder), 30, (1, 2), 0.8)


def _shot_of(frame: Frame) -> Shot:
    return lambda: frame.picture.bgr


def lfw(folder: Path) -> DataSet:
    """Everybody with two photos: the first is enrolled, and the second shown for half a second."""
    photos: dict[str, dict[str, Shot]] = defaultdict(dict)
    for name, shot in _photos_under(folder):
        if match := _PRESS_PHOTO.search(name):
            photos[match[1]][match[2]] = shot
    people = {name: Person(two["1"], [[two["2"]] * 2]) for name, two in sorted(photos.items()) if len(two) == 2}
    return DataSet(_some(people, "Aaron_Peirsol_0002.jpg", folder), 4, (0.5, 0.5), 0.3)


def _photos_under(folder: Path) -> Iterator[tuple[str, Shot]]:
    """Loose, or in zip files."""
    for path in folder.rglob("*.jpg"):
        yield path.name, partial(read_photo, path)
    for archive in map(zipfile.ZipFile, folder.rglob("*.zip")):
        for name in archive.namelist():
            yield name, partial(_unpacked, archive, name)


def _unpacked(archive: zipfile.ZipFile, name: str) -> Pixels:
    return read_photo(archive.read(name))


def _some(people: dict[str, Person], example: str, folder: Path) -> dict[str, Person]:
    if len(people) < 2:
        raise FamiliarError(f"{folder} lacks this data set, which has files such as {example}. Unpack it there.")
    return people
