"""Where the covers go, given what was found."""

import numpy as np
import pytest

from app.blur.covers import COLOUR, Covers, plan_covers
from app.blur.sparing import AllExcept, Only
from app.blur.sweep import Spot
from app.faces.geometry import Rect
from app.library.track import Track
from tests.cast import Household, face

HERE, THERE = Rect(100, 100, 60, 80), Rect(400, 100, 60, 80)


def plan(found, spared=None, fps=10, frames=40):
    """`found` and `spared` are by frame."""
    each = range(frames)
    return plan_covers(
        [n / fps for n in each], [found.get(n, []) for n in each], [(spared or {}).get(n, []) for n in each]
    )


def share_hidden(covers, box):
    x, y, width, height = box.rounded()
    return (covers.paint(np.zeros((300, 600, 3), np.uint8))[y : y + height, x : x + width] == COLOUR).mean()


def hidden_in(covers, box):
    return [frame for frame, each in enumerate(covers) if share_hidden(each, box) == 1]


@pytest.mark.parametrize(("fps", "frames"), [(8, range(18, 23)), (25, range(13, 28)), (0.5, range(19, 22))])
def test_a_cover_reaches_before_and_after_a_face_and_no_farther(fps, frames):
    assert hidden_in(plan({20: [Spot(HERE, 0.9)]}, fps=fps), HERE) == list(frames)


def test_a_face_that_is_missed_for_a_moment_is_covered_all_along_its_way():
    covers = plan({10: [Spot(HERE, 0.9)], 19: [Spot(HERE.moved(135, 0), 0.9)]})
    assert [share_hidden(covers[10 + step], HERE.moved(15 * step, 0)) for step in range(10)] == [1] * 10


def test_a_faint_face_is_covered_if_it_is_ever_plain_and_a_faint_pattern_is_not():
    found = {frame: [Spot(HERE, 0.9 if frame == 39 else 0.35), Spot(THERE, 0.35)] for frame in range(40)}
    assert (hidden_in(plan(found), HERE), hidden_in(plan(found), THERE)) == (list(range(40)), [])


def test_at_a_cut_the_cover_passes_from_one_face_to_the_next_on_that_very_frame():
    spared = {frame: [HERE] for frame in range(15, 20)}
    covers = plan({frame: [Spot(HERE, 0.9)] for frame in range(40)}, spared)
    assert [share_hidden(each, HERE.grown(3)) for each in covers] == [1] * 15 + [0] * 5 + [1] * 20


def test_a_cover_glides_over_a_jittering_box_and_always_holds_it():
    random = np.random.default_rng(0)
    boxes = [HERE.moved(3 * frame + random.normal(0, 4), random.normal(0, 4)) for frame in range(60)]
    covers = plan({frame: [Spot(box, 0.9)] for frame, box in enumerate(boxes) if frame % 7}, fps=30, frames=60)
    (steady,) = zip(*(each.guessed for each in covers), strict=True)
    jerks = [np.abs(np.diff([box.centre for box in path], 2, axis=0)).mean() for path in (steady, boxes)]
    assert jerks[0] < jerks[1] / 5
    assert {share_hidden(each, box) for each, box in zip(covers, boxes, strict=True)} == {1}


def test_a_newcomer_does_not_draw_a_neighbours_cover_along():
    near = HERE.moved(50, 0)
    found = {frame: [Spot(near, 0.95)] * (frame >= 20) + [Spot(HERE, 0.9)] for frame in range(40)}
    assert {each.guessed[0].rounded() for each in plan(found)} == {HERE.rounded()}


def test_a_faint_pattern_draws_no_cover_down_from_a_lost_face():
    chest = HERE.moved(0, 110)
    found = {frame: [Spot(HERE, 0.9)] for frame in range(10)} | {17: [Spot(chest, 0.35)]}
    assert hidden_in(plan(found), chest) == []


def test_no_cover_lies_ahead_of_a_spared_face_on_its_way_to_where_it_is_no_longer_known():
    boxes = [HERE.moved(20 * frame, 0) for frame in range(20)]
    found = {frame: [Spot(box, 0.9)] for frame, box in enumerate(boxes)}
    covers = plan(found, {frame: [boxes[frame]] for frame in range(15)}, fps=30, frames=20)
    assert [len(each.guessed) for each in covers] == [0] * 15 + [1] * 5


def test_a_spared_face_shows_through_an_oval():
    covers = Covers(guessed=[HERE.grown(60)], spared=[HERE])
    corner, cheek = Rect(88, 84, 4, 4), Rect(90, 138, 4, 4)
    assert [share_hidden(covers, box) for box in (HERE, cheek, corner)] == [0, 0, 1]


def test_a_baby_held_before_a_spared_face_is_covered():
    baby = Rect(125, 150, 25, 30)
    (covers,) = plan({0: [Spot(HERE, 0.9), Spot(baby, 0.9)]}, {0: [HERE]}, frames=1)
    assert (share_hidden(covers, baby), share_hidden(covers, Rect(100, 100, 60, 40))) == (1, 0)


def test_nothing_of_a_face_is_left_in_its_cover():
    one, other = np.zeros((2, 300, 600, 3), np.uint8)
    other[100:180, 100:160] = np.random.default_rng(0).integers(0, 256, (80, 60, 3))
    assert np.array_equal(Covers(guessed=[HERE]).paint(one), Covers(guessed=[HERE]).paint(other))


CAST = {
    "Ann": face(1, 0.3),
    "Bob": face(2, 0.3),
    "a stranger": face(9),
    "a look-alike": face(1, 0.95, towards=3),
    "a smudge": face(8, quality=0.1),
}


@pytest.mark.parametrize(("rule", "clear"), [(AllExcept, ["Ann"]), (Only, ["Bob", "a stranger"])])
def test_either_rule_covers_the_faces_that_are_in_doubt(rule, clear):
    tracks = [Track(n, 5 * n, 5 * n + 1, HERE.rounded(), view, view) for n, view in enumerate(CAST.values())]
    blend = Track(9, 50, 51, HERE.rounded(), CAST["Ann"], CAST["Ann"], doubtful=True)
    spared = rule(frozenset({1})).spared(Household().store, [*tracks, blend])
    assert [[*CAST, *["a blend"] * 5][track.number] for track in spared] == clear
