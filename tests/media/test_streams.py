import base64
import hashlib
import itertools
import os
import socket
import subprocess
import sys
import threading
import time
import traceback
from contextlib import ExitStack

import pytest

from app.errors import FamiliarError
from app.media.frame import SourceEnded
from app.media.sources.opening import Feed, SourceOptions, open_sources
from app.outputs.video import VideoWriter
from tests.clips import read_clip
from tests.material import ROOT
from tests.media.footage import beep_time, encode, events, frames_of, number_of, numbers, play, times_in
from tests.media.servers import free_port, publishing, rtsp_server, web_camera

PASSWORD = "s3cret#@!"
LIKE_A_CAMERA = {"tune": "zerolatency", "x264-params": "keyint=10"}


def feed_of(*specs, wait=False, **options):
    return Feed(open_sources(specs, SourceOptions(**options)), wait)


def state_when(feed, status):
    """Takes frames, as the loop would, until the only source has this status."""
    deadline = time.monotonic() + 60
    while (state := next(iter(feed.states().values()))).status != status:
        assert time.monotonic() < deadline, f"it is still {state}"
        feed.next(0.02)
    return state


def assert_rising(frames):
    assert all(one.time < two.time and one.index < two.index for one, two in itertools.pairwise(frames))


def failure_of(url, **options):
    """All that a user could see, with a traceback too."""
    with pytest.raises(FamiliarError) as raised:
        play(url, **options)
    return "".join(traceback.format_exception(raised.value))


@pytest.fixture(scope="module")
def rtsp(tmp_path_factory):
    with rtsp_server(tmp_path_factory.mktemp("rtsp"), "ann", PASSWORD) as address:
        yield address


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("recording") / "a.mp4"
    return encode(path, 300, options=LIKE_A_CAMERA, sound="aac", beep_at=1.5)


def test_rtsp_reconnects_and_never_shows_its_password(rtsp, recording, caplog, capfd):
    with feed_of(f"rtsp://ann:{PASSWORD}@{rtsp}/door") as feed, pytest.raises(FamiliarError, match="Check the path"):
        next(frames_of(feed))
    feed = feed_of(f"rtsp://ann:{PASSWORD}@{rtsp}/door")
    with publishing(recording, f"rtsp://{rtsp}/door"):
        feed.__enter__()
        frames = list(itertools.islice(frames_of(feed), 5))
    try:
        while not caplog.messages:
            frames += filter(None, [feed.next(0.02)])
        with publishing(recording, f"rtsp://{rtsp}/door"):
            frames += itertools.islice(frames_of(feed), 5)
    finally:
        feed.__exit__()
    assert_rising(frames)
    first, last = frames[-4], frames[-1]
    assert last.time - first.time == pytest.approx((numbers([last])[0] - numbers([first])[0]) / 30, abs=0.002)
    assert {frame.source for frame in frames} == {f"rtsp://{rtsp}/door"}
    assert "Trying again in 0.5 s" in caplog.text
    assert "s3cret" not in caplog.text + capfd.readouterr().err


