import io
import shutil
import subprocess
import sys
import unicodedata

import cv2
import numpy as np
import pytest

from app.library.library import Library
from app.media.files.photos import decode_jpeg
from app.store.store import Store
from tests.clips import write_clip
from tests.commands.household import clip_of, frames, portrait, start
from tests.material import COLLINS, HOPPER, ROOT, shared


def people(familiar):
    return {person["name"]: person["references"] for person in familiar("people", "list", "--json").json}


def put(photo, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(".jpg", portrait(photo))[1].tobytes())


def test_the_script_works_from_any_folder_and_makes_a_private_store(familiar, store):
    subprocess.run([sys.executable, ROOT / "scripts" / "enroll.py", "Eileen", COLLINS, "--store", store], check=True)
    assert people(familiar) == {"Eileen": 1}
    assert [path.stat().st_mode & 0o077 for path in (store, store / "familiar.db")] == [0, 0]


def test_the_same_photo_twice_is_stored_once(familiar, enrolled):
    again = familiar("enroll", "Eileen", shutil.copy(COLLINS, "copy.JPG"))
    assert (again.status, again.err) == (0, "Eileen has copy.JPG already.\n")
    assert people(familiar) == {"Eileen": 1}


def test_a_face_that_matches_somebody_else_is_enrolled_with_a_warning(familiar, enrolled, tmp_path):
    put(COLLINS, tmp_path / "twin.jpg")
    assert "closely matches Eileen" in familiar("enroll", "Twin", "twin.jpg").err
    assert "matches" not in familiar("enroll", "Grace", HOPPER).err
    assert people(familiar) == {"Eileen": 1, "Grace": 1, "Twin": 1}


def test_two_faces_need_a_choice(familiar, store):
    cv2.imwrite("two.png", np.pad(next(frames(HOPPER, COLLINS)), ((0, 0), (0, 240), (0, 0))))
    ran = familiar("enroll", "Eileen", "two.png")
    assert (ran.status, "--face" in ran.err, "faces.jpg" in ran.err) == (1, True, True)
    assert cv2.imread(str(store / "faces.jpg")).size
    assert "no face 3, as 2 were found" in familiar("enroll", "Eileen", "two.png", "--face", "3").err
    assert familiar("enroll", "Eileen", "two.png", "--face", "0").refused(2, "a number from 1")
    assert familiar("enroll", "Grace", "two.png", "--face", "1").err == "Enrolled Grace from two.png.\n"
    assert ",Grace," in familiar("identify", HOPPER).out
    assert familiar("enroll", "Eileen", "two.png", "--face", "central").status == 0
    assert ",Eileen," in familiar("identify", COLLINS).out


def test_a_refused_photo_fails_the_command_but_the_others_enrol(familiar):
    cv2.imwrite("wall.png", np.full((90, 90, 3), 200, np.uint8))
    ran = familiar("enroll", "Eileen", "wall.png", "missing.jpg", COLLINS)
    assert ran.status == 1
    assert "wall.png: No face was found" in ran.err
    assert "missing.jpg: No such file" in ran.err
    assert people(familiar) == {"Eileen": 1}


def test_a_messy_folder_enrols_all_that_it_can(familiar, tmp_path):
    folder = tmp_path / "my 100% 'family'"
    put(COLLINS, folder / "Zoë O'Neil" / "holiday" / "IMG 1.JPEG")
    put(COLLINS, folder / unicodedata.normalize("NFD", " zoë o'neil .png"))
    put(HOPPER, folder / "G. 格蕾丝")
    for litter in ".DS_Store", "._Ann.jpg", "Thumbs.db", "notes.txt":
        (folder / litter).write_text("not a photo")
    (folder / "Cut.jpg").write_bytes(HOPPER.read_bytes()[:900])
    (folder / "Nobody").mkdir()
    (folder / "Loop").symlink_to(folder)
    put(HOPPER, folder / "Bell\x07.jpg")
    ran = familiar("enroll", "--folder", folder)
    assert ran.status == 0
    assert {name.casefold(): count for name, count in people(familiar).items()} == {"g. 格蕾丝": 1, "zoë o'neil": 1}
    skipped = [line for line in ran.err.splitlines() if line.startswith("Skipped")]
    assert len(skipped) == 5
    assert all(name in "".join(skipped) for name in ("notes.txt", "Cut.jpg", "Nobody", "Loop", "Bell?.jpg"))


def test_a_folder_that_enrols_nobody_fails(familiar, tmp_path):
    (tmp_path / "empty").mkdir()
    assert familiar("enroll", "--folder", "empty").status == 1
    assert familiar("enroll", "--folder", "missing").refused(1, "no folder missing")


def test_enrolment_carries_on_when_nobody_reads_its_messages(familiar, store, tmp_path):
    put(COLLINS, tmp_path / "all" / "Eileen.jpg")
    put(HOPPER, tmp_path / "all" / "Grace.jpg")
    with start("--folder", "all", "--store", store, module="app.enroll") as process:
        process.stderr.close()
    assert process.returncode == 0
    assert people(familiar) == {"Eileen": 1, "Grace": 1}


@pytest.mark.parametrize("name", ["-x", "<b>Ann</b>", "../x", "100% 'Ann\"; --", "n" * 200])
def test_a_name_stays_as_it_was_typed(familiar, enrolled, name):
    assert familiar("people", "rename", "--", "eileen", name).status == 0
    assert people(familiar) == {name: 1}


