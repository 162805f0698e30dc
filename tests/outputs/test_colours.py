"""HDR video and photos with a colour profile keep their colours in `clip`, `blur`, `--output` and the player."""

import io
import struct
from contextlib import closing

import av
import numpy as np
import pytest
from PIL import Image, ImageCms

from app.blur.covers import Covers
from app.faces.geometry import Rect
from app.library.moments import Moment
from app.media.files.hdr import HLG, PQ
from app.media.files.photos import read_photo
from app.media.playback import Playback
from app.media.sources.opening import SourceOptions, open_sources
from app.outputs.covered import write_video
from app.outputs.film import reel_of, write_film
from app.outputs.playable import Conversion
from app.outputs.videos import Videos
from app.visits.results import Result, Sighting
from tests.clips import read_clip

BROWN = np.array([152, 96, 16])  # RGB
# From linear RGB to XYZ, under D65.
BT709 = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
BT2020 = np.array([[0.6370, 0.1446, 0.1689], [0.2627, 0.6780, 0.0593], [0.0, 0.0281, 1.0610]])


def hdr_video(path, transfer, light, size=(160, 120)):
    """One colour, given as linear BT.709 with white at 1, encoded as BT.2100 and BT.2408 say."""
    nits = 203 * np.linalg.solve(BT2020, BT709 @ light)
    if transfer == PQ:
        power = (nits / 10000) ** (2610 / 16384)
        signal = ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    else:
        scene = nits / 1000 * (BT2020[1] @ nits / 1000) ** (-0.2 / 1.2)
        logarithmic = 0.17883277 * np.log((12 * scene - 0.28466892).clip(1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), logarithmic)
    luma = BT2020[1] @ signal
    levels = 64 + 876 * luma, 512 + 896 * (signal[2] - luma) / 1.8814, 512 + 896 * (signal[0] - luma) / 1.4746
    with av.open(path, "w") as container:
        stream = container.add_stream("libx265", rate=2, options={"x265-params": "log-level=none:qp=4:bframes=0"})
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, "yuv420p10le"
        codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range = 9, 9, transfer, 1
        for number in range(2):
            frame = av.VideoFrame(*size, "yuv420p10le")
            for plane, level in zip(frame.planes, levels, strict=True):
                plane.update(np.full(plane.buffer_size // 2, round(level), "<u2"))
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def as_clip(video, out):
    reel = reel_of([Moment(video, 0, 1, "Ann", None, (0, 0, 9, 9), 0, False, 1, 1)])
    write_film(out, reel, reel.frames(Playback()))


def as_blur(video, out):
    (source,) = open_sources([str(video)], SourceOptions())
    write_video(out, source, source.frames(Playback()), [Covers(), Covers([Rect(0, 0, 4, 4)])])


def as_output(video, out):
    (source,) = open_sources([str(video)], SourceOptions())
    with closing(Videos({source: out}, raw=False)) as videos:
        for frame, faces in zip(source.frames(Playback()), [(), (Sighting(1, (0, 0, 4, 4), None, 0),)], strict=True):
            videos.write(Result(frame, faces))


def as_player(video, out):
    out.write_bytes(b"".join(Conversion(video, 0).chunks()))


@pytest.mark.parametrize("write", [as_clip, as_blur, as_output, as_player])
@pytest.mark.parametrize("transfer", [HLG, PQ])
def test_hdr_keeps_its_colour(tmp_path, transfer, write):
    write(hdr_video(tmp_path / "in.mp4", transfer, (BROWN / 255) ** 2.4), tmp_path / "out.mp4")
    assert [abs(frame[-9, -9, ::-1] - BROWN).max() <= 6 for frame in read_clip(tmp_path / "out.mp4")] == [True] * 2


def test_the_player_shrinks_hdr_with_no_bars(tmp_path):
    as_player(hdr_video(tmp_path / "in.mp4", HLG, (BROWN / 255) ** 2.4, (1920, 1080)), tmp_path / "out.mp4")
    frame = read_clip(tmp_path / "out.mp4")[0]
    assert (frame.shape, abs(frame[..., ::-1] - BROWN).max() <= 6) == ((720, 1280, 3), True)


@pytest.mark.parametrize("transfer", [HLG, PQ])
def test_highlights_are_bright_and_still_differ(tmp_path, transfer):
    levels = []
    for whites in 1, 2, 4:
        as_player(hdr_video(tmp_path / "in.mp4", transfer, np.full(3, whites)), tmp_path / "out.mp4")
        levels.append(read_clip(tmp_path / "out.mp4")[0].mean())
    assert 225 < levels[0] < levels[1] < levels[2] < 255


def profile(colorants, gamma):
    """An ICC profile of three primaries, each as XYZ under D50, and one gamma."""

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(value * 65536) for value in values))

    curve = b"curv\0\0\0\0" + struct.pack(">IHH", 1, round(gamma * 256), 0)
    tags = {b"wtpt": xyz((0.9642, 1, 0.8249))} | {name + b"TRC": curve for name in (b"r", b"g", b"b")}
    tags |= {name + b"XYZ": xyz(values) for name, values in zip((b"r", b"g", b"b"), colorants, strict=True)}
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, content in tags.items():
        table, body = table + name + struct.pack(">II", start + len(body), len(content)), body + content
    header = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()[4:128]
    return struct.pack(">I", start + len(body)) + header + table + body


SRGB = np.array([[0.4361, 0.2225, 0.0139], [0.3851, 0.7169, 0.0971], [0.1431, 0.0606, 0.7141]])
ADOBE_RGB = np.array([[0.6097, 0.3111, 0.0195], [0.2053, 0.6257, 0.0609], [0.1492, 0.0632, 0.7446]])
DISPLAY_P3 = np.array([[0.5151, 0.2412, -0.0011], [0.2920, 0.6922, 0.0419], [0.1571, 0.0666, 0.7841]])


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("colorants", [ADOBE_RGB, DISPLAY_P3], ids=["Adobe RGB", "Display P3"])
def test_a_photo_for_blur_or_clip_is_converted_from_its_profile(tmp_path, colorants, mode):
    light = np.linalg.solve(colorants.T, SRGB.T @ ((BROWN / 255 + 0.055) / 1.055) ** 2.4)
    stored = np.round(255 * light ** (1 / 2.2)).astype(int)
    Image.new(mode, (8, 8), tuple(stored)).save(tmp_path / "a.png", icc_profile=profile(colorants, 2.2))
    (still,) = open_sources([str(tmp_path / "a.png")], SourceOptions())
    shown = next(still.frames(Playback())).picture.bgr[0, 0, ::-1]
    assert abs(shown - BROWN).max() <= 2 < 10 < abs(stored - BROWN).max()


@pytest.mark.parametrize(("mode", "icc"), [("RGB", b"broken"), ("L", profile(ADOBE_RGB, 2.2))], ids=["broken", "unfit"])
def test_a_bad_profile_does_not_cost_the_photo(mode, icc):
    Image.new(mode, (8, 8), "grey").save(file := io.BytesIO(), "PNG", icc_profile=icc)
    assert (read_photo(file.getvalue(), true_colours=True) == 128).all()
