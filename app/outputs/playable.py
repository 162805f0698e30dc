"""Any video in a form that a browser can play."""

import io
from collections.abc import Generator
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

# isort: split
import av
from av.container import OutputContainer
from av.video.stream import VideoStream

from app.media.files.containers import open_file, sound_stream, start_time, video_stream
from app.media.files.video_picture import BT601, LIMITED_RANGE
from app.media.frame import Frame
from app.media.playback import Playback
from app.media.source import SourceOptions
from app.media.sources.video_file import VideoFile
from app.outputs.sound_streams import Transcoded
from app.outputs.soundtrack import SoundReading

LONGEST_SIDE, MOST_FPS = 1280, 30  # of a converted video. More would not keep up on a laptop that also recognises.

# By FFmpeg's name for the container: its media type, and the codecs that browsers know in it.
_NATIVE = {
    "mov,mp4,m4a,3gp,3g2,mj2": ("video/mp4", {"h264", "hevc", "av1", "vp9", "aac", "mp3"}),
    "matroska,webm": ("video/webm", {"vp8", "vp9", "av1", "opus", "vorbis"}),
}
_TICK = Fraction(1, 90000)
_X264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23"}
_IN_FRAGMENTS = {"movflags": "empty_moov+default_base_moof", "frag_duration": "500000", "flush_packets": "1"}


def native_type(path: Path) -> str | None:
    """The media type under which a browser may be able to play the file as it is, with the same times."""
    with open_file(path) as container:
        picture = video_stream(container, str(path))
        media_type, known = _NATIVE.get(container.format.name, (None, set()))
        codecs = {stream.codec_context.codec.canonical_name for stream in (picture, sound_stream(container)) if stream}
        return media_type if codecs <= known and abs(start_time(picture)) < 0.1 else None


class Conversion:
    """A video from `start` on, which becomes its zero, as H.264 and AAC in fragmented MP4."""

    def __init__(self, path: Path, start: float) -> None:
        self._source, self._start = VideoFile("", SourceOptions(start=start, sample_fps=MOST_FPS), path), start
        with open_file(path) as container:
            sound = ", mp4a.40.2" if sound_stream(container) else ""
        self.media_type = f'video/mp4; codecs="avc1.42c01f{sound}"'

    def chunks(self) -> Generator[bytes, None, None]:
        """Each is made when it is asked for, so a paused player costs nothing."""
        pipe = _Pipe()
        with (
            closing(self._source.frames(Playback())) as frames,
            closing(SoundReading(self._source, self._start)) as heard,
            av.open(pipe, "w", format="mp4", container_options=_IN_FRAGMENTS) as output,
        ):
            frame = next(frames)
            picture, sound = self._add_picture(output, frame), Transcoded(output) if heard.stream else None
            output.mux(picture.encode(_fitted(frame, picture, 0)))
            for frame in frames:
                output.mux(picture.encode(_fitted(frame, picture, frame.time - self._start)))
                if sound:
                    for packet, time in heard.until(frame.time):
                        sound.add_packet(packet, time - self._start)
                    sound.keep_up_with(frame.time - self._start)
                if pipe.chunks:
                    yield pipe.drain()
            output.mux(picture.encode(None))
            if sound:
                sound.finish()
        yield pipe.drain()

    def _add_picture(self, output: OutputContainer, first: Frame) -> VideoStream:
        rate = Fraction(min(self._source.fps or MOST_FPS, MOST_FPS)).limit_denominator(1001) or 1
        stream = output.add_stream("libx264", rate=rate, options=dict(_X264), time_base=_TICK)
        assert isinstance(stream, VideoStream)
        codec, sides = stream.codec_context, first.picture.luma.shape
        scale = min(1, LONGEST_SIDE / max(sides))
        codec.height, codec.width = (max(2, 2 * round(side * scale / 2)) for side in sides)  # 4:2:0 needs even ones.
        codec.colorspace, codec.color_range = BT601, LIMITED_RANGE  # as OpenCV converts
        codec.gop_size = max(1, round(rate))
        return stream


def _fitted(frame: Frame, stream: VideoStream, time: float) -> av.VideoFrame:
    pixels = cv2.resize(frame.picture.bgr, (stream.codec_context.width, stream.codec_context.height))
    planes = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420), np.uint8)
    picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
    picture.pts, picture.time_base = round(time / _TICK), _TICK
    return picture


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.chunks.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        chunks, self.chunks = self.chunks, []
        return b"".join(chunks)
