"""The mean CPU time of a full learner's step, and of one embedding, taken in turns: PEOPLE."""

import json
import sys
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
from threadpoolctl import threadpool_limits

from app.faces.embedder import Embedder
from app.faces.model_files import ModelFinder
from app.faces.networks import default_network
from app.faces.view import DIMENSIONS, View
from app.learn.arrays import Floats
from app.naming.gallery import Gallery
from app.naming.settings import Settings
from app.store.store import Store
from speed.usage import Stopwatch

CENTROIDS = 400
STRANGERS = 10  # They make one visit in four.
VISIT = 10  # views
TIMED_VISITS = 30
RADIUS = 0.45  # of raw vectors around the mean face
SPREAD = 0.4  # of one visit around its person, and of one view around its visit


def directions(random: np.random.Generator, number: int) -> Floats:
    """(number, 128) of about unit length."""
    return random.normal(0, DIMENSIONS**-0.5, (number, DIMENSIONS))


def views(faces: Floats, track: int | None) -> list[View]:
    vectors = default_network().background.mean + RADIUS * faces
    return [View(vector, 0.1, 1, b"", track=track) for vector in vectors.astype(np.float32)]


def visits(random: np.random.Generator, people: Floats) -> Iterator[list[View]]:
    strangers = directions(random, STRANGERS)
    for track in count(1):
        look = random.choice(people if track % 4 else strangers) + SPREAD * directions(random, 1)
        yield views(look + SPREAD * directions(random, VISIT), track)


def main(number: int) -> None:
    random, store, embedder = np.random.default_rng(0), Store(None), Embedder(default_network(), ModelFinder())
    people = directions(random, number)
    for index, view in enumerate(views(people, None)):
        store.people.add_example(store.people.find_or_add(f"Person {index}"), view)
    gallery, coming = Gallery(store, Settings(centroids=CENTROIDS)), visits(random, people)
    while len(gallery.learner.centroids) < CENTROIDS:
        for view in next(coming):
            gallery.step("camera", [view], [True])
    chip, steps, embeddings = (
        random.integers(0, 256, (store.network.chip, store.network.chip, 3), np.uint8),
        Stopwatch(),
        Stopwatch(),
    )
    embedder.embed([chip])
    for visit in islice(coming, TIMED_VISITS):
        with steps:
            for view in visit:
                gallery.step("camera", [view], [True])
        with embeddings:
            for _ in visit:
                embedder.embed([chip])
    print(json.dumps({"step": steps.cpu / TIMED_VISITS / VISIT, "embedding": embeddings.cpu / TIMED_VISITS / VISIT}))


if __name__ == "__main__":
    with threadpool_limits(1):  # as in the commands
        main(int(sys.argv[1]))
