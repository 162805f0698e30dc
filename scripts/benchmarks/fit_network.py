"""Derives a network's background, its template for dlib's detector and all its distances from photos of many people.

The archive has one photo a person, with the face in the middle. The shipped networks were fitted on the 4,069 people
who have a single photo in Labeled Faces in the Wild (deep-funneled; Huang et al., UMass Amherst).
docs/networks.md says what to do with the results.
"""

import argparse
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from pprint import pformat
from typing import Any

import disguises
import numpy as np
from rich.progress import track
from scipy.cluster.vq import kmeans2

from app.faces.background import Background
from app.faces.detector import Detection
from app.faces.geometry import Rect
from app.faces.hog import Hog
from app.faces.model_files import ModelFinder
from app.faces.network import Network
from app.faces.networks import BY_NAME
from app.faces.reader import FaceReader
from app.learn.arrays import Floats
from app.media.files.photos import read_photo
from app.media.frame import Pixels

CENTRES = 128
FEWEST_PEOPLE = 5  # in a centre, so that none of them is anybody's face
UNDAMPED = 2  # Higher damps less: two masked or night faces then look more alike. Lower wastes what tells people apart.
HELD_OUT = 4  # One face in so many stands for a new person, who had no part in the centres.
FALSE_MATCHES = (1e-5, 1e-4, 1e-3, 1e-2, 0.1, 0.5)  # shares of the pairs of two people
SMALLEST_DISTANCE = 0.45  # A smaller value in `Distances` is a margin, a penalty or a width: a difference of two.
TEMPLATE_FACES = 300
DISGUISES = "night", "mask", "afar", "sunglasses"

Portrait = tuple[Pixels, Detection]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("network", choices=BY_NAME)
    parser.add_argument("photos", type=Path, help="a zip file")
    parser.add_argument("background", type=Path, help="the .npz file to write")
    parser.add_argument("--like", choices=BY_NAME, default="sface", help="a tuned network, to be as safe as")
    given = parser.parse_args()
    reader, tuned = (FaceReader.load(BY_NAME[name], "yunet") for name in (given.network, given.like))
    portraits = list(find_faces(reader, given.photos))
    print("Template for dlib's detector:", dlib_template(reader.network, portraits[:TEMPLATE_FACES]).round(1).tolist())

    plain = embed(reader, portraits)
    rng = np.random.default_rng(0)
    disguised = {row: found for row, each in enumerate(portraits) if (found := disguise(reader, each, row, rng))}
    rows, changed = np.array(list(disguised)), embed(reader, list(disguised.values()))
    background = fit_background(plain, changed - plain[rows])
    shaded = changed[rows % len(DISGUISES) == DISGUISES.index("sunglasses")]
    background = background._replace(sunglasses=discriminant(*map(background.directions, (plain, shaded))))
    np.savez(given.background, **{key: value for key, value in background._asdict().items() if np.ndim(value)})
    print(f"Background: typical={background.typical:.2f}, power={background.power:.1f}, radius=1")

    theirs = plain if tuned.network is reader.network else embed(tuned, portraits)
    rulers = ruler(tuned.network.background, theirs), ruler(background, plain)
    for network, marks in zip((tuned.network, reader.network), rulers, strict=True):
        print(f"Two people are within {marks.round(2).tolist()} under {network.name} in {FALSE_MATCHES} of pairs.")
    print(pformat(carry_over(tuned.network.distances, *rulers), width=120))


def find_faces(reader: FaceReader, photos: Path) -> Iterator[Portrait]:
    with zipfile.ZipFile(photos) as archive:
        for name in track(sorted(name for name in archive.namelist() if name.endswith(".jpg")), "Finding faces"):
            photo = read_photo(archive.read(name))
            if face := reader.detector.look_closer(photo, Rect.of(photo).square(disguises.FACE_SHARE)):
                yield photo, face


