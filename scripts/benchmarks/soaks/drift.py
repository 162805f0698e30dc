"""After 100,000 faces, a stranger who never left must still be unknown, and the others named as well as before."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path

import numpy as np

from app.evaluation.footage import find_footage
from app.evaluation.subjects import Subject, track_everybody
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.naming.settings import Settings
from app.people.enrolment import Enroller
from app.store.store import Store
from app.tracking.scene import Scene, TrackedFace
from soaks.common import Outcome

PARTS = 10
JITTER = 0.005  # on each number of a vector, so that no face comes twice; about what a video's next frame adds
STRANGERS_TRACK = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("footage", type=Path, help="as for `evaluate`; the last person is the stranger")
    parser.add_argument("--faces", type=int, default=100_000)


def run(given: argparse.Namespace, _: Path) -> Outcome:
    """The stranger has a camera to themselves, since being seen beside the real person would protect them."""
    *household, stranger = track_everybody(find_footage(given.footage), FaceReader.load(default_network(), "yunet"))
    store, random = Store(None), np.random.default_rng(0)
    people = {
        each.name: Enroller(store).enrol(each.name, each.reference).person for each in household if each.reference
    }
    namer = Namer(Gallery(store, Settings()), learn=True)

    def name(seen: TrackedFace, track: int, time: float) -> int | None:
        vector = seen.view.embedding + random.normal(0, JITTER, len(seen.view.embedding)).astype(np.float32)
        seen = replace(seen, track=track, view=replace(seen.view, embedding=vector, track=track))
        return namer.name(Scene("camera", time, time, (seen,)))[0].person

    staying = cycle(seen for scenes in stranger.visits for seen in _faces(scenes))
    coming = _comings([each for each in household if each.reference], random)
    outcomes = []
    for step, (who, track, seen) in zip(range(given.faces // 2), coming, strict=False):
        person, strangers = name(seen, track, step), name(next(staying), STRANGERS_TRACK, step)
        outcomes.append((person == people[who], person not in (people[who], None), strangers is not None))
    recall, wrong, named = np.array([part.mean(axis=0) for part in np.array_split(outcomes, PARTS)]).round(3).T
    figures = {"recall": recall.tolist(), "wrong": wrong.tolist(), "stranger named": named.tolist()}
    return figures, bool(recall[-1] >= recall[0] - 0.02 and wrong[-1] <= 0.01 and not named.any())


def _comings(household: list[Subject], random: np.random.Generator) -> Iterator[tuple[str, int, TrackedFace]]:
    """Visits drawn at random, each on a new track."""
    visits = [(subject.name, _faces(scenes)) for subject in household for scenes in subject.visits]
    for track in count(STRANGERS_TRACK + 1):
        name, faces = visits[int(random.integers(len(visits)))]
        yield from ((name, track, seen) for seen in faces)


def _faces(scenes: list[Scene]) -> list[TrackedFace]:
    """Each new view of the person."""
    largest = (max(scene.faces, key=lambda seen: seen.box[2]) for scene in scenes if scene.faces)
    return [seen for seen in largest if seen.fresh]
