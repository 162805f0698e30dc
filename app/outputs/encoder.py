"""Encodes pictures as H.264, each at its frame's time, with the source's sound."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import cv2

# isort: split
import av
import numpy as np
from av.video.stream import VideoStream

from app.errors import FamiliarError
from app.media.files.video_picture import BT601, LIMITED_RANGE, VideoPicture, true_colours
from app.media.frame import Frame, Pixels
from app.media.source import MAX_FRAME_PIXELS, Source
from app.media.sources.reel import Reel
from app.outputs.soundtrack import soundtrack_of

FORMATS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}  # those that hold H.264 at any timing
_TICK = Fraction(1, 90000)
_USUAL_FPS = 30.0  # only a hint to the encoder, as every frame has its own time
_LONGEST_FREEZE = 3600.0  # MP4 cannot show one frame for many hours, so a longer outage is cut to this.


@dataclass(frozen=True)
class Purpose:
    """How a video is encoded and laid out. Each container takes the options that it knows."""

    x264: dict[str, str]
    container: dict[str, str]
    longest_side: int = 8192
    copies_sound: bool = True


# Written a second at a time, so what is on disk plays even after a power cut. Closing makes it a plain MP4.
RECORDING = Purpose(
    {"preset": "ultrafast", "crf": "23"},  # veryfast halves the file's size, for three times the CPU.
    {
        "movflags": "hybrid_fragmented+delay_moov",
        "frag_duration": "1000000",
        "cluster_time_limit": "1000",
        "flush_packets": "1",
    },
)
# For a film that is to be shared. With B-frames and uneven times, an MP4 would end before its last frames.
KEEPSAKE = Purpose({"preset": "veryfast", "crf": "19", "bf": "0"}, {"movflags": "faststart"})
# Played while it is made. A larger picture would not keep up on a laptop that also recognises.
BROWSER = Purpose(
    {"preset": "ultrafast", "tune": "zerolatency", "crf": "23"},
    {"movflags": "empty_moov+default_base_moof", "frag_duration": "500000", "flush_packets": "1"},
    longest_side=1280,
    copies_sound=False,
)


class Encoder:
    """The first frame sets the size, and its time is the video's zero. A file is made only when that frame comes."""

    def __init__(self, target: Path | io.RawIOBase, source: Source, purpose: Purpose) -> None:
        self._target, self._source, self._purpose = target, source, purpose
        self._sound = soundtrack_of(source, purpose.copies_sound)
        where = f"file:{target}" if isinstance(target, Path) else target
        layout = FORMATS[target.suffix.lower()] if isinstance(target, Path) else "mp4"
        self._container = av.open(where, "w", format=layout, container_options=dict(purpose.container))
        self._stream: VideoStream | None = None
        self._period = 1 / _USUAL_FPS
        self._origin = self._last_time = 0.0
        self._last_tick = -1
        self._failed = False

    def write(self, frame: Frame, pixels: Pixels | None = None) -> None:
        """`pixels`, in BGR, take the place of the frame's own picture."""
        with self._explained():
            if self._stream is None:
                self._stream = self._begin(frame, frame.picture.luma if pixels is None else pixels)
            self._origin += max(0.0, frame.time - self._last_time - _LONGEST_FREEZE)
            self._last_time = frame.time
            planes = _to_i420(frame, pixels, self._stream.codec_context.width, self._stream.codec_context.height)
            picture = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
            self._last_tick = max(round((frame.time - self._origin) / _TICK), self._last_tick + 1)
            picture.pts, picture.time_base = self._last_tick, _TICK
            self._mux(self._stream.encode(picture))
            self._sound.write_until(frame.time, self._origin)

    def close(self) -> None:
        with self._explained(), self._container:
            if self._stream is not None and not self._failed:  # FFmpeg's MP4 muxer crashes if fed after an error.
                self._mux(self._stream.encode(None))
                end = min(self._last_time + self._period, self._source.options.end or np.inf)
                self._sound.finish(end, self._origin)

    def _begin(self, frame: Frame, pixels: Pixels) -> VideoStream:
        height, width = pixels.shape[:2]
        scale = min(1, self._purpose.longest_side / max(width, height), (MAX_FRAME_PIXELS / (width * height)) ** 0.5)
        width, height = max(1, round(width * scale)), max(1, round(height * scale))
        fps = min(self._source.fps or _USUAL_FPS, self._source.options.sample_fps or np.inf)
        self._period = 1 / fps
        self._origin = self._last_time = frame.time
        rate = Fraction(fps).limit_denominator(1001) or 1
        stream = self._container.add_stream("libx264", rate=rate, options=dict(self._purpose.x264), time_base=_TICK)
        assert isinstance(stream, VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = width + width % 2, height + height % 2  # Players want 4:2:0, which is even.
        codec.colorspace, codec.color_range = BT601, LIMITED_RANGE  # as OpenCV converts
        codec.gop_size = max(1, round(2 * fps))
        codec.thread_type = "FRAME"
        is_heavy = self._purpose is KEEPSAKE or width * height > 1280 * 720  # Otherwise recognition needs the cores.
        codec.thread_count = min(2 * (os.cpu_count() or 1), 4) if is_heavy else 1
        self._sound.begin(self._container, frame.time)
        if isinstance(self._source, Reel):
            self._add_chapters(self._source)
        return stream

    def _add_chapters(self, reel: Reel) -> None:
        chapters: list[Any] = []
        for title, at, until in reel.chapters():
            times = {"start": round(at / _TICK), "end": round(until / _TICK), "time_base": _TICK}
            chapters.append({"id": len(chapters) + 1, "metadata": {"title": title}, **times})
        self._container.set_chapters(chapters)

    def _mux(self, packets: "list[av.Packet[VideoStream]]") -> None:
        for packet in packets:
            packet.duration = round(self._period / _TICK)  # It matters only for the last frame.
            self._container.mux(packet)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            self._failed = True
            cure = "Free some space, or choose another place." if isinstance(error, OSError) else "Try a .mkv file."
            raise FamiliarError(f"Cannot write {self._target}: {error.strerror}. {cure}") from error


def _to_i420(frame: Frame, pixels: Pixels | None, width: int, height: int) -> Pixels:
    """(height * 3 / 2, width): the Y plane, then U and V."""
    if pixels is None and isinstance(frame.picture, VideoPicture):
        planes = frame.picture.i420()
        if planes is not None and planes.shape == (height * 3 // 2, width):
            return planes
    fitted = fit(true_colours(frame.picture, max(width, height)) if pixels is None else pixels, width, height)
    return np.asarray(cv2.cvtColor(fitted, cv2.COLOR_BGR2YUV_I420), np.uint8)


def fit(pixels: Pixels, width: int, height: int) -> Pixels:
    """An odd size gains a row or a column. Any other is scaled to fit between black bars."""
    spare_rows, spare_columns = height - pixels.shape[0], width - pixels.shape[1]
    if spare_rows == spare_columns == 0:
        return pixels
    if {spare_rows, spare_columns} <= {0, 1}:
        return np.asarray(cv2.copyMakeBorder(pixels, 0, spare_rows, 0, spare_columns, cv2.BORDER_REPLICATE), np.uint8)
    scale = min(height / pixels.shape[0], width / pixels.shape[1])
    rows, columns = max(1, round(pixels.shape[0] * scale)), max(1, round(pixels.shape[1] * scale))
    top, left = (height - rows) // 2, (width - columns) // 2
    canvas = np.zeros((height, width, 3), np.uint8)
    canvas[top : top + rows, left : left + columns] = cv2.resize(pixels, (columns, rows), interpolation=cv2.INTER_AREA)
    return canvas
