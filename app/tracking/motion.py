"""Deciding from the changes in a picture when, and where, to look for new faces."""

import cv2
import numpy as np

from app.faces.geometry import Rect
from app.learn.arrays import Floats, Mask
from app.media.frame import Pixels

CHANGED = 9  # grey levels in a cell. Lower mistakes noise and flicker for movement, higher misses dim newcomers.
SUDDEN_CELLS = 16  # about a small face. So many cells that wake in one frame cannot wait for the next scan.
ASLEEP_AFTER = 0.5  # seconds
# The cells that a moving thing covers from one frame to the next. More scans less, and finds a face beside it later.
FRAME_PERIODS, STRIDES = (1 / 30, 1 / 5), (3, 7)
GLANCE_EVERY = 0.05  # seconds, while a face is followed. Longer saves little, and finds a newcomer that much later.
FULL_SCAN_EVERY = 10  # seconds, for a face that crept in or was missed


class Motion:
    def __init__(self, scan_interval: float) -> None:
        self._interval = scan_interval
        self._previous = self._scanned = np.zeros((0, 0), np.uint8)
        self._stirred_at: Floats = np.zeros((0, 0))
        self._time = self._scanned_at = self._fully_scanned_at = -np.inf

    def area_to_scan(self, luma: Pixels, time: float, followed: list[Rect], missing: bool) -> Rect | None:
        """Call it once for each frame. Changes within `followed` are accounted for. `missing`: a face was just lost."""
        if followed and not missing and self._time <= time < self._time + GLANCE_EVERY:
            return None
        cell = 8 if max(luma.shape) <= 1280 else max(luma.shape) // 120
        now, previous = _cells(luma, cell), self._previous
        self._previous = now
        if now.shape != previous.shape or time >= self._fully_scanned_at + FULL_SCAN_EVERY:
            self._scanned, self._stirred_at = now, np.full(now.shape, -np.inf)
            self._time = self._scanned_at = self._fully_scanned_at = time
            return Rect.of(luma)
        stirred = _changed(now, previous, followed, cell)
        sudden = np.count_nonzero(stirred) >= SUDDEN_CELLS and self._woken(stirred, time) >= SUDDEN_CELLS
        self._stirred_at[stirred] = self._time = time
        # With a face in view, most of what goes on changing is the body below it.
        intervals = 1 if not followed else 2 if missing else 3
        if not sudden and time < self._scanned_at + intervals * self._interval - 1e-3:
            return None
        changed = _changed(now, self._scanned, followed, cell)
        if np.count_nonzero(changed) < 3:
            return None
        self._scanned, self._scanned_at = now, time
        area = Rect(*cv2.boundingRect(changed.view(np.uint8))).scaled(cell)
        # A head that has only just turned to the camera has changed in its middle alone.
        return area.grown(min(luma.shape) / 10)

    def _woken(self, stirred: Mask, time: float) -> int:
        """How many cells have changed away from anything that was moving already, such as a hand."""
        awake = (self._stirred_at >= time - ASLEEP_AFTER).view(np.uint8)
        stride = round(np.interp(time - self._time, FRAME_PERIODS, STRIDES))
        return int(np.count_nonzero(stirred & (cv2.dilate(awake, np.ones((2 * stride + 1,) * 2, np.uint8)) == 0)))


def _cells(luma: Pixels, cell: int) -> Pixels:
    """The mean of 16 pixels in each cell: enough to quieten noise, at a cost that hardly grows with the picture."""
    columns, rows = max(1, luma.shape[1] // cell), max(1, luma.shape[0] // cell)
    sampled = cv2.resize(luma, (2 * columns, 2 * rows), interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(sampled, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)


def _changed(now: Pixels, before: Pixels, followed: list[Rect], cell: int) -> Mask:
    changed = cv2.absdiff(now, before) > CHANGED
    for box in followed:
        x, y, width, height = box.square(1.4).scaled(1 / cell).within(Rect.of(now)).rounded()
        changed[y : y + height, x : x + width] = False
    return changed
