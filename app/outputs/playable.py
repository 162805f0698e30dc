"""Any video in a form that a browser can play."""

import io
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from app.media.files.containers import open_file, sound_stream, start_time, video_stream
from app.media.playback import Playback
from app.media.source import SourceOptions
from app.media.sources.video_file import VideoFile
from app.outputs.encoder import BROWSER, Encoder

MOST_FPS = 30  # of a converted video

# By FFmpeg's name for the container: its media type, and the codecs that browsers know in it.
_NATIVE = {
    "mov,mp4,m4a,3gp,3g2,mj2": ("video/mp4", {"h264", "hevc", "av1", "vp9", "aac", "mp3"}),
    "matroska,webm": ("video/webm", {"vp8", "vp9", "av1", "opus", "vorbis"}),
}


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
        with closing(self._source.frames(Playback())) as frames, closing(Encoder(pipe, self._source, BROWSER)) as video:
            video.write(replace(next(frames), time=self._start))
            for frame in frames:
                video.write(frame)
                if pipe.chunks:
                    yield pipe.drain()
        yield pipe.drain()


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
