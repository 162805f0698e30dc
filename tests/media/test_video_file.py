import gc
import io
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial

import av
import cv2
import numpy as np
import pytest

from app.errors import FamiliarError
from app.media.files.decoder import Decoder
from app.media.sources.opening import SourceOptions, open_sources
from tests.media.footage import SIZE, difference, encode, number_of, numbered, numbers, play

KINDS = {
    "h264.mp4": {},
    "h264.mov": {"sound": "aac"},
    "h264.mkv": {"sound": "libopus"},
    "h264.avi": {},
    "h264.ts": {"sound": "aac"},
    "h264.flv": {},
    "bare.h264": {},
    "open-gop.mp4": {"options": {"x264-params": "keyint=15:scenecut=0:b-adapt=0:open-gop=1"}},
    "hevc.mp4": {"codec": "libx265"},
    "ten-bit.mkv": {"codec": "libx265", "layout": "yuv420p10le"},
    "vp9.webm": {"codec": "libvpx-vp9"},
    "browser.webm": {"codec": "libvpx-vp9", "container_options": {"live": "1"}},
    "mjpeg.avi": {"codec": "mjpeg", "layout": "yuvj422p"},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2"}},
    "mpeg2.mpg": {"codec": "mpeg2video", "options": {"bf": "2"}},
    "rgb.mov": {"codec": "qtrle", "layout": "rgb24"},
    "timecode-track.mov": {"adjust": lambda stream: stream.metadata.update(timecode="01:00:00:00")},
    "late-start.mkv": {"times": [100 + number / 30 for number in range(75)]},
    "late-start.ts": {"times": [5000 + number / 30 for number in range(75)]},
}


@pytest.fixture(scope="module", params=KINDS)
def video(request, tmp_path_factory):
    return encode(tmp_path_factory.mktemp("videos") / request.param, 75, **KINDS[request.param])


@pytest.fixture(scope="module")
def whole(video):
    return play(video)


def assert_frames_are(frames, expected):
    expected = list(expected)
    assert numbers(frames) == expected
    assert [frame.index for frame in frames] == expected
    assert [frame.time for frame in frames] == pytest.approx([number / 30 for number in expected], abs=0.002)


def test_every_frame_comes_with_its_time_and_colours(video, caplog):
    frames = play(video)
    assert_frames_are(frames, range(75))
    assert difference(frames[40].picture.bgr, numbered(40)) < 6
    assert difference(frames[40].picture.luma, cv2.cvtColor(numbered(40), cv2.COLOR_BGR2GRAY)) < 14
    assert not caplog.messages


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"start": 1.3, "end": 2.0}, range(39, 60)),
        ({"start": 1.47}, range(45, 75)),
        ({"start": 2.4}, range(72, 75)),
        ({"sample_fps": 5}, range(0, 75, 6)),
        ({"sample_fps": 1}, range(0, 75, 30)),
        ({"sample_fps": 0.9}, [0, 34, 67]),
        ({"sample_fps": 100}, range(75)),
        ({"start": 0.1, "end": 2.2, "sample_fps": 3}, range(3, 66, 10)),
    ],
    ids=str,
)
def test_a_part_has_the_same_frames_as_the_whole(video, whole, options, expected, caplog):
    part = play(video, **options)
    assert_frames_are(part, expected)
    assert all(np.array_equal(frame.picture.luma, whole[frame.index].picture.luma) for frame in part)
    assert not caplog.messages


def test_rate_and_duration_are_known_before_playing(video):
    (source,) = open_sources([str(video)], SourceOptions(start=0.5))
    assert (source.is_file, source.live, source.path) == (True, False, video)
    assert source.fps == pytest.approx(30, rel=0.01)
    undeclared = video.name in ("browser.webm", "bare.h264")
    assert source.duration == (None if undeclared else pytest.approx(2.0, abs=0.11))


@pytest.mark.parametrize(
    ("codec", "options", "most"),
    [
        ("libx264", {"start": 4.6}, 15),
        ("libx264", {"sample_fps": 5}, 100),
        ("libx264", {"sample_fps": 1}, 5),
        ("mjpeg", {"sample_fps": 5}, 25),
    ],
)
def test_frames_that_nobody_needs_are_not_decoded(tmp_path, monkeypatch, codec, options, most):
    path = encode(tmp_path / "a.mkv", 150, codec, layout="yuvj420p")
    decoded, send = [], Decoder._send
    monkeypatch.setattr(Decoder, "_send", lambda *arguments: decoded.extend(frames := send(*arguments)) or frames)
    assert len(play(path, **options)) <= len(decoded) <= most


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate_keeps_its_times(tmp_path, name, caplog):
    times = [0, 0.02, 0.04, 0.3, 0.31, 0.5, 1.7, 1.75, 1.8, 14.0, 14.03, 14.06]
    path = encode(tmp_path / name, len(times), times=times)
    assert [frame.time for frame in play(path)] == pytest.approx(times)
    assert [frame.index for frame in play(path, sample_fps=2)] == [0, 5, 6, 9]
    assert not caplog.messages


