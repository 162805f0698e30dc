import subprocess
import sys
import threading
from fractions import Fraction

import av
import numpy as np
import pytest

from app.errors import FamiliarError
from app.media.frame import ArrayPicture, Frame
from app.media.sources.opening import Feed, SourceOptions, open_sources
from app.outputs.encoder import Encoder
from app.outputs.video import VideoWriter
from tests.clips import read_clip
from tests.material import COLLINS, ROOT
from tests.media.footage import beep_time, difference, encode, frames_of, number_of, numbered, times_in


def source_of(spec, **options):
    return open_sources([str(spec)], SourceOptions(**options))[0]


def copy(path, target, draw=lambda frame: None, **options):
    source = source_of(path, **options)
    writer = VideoWriter(target, source)
    with Feed([source]) as feed:
        for frame in frames_of(feed):
            writer.write(frame, draw(frame))
    writer.close()
    return target


def write(target, pictures, times=None):
    writer = VideoWriter(target, source_of(COLLINS))
    try:
        for index, pixels in enumerate(pictures):
            writer.write(Frame("a", index, times[index] if times else index / 30, ArrayPicture(pixels)), None)
    finally:
        writer.close()
    return target


@pytest.mark.parametrize("name", ["out.mp4", "OUT.MOV", "out.mkv", "é 100%d: 映像.m4v"])
def test_drawn_and_plain_frames_keep_the_sources_timing(tmp_path, name):
    times = [0, 0.02, 0.04, 0.3, 0.31, 0.5, 1.7, 1.75, 1.8, 4.0]
    path = encode(tmp_path / "in.mkv", len(times), times=[7 + time for time in times])
    target = copy(path, tmp_path / name, lambda frame: numbered(100 + frame.index) if frame.index % 2 else None)
    assert times_in(target) == pytest.approx(times, abs=0.001)
    pictures = read_clip(target)
    assert [number_of(pixels) for pixels in pictures] == [0, 101, 2, 103, 4, 105, 6, 107, 8, 109]
    with av.open(target) as container:
        codecs = [stream.codec_context for stream in container.streams]
        assert [(codec.name, codec.pix_fmt) for codec in codecs] == [("h264", "yuv420p")]
        assert container.duration / 1e6 == pytest.approx(4.0, abs=0.1)


@pytest.mark.parametrize(("matrix", "levels"), [(1, 1), (1, 2), (6, 1), (6, 2)])
def test_colours_are_kept_whatever_the_sources_matrix_and_range(tmp_path, matrix, levels):
    def tag(stream):
        stream.codec_context.colorspace, stream.codec_context.color_range = matrix, levels

    orange = np.full((64, 64, 3), (30, 60, 220), np.uint8)
    path = encode(tmp_path / "in.mp4", [orange] * 2, adjust=tag)
    target = copy(path, tmp_path / "out.mp4", lambda frame: orange if frame.index else None)
    assert all(abs(pixels.astype(int) - orange).max() <= 6 for pixels in read_clip(target))


@pytest.mark.parametrize("start", [None, 2.6])
@pytest.mark.parametrize(
    ("name", "sound", "extension", "written"),
    [
        ("in.mp4", "aac", "mp4", "aac"),
        ("in.mkv", "aac", "mov", "aac"),
        ("in.ts", "aac", "mp4", "aac"),
        ("in.ts", "aac", "mkv", "aac"),
        ("in.mp4", "libmp3lame", "mp4", "mp3"),
        ("in.mkv", "libopus", "mkv", "opus"),
        ("in.mkv", "libopus", "mp4", "aac"),
        ("in.mts", "ac3", "mp4", "aac"),
        ("in.mov", "pcm_s16le", "mkv", "aac"),
        ("in.avi", "pcm_mulaw", "mp4", "aac"),
    ],
)
def test_sound_stays_with_its_picture(tmp_path, name, sound, extension, written, start):
    path = encode(tmp_path / name, 120, sound=sound, beep_at=3.0)
    target = copy(path, tmp_path / f"out.{extension}", start=start, end=3.5)
    shown = dict(zip(map(number_of, read_clip(target)), times_in(target), strict=True))
    assert beep_time(target) == pytest.approx(shown[90], abs=0.03)
    with av.open(target) as container:
        assert container.streams.audio[0].codec_context.codec.canonical_name == written
        assert container.duration / 1e6 == pytest.approx(3.5 - (start or 0), abs=0.07)


def test_a_sampled_video_lasts_as_long_as_its_source(tmp_path):
    target = copy(encode(tmp_path / "in.mp4", 60, sound="aac"), tmp_path / "out.mp4", sample_fps=2)
    assert times_in(target) == pytest.approx([0, 0.5, 1, 1.5])
    with av.open(target) as container:
        assert container.duration / 1e6 == pytest.approx(2, abs=0.05)


