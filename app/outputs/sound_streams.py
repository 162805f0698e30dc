"""The two ways in which sound is put into a video: as it came, or encoded again."""

from fractions import Fraction

import cv2  # noqa: F401  OpenCV's windows hang if PyAV is loaded first.

# isort: split
import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer

_RATE = 48000
_SLACK = 0.08  # Seconds that sound may be off before it is put right, which clicks. More is seen on the lips.
_LONGEST_SILENCE = 10.0  # A longer gap is left empty, as filling it would hold the picture up.


class Copied:
    def __init__(self, output: OutputContainer, template: AudioStream) -> None:
        self._output = output
        self._stream = output.add_stream_from_template(template)
        self._last_tick = -1

    def add_packet(self, packet: "av.Packet[AudioStream]", time: float) -> None:
        tick = round(time / packet.time_base)
        if tick > self._last_tick:
            packet.pts = packet.dts = self._last_tick = tick
            packet.stream = self._stream
            self._output.mux(packet)

    def finish(self) -> None:
        """Nothing is held back."""


class Transcoded:
    """Stereo AAC, with silence where sound is missing."""

    def __init__(self, output: OutputContainer) -> None:
        self._output = output
        self._stream = output.add_stream("aac", rate=_RATE, options={"aac_coder": "fast"})
        self._resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}  # Each takes one form of sound only.
        self._written = 0  # samples
        self._flowing = False  # At the start and after a cut, sound is put exactly in its place.

    def add_packet(self, packet: "av.Packet[AudioStream]", time: float) -> None:
        try:
            blocks = packet.decode()
        except av.FFmpegError:
            return
        for block in blocks:
            self.add_block(block, time)
            time += block.samples / block.sample_rate

    def add_block(self, block: av.AudioFrame, time: float) -> None:
        gap = time - self._written / _RATE
        slack = _SLACK if self._flowing else 0.0
        if gap < -slack:
            return
        if gap > _LONGEST_SILENCE:
            self._written += round(gap * _RATE)
        elif gap > slack + 1 / _RATE:
            self.be_silent_until(time)
        self._flowing = True
        form = block.format.name, block.layout.name, block.sample_rate
        if form not in self._resamplers:
            self._resamplers[form] = av.AudioResampler("fltp", "stereo", _RATE)
        block.pts = None
        for resampled in self._resamplers[form].resample(block):
            self._encode(resampled)

    def keep_up_with(self, time: float) -> None:
        """Fills a silence as it goes, so that it never grows into a gap that is left empty."""
        if time - self._written / _RATE > _LONGEST_SILENCE / 4:
            self.be_silent_until(time)

    def be_silent_until(self, time: float) -> None:
        self._flowing = False
        while (samples := min(_RATE, round(time * _RATE) - self._written)) > 0:
            self._encode(av.AudioFrame.from_ndarray(np.zeros((2, samples), np.float32), "fltp", "stereo"))

    def finish(self) -> None:
        self._output.mux(self._stream.encode(None))

    def _encode(self, block: av.AudioFrame) -> None:
        block.sample_rate, block.pts, block.time_base = _RATE, self._written, Fraction(1, _RATE)
        self._written += block.samples
        self._output.mux(self._stream.encode(block))
