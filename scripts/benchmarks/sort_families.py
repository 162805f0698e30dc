"""Plays a user who sorts a family's photos with nobody enrolled, and counts the answers that it takes.

The archive holds faces of Families in the Wild, as FAMILY/MEMBER/PHOTO_faceN.jpg. Each family has a store of its own,
and the faces of one photo are put side by side again. At each step the user answers whichever shows more faces: the
largest group, or the fullest grid of suggestions. They untick those who are somebody else, and stop when 95% of the
faces of the members with four or more photos have their name, or nothing is left to answer.
"""

import argparse
import shutil
import tempfile
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.library.adding import Addition
from app.library.library import Library
from app.library.moments import Moment, Query
from app.media.files.photos import encode_jpeg, read_photo
from app.people import library_answers
from app.store.store import Store

CELL = 176  # pixels for each face of 112
GOAL, FEWEST_PHOTOS = 0.95, 4

Album = dict[str, list[Path]]  # the faces of each photo, each in the folder of its member


def albums(archive: zipfile.ZipFile) -> dict[str, Album]:
    """A member who is labelled twice in one photo is left out of it."""
    faces = sorted(Path(name) for name in archive.namelist() if name.endswith(".jpg"))
    labelled = Counter((face.parent, photo_of(face)) for face in faces)
    found: dict[str, Album] = defaultdict(lambda: defaultdict(list))
    for face in faces:
        if labelled[face.parent, photo_of(face)] == 1:
            found[face.parts[0]][photo_of(face)].append(face)
    return found


def photo_of(face: Path) -> str:
    return face.name.split("_")[0]


def scan(archive: zipfile.ZipFile, album: Album, folder: Path, reader: FaceReader) -> None:
    (photos := folder / "photos").mkdir(parents=True, exist_ok=True)
    for photo, faces in album.items():
        if not (path := photos / f"{photo}.jpg").exists():
            chips = [read_photo(archive.read(face.as_posix())) for face in faces]
            margins = [[((CELL - len(chip)) // 2,) * 2] * 2 + [(0, 0)] for chip in chips]
            cells = [np.pad(chip, margin, constant_values=110) for chip, margin in zip(chips, margins, strict=True)]
            path.write_bytes(encode_jpeg(np.hstack(cells), 95))
    with Store(folder / "store") as store, Library(store, create=True) as library:
        addition = Addition(library)
        addition.survey([photos], lambda _: None)
        addition.scan(lambda: reader, 1, lambda _: None)


def play(library: Library, album: Album) -> Counter[str]:
    def face_in(moment: Moment) -> Path:
        return album[moment.file.stem][(moment.box[0] + moment.box[2] // 2) // CELL]

    def member(moment: Moment) -> str:
        return face_in(moment).parent.name

    photos = Counter(face.parent.name for faces in album.values() for face in faces)
    wanted = {name: count for name, count in photos.items() if count >= FEWEST_PHOTOS}
    counts = Counter(families=1, people=len(wanted), faces=sum(wanted.values()))
    while True:
        found = library.find(Query())
        counts["right"] = len({face_in(each) for each in found if each.name == member(each) and each.name in wanted})
        counts["wrong"] = sum(each.name not in (None, member(each)) for each in found if member(each) in wanted)
        counts["reached"] = counts["right"] >= GOAL * counts["faces"]
        groups = [[each for each in found if each.group == group] for group in {m.group for m in found} - {None}]
        group = max(groups, key=len, default=[])
        grids = {
            name: library.suggestions(person)[: library_answers.GRID]
            for person, name in library.store.people.names().items()
        }
        name = max(grids, key=lambda name: len(grids[name]), default="")
        if is_grid := len(grids.get(name, ())) >= max(1, len(group)):
            shown = library.moments(grids[name])
        elif shown := group:
            name = Counter(map(member, group)).most_common(1)[0][0]
        if counts["reached"] or not shown:
            return counts
        yes, no = ([each.id for each in shown if (member(each) == name) == right] for right in (True, False))
        if yes:
            library_answers.name_moment(library, yes, name, but=no)
        else:
            library_answers.reject_moment(library, no)
        counts.update(answers=1, grids=is_grid, unticked=len(no))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=zipfile.ZipFile)
    parser.add_argument("--scans", type=Path, help="a folder that keeps the scans for the next run")
    given = parser.parse_args()
    reader, total = FaceReader.load(default_network()), Counter[str]()
    with tempfile.TemporaryDirectory() as work:
        for family, album in albums(given.archive).items():
            scan(given.archive, album, folder := (given.scans or Path(work)) / family, reader)
            with (
                Store(shutil.copytree(folder / "store", Path(work, f"{family} sorted"))) as store,
                Library(store) as it,
            ):
                total.update(play(it, album))
    print(f"{total['reached']} of {total['families']} families reach {GOAL:.0%}.")
    print(f"{total['people']} people, {total['faces']} faces: {total['right']} right and {total['wrong']} wrong.")
    print(f"{total['answers']} answers, {total['grids']} of them grids, with {total['unticked']} faces unticked.")
    print(f"{total['answers'] / total['people']:.2f} answers for each person.")


if __name__ == "__main__":
    main()