def test_a_phone_clip_is_written_upright_with_square_pixels(tmp_path):
    def tag(stream):
        stream.set_display_rotation(90)
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    path = encode(tmp_path / "in.mov", [np.rot90(numbered(5, (160, 60)), -1).copy()] * 3, adjust=tag)
    with av.open(copy(path, tmp_path / "out.mp4")) as container:
        frame = next(container.decode(video=0))
    assert frame.rotation == 0
    assert difference(frame.to_ndarray(format="bgr24"), numbered(5)) < 12


def test_an_odd_size_is_padded_and_a_new_size_is_fitted(tmp_path):
    first, second = read_clip(write(tmp_path / "out.mp4", [numbered(1, (161, 121)), numbered(2, (40, 61))]))
    assert first.shape == second.shape == (122, 162, 3)
    assert difference(first[:121, :161], numbered(1, (161, 121))) < 8
    assert number_of(second[:, 41:121]) == 2
    assert second[:, :36].mean() < 8


def test_frames_at_one_instant_and_an_outage_of_a_day_still_play(tmp_path):
    target = write(tmp_path / "out.mp4", map(numbered, range(4)), times=[5, 5, 86400, 86401])
    assert times_in(target) == pytest.approx([0, 0, 3600, 3601], abs=0.01)


def test_a_run_without_frames_leaves_an_earlier_video_alone(tmp_path):
    (tmp_path / "out.mp4").write_bytes(b"yesterday")
    assert write(tmp_path / "out.mp4", []).read_bytes() == b"yesterday"


def test_a_live_source_drops_frames_when_the_disk_stalls(tmp_path, monkeypatch, caplog):
    disk_is_back, encode_frame = threading.Event(), Encoder.write
    monkeypatch.setattr(Encoder, "write", lambda *arguments: disk_is_back.wait(10) and encode_frame(*arguments))
    writer = VideoWriter(tmp_path / "out.mp4", source_of(COLLINS, realtime=True))
    for index in range(50):
        writer.write(Frame("a", index, index / 30, ArrayPicture(numbered(index))), None)
    disk_is_back.set()
    writer.close()
    writer.close()
    written = len(read_clip(tmp_path / "out.mp4"))
    assert 8 <= written <= 9
    assert f"lacks {50 - written} frames" in caplog.text


def run_writer(tmp_path, name, before="", each_frame=""):
    encode(tmp_path / "in.mp4", 150, sound="aac")
    script = f"""
import os, resource, signal
from pathlib import Path
from app.media.sources.opening import Feed, SourceOptions, open_sources
from app.outputs.video import VideoWriter
from tests.media.footage import frames_of
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell turns it off for a job in the background.
sources = open_sources([{str(tmp_path / "in.mp4")!r}], SourceOptions())
writer = VideoWriter(Path({str(tmp_path / name)!r}), sources[0])
{before}
try:
    with Feed(sources) as feed:
        for frame in frames_of(feed):
            writer.write(frame, None)
            {each_frame}
finally:
    writer.close()
"""
    return subprocess.run([sys.executable, "-B", "-c", script], cwd=ROOT, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("name", "stop", "least"), [("out.mp4", "SIGINT", 101), ("out.mp4", "SIGKILL", 50), ("out.mkv", "SIGKILL", 50)]
)
def test_an_interrupted_video_plays(tmp_path, name, stop, least):
    assert run_writer(
        tmp_path, name, each_frame=f"if frame.index == 100: signal.raise_signal(signal.{stop})"
    ).returncode
    written = [number_of(pixels) for pixels in read_clip(tmp_path / name)]
    assert written == list(range(len(written)))
    assert least <= len(written) <= 101


@pytest.mark.parametrize("frames", [2, 70])
@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_a_disk_that_is_full_from_the_start_is_an_error(tmp_path, name, frames):
    (tmp_path / name).symlink_to("/dev/full")
    with pytest.raises(FamiliarError, match="No space left"):
        write(tmp_path / name, map(numbered, range(frames)))


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_a_full_disk_is_one_error_and_the_start_plays(tmp_path, name):
    result = run_writer(tmp_path, name, before="resource.setrlimit(resource.RLIMIT_FSIZE, (25_000, 25_000))")
    assert result.stderr.count("FamiliarError: Cannot write") == 1
    assert "Free some space" in result.stderr.splitlines()[-1]
    with av.open(tmp_path / name) as container:
        assert number_of(next(container.decode(video=0)).to_ndarray(format="bgr24")) == 0
