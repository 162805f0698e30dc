"""From pixels to names, with the real networks."""

import cv2
import numpy as np
import pytest

from app.faces.geometry import Rect
from app.faces.networks import DLIB, SFACE
from app.people.enrolment import Enroller, UnfitPhotoError, choose_face
from app.tracking.tracker import FaceFilter
from tests.clips import read_clip
from tests.material import shared
from tests.stage import EILEEN, GRACE, Stage, at_night, picture, reader, swaying

BOTH_NETWORKS = pytest.mark.parametrize("network", [SFACE, DLIB], ids=lambda network: network.name)


@pytest.mark.parametrize(("enrolled_with", "detector"), [("yunet", "yunet"), ("yunet", "dlib"), ("dlib", "yunet")])
@pytest.mark.usefixtures("default_models")
def test_a_clear_match_is_named_from_its_first_frame_on_one_track(enrolled_with, detector):
    frames = [picture((EILEEN, 150 + 3 * step), (GRACE, 480 - 2 * step)) for step in range(10)]
    seen = Stage(detector=detector, enrolled_with=enrolled_with).play(frames)
    assert {(known.name, other.name, other.reason) for known, other in seen} == {("Eileen", None, "no match")}
    assert len({(known.track, other.track) for known, other in seen}) == 1
    assert seen[-1][0].box[0] - seen[0][0].box[0] == pytest.approx(27, abs=10)


@pytest.mark.parametrize("detector", ["yunet", "dlib"])
@pytest.mark.parametrize("fps", [5, 30])
@pytest.mark.usefixtures("default_models")
def test_no_name_lingers_after_a_cut(fps, detector):
    stage = Stage(fps, detector)
    before, after, back = (stage.play(swaying(portrait, 5)) for portrait in (EILEEN, GRACE, EILEEN))
    assert [[face.name for (face,) in part] for part in (before, after, back)] == [
        ["Eileen"] * 5,
        [None] * 5,
        ["Eileen"] * 5,
    ]
    assert before[-1][0].track != after[0][0].track


@BOTH_NETWORKS
@pytest.mark.usefixtures("default_models")
def test_no_name_passes_behind_a_hand(network):
    def covered(portrait):
        return [cv2.ellipse(picture((portrait, 320)), (320, 175), (70, 90), 0, 0, 360, (130, 160, 210), -1)] * 2

    stage = Stage(network=network)
    stage.play(swaying(EILEEN, 6) + covered(EILEEN) + covered(GRACE))
    assert stage.names(swaying(GRACE, 6)) == [[None]] * 6


@BOTH_NETWORKS
@pytest.mark.parametrize("frames", [25, 100])
@pytest.mark.usefixtures("default_models")
def test_a_track_that_dissolves_into_somebody_else_teaches_nothing(network, frames):
    stage = Stage(fps=25, network=network)
    stage.play(swaying(EILEEN, 10))
    stage.play(picture((cv2.addWeighted(EILEEN, 1 - mix, GRACE, mix, 0), 320)) for mix in np.linspace(0, 1, frames))
    assert stage.names(swaying(GRACE, 15))[5:] == [[None]] * 10
    stage.play([picture()] * 50)
    assert stage.names(swaying(GRACE, 5)) == [[None]] * 5


@pytest.mark.usefixtures("default_models")
def test_a_face_that_keeps_its_look_is_embedded_seldom(monkeypatch):
    stage, read, looks = Stage(fps=30), reader("yunet", SFACE).read, []
    monkeypatch.setattr(reader("yunet", SFACE), "read", lambda *given: looks.append(1) or read(*given))
    assert stage.names(swaying(EILEEN, 90)) == [["Eileen"]] * 90
    assert 1 <= len(looks) <= 3


@pytest.mark.parametrize("in_front", ["Eileen", "Grace"])
@pytest.mark.usefixtures("default_models")
def test_two_people_who_cross_keep_their_own_names(in_front):
    places = range(140, 510, 12)
    actors = [[(GRACE, 640 - x), (EILEEN, x)] for x in places]
    seen = Stage(fps=25).play(picture(*(pair if in_front == "Eileen" else pair[::-1])) for pair in actors)
    for x, frame in zip(places, seen, strict=True):
        named = [face for face in frame if face.name]
        assert all(abs(Rect(*face.box).centre[0] - x) < 45 for face in named)
        assert not named or in_front == "Eileen" or abs(2 * x - 640) > 60
    assert [face.name for face in seen[-1]] == [None, "Eileen"]


