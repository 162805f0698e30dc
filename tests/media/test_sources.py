import os
import subprocess
import sys
from pathlib import Path

import av
import cv2
import pytest

from app.errors import FamiliarError, UsageError
from app.media.sources.opening import SourceOptions, open_sources, parse_time, redact
from app.media.sources.urls import has_two_hosts, readings
from tests.material import HOPPER, ROOT
from tests.media.footage import difference, encode, play, sound_packets


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "a.mp4", 3)
    return tmp_path


def names(*specs, **options):
    return [source.name for source in open_sources(specs, SourceOptions(**options))]


def test_each_kind_of_source_is_told_from_its_spec(here):
    sources = open_sources(["0", "a.mp4", str(HOPPER), "rtsp://127.0.0.1:1/a", "-"], SourceOptions())
    assert [(source.name, source.live, source.is_file, source.path) for source in sources] == [
        ("camera 0", True, False, None),
        ("a.mp4", False, True, Path("a.mp4")),
        ("grace-hopper.jpg", False, True, HOPPER),
        ("rtsp://127.0.0.1:1/a", True, False, None),
        ("stdin", True, False, None),
    ]
    (paced,) = open_sources(["a.mp4"], SourceOptions(realtime=True))
    assert (paced.live, paced.is_file) == (True, True)


def test_names_are_the_users_or_made_unique(here):
    assert names("a.mp4", "./a.mp4", "Haustür=0", "hall=http://127.0.0.1:1/v?x=1") == [
        *("a.mp4", "a.mp4 (2)", "Haustür", "hall")
    ]
    assert names("a.mp4", "a.mp4=a.mp4") == ["a.mp4 (2)", "a.mp4"]
    assert names("http://u:pw@127.0.0.1:1/v?c=1", "http://127.0.0.1:1/v?c=2") == [
        *("http://127.0.0.1:1/v", "http://127.0.0.1:1/v (2)")
    ]


@pytest.mark.parametrize(
    "name", ["door=1.mp4", "12:30.mp4", "é 映像 100%d 'x'.MP4", "no extension", "wrong.jpg", "a@b:c"]
)
def test_an_existing_file_is_read_whatever_its_name(here, name):
    (here / "a.mp4").rename(name)
    assert [frame.source for frame in play(name)] == [name] * 3
    assert len(play((here / name).as_uri())) == 3


def test_a_name_that_is_not_unicode_becomes_so(here):
    assert play((here / "a.mp4").rename(os.fsdecode(b"caf\xe9.mp4")))[0].source == "caf?.mp4"


def test_a_photo_is_one_frame():
    (frame,) = play(HOPPER, mirror=True)
    assert (frame.index, frame.time) == (0, 0)
    assert difference(frame.picture.bgr, cv2.imread(str(HOPPER))[:, ::-1]) < 1


def test_mjpeg_and_gif_are_videos_though_they_start_as_photos(here):
    assert len(play(encode(here / "a.mjpeg", 20, "mjpeg", layout="yuvj420p"))) == 20
    assert len(play(encode(here / "a.gif", 20, "gif", layout="rgb8"))) == 20


def test_a_folder_gives_its_videos_in_order(here, caplog):
    (here / "day 2").mkdir()
    encode(here / "day 2" / "a.mkv", 2)
    (here / "thumbnail.jpg").write_bytes(HOPPER.read_bytes())
    (here / "notes.txt").write_text("Nothing to see. " * 500)
    (here / ".DS_Store").touch()
    assert names(".") == ["a.mp4", "day 2/a.mkv"]
    assert len(caplog.messages) == 1
    assert "notes.txt" in caplog.text
    assert names("door=.") == ["door/a.mp4", "door/day 2/a.mkv"]


