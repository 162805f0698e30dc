"""Playing the visits to a learner, and counting the names that it gives."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.evaluation.subjects import Subject
from app.faces.network import Network
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.naming.settings import Settings
from app.people.enrolment import Enroller
from app.store.store import Store
from app.tracking.scene import Scene

ROUNDS = 4  # Even, so that everybody is enrolled about as often as not. More gives steadier figures, later.
PARTS = 5  # of a round, for recall over time
PAUSE = 2  # seconds between visits


@dataclass(frozen=True)
class Score:
    """Shares of frames, pooled over the rounds. A frame whose face was not found counts as unnamed."""

    recall: float  # of enrolled people's frames, those with their name
    wrong: float  # of the same, those with another name
    strangers: float  # of everybody else's, those with any name
    recall_over_time: list[float]
    enrolled_frames: int
    stranger_frames: int


def score(network: Network, subjects: Sequence[Subject], settings: Settings) -> Score:
    """Every learner and setting gets the same people and the same order."""
    outcomes: list[tuple[int, bool, bool]] = []  # for each frame of somebody enrolled: part, right, wrong
    strangers: list[bool] = []
    for seed, enrolled in enumerate(casts(subjects)):
        theirs = []
        for person, names in _play(network, subjects, enrolled, settings, random.Random(seed)):
            if person is None:
                strangers.append(bool(names))
            else:
                theirs.append((person in names, bool(names - {person})))
        outcomes += [(PARTS * index // len(theirs), *outcome) for index, outcome in enumerate(theirs)]
    parts, right, wrong = np.array(outcomes).T
    over_time = [float(right[parts == part].mean()) for part in np.unique(parts)]
    return Score(
        float(right.mean()), float(wrong.mean()), float(np.mean(strangers)), over_time, len(right), len(strangers)
    )


def casts(subjects: Sequence[Subject]) -> Iterator[list[Subject]]:
    """Who is enrolled in each round: half of the people, then the other half."""
    fit = [subject for subject in subjects if subject.reference]
    for seed in range(ROUNDS // 2):
        order = random.Random(seed).sample(fit, len(fit))
        yield order[::2]
        yield order[1::2] or order


def _play(
    network: Network, subjects: Sequence[Subject], enrolled: list[Subject], settings: Settings, chance: random.Random
) -> Iterator[tuple[int | None, set[int]]]:
    """For each frame: whom it shows (None for a stranger), and whom the learner named before learning from it."""
    with Store(None, lambda: network) as store:
        # A folder's name need not be one that a store would take.
        enroller = Enroller(store)
        people = {
            subject.name: enroller.enrol(f"Person {number}", subject.reference).person
            for number, subject in enumerate(enrolled)
            if subject.reference
        }
        namer = Namer(Gallery(store, settings), learn=True)
        for name, scene in _shuffled(subjects, chance):
            yield people.get(name), {face.person for face in namer.name(scene) if face.person is not None}


def _shuffled(subjects: Sequence[Subject], chance: random.Random) -> Iterator[tuple[str, Scene]]:
    """Everybody's visits, one after another in front of one camera."""
    visits = [(subject.name, scenes) for subject in subjects for scenes in subject.visits]
    time = 0.0
    for name, scenes in chance.sample(visits, len(visits)):
        shift = time + PAUSE - scenes[0].time
        for scene in scenes:
            time = scene.time + shift
            yield name, replace(scene, source="evaluation", time=time, date=time)