def test_an_rtsp_camera_that_is_off_at_first_comes_drops_and_returns(recording, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("app.media.sources.feed._LONGEST_RETRY", 0.5)
    port, frames = free_port(), []
    with feed_of(f"door=rtsp://ann:{PASSWORD}@127.0.0.1:{port}/door", wait=True) as feed:
        assert "Connection refused" in str(state_when(feed, "down").error)
        for _ in range(2):
            with rtsp_server(tmp_path, "ann", PASSWORD, port) as at, publishing(recording, f"rtsp://{at}/door"):
                up = state_when(feed, "up")
                frames += itertools.islice(frames_of(feed), 3)
            down = state_when(feed, "down")
            assert (up.error, down.since > up.since, feed.finished) == (None, True, False)
            assert "s3cret" not in str(down.error)
    assert len(frames) == 6
    assert_rising(frames)
    assert caplog.text.count("Waiting for it") == 1


def test_a_stream_that_stays_silent_is_down_and_waited_for():
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"rtsp://127.0.0.1:{server.getsockname()[1]}/a"
        with feed_of(url, wait=True, timeout=0.2) as feed:
            assert "sent no picture" in str(state_when(feed, "down").error)
            assert (feed.next(0.1), feed.finished) == (None, False)


def test_a_stream_is_recorded_with_its_sound(rtsp, recording, tmp_path):
    (source,) = open_sources([f"rtsp://ann:{PASSWORD}@{rtsp}/hall"], SourceOptions(end=2))
    writer = VideoWriter(tmp_path / "out.mp4", source)
    with publishing(recording, f"rtsp://{rtsp}/hall"), Feed([source]) as feed:
        for frame in frames_of(feed):
            writer.write(frame, None)
    writer.close()
    last_shown = number_of(read_clip(tmp_path / "out.mp4")[-1]) / 30
    assert times_in(tmp_path / "out.mp4")[-1] - beep_time(tmp_path / "out.mp4") == pytest.approx(
        last_shown - 1.5, abs=0.15
    )


def test_mjpeg_is_timed_by_arrival_and_takes_a_password_as_it_is():
    password = "s3/cret?#@"
    with web_camera(login=f"ann:{password}") as address:
        frames = play(f"http://ann:{password}@{address}/video?size=1", end=0.8, sample_fps=10)
    assert_rising(frames)
    assert numbers(frames) == [frame.index for frame in frames]
    assert len(frames) <= 8
    assert frames[-1].time - frames[-2].time == pytest.approx(frames[-1].received - frames[-2].received, abs=0.05)


@pytest.mark.parametrize(("stall", "words"), [(False, "Trying again"), (True, "sent no picture")])
def test_mjpeg_that_drops_or_stalls_is_rejoined(stall, words, caplog):
    with (
        web_camera(frames_each_time=20, then_stall=stall) as address,
        feed_of(f"http://{address}/video", timeout=0.5) as feed,
    ):
        frames = list(itertools.takewhile(lambda frame: number_of(frame.picture.luma) < 35, frames_of(feed)))
    assert_rising(frames)
    assert words in caplog.text


def test_the_wait_between_attempts_doubles(caplog, monkeypatch):
    caplog.set_level("WARNING", "app")
    monkeypatch.setattr("app.media.sources.feed._FIRST_RETRY", 0.01)
    monkeypatch.setattr("app.media.sources.feed._LONGEST_RETRY", 0.04)
    with web_camera(frames_each_time=5) as address, feed_of(f"http://{address}/video") as feed:
        for _ in frames_of(feed):
            if len(caplog.messages) >= 4:
                break
    assert [message.split()[-2] for message in caplog.messages[:4]] == ["0.01", "0.02", "0.04", "0.04"]


def test_the_end_is_kept_while_a_stream_is_down():
    with ExitStack() as camera:
        address = camera.enter_context(web_camera(frames_each_time=20))
        with feed_of(f"http://{address}/video", end=0.8) as feed:
            next(frames_of(feed))
            camera.close()
            assert list(events(feed))[-1] == SourceEnded(f"http://{address}/video")


def test_a_recording_on_a_server_plays_once_at_its_own_pace(tmp_path, caplog):
    with web_camera({"/a.mkv": encode(tmp_path / "a.mkv", 15).read_bytes()}) as address:
        frames = play(f"http://{address}/a.mkv")
    assert frames[-1].index == 14
    assert frames[-1].received - frames[0].received == pytest.approx(frames[-1].time - frames[0].time)
    assert not caplog.messages


def test_a_servers_playlist_cannot_name_a_local_file(tmp_path):
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nfile:{encode(tmp_path / 'a.ts')}\n#EXT-X-ENDLIST\n"
    with web_camera({"/a.m3u8": playlist.encode()}) as address:
        assert "Cannot read" in failure_of(f"http://{address}/a.m3u8")


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_server_that_stays_silent_or_is_absent_is_one_message(scheme, caplog):
    with socket.create_server(("127.0.0.1", 0)) as server:
        silent = failure_of(f"{scheme}://ann:{PASSWORD}@127.0.0.1:{server.getsockname()[1]}/a", timeout=0.3)
    absent = failure_of(f"{scheme}://127.0.0.1:{free_port()}/a?pwd={PASSWORD[:6]}")
    assert "sent no picture for 0.3 s" in silent
    assert "Connection refused" in absent
    assert "s3cret" not in silent + absent
    assert not caplog.messages


def test_a_wrong_password_or_path_is_explained(rtsp):
    assert "user and password" in failure_of(f"rtsp://{rtsp}/door")
    with web_camera({"/": b"<html>Welcome</html>"}, login="ann:right") as address:
        assert "user and password" in failure_of(f"http://ann:wrong@{address}/video")
        assert "Check the path" in failure_of(f"http://ann:right@{address}/nothing")
        assert "Check the path" in failure_of(f"http://ann:right@{address}/")


@pytest.mark.parametrize(
    ("password", "typed"),
    [
        *((pasted, pasted) for pasted in ("100%Face", "12/ab", "1?a", "50%25", "%", "a+b c:d", "Zürich@1")),
        ("p@ss/1", "p%40ss%2F1"),
    ],
)
def test_a_password_reaches_the_camera_whether_pasted_or_escaped(password, typed):
    with web_camera(login=f"ann:{password}") as address:
        assert play(f"http://ann:{typed}@{address}/video", end=0.05)


def test_an_rtsp_camera_gets_a_pasted_password_too(recording, tmp_path):
    password = "12/100%Face"
    hashed = "sha256:" + base64.b64encode(hashlib.sha256(password.encode()).digest()).decode()
    with rtsp_server(tmp_path, "ann", hashed) as address, publishing(recording, f"rtsp://{address}/door"):
        assert play(f"rtsp://ann:{password}@{address}/door", end=0.6)


def test_an_address_that_can_be_read_in_two_ways_is_told_how_to_write_it():
    with web_camera(login="ann:right") as address:
        assert "as %25" in failure_of(f"http://ann:100%Face@{address}/video")
    assert "write / as %2F" in failure_of(f"rtsp://localhost:{free_port()}/ab@cam/live")


def test_a_dead_stream_does_not_keep_a_run_from_ending(tmp_path, caplog):
    frames = play(encode(tmp_path / "a.mp4", 15), f"rtsp://127.0.0.1:{free_port()}/a", realtime=True)
    assert frames[-1].index == 14
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(("name", "codec"), [("a.h264", "libx264"), ("a.mjpeg", "mjpeg"), ("a.ts", "libx264")])
def test_a_pipe_gives_frames_while_it_is_still_open(tmp_path, name, codec):
    options = LIKE_A_CAMERA if codec == "libx264" else {}
    data = encode(tmp_path / name, 60, codec, options=options, layout="yuvj420p").read_bytes()
    os.mkfifo(tmp_path / "pipe")
    nearly_all_seen = threading.Event()

    def send():
        with (tmp_path / "pipe").open("wb", buffering=0) as pipe:
            pipe.write(data)
            nearly_all_seen.wait(60)

    threading.Thread(target=send, daemon=True).start()
    with feed_of(str(tmp_path / "pipe")) as feed:
        frames = []
        for frame in frames_of(feed, patience=10):
            frames.append(frame)
            if frame.index >= 57:
                nearly_all_seen.set()
    assert_rising(frames)
    assert numbers(frames) == [frame.index for frame in frames]
    assert frames[-1].index == 59


@pytest.mark.parametrize(
    ("sent", "close", "said"),
    [("video", True, "last 29"), ("text", True, "Cannot read video from the pipe"), ("", False, "No video came")],
)
def test_standard_input_ends_cleanly_whatever_comes(tmp_path, sent, close, said):
    script = f"""
from app.errors import FamiliarError
from tests.media.footage import play
try:
    print("last", play("-", timeout={10 if close else 0.2})[-1].index)
except FamiliarError as error:
    print(error)
"""
    data = encode(tmp_path / "a.h264", options=LIKE_A_CAMERA).read_bytes() if sent == "video" else sent.encode()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as process:
        process.stdin.write(data)
        if close:
            process.stdin.close()
        assert process.wait(30) == 0
        assert process.stdout.read().decode().startswith(said)
