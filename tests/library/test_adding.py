"""Real files and models."""

import os
import shutil
import signal
import subprocess
import sys
from itertools import islice

import pytest
from PIL import Image

from app.faces.networks import DLIB, default_network
from app.library import catalogue
from app.library.moments import Query
from tests.clips import write_clip
from tests.commands.household import FPS, clip_of, frames, portrait
from tests.material import COLLINS, HOPPER, ROOT
from tests.media.footage import encode
from tests.outputs.waiting import wait_for


def photo(path, of=COLLINS, **options):
    Image.fromarray(portrait(of)[..., ::-1]).save(path, **options)
    return path


def states(library):
    return {entry.path.name: entry.state for entry in library.catalogue.entries()}


def test_a_file_is_known_by_its_content(add, library, films):
    first = photo(films / "a.png")
    assert add(films).scanned == {first}
    os.utime(first, (0, 0))
    assert [moment.missing for moment in library.find(Query())] == [True]
    assert not add(films).scanned
    moved = first.rename(films / "moved é.png")
    copy = shutil.copy(moved, films / "z copy.png")
    assert not add(films).scanned
    assert states(library) == {moved.name: "scanned", copy.name: "scanned"}
    assert [moment.file for moment in library.find(Query())] == [moved]
    library.remove([moved])
    assert [moment.file for moment in library.find(Query())] == [copy]
    photo(copy, HOPPER)
    assert states(library) == {copy.name: "changed"}
    assert add(copy).scanned == {copy}
    assert [(moment.file, moment.id) for moment in library.find(Query())] == [(copy, 2)]


def test_files_that_swap_names_are_not_scanned_again(add, library, films):
    a, b = photo(films / "a.png"), photo(films / "b.png", HOPPER)
    add(films)
    a.rename(films / "spare"), b.rename(a), (films / "spare").rename(b)
    assert not add(films).scanned
    assert {moment.id: moment.file for moment in library.find(Query())} == {1: b, 2: a}


def test_an_unplugged_disk_is_kept_and_marked(add, library, films):
    path = photo(films / "a.png")
    add(films)
    away = films.rename(films.with_name("away"))
    addition = add(films)
    assert (addition.missing, addition.problems, states(library)) == ({path}, {}, {"a.png": "missing"})
    assert [moment.missing for moment in library.find(Query())] == [True]
    away.rename(films)
    assert (add(films).scanned, states(library)) == (set(), {"a.png": "scanned"})


def test_bad_files_are_listed_and_other_files_are_passed_over(add, library, films):
    good = clip_of(films / "good.mp4", COLLINS).rename(films / "no ending")
    (films / "@eaDir").mkdir(), (films / "empty").mkdir()
    for name in "._good.mp4", "@eaDir/a.jpg", "notes.txt", "sheet.pdf", "garbage.mp4", "garbage.JPG":
        (films / name).write_text("Not what it seems. " * 50)
    (films / "list.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nno ending\n#EXT-X-ENDLIST\n")
    (films / "nothing.mov").touch()
    (films / "half.jpg").write_bytes(COLLINS.read_bytes()[:100])
    before = {path: path.stat().st_mtime_ns for path in films.rglob("*")}
    addition = add(films, films / "typo.mp4")
    bad = {"garbage.mp4", "garbage.JPG", "nothing.mov", "half.jpg"}
    assert (addition.scanned, {path.name for path in addition.problems}) == ({good}, {*bad, "typo.mp4"})
    assert states(library) == {good.name: "scanned"} | dict.fromkeys(bad, "unreadable")
    assert all(entry.path.name in entry.problem for entry in library.catalogue.entries() if entry.path != good)
    assert before == {path: path.stat().st_mtime_ns for path in films.rglob("*")}


def test_what_can_be_read_of_a_video_that_is_cut_short_is_used(add, library, films, monkeypatch):
    monkeypatch.setattr(catalogue, "PART", 1)
    path = encode(films / "cut.mkv", list(islice(frames(COLLINS), 3 * FPS)), "mjpeg", fps=FPS, layout="yuvj420p")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "cut short" in add(films).problems[path]
    (moment,) = library.find(Query())
    assert (moment.start, 1 < moment.end < 2, states(library)) == (0, True, {"cut.mkv": "scanned"})


@pytest.mark.usefixtures("default_models")
def test_another_networks_scans_are_left_out_until_they_are_made_again(add, library, films, caplog):
    photo(films / "a.png")
    add(films)
    with library.database.change():
        library.database.rows("UPDATE recordings SET network = ?", DLIB.version)
    assert (library.outdated(), states(library), library.find(Query())) == (1, {"a.png": "outdated"}, [])
    assert "must be added again" in caplog.text
    assert add(films).scanned
    assert (library.outdated(), len(library.find(Query())), library.catalogue.entries()[0].tracks) == (0, 1, 1)


class _Crashing:
    """Finds no face, and dies on a white picture."""

    network, smallest = default_network(), 32
    detector = property(lambda self: self)

    def scan(self, bgr, *rest):
        return os._exit(1) if bgr.max() == 255 else []

    def look_closer_at_all(self, *arguments, **options):
        return []

    read = look_closer_at_all


def test_a_file_that_crashes_its_process_stops_no_other(add, library, films):
    for shade in 10, 255:
        Image.new("RGB", (64, 64), (shade,) * 3).save(films / f"{shade}.png")
    addition = add(films, load=_Crashing, processes=2)
    assert (addition.scanned, list(addition.problems)) == ({films / "10.png"}, [films / "255.png"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_a_kill_loses_only_the_parts_under_way_and_leaves_no_process(add, library, films):
    def scanned():
        return library.database.value("SELECT count(*) FROM scanned_parts")

    still = next(frames(COLLINS))
    write_clip(films / "long.mp4", [still] * (8 * catalogue.PART // 10), fps=0.1)
    command = [sys.executable, "-m", "app", "library", "add", films, "--jobs", "2", "--store", library.store.folder]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as process:
        wait_for(scanned, seconds=120)
        process.send_signal(signal.SIGKILL)
        process.communicate(timeout=60)  # The workers hold its pipe open for as long as they live.
    kept = library.database.rows("SELECT * FROM tracks")
    add(films)
    assert (scanned(), library.database.rows("SELECT * FROM tracks")[: len(kept)]) == (8, kept)
    assert [(moment.start, moment.end) for moment in library.find(Query())] == [(0, 8 * catalogue.PART)]