@pytest.mark.parametrize(
    ("specs", "words"),
    [
        (["gone.mp4"], "No such file"),
        (["door=gone.mp4"], "No such file"),
        (["empty.mp4"], "not a video"),
        (["notes.txt"], "no video|not a video"),
        (["sound.m4a"], "no video"),
        (["unfinished.mp4"], "once it has finished"),
        (["folder"], "no video in"),
        ([os.devnull], "not a video"),
        ([""], "is empty"),
        (["=0"], "name"),
        (["a\nb=0"], "name"),
        (["door=0", "door=1"], "Two sources are named door"),
        (["0", "door=0"], "twice"),
        (["ftp://u:secret@127.0.0.1:1/a"], "rtsp"),
        (["srt://127.0.0.1:1?passphrase=secret"], "built without SRT"),
        (["u:secret@127.0.0.1:1/a"], "rtsp"),
        (["rtsp:/u:secret@127.0.0.1:1/a"], "rtsp"),
        ([" rtsp://u:secret@127.0.0.1:1/a"], "rtsp"),
    ],
    ids=str,
)
def test_mistakes_are_found_at_once(here, specs, words):
    (here / "empty.mp4").touch()
    (here / "notes.txt").write_text("Nothing to see.\n" * 500)
    (here / "unfinished.mp4").write_bytes((here / "a.mp4").read_bytes()[:2000])
    (here / "folder").mkdir()
    with av.open("sound.m4a", "w") as output:
        output.mux(sound_packets(output, "aac", 0, 0.2, 0))
    with pytest.raises(FamiliarError, match=words) as raised:
        names(*specs)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("spec", "option", "value", "suited"),
    [
        ("0", "start", 0.0, "a.mp4"),
        ("0", "realtime", True, "a.mp4"),
        ("a.mp4", "size", (640, 480), "0"),
        ("rtsp://127.0.0.1:1/a", "rate", 15, "0"),
        ("a.mp4", "timeout", 10, "-"),
        (str(HOPPER), "sample_fps", 5, "a.mp4"),
    ],
)
def test_an_option_must_apply_to_some_source(here, spec, option, value, suited):
    with pytest.raises(UsageError, match=f"`{option}` applies only"):
        names(spec, **{option: value})
    assert len(names(spec, suited, **{option: value})) == 2


@pytest.mark.parametrize(
    "options",
    [
        {"start": -1},
        {"start": 2, "end": 2},
        {"sample_fps": 0},
        {"rate": float("nan")},
        {"size": (0, 480)},
        {"size": (16000, 9000)},
    ],
    ids=str,
)
def test_senseless_values_are_refused(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        SourceOptions(**options)


def test_times_are_read_as_people_write_them():
    texts = ["90", "12:34", "1:02:03.5", " 0:05 ", "1.5", ".5", "90:00"]
    assert [parse_time(text) for text in texts] == [90, 754, 3723.5, 5, 1.5, 0.5, 5400]


@pytest.mark.parametrize("text", ["", "-1", "1:60", "1:2:3:4", "nan", "1e3", "1:", "1.5:00", "1,000"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(UsageError, match="12:34"):
        parse_time(text)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://cam:554/live", "rtsp://cam:554/live"),
        ("rtsp://ann:secret@cam:554/live", "rtsp://cam:554/live"),
        ("rtsp://ann:se@c/r?e#t@cam/live", "rtsp://cam/live"),
        ("rtsp://ann:secret@[::1]:554/live", "rtsp://[::1]:554/live"),
        ("http://cam/video?user=ann&pwd=secret", "http://cam/video"),
        ("http://cam:81/video?pwd=sec@ret", "http://…"),
        ("http://ann:secret@cam/video?pwd=sec@ret", "http://…"),
        ("rtsp://ann:12/a=b@cam/live", "rtsp://…"),
        ("rtsp://cam/user=ann_password=secret_channel=1.sdp", "rtsp://cam/"),
        ("mqtt://ann:secret@broker", "mqtt://broker"),
        ("ann:secret@broker", "broker"),
    ],
)
def test_a_redacted_address_has_no_password(url, shown):
    assert redact(url) == shown


@pytest.mark.parametrize(
    ("password", "sent"),
    [
        ("a/b#c?@", ["a%2Fb%23c%3F%40"]),
        ("12/ab", ["12%2Fab"]),
        ("100%", ["100%25"]),
        ("100%Face", ["100%25Face", "100%Face"]),
        ("50%41x", ["50%2541x", "50%41x"]),
        ("p%40ss", ["p%40ss", "p%2540ss"]),
        ("Z%C3%BC", ["Z%C3%BC", "Z%25C3%25BC"]),
    ],
)
def test_only_the_login_is_escaped_and_the_likelier_reading_comes_first(password, sent):
    url = f"RTSP://ann:{password}@10.0.0.5/a%20b?y=1"
    assert readings(url) == [f"rtsp://ann:{each}@10.0.0.5/a%20b?y=1" for each in sent]
    assert not has_two_hosts(url)


@pytest.mark.parametrize(
    "url",
    ["http://cam:81/v?mail=a@b", "http://ann:secret@cam/v?mail=a@b", "http://10.0.0.5:81/@ann", "rtsp://ann:12/a@b"],
)
def test_an_at_sign_that_may_be_in_the_path_is_left_there(url):
    assert (readings(url), has_two_hosts(url)) == ([url], True)


def test_heavy_libraries_are_loaded_only_when_needed(here):
    script = f"""
import sys
import app.commands.webcam
from app.media.sources.opening import SourceOptions, open_sources
open_sources(["0"], SourceOptions())
assert not {{"av", "PIL"}} & set(sys.modules)
open_sources([{str(here / "a.mp4")!r}], SourceOptions())
assert not {{"PIL", "pillow_heif"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, timeout=60)