def test_a_name_may_start_with_a_dash(familiar):
    assert familiar("enroll", "--", "-x", COLLINS).status == 0
    assert people(familiar) == {"-x": 1}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "empty"),
        (" \u200b ", "empty"),
        ("Ann\nBob", "U+000A"),
        ("Ann\u202e", "U+202E"),
        ("Ren\udce9", "not valid Unicode"),
        ("n" * 201, "Shorten it to 200"),
        ("Unknown", "another name"),
    ],
)
def test_a_bad_name_is_refused_before_anything_is_made(familiar, store, name, cause):
    assert familiar("enroll", name, COLLINS).refused(1, cause)
    assert not store.exists()


def test_a_moment_of_a_video_is_enrolled(familiar, tmp_path):
    one, other = frames(COLLINS), frames(HOPPER)
    write_clip("two.mp4", [next(one) for _ in range(5)] + [next(other) for _ in range(3)], fps=5)
    assert familiar("enroll", "Eileen", "--source", "two.mp4").status == 0
    assert familiar("enroll", "Grace", "--source", "two.mp4", "--at", "0:01").status == 0
    assert [row.split(",")[1] for row in familiar("identify", COLLINS, HOPPER).out.split()[1:]] == ["Eileen", "Grace"]
    assert familiar("enroll", "Grace", "--source", "two.mp4", "--at", "1:00").refused(1, "before the time to start")
    assert familiar("enroll", "Grace", "--source", "0", "--at", "1").refused(2, "--at applies only to video files")


@pytest.mark.usefixtures("default_models")
def test_a_video_of_two_people_needs_a_choice_from_a_numbered_picture(familiar, store):
    video = clip_of("two.mp4", HOPPER, COLLINS)
    ran = familiar("enroll", "Eileen", "--source", video)
    assert (ran.status, "--face" in ran.err, "faces.jpg" in ran.err, people(familiar)) == (1, True, True, {})
    assert cv2.imread(str(store / "faces.jpg")).size
    assert familiar("enroll", "Eileen", "--source", video, "--face", "2").status == 0
    assert ",Eileen," in familiar("identify", COLLINS).out


@pytest.mark.usefixtures("default_models")
def test_of_a_walk_out_of_the_frame_only_the_whole_faces_are_kept(familiar, store, monkeypatch):
    monkeypatch.setattr("app.faces.likeness.SAME_VIEW", np.inf)  # so that no view is left out for being like another
    ran = familiar("enroll", "G", "--source", shared("data/door/door.mp4"), "--at", "12", "--face", "largest")
    with Store(store) as opened:
        crops = [decode_jpeg(opened.people.crop(example.id)) for example in opened.people.examples()]
    assert (ran.status, len(crops) > 1) == (0, True)
    assert min(crop[len(crop) * 4 // 5].mean() for crop in crops) > 10  # the row under the chin


@pytest.mark.usefixtures("default_models")
def test_a_face_that_the_frame_always_cuts_off_is_refused(familiar):
    write_clip("cut.mp4", [cv2.imread(str(HOPPER))[:290]] * 3, fps=5)
    assert familiar("enroll", "Grace", "--source", "cut.mp4").refused(1, "cuts off part of the face")


@pytest.mark.usefixtures("default_models")
def test_a_photo_of_80_faces_keeps_them_all(familiar, store):
    cv2.imwrite("school.png", np.tile(cv2.resize(cv2.imread(str(HOPPER))[60:380, 110:430], (80, 80)), (8, 10, 1)))
    assert len(familiar("identify", "school.png").out.splitlines()) == 1 + 80
    assert familiar("library", "add", "school.png").status == 0
    with Store(store) as opened, Library(opened) as library:  # `find` takes such copies for reflections of one face.
        assert library.database.value("SELECT count(*) FROM tracks") == 80


@pytest.mark.parametrize(
    "arguments",
    [[], ["Ann"], ["Ann", "--folder", "x"], ["Ann", "a.jpg", "--source", "0"], ["Ann", "a.jpg", "--at", "3"]],
)
def test_forms_that_do_not_go_together_are_wrong_usage(familiar, arguments):
    assert familiar("enroll", *arguments).refused(2)


@pytest.mark.usefixtures("default_models")
def test_a_face_in_the_lost_part_of_a_file_is_refused(familiar, tmp_path):
    whole = HOPPER.read_bytes()
    (tmp_path / "half.jpg").write_bytes(whole[: len(whole) * 45 // 100])
    (tmp_path / "most.jpg").write_bytes(whole[: len(whole) * 80 // 100])
    ran = familiar("enroll", "Grace", "half.jpg")
    assert (ran.status, "part of the face is missing" in ran.err) == (1, True)
    assert familiar("enroll", "Grace", "most.jpg").status == 0


@pytest.mark.parametrize(
    ("terminal", "answer", "options", "added"),
    [(True, "y\n", [], True), (True, "\n", [], False), (False, "y\n", [], False), (False, "", ["--yes"], True)],
)
def test_an_unlike_face_needs_a_yes(familiar, enrolled, monkeypatch, terminal, answer, options, added):
    monkeypatch.setattr("sys.stdin", typed := io.StringIO(answer))
    typed.isatty = lambda: terminal
    ran = familiar("enroll", "Eileen", HOPPER, *options)
    assert "looks nothing like Eileen's others" in ran.err
    assert (ran.status, people(familiar)) == (int(not added), {"Eileen": 1 + added})


def test_an_unlike_face_from_a_video_is_refused_too(familiar, enrolled):
    assert familiar("enroll", "Eileen", "--source", clip_of("grace.mp4", HOPPER)).refused(1, "--yes")
    assert people(familiar) == {"Eileen": 1}
