"""Fit app/faces/background.npy: the mean face, and the centres of where people crowd.

    python scripts/fit_background.py PHOTOS.zip

The archive has one photo a person. The shipped file is from the 4,069 people who have a single photo in Labeled Faces
in the Wild (deep-funneled; Huang et al., UMass Amherst).
"""

import argparse
import zipfile
from pathlib import Path

import numpy as np
from rich.progress import track
from scipy.cluster.vq import kmeans2

from app.faces.background import FILE, directions
from app.faces.reader import FaceReader
from app.media.photos import read_photo
from app.recognition.enrolment import choose_face

CENTRES = 128
FEWEST_PEOPLE = 5  # in a centre, so that none of them is anybody's face


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    reader = FaceReader.load("yunet")
    with zipfile.ZipFile(parser.parse_args().photos) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".jpg"))
        vectors = np.array(
            [choose_face(reader, read_photo(archive.read(name)), "central").vector for name in track(names)]
        )
    mean = vectors.mean(axis=0)
    centres, members = kmeans2(directions(vectors, mean).astype(float), CENTRES, iter=30, minit="points", seed=0)
    kept = centres[np.bincount(members, minlength=CENTRES) >= FEWEST_PEOPLE]
    np.save(FILE, np.vstack([mean, kept]).astype(np.float32))
    print(f"{len(kept)} centres of {len(vectors)} people")


if __name__ == "__main__":
    main()
