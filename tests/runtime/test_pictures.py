"""Printed photos and the people themselves, played to an engine that checks for pictures."""

import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from app.api import Familiar
from app.faces.liveness import Liveness
from app.faces.model_files import LIVENESS_FILES, SFACE_FILE, YUNET, ModelFinder
from app.media.frame import ArrayPicture, Frame
from app.people.enrolment import choose_face
from app.runtime.engine import Engine, Options
from app.store.store import Store
from app.tracking.photo import read_faces
from app.visits.alerts import AlertRules
from tests.material import ROOT, found, shared
from tests.stage import reader

EMPTY = np.full((480, 640, 3), 110, np.uint8)


@pytest.fixture(scope="module")
def liveness(default_models):
    for file in LIVENESS_FILES:
        found(file)
    return Liveness(ModelFinder())


def first(kind, person="0010"):
    return cv2.imread(str(min(shared(f"data/prints/{person}/{kind}").iterdir())))


def carried(bgr, count=12):
    """All of it moves, as a print and the hands that hold it do."""
    return [np.roll(bgr, 4 * step, axis=1) for step in range(count)]


class Door:
    """Ann is enrolled."""

    def __init__(self, liveness, folder=None):
        self.engine = Engine(Store(folder), reader("yunet"), Options(save=bool(folder), alerts=AlertRules()))
        self.engine.roster.enrol("Ann", choose_face(reader("yunet"), first("live"), "largest"))
        self.engine.sync()
        self.engine.check_liveness("door", liveness)
        self.events, self.alerts, self._index = [], [], 0

    def play(self, pictures):
        """The largest face of each."""
        seen = []
        for pixels in pictures:
            result = self.engine.process(Frame("door", self._index, self._index / 10, ArrayPicture(pixels)))
            self._index += 1
            self.events += result.events
            self.alerts += result.alerts
            self.faces = sorted(result.sightings, key=lambda face: face.box)
            seen += sorted(result.sightings, key=lambda face: face.box[2])[-1:]
        return seen

    def leave(self):
        """What was said of the visits, and whether each that ended was void."""
        self.play([EMPTY] * 55)
        return [event.kind for event in self.events], [each.visit.void for each in self.events if each.kind == "left"]


class Scripted:
    """Stands in for the networks, where a test needs them to change their mind."""

    live = None

    def judge(self, bgr, box, roll):
        return self.live


def said(faces):
    return {(face.name, face.suggestion, face.reason) for face in faces}


def test_a_print_held_up_raises_one_alert_and_leaves_nothing_behind(liveness, tmp_path):
    door = Door(liveness, tmp_path)
    assert said(door.play(carried(first("print")))) == {(None, "Ann", "picture")}
    why = door.engine.roster.why(door.faces[0].track_id)
    assert (why.name, why.reasons[0]) == (None, "The face matches Ann.")
    assert "photo or a screen" in why.reasons[1]
    assert door.leave() == (["arrived", "stranger", "left"], [False])

    door.play(carried(first("print")))
    door.engine.close()
    (alert,) = door.alerts
    assert (alert.visit.reason, alert.visit.suggestion, alert.visit.group) == ("picture", "Ann", None)
    assert alert.scene
    assert alert.snapshot
    assert not door.engine.gallery.centroids
    assert not door.engine.roster.groups()


def test_a_portrait_on_the_wall_and_a_strangers_print_are_no_visitors(liveness):
    door = Door(liveness)
    assert said(door.play([first("print")] * 20)) == {(None, "Ann", "picture")}
    door.leave()
    assert said(door.play(carried(first("print", "0014")))) == {(None, None, "picture")}
    assert door.leave() == ([], [])


def test_a_face_that_moves_on_a_television_raises_no_alert():
    door = Door(networks := Scripted())
    networks.live = 0
    face = cv2.resize(first("live"), None, fx=0.5, fy=0.5)
    x, y, width, height = read_faces(reader("yunet"), face)[0].box
    head, room = face[y - 15 : y + height + 15, x - 15 : x + width + 15], cv2.GaussianBlur(first("live"), (0, 0), 25)
    frames = [room.copy() for _ in range(20)]
    for step, frame in enumerate(frames):
        frame[200 : 200 + len(head), 250 + 3 * step :][:, : head.shape[1]] = head
    assert said(door.play(frames)) == {(None, "Ann", "picture")}
    assert door.leave() == ([], [])


