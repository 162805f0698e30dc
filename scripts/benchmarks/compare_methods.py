"""Run every method of app.learn on two people's faces, and print accuracy and time. Needs the extra `learn`."""

import argparse
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from every_method import every_method, labelled_first
from threadpoolctl import threadpool_limits

from app.errors import FamiliarError
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.learn.arrays import Floats, Integers
from app.media.files.folders import find_files
from app.media.files.photos import read_photo
from app.tracking.photo import read_faces

DRAWS = 10  # Of the labelled photos and the order of the rest. One draw says more about its luck than about a method.


def report_skipped(photo: Path, reason: str) -> None:
    print(f"Skipped {photo}: {reason}", file=sys.stderr)


def read_person(reader: FaceReader, folder: Path, labelled: int) -> Floats:
    """(n, 128) the largest face in each photo of one person."""
    if not folder.is_dir():
        raise FamiliarError(f"{folder} is not a folder. Give a folder of photos for each of the two people.")
    vectors = []
    for photo in find_files(folder, report_skipped):
        try:
            faces = read_faces(reader, read_photo(photo))
        except FamiliarError as error:
            report_skipped(photo, str(error))
            continue
        if faces:
            vectors.append(faces[0].view.embedding)
        else:
            report_skipped(photo, "no face found")
    if len(vectors) <= labelled:
        raise FamiliarError(
            f"{folder} has {len(vectors)} faces, so none is left to name. Add photos or lower --labels."
        )
    return np.array(vectors)


def compare(vectors: Floats, people: Integers, labelled: int, sigma: float, k: int) -> dict[str, Floats]:
    """For each method, (DRAWS, 2): the share of unlabelled faces named rightly, and CPU seconds."""
    results = defaultdict(list)
    for seed in range(DRAWS):
        points, truth, labels = labelled_first(vectors, people, labelled, seed)
        for name, method in every_method(points, labels, sigma, k).items():
            started = time.process_time()
            named = method()
            seconds = time.process_time() - started
            results[name].append([np.mean(named[2 * labelled :] == truth[2 * labelled :]), seconds])
    return {name: np.array(draws) for name, draws in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs=2, metavar="FOLDER", help="photos of one person")
    parser.add_argument("--labels", type=int, default=2, help="labelled photos a person (default: %(default)s)")
    parser.add_argument("--sigma", type=float, default=0.15, help="the kernel's width (default: %(default)s)")
    parser.add_argument("--centroids", type=int, default=50, help="k of the online learners (default: %(default)s)")
    arguments = parser.parse_args()
    if not 0 < 2 * arguments.labels < arguments.centroids:
        parser.error("--labels must be 1 or more, and --centroids more than twice that")
    if not 0 < arguments.sigma < np.inf:
        parser.error("--sigma must be a number above 0")

    reader = FaceReader.load(default_network())
    first, second = (read_person(reader, folder, arguments.labels) for folder in arguments.folders)
    people = np.repeat([0, 1], [len(first), len(second)])
    with threadpool_limits(1):
        results = compare(np.vstack([first, second]), people, arguments.labels, arguments.sigma, arguments.centroids)
    print(f"{len(first)} and {len(second)} faces, {arguments.labels} labels each, {DRAWS} draws")
    print(f"{'method':32}{'mean %':>8}{'worst %':>9}{'CPU ms':>8}")
    for name, draws in results.items():
        right, seconds = draws.T
        print(f"{name:32}{100 * right.mean():8.1f}{100 * right.min():9.1f}{1000 * np.median(seconds):8.0f}")


if __name__ == "__main__":
    try:
        main()
    except FamiliarError as error:
        sys.exit(str(error))
