"""Nothing of the library is lost, and nobody comes back, when files or the network change."""

import os
import shutil
import struct
import time
from datetime import datetime

import av
import numpy as np
import pytest
from PIL import ExifTags, Image

from app.library import adding
from app.library.content import SAMPLED_WHOLE, sample_of
from app.people.roster import Roster
from app.store.store import Store
from tests.commands.household import FPS, frames
from tests.commands.test_library import names
from tests.material import COLLINS, HOPPER
from tests.media.footage import encode

pytestmark = pytest.mark.usefixtures("default_models")


def photo(path, *of, turns=0, orientation=1, taken=None):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base.DateTimeOriginal: taken} if taken else {})
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(np.rot90(next(frames(*of))[..., ::-1], turns)).save(path, exif=exif, quality=95)
    return path


def add(familiar, *paths):
    ran = familiar("library", "add", "--jobs", 1, *paths)
    assert ran.status == 0, ran.err
    return ran.err


def listed(familiar):
    return {os.path.relpath(entry["file"]): entry["state"] for entry in familiar("library", "list", "--json").json}


@pytest.fixture
def scanned(familiar, clip, tmp_path):
    add(familiar, shutil.copy(clip, tmp_path))
    familiar("enroll", "Eileen", COLLINS)
    assert names(familiar) == ["Eileen", None]
    return tmp_path / clip.name


def test_an_answer_outlasts_a_move_and_a_change_of_network(familiar, scanned):
    familiar("library", "reject", familiar("find", "--json", "Eileen").json[0]["id"])
    assert familiar("models", "use", "dlib").status == 0
    add(familiar, scanned.rename("moved.mp4"))
    assert (names(familiar), listed(familiar)) == ([None, None], {"moved.mp4": "scanned"})
    familiar("undo")
    assert names(familiar) == ["Eileen", None]


@pytest.mark.parametrize("forget_first", [True, False])
def test_somebody_forgotten_stays_out_after_a_change_of_network_and_the_others_stay_in(familiar, scanned, forget_first):
    steps = [("people", "forget", "Eileen", "--yes"), ("models", "use", "dlib")]
    said = [familiar(*step).err for step in (steps if forget_first else reversed(steps))]
    assert "and 1 library moment." in "".join(said)
    assert familiar("library", "list", "--json").json[0]["tracks"] == 1
    assert add(familiar) == "Scanned 1 file.\n"
    assert [moment["box"][0] > 240 for moment in familiar("find", "--json").json] == [True]
    add(familiar, "--with-forgotten")
    assert names(familiar) == [None, None]


@pytest.mark.parametrize("edit", [{"taken": "2019:07:14 12:00:00"}, {"orientation": 6}, {"orientation": 5}])
def test_somebody_forgotten_stays_out_after_a_photos_tags_are_edited(familiar, tmp_path, edit):
    add(familiar, path := photo(tmp_path / "a.jpg", COLLINS, HOPPER, turns=1))
    familiar("enroll", "Eileen", COLLINS), familiar("enroll", "Grace", HOPPER)
    familiar("people", "forget", "Eileen", "--yes")
    add(familiar, photo(path, COLLINS, HOPPER, turns=1, **edit))
    (moment,) = familiar("find", "--json").json
    assert (moment["name"], moment["date"].startswith("2019")) == ("Grace", "taken" in edit)


def test_another_photo_under_the_same_name_inherits_no_answer(familiar, tmp_path):
    add(familiar, path := photo(tmp_path / "a.jpg", COLLINS))
    familiar("library", "confirm", 1, "Eileen")
    add(familiar, photo(path, HOPPER))
    assert names(familiar) == [None]


def test_somebody_forgotten_during_a_scan_stays_out_of_the_rest(familiar, store, tmp_path, monkeypatch):
    def forgetting_midway(*arguments):
        parts = scan_all(*arguments)
        yield next(parts)
        with Store(store) as elsewhere:
            Roster(elsewhere).forget(elsewhere.people.named("Eileen"))
        yield from parts

    familiar("enroll", "Eileen", COLLINS), familiar("enroll", "Grace", HOPPER)
    for name, faces in {"a": [COLLINS], "b": [COLLINS, HOPPER], "c": [HOPPER, COLLINS]}.items():
        photo(tmp_path / "photos" / f"{name}.jpg", *faces)
    scan_all = adding.scan_all
    monkeypatch.setattr(adding, "scan_all", forgetting_midway)
    add(familiar, "photos")
    assert names(familiar) == ["Grace", "Grace"]