def test_a_clip_trimmed_on_a_phone_starts_where_it_was_cut(tmp_path, caplog):
    path = encode(tmp_path / "a.mp4", 40, fps=25, times=[(number - 7) / 25 for number in range(40)])
    for options, expected in [({}, range(33)), ({"sample_fps": 5}, range(0, 33, 5))]:
        frames = play(path, **options)
        assert [frame.index for frame in frames] == list(expected)
        assert numbers(frames) == [index + 7 for index in expected]
    assert not caplog.messages


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_a_phone_clip_is_upright(tmp_path, turns, flipped):
    # The tag says to turn anticlockwise and then to flip, so the stored picture has those undone.
    stored = np.rot90(numbered(5)[:, ::-1] if flipped else numbered(5), -turns).copy()
    path = encode(
        tmp_path / "a.mov", [stored] * 3, adjust=lambda video: video.set_display_rotation(90 * turns, flipped)
    )
    for frame in play(path):
        assert difference(frame.picture.bgr, numbered(5)) < 6
        assert number_of(frame.picture.luma) == 5
    assert difference(play(path, mirror=True)[0].picture.bgr, numbered(5)[:, ::-1]) < 6


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_pixels_are_made_square(tmp_path, name):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    picture = play(encode(tmp_path / name, [numbered(5, (120, 120))] * 5, adjust=widen))[0].picture
    assert picture.luma.shape == (120, 160)
    assert difference(picture.bgr, numbered(5)) < 8


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("camcorder.mts", {"options": {"flags": "+ildct+ilme"}, "sound": "ac3"}),
        ("dvd.vob", {"codec": "mpeg2video", "options": {"flags": "+ildct+ilme"}}),
        ("tape.dv", {"codec": "dvvideo"}),
    ],
)
def test_interlaced_movement_has_no_comb(tmp_path, name, settings):
    woven = numbered(5, (720, 576))
    woven[1::2] = np.roll(woven, 12, axis=1)[1::2]
    path = encode(tmp_path / name, [woven] * 6, fps=25, **settings)

    def comb(grey):
        return difference(grey[::2], grey[1::2])

    frames = play(path)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(6) / 25)
    assert comb(frames[2].picture.luma) < comb(woven) / 4
    assert comb(frames[2].picture.bgr) < comb(woven) / 4
    assert [frame.index for frame in play(path, start=0.08, sample_fps=12.5)] == [2, 4]


@pytest.mark.parametrize("matrix", [1, 6, 8, 9], ids=["BT.709", "BT.601", "YCgCo", "BT.2020"])
@pytest.mark.parametrize("full", [False, True])
def test_colours_follow_the_matrix_and_the_range(tmp_path, matrix, full):
    red, green, blue = 220, 60, 30
    k_red, k_blue = {1: (0.2126, 0.0722), 6: (0.299, 0.114), 8: (0.25, 0.25), 9: (0.2627, 0.0593)}[matrix]
    y = k_red * red + (1 - k_red - k_blue) * green + k_blue * blue
    u, v = (blue - y) / (2 - 2 * k_blue), (red - y) / (2 - 2 * k_red)
    if matrix == 8:
        u, v = green - y, (red - blue) / 2
    chroma = (219 if matrix == 8 else 224) / 255
    yuv = (y, 128 + u, 128 + v) if full else (16 + y * 219 / 255, 128 + u * chroma, 128 + v * chroma)
    planes = np.repeat(np.round(yuv).astype(np.uint8), [64 * 64, 32 * 32, 32 * 32]).reshape(96, 64)
    with av.open(tmp_path / "a.mp4", "w") as output:
        stream = output.add_stream("libx264", width=64, height=64, options={"qp": "0"})
        stream.codec_context.colorspace, stream.codec_context.color_range = matrix, 1 + full
        output.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")) + stream.encode())
    assert play(tmp_path / "a.mp4")[0].picture.bgr[30, 30].tolist() == pytest.approx([blue, green, red], abs=3)


