from dataclasses import replace
from math import inf

import pytest

from app.faces.odds import NAMED
from app.library.collecting import LONGEST, Collector
from app.library.hindsight import name_tracks
from app.tracking.scene import Scene, TrackedFace
from tests.cast import Household, face
from tests.library.shelf import ANN, BOB, NETWORK, blend, seen


def collect(frames, false_at=None, until=inf):
    """Five frames a second of one track. Each is a fresh view, True for a face that was only followed, or None."""
    collector, view = Collector(NETWORK, until), None
    for index, frame in enumerate(frames):
        view = view if frame in (True, None) else frame
        faces = (TrackedFace(7, (index, 0, 80, 80), view, fresh=frame is not True),) if frame else ()
        collector.add(Scene("", index / 5, 0, faces, {7: 1} if index == false_at else {}))
    return collector.finish()


def is_of(track, view):
    return NETWORK.odds([track.mean], [view])[0, 0] >= NAMED


def spans(tracks):
    return [(pytest.approx(track.start), pytest.approx(track.end), track.doubtful) for track in tracks]


def test_a_track_lasts_to_the_end_of_its_last_frame_and_keeps_its_clearest_view():
    clearest = seen(ANN)
    (track,) = collect([None, seen(ANN, quality=0.8), True, clearest, True, None])
    assert (spans([track]), track.clearest, track.box[0], track.number) == ([(0.2, 1, False)], clearest, 3, 7)
    assert is_of(track, seen(ANN, 0))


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


def test_of_a_false_track_only_the_beginning_is_trusted():
    ann, bob = seen(ANN), seen(BOB)
    views = [replace(view, date=date) for date, view in enumerate([ann, ann, blend(ann, bob)])]
    sound, doubtful = tracks = collect([*views, True, None], false_at=4)
    assert spans(tracks) == [(0, 0.2, False), (0.4, 0.6, True)]  # The second view may have come a frame late.
    assert (is_of(sound, ann), is_of(sound, bob)) == (True, False)
    assert doubtful.mean.embedding == pytest.approx(views[-1].embedding)


@pytest.mark.parametrize(("sway", "names"), [(0, [1, 1]), (3, [1, None])])
def test_somebody_keeps_their_name_beside_their_portrait_but_not_beside_a_better_match_who_moves(sway, names):
    collector = Collector(NETWORK)
    for index in range(10):
        behind = TrackedFace(1, (300 + sway * index, 0, 80, 80), face(ANN, 0))
        collector.add(Scene("", index / 5, 0, (behind, TrackedFace(2, (5 * index, 0, 80, 80), face(ANN, 0.7)))))
    assert name_tracks(Household().store, collector.finish()) == names


def test_a_face_that_is_tiny_at_the_end_of_a_part_is_known_by_what_follows():
    tiny, clear = seen(ANN, 1.3, quality=0.2), seen(ANN)
    (track,) = collect([tiny, True, *[clear] * 5], until=0.4)
    assert (spans([track]), track.clearest) == ([(0, 0.4, False)], tiny)
    assert is_of(track, clear)
    assert not is_of(collect([tiny, True])[0], clear)


@pytest.mark.parametrize(
    ("second", "x", "bystander", "joined"),
    [
        (0.8, 30, True, True),
        (0.8, 30, False, False),
        (0.8, 400, True, False),
        (1.1, 30, True, False),
        (0.5, 30, False, True),
    ],
)
def test_pieces_are_joined_if_near_and_alike_and_must_be_more_alike_where_there_may_be_a_cut(
    second, x, bystander, joined
):
    collector = Collector(NETWORK)
    pieces = TrackedFace(1, (0, 0, 80, 80), face(ANN, 0)), TrackedFace(2, (x, 0, 80, 80), face(ANN, second))
    others = (TrackedFace(3, (200, 0, 80, 80), face(BOB)),) * bystander
    for index, faces in enumerate([pieces[:1], (), pieces[1:]]):
        collector.add(Scene("", index / 5, 0, faces + others))
    before, after = (track for track in collector.finish() if track.number < 3)
    assert (before.mean.embedding is after.mean.embedding) == joined
