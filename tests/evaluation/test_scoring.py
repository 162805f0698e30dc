"""The counting, on vectors whose right answers are known."""

from itertools import count

import numpy as np
import pytest

from app.evaluation.scoring import ROUNDS, casts, score
from app.evaluation.subjects import Subject
from app.evaluation.trials import SWEEPS, trials
from app.faces.view import View
from app.naming.settings import Settings
from app.tracking.scene import Scene, TrackedFace
from tests.cast import NETWORK, embedding

PEOPLE = np.eye(4, NETWORK.dimensions)
ANN, BOB, OTHER = PEOPLE[:3]
NEAREST = Settings("nearest")
TRACKS = count(1)


def view(direction, track=None):
    return View(embedding(direction), 0, 1, b"", track=track)


def visit(*directions):
    """None is a frame in which no face was found."""
    track = next(TRACKS)
    faces = [() if each is None else (TrackedFace(track, (0, 0, 80, 80), view(each, track)),) for each in directions]
    return [Scene("clip", index / 5, 0, seen) for index, seen in enumerate(faces)]


def subject(name, reference, *visits):
    return Subject(name, list(visits), None if reference is None else view(reference), None)


@pytest.mark.parametrize("learner", ["graph", "plain", "nearest"])
def test_a_missed_face_counts_against_recall(learner):
    people = [subject("Ann", ANN, visit(ANN, ANN, ANN, None)), subject("Bob", BOB, visit(BOB, BOB, BOB, None))]
    result = score(NETWORK, people, Settings(learner))
    assert (result.recall, result.wrong, result.strangers) == (0.75, 0, 0)
    assert result.recall_over_time == [1, 1, 1, 0]
    assert result.enrolled_frames == result.stranger_frames == 4 * ROUNDS


def test_a_stranger_with_any_name_counts():
    people = [subject("Ann", ANN, visit(ANN)), subject("Twin", None, visit(ANN), visit(OTHER, OTHER, OTHER))]
    assert score(NETWORK, people, NEAREST).strangers == 0.25


def test_another_enrolled_persons_name_is_wrong():
    faces = PEOPLE
    people = [subject(str(number), face, *map(visit, faces)) for number, face in enumerate(faces)]
    result = score(NETWORK, people, NEAREST)  # Each shows all four faces, of which two are enrolled.
    assert (result.recall, result.wrong, result.strangers) == (0.25, 0.25, 0.5)


def test_only_the_graph_gains_from_watching():
    turning = [np.cos(angle) * ANN + np.sin(angle) * OTHER for angle in np.linspace(0, 1.5, 10)]
    visits = [visit(*turning), *(visit(turning[-1]) for _ in range(10))]
    people = [subject("Ann", ANN, *visits), subject("Bob", None, visit(BOB))]
    graph, nearest = score(NETWORK, people, Settings()), score(NETWORK, people, NEAREST)
    assert graph.recall_over_time[0] < graph.recall_over_time[-1] == 1
    assert nearest.recall < graph.recall < 1
    assert graph == score(NETWORK, people, Settings())


def test_everybody_takes_both_parts_equally():
    people = [subject(str(number), ANN) for number in range(5)]
    rounds = [{person.name for person in cast} for cast in casts(people)]
    assert [sum(person.name in cast for cast in rounds) for person in people] == 5 * [ROUNDS / 2]


@pytest.mark.parametrize("sweep", SWEEPS)
def test_a_sweep_varies_one_setting_around_its_default(sweep):
    swept = trials(sweep)
    assert [trial.in_effect() for trial in swept if trial.usual] == [trial.in_effect() for trial in trials()]
    varied = [trial for trial in swept if trial.value is not None]
    assert len(varied) > 5
    assert all(trial.in_effect()[SWEEPS[sweep]] == trial.value for trial in varied)