@pytest.mark.parametrize("layout", ["yuv420p", "yuv444p10le"])
def test_every_colour_matrix_gives_the_picture(tmp_path, layout):
    grey = cv2.cvtColor(cv2.cvtColor(numbered(5), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    for matrix in range(1, 18):
        tagged = partial(lambda matrix, stream: setattr(stream.codec_context, "colorspace", matrix), matrix)
        (frame,) = play(encode(tmp_path / "a.mkv", [grey], layout=layout, adjust=tagged))
        assert difference(frame.picture.bgr, grey) < 6, matrix


@pytest.mark.parametrize(("size", "codec"), [((161, 121), "libvpx-vp9"), ((3840, 2160), "mpeg4")])
def test_odd_and_large_sizes_are_kept(tmp_path, size, codec):
    frames = play(encode(tmp_path / "a.mkv", [numbered(1, size), numbered(2, size)], codec))
    assert numbers(frames) == [1, 2]
    assert difference(frames[1].picture.bgr, numbered(2, size)) < 6


def test_joined_recordings_may_change_size_and_restart_their_clock(tmp_path):
    parts = [
        encode(io.BytesIO(), [numbered(number, size) for number in span], container="mpegts").getvalue()
        for span, size in [(range(20), SIZE), (range(20, 40), (320, 180))]
    ]
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    frames = play(tmp_path / "a.ts")
    assert_frames_are(frames, range(40))
    assert [frame.picture.bgr.shape for frame in frames[19:21]] == [(120, 160, 3), (180, 320, 3)]


def test_luma_is_the_decoders_memory_and_colour_is_made_once(tmp_path):
    frames = play(encode(tmp_path / "a.mp4"))
    with ThreadPoolExecutor(4) as pool:
        colours = list(pool.map(lambda frame: frame.picture.bgr, [frame for frame in frames for _ in range(4)]))
    assert len({id(pixels) for pixels in colours}) == 30
    assert [number_of(pixels) for pixels in colours[::4]] == list(range(30))
    luma = frames[7].picture.luma
    assert luma.ctypes.data == frames[7].picture._frame.planes[0].buffer_ptr
    del frames
    gc.collect()
    play(tmp_path / "a.mp4")
    assert number_of(luma) == 7


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.mkv", {}),
        ("a.mp4", {"container_options": {"movflags": "faststart"}}),
        ("a.avi", {"codec": "mjpeg", "layout": "yuvj420p"}),
        ("a.webm", {"codec": "libvpx-vp9"}),
    ],
)
@pytest.mark.parametrize("harm", ["cut", "hole"])
def test_a_damaged_file_gives_what_it_can_and_one_warning(tmp_path, caplog, name, settings, harm):
    path = encode(tmp_path / name, 150, **settings)
    data = path.read_bytes()
    middle = len(data) // 2
    path.write_bytes(data[:middle] + (bytes(middle // 4) + data[middle + middle // 4 :] if harm == "hole" else b""))
    frames = play(path)
    assert numbers(frames)[:55] == list(range(55))
    if harm == "hole":
        assert numbers(frames)[-15:] == list(range(135, 150))
    assert len(caplog.messages) == 1
    assert "damaged" in caplog.text


@pytest.mark.parametrize(
    ("name", "settings"),
    [("browser.webm", {"codec": "libvpx-vp9", "container_options": {"live": "1"}}), ("a.mts", {"sound": "ac3"})],
)
def test_a_cut_is_noticed_where_no_length_is_declared(tmp_path, caplog, name, settings):
    path = encode(tmp_path / name, 60, **settings)
    with av.open(path) as container:
        keyframe = [packet.pos for packet in container.demux(video=0) if packet.is_keyframe][2]
    path.write_bytes(path.read_bytes()[: keyframe + (50 if name == "a.mts" else 2000)])
    assert numbers(play(path)) == list(range(30))
    assert "damaged" in caplog.text


def test_a_track_that_begins_midway_is_passed_over(tmp_path):
    path = encode(tmp_path / "a.flv", 200)
    sound_tag = b"\x08\0\0\x05\0\x1a\0\0\0\0\0" + b"\x3e\0\0\0\0" + struct.pack(">I", 16)
    path.write_bytes(path.read_bytes() + sound_tag)
    assert numbers(play(path)) == list(range(200))


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.h264"])
def test_a_start_past_the_end_is_explained(tmp_path, name):
    with pytest.raises(FamiliarError, match=r"ends at 1\.0 s, before the time to start"):
        play(encode(tmp_path / name), start=60)


def test_a_frame_larger_than_8k_is_refused_from_the_header(tmp_path):
    path = encode(tmp_path / "a.avi", [numbered(0, (160, 120))], "rawvideo")
    path.write_bytes(path.read_bytes().replace(struct.pack("<II", 160, 120), struct.pack("<II", 16000, 12000)))
    with pytest.raises(FamiliarError, match="8K"):
        open_sources([str(path)], SourceOptions())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:{port}/a.ts\n#EXT-X-ENDLIST\n"),
        ("a.mp4", "ffconcat version 1.0\nfile http://127.0.0.1:{port}/a.ts\n"),
    ],
)
def test_a_playlist_does_not_reach_the_network(tmp_path, name, text):
    with socket.create_server(("127.0.0.1", 0)) as server:
        (tmp_path / name).write_text(text.format(port=server.getsockname()[1]))
        with pytest.raises(FamiliarError, match="not a video"):
            play(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
