"""Live video: what streams and pipes share, and pipes."""

import time
from abc import abstractmethod
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.video.stream import VideoStream

from app.errors import FamiliarError
from app.media.files.containers import frame_rate, is_bare, open_container, packets_of, sound_stream, video_stream
from app.media.files.decoder import Decoder
from app.media.files.packets import Timed, Timeline
from app.media.frame import Frame
from app.media.playback import Pacer, Playback
from app.media.source import Source, SourceOptions
from app.media.times import Selection

# By default FFmpeg studies five seconds or megabytes of a stream before it gives the first frame.
QUICK_START = {"analyzeduration": "500000", "fpsprobesize": "0", "formatprobesize": "32768"}
_MOST_SOUND = 500  # blocks of about 20 ms that may wait for a writer


class LiveVideo(Source):
    """What streams and pipes share. Times and numbers carry on from one connection to the next."""

    honours = frozenset({"end", "sample_fps", "timeout"})

    def __init__(self, name: str, options: SourceOptions, path: Path | None = None) -> None:
        super().__init__(name, options, path)
        self.duration = options.end
        self.has_sound = False  # known by the first frame
        self._sound: deque[tuple[float, av.AudioFrame]] | None = None
        self._selection = Selection(0.0, options)
        self._began: float | None = None
        self._next_index = 0
        self._next_time = 0.0

    def listen(self) -> deque[tuple[float, av.AudioFrame]]:
        """From now on, decodes the sound into this queue, each block with its time."""
        self._sound = deque(maxlen=_MOST_SOUND)
        return self._sound

    @abstractmethod
    def _connect(self) -> InputContainer: ...

    @abstractmethod
    def _explain(self, error: av.FFmpegError) -> FamiliarError: ...

    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        try:
            with self._connect() as container:
                yield from self._play(container, playback)
        except av.FFmpegError as error:
            raise self._explain(error) from None  # FFmpeg's own error quotes the address, password and all.

    def _play(self, container: InputContainer, playback: Playback) -> Iterator[Frame]:
        stream = video_stream(container, self.name)
        self.fps = None if is_bare(stream) else frame_rate(stream)
        recorded = bool(container.duration) and not is_bare(stream)
        # A recording or a playlist's segment arrives faster than it plays, and would nearly all be dropped.
        pacer = Pacer(playback) if recorded or container.format.name in ("hls", "dash") else None
        decoder = Decoder(self, stream, self._selection, self._next_index)
        for frame in decoder.frames(self._packets(container, stream, playback)):
            self._next_index, self._next_time = frame.index + 1, frame.time + decoder.period
            yield replace(frame, received=pacer.wait_for(frame.time)) if pacer else frame
        if decoder.last_time is None:
            raise FamiliarError(f"{self.name} sent no picture that can be decoded. Send H.264 or MJPEG, up to 8K.")
        if self.reconnects and not recorded and not self._selection.is_over(decoder.last_time):
            raise FamiliarError(f"{self.name} closed the connection.")

    def _packets(self, container: InputContainer, video: VideoStream, playback: Playback) -> Iterator[Timed]:
        sound = sound_stream(container)
        self.has_sound = sound is not None
        has_clock = not is_bare(video)  # Without one, a frame's time is when it arrives.
        timeline: Timeline | None = None
        last_picture = time.monotonic()
        for packet in packets_of(container, video, sound) if sound else packets_of(container, video):
            if playback.stopped:
                return
            if packet.stream is video:
                if timeline is None and has_clock and packet.pts is not None:
                    timeline = Timeline(video, self._now() - float(packet.pts * packet.time_base))
                yield Timed(packet, timeline.time_of(packet) if timeline else self._now())
                last_picture = time.monotonic()
            elif time.monotonic() - last_picture > self.timeout and self.reconnects:
                raise self.silence()
            elif sound and timeline:
                self._hear(sound, packet, timeline.offset)

    def _hear(self, stream: AudioStream, packet: "av.Packet[Any]", offset: float) -> None:
        if self._sound is not None and packet.pts is not None:
            with suppress(av.FFmpegError):  # Lost sound becomes silence, and is no reason to lose the picture.
                self._sound.extend(((block.time or 0) + offset, block) for block in stream.decode(packet))

    def _now(self) -> float:
        """Seconds since the first packet, but never a time that has been used."""
        if self._began is None:
            self._began = time.monotonic()
            return 0.0
        return max(time.monotonic() - self._began, self._next_time)


class Pipe(LiveVideo):
    """Standard input, or the named pipe at `path`. It ends when its writer does."""

    def silence(self) -> FamiliarError:
        return FamiliarError(
            f"No video came through the pipe ({self.name}) in {self.timeout:g} s.",
            "Check that the program before it writes there.",
            code="silent-pipe",
        )

    def _connect(self) -> InputContainer:
        protocol, address = ("file", self.path) if self.path else ("pipe", 0)
        return open_container(f"{protocol}:{address}", protocol, None, QUICK_START)

    def _explain(self, error: av.FFmpegError) -> FamiliarError:
        return FamiliarError(
            f"Cannot read video from the pipe ({self.name}): {error.strerror}. "
            "Send H.264, MJPEG, MPEG-TS or Matroska; give an MP4 file by its path."
        )
