import pytest

from app.library.collecting import LONGEST, Collector
from app.tracking.scene import Scene, TrackedFace
from tests.library.shelf import ANN, BOB, NETWORK, blend, seen


def collect(frames, false_at=None):
    """Five frames a second of one track. Each is a fresh view, True for a face that was only followed, or None."""
    collector, view = Collector(NETWORK), None
    for index, frame in enumerate(frames):
        view = view if frame in (True, None) else frame
        faces = (TrackedFace(7, (index, 0, 80, 80), view, fresh=frame is not True),) if frame else ()
        collector.add(Scene("", index / 5, 0, faces, (7,) if index == false_at else ()))
    return collector.finish()


def spans(tracks):
    return [(pytest.approx(track.start), pytest.approx(track.end), track.doubtful) for track in tracks]


def test_a_track_lasts_to_the_end_of_its_last_frame_and_keeps_its_clearest_view():
    clearest = seen(ANN)
    (track,) = collect([None, seen(ANN, quality=0.8), True, clearest, True, None])
    assert (spans([track]), track.clearest, track.box[0], track.number) == ([(0.2, 1, False)], clearest, 3, 7)
    assert NETWORK.between([track.mean], [seen(ANN, 0)]) < 0.4


def test_a_photo_takes_no_time():
    assert spans(collect([seen(ANN)])) == [(0, 0, False)]


def test_a_short_gap_is_bridged_and_a_long_one_is_not():
    assert spans(collect([seen(ANN), None, None, True, *[None] * 6, True])) == [(0, 0.8, False), (2, 2.2, False)]


def test_a_gap_in_which_another_track_is_seen_is_not_bridged():
    collector = Collector(NETWORK)
    for index, person in enumerate([ANN, BOB, ANN]):
        collector.add(Scene("", index / 5, 0, (TrackedFace(person, (0, 0, 80, 80), seen(person)),)))
    assert spans(collector.finish()) == [(0, 0.2, False), (0.2, 0.4, False), (0.4, 0.6, False)]


def test_a_long_stay_is_kept_in_pieces_that_leave_no_gap():
    tracks = collect([seen(ANN), *[True] * (5 * LONGEST + 4)])
    assert spans(tracks) == [(0, LONGEST, False), (LONGEST, LONGEST + 1, False)]


def test_a_track_that_passes_to_another_person_is_cut_and_the_blend_is_doubtful():
    ann, bob = seen(ANN, 0.2), seen(BOB, 0.2)
    tracks = collect([ann, ann, True, blend(ann, bob), True, bob, bob])
    assert spans(tracks) == [(0, 0.4, False), (0.6, 0.8, True), (1, 1.4, False)]


def test_a_hand_over_the_face_cuts_nothing():
    assert spans(collect([seen(ANN), seen(BOB, quality=0.5), seen(ANN)])) == [(0, 0.6, False)]


def test_of_a_false_track_only_the_beginning_is_trusted():
    ann = seen(ANN, 0, towards=1)
    tracks = collect([ann, ann, seen(ANN, 1.08, towards=1), True, None], false_at=4)
    assert spans(tracks) == [(0, 0.4, False), (0.4, 0.6, True)]