def test_a_copy_leaves_the_original_on_an_unplugged_disk_listed_and_a_moved_folder_does_not(familiar, tmp_path):
    add(familiar, photo(tmp_path / "disk" / "a.jpg", COLLINS))
    shutil.copytree("disk", "copy")
    (tmp_path / "disk").rename("unplugged")
    assert add(familiar, "copy") == "Scanned 0 files. Known already: 1.\n"
    add(familiar, (tmp_path / "copy").rename("moved"))
    assert listed(familiar) == {"disk/a.jpg": "missing", "moved/a.jpg": "scanned"}


def test_a_large_file_with_a_frame_replaced_in_place_is_scanned_again(familiar, tmp_path):
    path = encode(tmp_path / "large.avi", [np.zeros((480, 640, 3), np.uint8)] * 100, "rawvideo", fps=100)
    assert path.stat().st_size > SAMPLED_WHOLE
    add(familiar, path)
    sample = sample_of(path)
    with path.open("r+b") as file:
        file.seek(2**18 + 1000)  # between the first two blocks of the sample
        file.write(b"\xff" * 1000)
    assert sample_of(path) == sample
    assert add(familiar, path) == "Scanned 1 file.\n"
    os.utime(path, (1000, 1000))
    assert add(familiar, path) == "Scanned 0 files. Known already: 1.\n"


def test_a_second_of_video_that_claims_a_year_is_one_part(familiar, store, tmp_path):
    data = encode(path := tmp_path / "year.mkv", [next(frames(COLLINS))] * FPS, fps=FPS).read_bytes()
    claim = data.replace(struct.pack(">d", 1000), struct.pack(">d", 365 * 864e5)).replace(b"DURATION", b"DURATIOM")
    path.write_bytes(claim)
    with av.open(path) as container:
        assert container.duration / av.time_base == 365 * 86400
    add(familiar, path)
    with Store(store) as opened, Roster(opened).library() as library:
        assert library.database.value("SELECT parts FROM recordings") == 1
    assert [(moment["start"], moment["end"]) for moment in familiar("find", "--json").json] == [(0, 1)]


def test_a_photo_of_the_year_9999_is_found_in_berlin_and_survives_a_backup(familiar, tmp_path, monkeypatch):
    os.utime(path := photo(tmp_path / "a.jpg", COLLINS, taken="9999:12:31 23:59:59"), (1e9, 1e9))
    add(familiar, path)
    assert familiar("people", "export", "all.zip").status == 0
    assert familiar("people", "import", "all.zip", "--store", "other").status == 0
    with monkeypatch.context() as berlin:
        berlin.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        found = familiar("find", "--json", "--store", "other")
    time.tzset()
    assert [datetime.fromisoformat(moment["date"]).timestamp() for moment in found.json] == [1e9]


def test_a_photo_1100_folders_deep_is_added(familiar, tmp_path):
    folder = tmp_path
    try:
        for _ in range(1100):
            (folder := folder / "d").mkdir()
        photo(folder / "a.jpg", COLLINS)
        assert add(familiar, "d") == "Scanned 1 file.\n"
    finally:  # pytest's own clearing up would run out of stack
        (folder / "a.jpg").unlink()
        while folder != tmp_path:
            folder.rmdir()
            folder = folder.parent


@pytest.mark.parametrize("kept", [0, 0.5, 0.999])
def test_doctor_reports_a_library_that_is_cut_short(familiar, store, tmp_path, monkeypatch, kept):
    add(familiar, photo(tmp_path / "a.jpg", COLLINS))
    for slow in "run_trial", "_speed", "_cameras":
        monkeypatch.setattr(f"app.commands.doctor.{slow}", lambda *arguments: "not tried")
    assert "ok       store" in familiar("doctor").out
    os.truncate(path := store / "library.db", int(kept * path.stat().st_size))
    ran = familiar("doctor")
    assert (ran.status, f"problem  store: {path} is" in ran.out) == (1, True)
