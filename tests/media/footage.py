"""Footage made from the demo portraits, in the forms that cameras and programs save it."""

import time
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np

from app.media.frame import Frame
from app.media.sources.opening import Feed, SourceOptions, open_sources
from tests.material import COLLINS

SIZE = 160, 120
_BITS = 10
_QUICK = {
    "libx264": {"preset": "veryfast", "crf": "16", "x264-params": "keyint=15:scenecut=0:b-adapt=0"},
    "libx265": {"preset": "ultrafast", "crf": "16", "x265-params": "log-level=none:keyint=15:pools=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "16", "g": "15"},
}


@cache
def _portrait(size):
    return cv2.resize(cv2.imread(str(COLLINS)), size, interpolation=cv2.INTER_AREA)


def numbered(number, size=SIZE):
    """The portrait, with the number in black and white blocks along the bottom."""
    pixels = _portrait(size).copy()
    bits = (number >> np.arange(_BITS) & 1).astype(np.uint8) * 255
    pixels[-size[1] // 5 :] = bits[np.arange(size[0]) * _BITS // size[0], None]
    return pixels


def number_of(pixels):
    height, width = pixels.shape[:2]
    columns = (2 * np.arange(_BITS) + 1) * width // (2 * _BITS)
    return sum(int(pixels[height * 9 // 10, column].mean() > 128) << bit for bit, column in enumerate(columns))


def difference(one, other):
    assert one.shape == other.shape
    return cv2.absdiff(one, other).mean()


def encode(
    target,
    frames=30,
    codec="libx264",
    *,
    fps=30,
    times=None,
    layout="yuv420p",
    options=None,
    container=None,
    container_options=None,
    sound=None,
    beep_at=0.5,
    adjust=None,
):
    """Writes pictures, or that many numbered ones. `sound` names a codec, for silence with one beep."""
    frames = [numbered(number) for number in range(frames)] if isinstance(frames, int) else frames
    tick = Fraction(1, 1000) if times else 1 / Fraction(fps)
    name = target if hasattr(target, "write") else f"file:{target}"
    with av.open(name, "w", format=container, container_options=container_options) as output:
        stream = output.add_stream(codec, rate=fps, options=_QUICK.get(codec, {}) | (options or {}), time_base=tick)
        context = stream.codec_context
        context.height, context.width = frames[0].shape[:2]
        context.pix_fmt, context.thread_count = layout, 1
        if codec not in _QUICK:
            context.bit_rate = 4_000_000
        if adjust:
            adjust(stream)
        packets = sound_packets(output, sound, times[0] if times else 0, len(frames) / fps, beep_at) if sound else []
        reformatter = av.video.reformatter.VideoReformatter()
        for index, pixels in enumerate(frames):
            frame = reformatter.reformat(
                av.VideoFrame.from_ndarray(pixels, format="bgr24"),
                threads=1,
                format=layout,
                dst_colorspace="itu709" if context.colorspace == 1 else None,
                dst_color_range=context.color_range or None,
            )
            frame.pts, frame.time_base = round(times[index] / tick) if times else index, tick
            packets += stream.encode(frame)
        packets += stream.encode()
        output.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
    return target


def sound_packets(output, codec, start, seconds, beep_at):
    rate = 8000 if codec == "pcm_mulaw" else 48000
    stream = output.add_stream(codec, rate=rate, layout="mono")
    clock = np.arange(round(seconds * rate)) / rate
    samples = (np.sin(2 * np.pi * 500 * clock) * 20000 * (abs(clock - beep_at - 0.05) < 0.05)).astype(np.int16)
    packets = []
    for first in range(0, len(samples), rate // 50):
        block = av.AudioFrame.from_ndarray(samples[None, first : first + rate // 50], "s16", "mono")
        block.sample_rate, block.pts, block.time_base = rate, round(start * rate) + first, Fraction(1, rate)
        packets += stream.encode(block)
    return packets + stream.encode()


def events(feed, patience=30):
    """What the feed gives until it is finished."""
    deadline = time.monotonic() + patience
    while not feed.finished:
        assert time.monotonic() < deadline, "the feed hangs"
        if event := feed.next(0.2):
            yield event


def frames_of(feed, patience=30):
    return (event for event in events(feed, patience) if isinstance(event, Frame))


def play(*specs, **options):
    """Every frame of the sources."""
    with Feed(open_sources([str(spec) for spec in specs], SourceOptions(**options))) as feed:
        return list(frames_of(feed))


def numbers(frames):
    return [number_of(frame.picture.luma) for frame in frames]


def times_in(path):
    with av.open(path) as container:
        return [frame.time for frame in container.decode(video=0)]


def beep_time(path):
    """When the sound first gets loud, by the file's own clock."""
    with av.open(path) as container:
        for block in container.decode(audio=0):
            loud = np.flatnonzero(abs(block.to_ndarray()[0]) > 0.15)
            if len(loud):
                return block.time + loud[0] / block.sample_rate
    return None