def test_a_print_takes_no_name_from_the_person_beside_it(liveness):
    door = Door(liveness)
    door.engine.roster.enrol("Ann", choose_face(reader("yunet"), first("print"), "largest"))  # so it matches best
    door.engine.sync()
    door.play([np.hstack([first("live"), first("print")])] * 3)
    assert said(door.faces) == {("Ann", None, None), (None, "Ann", "picture")}


def test_a_print_does_not_inherit_the_name_of_somebody_who_has_just_left(liveness):
    door = Door(liveness)
    assert said(door.play([first("live")] * 5 + [EMPTY] * 8)) == {("Ann", None, None)}
    assert said(door.play([first("print")] * 3)) == {(None, "Ann", "picture")}
    assert door.leave() == (["arrived", "recognized", "left"], [False])


def test_what_a_picture_did_before_it_was_found_out_is_taken_back():
    door = Door(networks := Scripted())
    door.play([first("print")] * 3)
    assert door.engine.gallery.centroids
    networks.live = 0
    names = [face.name for face in door.play([first("print")] * 25)]
    assert (set(names[:12]), names[-1]) == ({"Ann"}, None)
    assert not door.engine.gallery.centroids
    assert door.leave() == (["arrived", "recognized", "left"], [True])


def test_somebody_who_is_taken_for_a_picture_late_keeps_their_visit_and_gets_their_name_back():
    door, live = Door(networks := Scripted()), first("live")
    for networks.live, frames, name in (1, 120, "Ann"), (0, 50, None), (1, 50, "Ann"):
        assert door.play([live] * frames)[-1].name == name
        assert door.engine.gallery.centroids
    assert not any(door.leave()[1])


def test_the_users_word_names_a_picture_until_it_is_undone(liveness):
    door = Door(liveness)
    (face,) = door.play([first("print")])
    action = door.engine.roster.confirm(face.track_id, "Ann")
    door.engine.sync()
    assert said(door.play(carried(first("print")))) == {("Ann", None, None)}
    assert not door.alerts
    assert not door.engine.gallery.centroids
    door.engine.roster.undo(action.id)
    door.engine.sync()
    assert said(door.engine.sightings("door")) == {(None, "Ann", "picture")}


@pytest.mark.parametrize(("asked", "name"), [({}, "Ann"), ({"liveness": True}, None)])
def test_a_program_can_ask_for_the_check_which_leaves_photos_alone(liveness, tmp_path, asked, name):
    with Familiar(tmp_path, **asked) as familiar:
        familiar.enroll("Ann", first("live"), face="largest")
        assert familiar.process(first("print"))[0].name == name
        assert familiar.identify(first("print"))[0].name == "Ann"


@pytest.fixture
def watch(liveness, tmp_path):
    """Runs the command on a print, as the file `hall` and piped in as `door`. Gives those that were checked."""
    video = cv2.VideoWriter(str(clip := tmp_path / "print.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 480))
    for pixels in carried(first("print"), 4):
        video.write(pixels)
    video.release()

    def watch(*options):
        sources = "--source", f"hall={clip}", "--source", "door=-", "--store", tmp_path / "store"
        line = [sys.executable, "-m", "app.webcam", *sources, "--headless", "--jsonl", "-", *options]
        done = subprocess.run(line, input=clip.read_bytes(), capture_output=True, cwd=ROOT, check=False)
        records = map(json.loads, done.stdout.splitlines())
        checked = {each["source"] for each in records if any(face["reason"] == "picture" for face in each["faces"])}
        return done.returncode, checked, done.stderr.decode()

    return watch


def test_streams_are_checked_and_files_are_not_unless_the_user_chooses(watch, tmp_path):
    status, checked, messages = watch()
    assert (status, checked, messages.count("--no-liveness")) == (0, {"door"}, 1)
    (tmp_path / "my.toml").write_text('liveness = true\nno-liveness = ["door"]')
    assert watch("--config", tmp_path / "my.toml")[:2] == (0, {"hall"})
    assert watch("--no-liveness", "--liveness", "hall=")[:2] == (0, {"hall"})


@pytest.mark.skipif(sys.platform != "linux", reason="needs XDG_CACHE_HOME to hide the cache")
def test_without_its_files_a_run_goes_on_unless_the_check_was_asked_for(watch, tmp_path, monkeypatch):
    for file in YUNET, SFACE_FILE:
        (tmp_path / file.name).write_bytes(found(file).read_bytes())
    monkeypatch.setenv("FAMILIAR_MODELS", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    status, checked, messages = watch()
    assert (status, checked, messages.count("models fetch")) == (0, set(), 1)
    status, _, messages = watch("--liveness")
    assert status == 1
    assert LIVENESS_FILES[0].name in messages