def dlib_template(network: Network, portraits: Sequence[Portrait]) -> Floats:
    """(5, 2) where the alignment by YuNet's landmarks puts dlib's, on average over frontal faces."""
    hog, placed = Hog(ModelFinder()), []
    for photo, face in portraits:
        if face.turn < 0.1 and (other := hog.look_closer(photo, face.box)):
            gain, shift = network.to_chip(face)
            placed.append(other.landmarks @ (1, 1j) * gain + shift)
    return np.asarray(np.mean(placed, axis=0).view(float).reshape(5, 2))


def disguise(reader: FaceReader, portrait: Portrait, number: int, rng: np.random.Generator) -> Portrait | None:
    """In one of the ways by turns. None if the face is then not found."""
    photo, face = portrait
    changed = {
        "night": lambda: disguises.at_night(photo, rng),
        "mask": lambda: disguises.with_mask(photo, face.landmarks, rng),
        "afar": lambda: disguises.from_afar(photo, rng),
        "sunglasses": lambda: disguises.with_sunglasses(photo, face.landmarks, rng),
    }[DISGUISES[number % len(DISGUISES)]]()
    found = reader.detector.look_closer(changed, face.box.scaled(len(changed) / len(photo)))
    return (changed, found) if found else None


def embed(reader: FaceReader, portraits: Sequence[Portrait]) -> Floats:
    """(portraits, 128)."""
    return np.array([reader.read(photo, [face])[0].embedding for photo, face in track(portraits, "Embedding")])


def fit_background(plain: Floats, shifts: Floats) -> Background:
    """From (people, 128) embeddings, and (n, 128) differences between a disguised face and the same one plain."""
    variances, axes = np.linalg.eigh(shifts.T @ shifts)
    damping = axes / np.sqrt(variances / variances.mean() + UNDAMPED) @ axes.T
    background = Background(plain.mean(axis=0), damping, centres=plain[:0])
    directions = background.directions(plain)
    new, known = directions[::HELD_OUT], np.delete(directions, np.s_[::HELD_OUT], axis=0)
    centres, members = kmeans2(known.astype(float), CENTRES, iter=30, minit="points", seed=0)
    background = background._replace(
        centres=centres[np.bincount(members, minlength=CENTRES) >= FEWEST_PEOPLE].astype("f4")
    )
    # The power is that by which a new person's nearest strangers come closer as the space gets more crowded.
    crowding, nearest = background.crowding(new), np.sort(2 - 2 * new @ new.T)[:, 1:6].mean(axis=1) ** 0.5
    power = np.polyfit(np.log(crowding), np.log(nearest), 1)[0]
    return background._replace(typical=float(np.median(crowding)), power=max(0.0, float(power)))


def discriminant(these: Floats, those: Floats) -> Floats:
    """(128,) Fisher's, scaled so that it gives 1 more for the mean of those than for the mean of these."""
    apart = those.mean(axis=0) - these.mean(axis=0)
    axis = np.linalg.solve(np.cov(these.T) + np.cov(those.T), apart)
    return np.asarray(axis / (axis @ apart), np.float32)


def ruler(background: Background, plain: Floats) -> Floats:
    """The distance within which each share of FALSE_MATCHES lies, between new people and all the others."""
    vectors, scales = background.place(plain)
    new = np.arange(len(plain)) % HELD_OUT == 0
    squares = 2 * (background.radius**2 - vectors[new] @ vectors[~new].T)
    return np.asarray(np.quantile(np.sqrt(squares.clip(0) / np.outer(scales[new], scales[~new])), FALSE_MATCHES))


def carry_over(value: Any, old: Floats, new: Floats) -> Any:
    """Distances as they are on the new ruler: each keeps its rate of false matches, and each difference its share."""
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{each.name: carry_over(getattr(value, each.name), old, new) for each in fields(value)})
    if isinstance(value, tuple):
        return tuple(carry_over(each, old, new) for each in value)
    if value < SMALLEST_DISTANCE:
        return round(float(value * (new[-1] - new[1]) / (old[-1] - old[1])), 3)
    return round(float(np.interp(value, [0, *old], [0, *new])), 2)


if __name__ == "__main__":
    main()
