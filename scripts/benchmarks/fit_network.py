"""Fit app/faces/background.npz: the mean face, how night moves a face, and the centres of where people crowd.

    python scripts/benchmarks/fit_background.py PHOTOS.zip

The archive has one photo a person. The shipped file is from the 4,069 people who have a single photo in Labeled Faces
in the Wild (deep-funneled; Huang et al., UMass Amherst).
"""

import argparse
import zipfile
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from rich.progress import track
from scipy.cluster.vq import kmeans2

from app.faces.background import FOLDER, Background
from app.faces.geometry import resize
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.learn.arrays import Floats
from app.media.frame import Pixels
from app.media.photos import read_photo
from app.people.enrolment import UnfitPhotoError, choose_face

CENTRES = 128
FEWEST_PEOPLE = 5  # in a centre, so that none of them is anybody's face
UNDAMPED = 2  # Higher damps less: night faces then match their photos worse. Lower brings turned faces closer together.


def at_night(bgr: Pixels, rng: np.random.Generator) -> Pixels:
    grey = resize(bgr, rng.uniform(0.5, 1.1)).mean(axis=2)
    grey = rng.uniform(0.4, 0.9) * grey + rng.normal(0, rng.uniform(1, 9), grey.shape)
    return np.asarray(cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR), np.uint8)


def damping(shifts: Floats) -> Floats:
    """(128, 128) from (n, 128) differences between a face by night and by day."""
    variances, axes = np.linalg.eigh(shifts.T @ shifts)
    return np.asarray(axes / np.sqrt(variances / variances.mean() + UNDAMPED) @ axes.T)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    reader, rng = FaceReader.load(default_network(), "yunet"), np.random.default_rng(0)
    days, shifts = [], []
    with zipfile.ZipFile(parser.parse_args().photos) as archive:
        for name in track(sorted(name for name in archive.namelist() if name.endswith(".jpg"))):
            photo = read_photo(archive.read(name))
            days.append(choose_face(reader, photo, "central").embedding)
            if len(days) % 2:
                with suppress(UnfitPhotoError):
                    shifts.append(choose_face(reader, at_night(photo, rng), "central").embedding - days[-1])
    vectors = np.array(days)
    fitted = Background(vectors.mean(axis=0), damping(np.array(shifts)), centres=vectors[:0])
    directions = fitted.directions(vectors)
    centres, members = kmeans2(directions.astype(float), CENTRES, iter=30, minit="points", seed=0)
    fitted = fitted._replace(centres=centres[np.bincount(members, minlength=CENTRES) >= FEWEST_PEOPLE].astype("f4"))
    np.savez(FOLDER / f"{reader.network.name}.npz", mean=fitted.mean, damping=fitted.damping, centres=fitted.centres)
    typical = np.median(fitted.crowding(directions))
    print(f"{len(fitted.centres)} centres of {len(vectors)} people. TYPICAL is {typical:.2f}.")


if __name__ == "__main__":
    main()
