"""What the user said of a moment, and whom they forgot, outlasts the scan."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.library.shelf import ANN, BOB, CY, seen, track


def walk(view, start, end, x_at):
    """Its typical box is that of its last view."""
    path = tuple((time, (round(x_at(time)), 0, 80, 80)) for time in np.linspace(start, end, 20).tolist())
    return replace(track(view, start, end), box=path[-1][1], path=path)


def rightwards(time):
    return 100 * time


def leftwards(time):
    return 800 - 100 * time


@pytest.mark.parametrize("cuts", [(0, 8), (0, 3, 8), (0, 1, 4.2, 7, 8)])
def test_an_answer_finds_a_walking_face_again_however_the_next_scan_cuts_its_track(shelf, cuts):
    shelf.add("a.mp4", walk(seen(ANN), 0, 8, rightwards), walk(seen(BOB), 0, 8, leftwards))
    action = shelf.roster.name_moment(1, "Ann")
    pieces = [walk(seen(CY), start, end, rightwards) for start, end in pairwise(cuts)]
    shelf.rescan("a.mp4", *pieces, walk(seen(BOB), 0, 8, leftwards), walk(seen(9), 8, 10, lambda time: 800))
    assert [(moment.start, moment.end) for moment in shelf.find("Ann")] == [(0, 8)]
    assert shelf.names().count(None) == 2
    shelf.roster.undo(action.id)
    assert set(shelf.names()) == {None}


def test_a_rejected_moment_stays_rejected_when_its_face_looks_different_to_the_next_scan(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("a.mp4", seen(ANN, 0.9))
    shelf.roster.reject_moment(1)
    shelf.rescan("a.mp4", seen(ANN, 0.2), seen(ANN, 0.2))
    assert shelf.names() == [None, "Ann"]


def test_a_forgotten_face_stays_out_and_the_face_beside_it_stays_in(shelf):
    def photo():
        return track(seen(ANN), end=0, x=100), track(seen(BOB), end=0, x=130)

    shelf.add("a.jpg", *photo())
    shelf.roster.forget(shelf.enrol("Ann", ANN))
    shelf.library.remove(shelf.library.catalogue.paths())
    shelf.add("a.jpg", *photo())
    assert [moment.box[0] for moment in shelf.find()] == [130]


def test_a_track_with_no_path_passes_its_answer_to_one_track_only(shelf):
    """As format 1 stored them. Whoever stands at its one box later may be somebody else."""
    shelf.add("a.mp4", track(seen(ANN), 0, 8))
    shelf.roster.name_moment(1, "Ann")
    shelf.rescan("a.mp4", track(seen(ANN, 1.4), 0, 4), track(seen(BOB), 4, 8, x=20))
    assert shelf.names() == ["Ann", None]
