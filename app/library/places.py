"""Where in which recording the user answered for a face, or forgot one. A place holds nothing of the face.

Tracks last only until their recording is scanned again. Places outlast that, and find the new tracks by time and box.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from app.faces.view import View
from app.learn.arrays import Floats
from app.media.frame import Box
from app.store.database import Database

FORGOTTEN = 0  # in place of an example's track and date
FLIP_ACROSS, FLIP_DOWN, TRANSPOSE = 1, 2, 4  # The bits of an orientation. The picture is transposed first.
PATH_STEP = 0.25  # seconds between the boxes that are kept of a track

_WHERE = "start, end, x, y, {0}.width, {0}.height, path"
_TRACKS = "tracks JOIN faces ON track = tracks.id JOIN recordings ON recordings.id = recording"


def pack_path(path: Sequence[tuple[float, Box]]) -> bytes:
    thinned = {time // PATH_STEP: (time, *box) for time, box in path}
    return np.array(list(thinned.values()), "<f4").tobytes()


class Places:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note(self, tracks: Iterable[tuple[int, View | None]]) -> None:
        """Each track, with the view of the example whose answer holds for it, or with None to erase it for good."""
        for track, view in tracks:
            example = (view.track, view.date) if view else (FORGOTTEN, FORGOTTEN)
            self._database.rows(
                f"INSERT OR IGNORE INTO places (content, orientation, {_WHERE.replace('{0}.', '')}, example_track, "
                f"example_date) SELECT content, orientation, {_WHERE.format('tracks')}, ?, ? FROM {_TRACKS} "
                "WHERE track = ?",
                *(*example, track),
            )
            self._hold(track, *example)

    def apply(self, recording: int, after: int = 0, *, erase: bool = True) -> None:
        """Brings a recording's places to bear on those of its tracks whose ids are above `after`."""
        places = self._database.rows(
            "SELECT example_track, example_date, coalesce(places.orientation, recordings.orientation), "
            f"recordings.orientation, recordings.width, recordings.height, {_WHERE.format('places')} FROM recordings "
            "JOIN places ON places.content IN (recordings.content, sample) WHERE id = ? AND (? OR example_track != ?)",
            *(recording, erase, FORGOTTEN),
        )
        query = f"SELECT track, {_WHERE.format('tracks')} FROM {_TRACKS} WHERE recording = ? AND track > ?"
        tracks = {row[0]: _Stay.of(row[1:]) for row in self._database.rows(query, recording, after)} if places else {}
        for example_track, example_date, then, now, width, height, *where in places:
            place = _Stay.of(where).reoriented(then or 0, now or 0, (width, height))
            for track in _tracks_at(place, tracks):
                self._hold(track, example_track, example_date)

    def allow_forgotten(self, recording: int) -> bool:
        """Lets a scan keep the forgotten faces of a recording again. Returns whether it had any."""
        own = "SELECT content FROM recordings WHERE id = ?1 UNION SELECT sample FROM recordings WHERE id = ?1"
        self._database.rows(f"DELETE FROM places WHERE content IN ({own}) AND example_track = ?2", recording, FORGOTTEN)
        return bool(self._database.value("SELECT changes()"))

    def _hold(self, track: int, example_track: int | None, example_date: float) -> None:
        if example_track == FORGOTTEN:
            self._database.rows("DELETE FROM tracks WHERE id = ?", track)
        else:
            statement = "INSERT OR IGNORE INTO followers SELECT id, ?, ? FROM tracks WHERE id = ?"
            self._database.rows(statement, example_track, example_date, track)


@dataclass(frozen=True)
class _Stay:
    """When and where a face was."""

    start: float
    end: float
    times: Floats  # (n,) None are known of a track that format 1 stored, which has one typical box.
    centres: Floats  # (n, 2), or (1, 2) with no times
    size: float

    @classmethod
    def of(cls, row: Sequence[Any]) -> Self:
        start, end, *box, packed = row
        path = np.frombuffer(packed, "<f4").reshape(-1, 5)
        boxes = path[:, 1:] if len(path) else np.array([box], np.float32)
        return cls(start, end, path[:, 0], boxes[:, :2] + boxes[:, 2:] / 2, max(1, float(boxes[:, 2:].mean())))

    def reoriented(self, then: int, now: int, stored_size: tuple[int, int]) -> "_Stay":
        """For a picture whose tags have turned it since."""
        if then == now:
            return self
        (to_then, size_then), (to_now, size_now) = _upright(then, stored_size), _upright(now, stored_size)
        centres = (self.centres - size_then / 2) @ to_then @ to_now.T + size_now / 2
        return _Stay(self.start, self.end, self.times, centres, self.size)

    def coincides(self, other: "_Stay") -> bool:
        """Another scan cuts tracks elsewhere. Of the pieces that cover a stay, one shares at least a third of it."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared >= min(self.end - self.start, other.end - other.start) / 3

    def gap(self, other: "_Stay") -> float:
        """Between the two faces while both are in view, in widths of the smaller."""
        times = np.linspace(max(self.start, other.start), min(self.end, other.end), 33)
        pixels = np.linalg.norm(self._at(times) - other._at(times), axis=-1)
        # A lone box holds for one instant, and nobody knows which.
        typical = np.median(pixels) if len(self.times) and len(other.times) else pixels.min()
        return float(typical) / min(self.size, other.size)

    def _at(self, times: Floats) -> Floats:
        if not len(self.times):
            return self.centres
        return np.column_stack([np.interp(times, self.times, axis) for axis in self.centres.T])


def _upright(orientation: int, stored_size: tuple[int, int]) -> tuple[Floats, Floats]:
    """The (2, 2) matrix that turns a stored picture upright about its middle, and the size that it has then."""
    flips = np.diag([-1.0 if orientation & FLIP_ACROSS else 1.0, -1.0 if orientation & FLIP_DOWN else 1.0])
    matrix = flips[:, ::-1] if orientation & TRANSPOSE else flips
    return matrix, np.abs(matrix) @ stored_size


def _tracks_at(place: _Stay, tracks: dict[int, _Stay]) -> list[int]:
    """Those whose middle lies within its face. Of any that are in view together, only the nearest can be that face."""
    gaps = {track: place.gap(stay) for track, stay in tracks.items() if place.coincides(stay)}
    found: list[int] = []
    for track in sorted(gaps, key=gaps.__getitem__):
        if gaps[track] < 0.5 and not any(tracks[track].coincides(tracks[nearer]) for nearer in found):
            found.append(track)
    return found if len(place.times) else found[:1]  # A lone box vouches for one instant, and so for one track.
