"""A decoded video frame as a Picture: upright, with square pixels, and converted only when asked."""

import math
import threading
from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter
from numpy.typing import DTypeLike, NDArray

from app.media.files import hdr
from app.media.frame import Picture, Pixels

BT601, LIMITED_RANGE = 6, 1  # FFmpeg's AVCOL_SPC_SMPTE170M and AVCOL_RANGE_MPEG
_LIKE_BT601 = (2, 5, BT601)  # unspecified, and PAL's name for the same matrix
_BT709, _YCGCO, _BT2020 = 1, 8, 9
# swscale refuses the other matrices. All but YCgCo are kin of BT.2020, which gives their brightness and rough colour.
_CONVERTIBLE = {0, 1, 4, 7, _BT2020, *_LIKE_BT601}
_EIGHT_BIT_LUMA = {"gray", "nv12", "nv21"} | {
    f"{kind}{sampling}p" for kind in ("yuv", "yuvj") for sampling in (410, 411, 420, 422, 440, 444)
}
_TEN_BIT_LUMA = {"yuv420p10le", "yuv422p10le", "yuv444p10le"}


@dataclass(frozen=True)
class Geometry:
    """What turns the stored picture into the one to be seen, in the order of the fields."""

    pixel_aspect: float = 1.0  # a pixel's width over its height
    transpose: bool = False
    flip_across: bool = False
    flip_down: bool = False

    @classmethod
    def of(cls, frame: VideoFrame, pixel_aspect: float) -> "Geometry":
        matrix = frame.side_data.get("DISPLAYMATRIX")
        # The stored point (x, y) is shown at (ax + cy, bx + dy).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        transpose = abs(b) > abs(a)
        across, down = (c, b) if transpose else (a, d)
        return cls(pixel_aspect, transpose, across < 0, down < 0)

    def apply(self, pixels: Pixels, interlaced: bool) -> Pixels:
        height, width = pixels.shape[:2]
        size = max(1, round(width * self.pixel_aspect)), height
        # One field is one instant, so a moving face has no comb; and it needs no neighbouring frame.
        shown: cv2.typing.MatLike = pixels[::2] if interlaced else pixels
        if shown.shape[1::-1] != size:
            shown = cv2.resize(shown, size, interpolation=cv2.INTER_LINEAR)
        if self.transpose:
            shown = cv2.transpose(shown)
        if self.flip_across or self.flip_down:
            shown = cv2.flip(shown, -1 if self.flip_across and self.flip_down else int(self.flip_across))
        return np.asarray(shown, np.uint8)


_AS_STORED = Geometry()


class Converter:
    """One for each video, as setting swscale up costs more than converting a frame."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._reformatter, self._deep_reformatter = VideoReformatter(), VideoReformatter()

    def to_bgr(self, frame: VideoFrame) -> Pixels:
        """Follows the frame's colour matrix and range. Hold the lock."""
        matrix = frame.colorspace
        if matrix not in _CONVERTIBLE:
            frame.colorspace = _BT2020
        try:
            return self._from_ycgco(frame) if matrix == _YCGCO else self._reformat(frame, "bgr24")
        finally:
            frame.colorspace = matrix

    def tone_map(self, frame: VideoFrame, scale: float) -> Pixels:
        """An HDR frame in BGR, scaled first since this is slow. Hold the lock."""
        width, height = (max(1, round(side * scale)) for side in (frame.width, frame.height))
        matrix, frame.colorspace = frame.colorspace, frame.colorspace if frame.colorspace == _BT709 else _BT2020
        try:
            signal = self._deep_reformatter.reformat(frame, width, height, "bgr48le", threads=1).to_ndarray()
        finally:
            frame.colorspace = matrix
        return hdr.tone_mapped(np.asarray(signal, np.uint16), frame.color_trc, frame.color_primaries != _BT709)

    def _reformat(self, frame: VideoFrame, layout: str) -> Pixels:
        return np.asarray(self._reformatter.reformat(frame, format=layout, threads=1).to_ndarray(), np.uint8)

    def _from_ycgco(self, frame: VideoFrame) -> Pixels:
        black, white = (0, 255) if frame.color_range > LIMITED_RANGE else (16, 235)
        # Rows are B, G and R, and columns Y, Cg, Co and an offset, as in ITU-T H.273.
        weights = np.array([[1, -1, -1, 256 - black], [1, 1, 0, -128 - black], [1, -1, 1, -black]])
        planes = cv2.merge(list(self._reformat(frame, "yuv444p")))
        return np.asarray(cv2.transform(planes, weights * 255 / (white - black)), np.uint8)


class VideoPicture:
    """Rows may be padded in memory. `luma` keeps the video's range, which is usually 16 to 235."""

    def __init__(self, frame: VideoFrame, geometry: Geometry, converter: Converter) -> None:
        self._frame = frame
        self._geometry = geometry
        self._as_stored = geometry == _AS_STORED and not frame.interlaced_frame
        self._converter = converter
        self._luma: Pixels | None = None
        self._bgr: Pixels | None = None

    @property
    def luma(self) -> Pixels:
        if self._luma is None:
            self._luma = self._read_luma()
        return self._luma

    @property
    def bgr(self) -> Pixels:
        with self._converter.lock:
            if self._bgr is None:
                self._bgr = self._as_seen(self._converter.to_bgr(self._frame))
            return self._bgr

    @property
    def is_hdr(self) -> bool:
        return self._frame.color_trc in (hdr.PQ, hdr.HLG)

    def tone_mapped(self, longest_side: float) -> Pixels:
        scale = min(1, longest_side / max(self.luma.shape))
        with self._converter.lock:
            return self._as_seen(self._converter.tone_map(self._frame, scale))

    def i420(self) -> Pixels | None:
        """(height * 3 / 2, width) in BT.601's limited range, if it is stored so: an encoder can take it as it is."""
        frame = self._frame
        usual = (
            frame.format.name == "yuv420p" and frame.colorspace in _LIKE_BT601 and frame.color_range <= LIMITED_RANGE
        )
        if self.is_hdr or not (usual and self._as_stored and frame.width % 2 == frame.height % 2 == 0):
            return None
        return np.asarray(frame.to_ndarray(), np.uint8)

    def _read_luma(self) -> Pixels:
        layout, plane = self._frame.format.name, self._frame.planes[0]
        if layout in _EIGHT_BIT_LUMA and plane.line_size > 0:
            return self._as_seen(_rows(plane, np.uint8))
        if layout in _TEN_BIT_LUMA:
            return self._as_seen(np.asarray(cv2.convertScaleAbs(_rows(plane, np.uint16), alpha=1 / 4), np.uint8))
        return np.asarray(cv2.cvtColor(self.bgr, cv2.COLOR_BGR2GRAY), np.uint8)

    def _as_seen(self, pixels: Pixels) -> Pixels:
        return pixels if self._as_stored else self._geometry.apply(pixels, self._frame.interlaced_frame)


def true_colours(picture: Picture, longest_side: float = math.inf) -> Pixels:
    """BGR for people to look at. Recognition makes do with `bgr`, which is pale for HDR and several times faster.

    A caller that will shrink the picture saves time by saying how far: it may then come at that size.
    """
    return picture.tone_mapped(longest_side) if isinstance(picture, VideoPicture) and picture.is_hdr else picture.bgr


def _rows(plane: VideoPlane, sample: DTypeLike) -> NDArray[Any]:
    """(height, width), sharing the plane's memory and keeping it alive."""
    return np.frombuffer(cast(bytes, plane), sample).reshape(plane.height, -1)[:, : plane.width]
