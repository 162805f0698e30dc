"""The mean CPU time of a full learner's step, and of one embedding, taken in turns: PEOPLE."""

import json
import sys
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
from threadpoolctl import threadpool_limits

from app.faces.embedder import Embedder
from app.faces.model_files import ModelFinder
from app.faces.view import View
from app.learn.arrays import Floats
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.naming.settings import Settings
from app.store.store import Store
from app.tracking.scene import Scene, TrackedFace
from speed.made_up import NETWORK, directions, views
from speed.usage import Stopwatch

CENTROIDS = 400
STRANGERS = 10  # They make one visit in four.
VISIT = 10  # views
TIMED_VISITS = 30
SPREAD = 0.4  # of one visit around its person, and of one view around its visit


def visits(random: np.random.Generator, people: Floats) -> Iterator[list[View]]:
    strangers = directions(random, STRANGERS)
    for track in count(1):
        look = random.choice(people if track % 4 else strangers) + SPREAD * directions(random, 1)
        yield views(look + SPREAD * directions(random, VISIT), track)


def main(number: int) -> None:
    random, store, embedder = np.random.default_rng(0), Store(None, lambda: NETWORK), Embedder(NETWORK, ModelFinder())
    people = directions(random, number)
    for index, view in enumerate(views(people)):
        store.people.add_example(store.people.find_or_add(f"Person {index}"), view)
    gallery, coming = Gallery(store, Settings(centroids=CENTROIDS)), visits(random, people)
    namer = Namer(gallery, learn=True)

    def step(view: View) -> None:
        namer.name(Scene("camera", 0, 0, (TrackedFace(view.track or 0, (0, 0, 80, 80), view),)))

    while len(gallery.centroids) < CENTROIDS:
        for view in next(coming):
            step(view)
    chip, steps, embeddings = (
        random.integers(0, 256, (store.network.chip, store.network.chip, 3), np.uint8),
        Stopwatch(),
        Stopwatch(),
    )
    embedder.embed([chip])
    for visit in islice(coming, TIMED_VISITS):
        with steps:
            for view in visit:
                step(view)
        with embeddings:
            for _ in visit:
                embedder.embed([chip])
    print(json.dumps({"step": steps.cpu / TIMED_VISITS / VISIT, "embedding": embeddings.cpu / TIMED_VISITS / VISIT}))


if __name__ == "__main__":
    with threadpool_limits(1):  # as in the commands
        main(int(sys.argv[1]))