@pytest.mark.parametrize("fps", [10, 30])
@pytest.mark.usefixtures("default_models")
def test_somebody_who_walks_behind_a_pillar_keeps_their_track_and_their_name(fps):
    walk = (picture((EILEEN, x)) for x in range(100, 560, 240 // fps))
    seen = Stage(fps).play(cv2.rectangle(frame, (250, 0), (390, 360), (60, 70, 80), -1) for frame in walk)
    assert not seen[len(seen) // 2]
    assert [face.name for face in seen[-1]] == ["Eileen"]
    assert {face.track for faces in seen for face in faces if face.name} == {1}


@pytest.mark.usefixtures("default_models")
def test_a_face_keeps_its_name_as_it_leaves_the_picture():
    seen = Stage(fps=30).play(picture((EILEEN, x)) for x in range(480, 720, 6))
    assert {(face.name, face.track) for faces in seen for face in faces} == {("Eileen", 1)}


@pytest.mark.usefixtures("default_models")
def test_a_face_and_its_mirror_image_are_both_named():
    mirrored = np.ascontiguousarray(EILEEN[:, ::-1])
    frames = [picture((EILEEN, 150 + step), (mirrored, 490 - step)) for step in range(4)]
    assert Stage().names(frames) == [["Eileen", "Eileen"]] * 4


@pytest.mark.usefixtures("default_models")
def test_a_portrait_keeps_its_name_but_is_no_visit_and_is_not_learned():
    stage = Stage(fps=1)
    assert stage.names([picture((EILEEN, 320))] * 70) == [["Eileen"]] * 70
    assert [(event.kind, event.visit.void) for event in stage.events][-1] == ("left", True)
    assert len(stage.engine.gallery.learner.centroids) == 0


@pytest.mark.parametrize("face_filter", [FaceFilter(region=Rect(0, 0, 320, 360)), FaceFilter(min_face=75)])
@pytest.mark.usefixtures("default_models")
def test_faces_outside_the_region_or_too_small_are_left_out(face_filter):
    frames = [picture((EILEEN, 150), (GRACE, 480, 0.5))] * 2
    assert Stage().names(frames) == [["Eileen", None]] * 2
    assert Stage(face_filter=face_filter).names(frames) == [["Eileen"]] * 2


@pytest.mark.usefixtures("default_models")
def test_a_still_picture_is_not_scanned_yet_a_newcomer_is_found_at_once(monkeypatch):
    stage, detector, looks = Stage(fps=30), reader("yunet", SFACE).detector, []
    stage.play([picture()])
    detect = detector.detect
    monkeypatch.setattr(detector, "detect", lambda pixels: looks.append(1) or detect(pixels))
    stage.play([picture()] * 61)
    assert not looks
    assert stage.names([picture((EILEEN, 320))]) == [["Eileen"]]


@pytest.mark.usefixtures("default_models")
def test_a_newcomer_is_found_at_once_beside_somebody_who_is_moving():
    stage = Stage(fps=30)
    stage.play(swaying(GRACE, 20, x=150))
    assert stage.names([picture((GRACE, 152), (EILEEN, 490))]) == [[None, "Eileen"]]


def test_a_print_on_a_shirt_gets_no_box_but_a_face_in_the_same_place_does():
    for clip in sorted(shared("data/signers/skull").iterdir()):
        frames = read_clip(clip)[::3]
        out_of_focus = [cv2.GaussianBlur(frame, (0, 0), 2) for frame in frames]  # The skull then passes for a face.
        assert all(face.box[1] < 160 for faces in Stage(fps=10).play(out_of_focus) for face in faces), clip.name
    frames[0][170:290, 220:340] = cv2.resize(EILEEN, (120, 120), interpolation=cv2.INTER_AREA)
    assert "Eileen" in Stage().names(frames[:1])[0]


@BOTH_NETWORKS
@pytest.mark.usefixtures("default_models")
def test_an_unnamed_face_says_why(network):
    frames = picture((GRACE, 320, 0.3)), at_night(at_night(picture((GRACE, 320, 0.6))), seed=1)
    (small,), (dark,) = (Stage(network=network).play([frame])[0] for frame in frames)
    assert (small.name, small.reason, dark.name, dark.reason) == (None, "small", None, "dark")


@pytest.mark.usefixtures("default_models")
def test_night_names_no_stranger_after_a_night_of_learning():
    stage = Stage()
    frames = [picture((EILEEN, 150 + step), (GRACE, 480 - step)) for step in range(12)]
    names = stage.names(at_night(frame, seed) for seed, frame in enumerate(frames))
    assert names[-1] == ["Eileen", None]
    assert not any(stranger for _, stranger in names)


@pytest.mark.usefixtures("default_models")
def test_a_night_picture_is_refused_as_a_reference():
    view = choose_face(reader("yunet", DLIB), at_night(at_night(picture((GRACE, 320, 0.4))), seed=1), None)
    with pytest.raises(UnfitPhotoError, match="too dark"):
        Enroller(Stage(network=DLIB).store).enrol("Grace", view)


@pytest.mark.usefixtures("default_models")
def test_a_replay_gives_the_same_result_each_time():
    frames = swaying(EILEEN, 6) + swaying(GRACE, 6)
    assert Stage().play(frames) == Stage().play(frames)


@pytest.mark.usefixtures("default_models")
def test_cameras_share_the_learner_but_no_track():
    stage = Stage()
    (door,), (hall,) = (stage.play(swaying(EILEEN, 1), source)[0] for source in ("door", "hall"))
    assert door.track != hall.track
    assert {centroid.source for centroid in stage.engine.gallery.centroids} == {"door", "hall"}


@pytest.mark.usefixtures("default_models")
def test_more_faces_than_can_be_followed_are_reported_once(monkeypatch, caplog):
    monkeypatch.setattr("app.tracking.tracker.MAX_FACES", 1)
    seen = Stage(fps=1).play([picture((EILEEN, 150 + 20 * step), (GRACE, 480 - 20 * step)) for step in range(3)])
    assert [len(faces) for faces in seen] == [1, 1, 1]
    assert caplog.text.count("the smallest are left out") == 1
