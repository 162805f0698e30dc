"""Where in which recording the user answered for a face, drew one or forgot one. A place holds nothing of the face.

Tracks last only until their recording is scanned again. Places outlast that, and find the new tracks by time and box.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from app.faces.geometry import Rect
from app.learn.arrays import Floats
from app.media.frame import Box
from app.store.database import Database

# In place of an example's track. SORTED comes with the date of its action, and DRAWN with that of the drawing.
FORGOTTEN, SORTED, DRAWN = 0, -1, -2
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

    def note(self, tracks: Iterable[int], example_track: int | None, example_date: float) -> None:
        """Has an example's answer hold for these tracks, now and after any later scan."""
        for track in tracks:
            self._database.rows(
                f"INSERT OR IGNORE INTO places (content, orientation, {_WHERE.replace('{0}.', '')}, example_track, "
                f"example_date) SELECT content, orientation, {_WHERE.format('tracks')}, ?, ? FROM {_TRACKS} "
                "WHERE track = ?",
                *(example_track, example_date, track),
            )
            self._hold(track, example_track, example_date)

    def apply(self, recording: int, after: int = 0, *, erase: bool = True) -> None:
        """Brings a recording's places to bear on those of its tracks whose ids are above `after`."""
        places = [each for each in self._places(recording) if erase or each[0] != FORGOTTEN]
        tracks = self._tracks(recording, after) if places else {}
        for example_track, example_date, place in places:
            for track in _tracks_at(place, tracks):
                self._hold(track, example_track, example_date)

    def sorted_at(self, date: float) -> list[int]:
        """The tracks that the action of that date ignored, brought back or joined."""
        query = "SELECT track FROM followers WHERE example_track = ? AND example_date = ?"
        return [track for (track,) in self._database.rows(query, SORTED, date)]

    def drawn(self, recording: int) -> list[Rect]:
        """The faces that the user has marked in a photo."""
        places = [place for example_track, _, place in self._places(recording) if example_track == DRAWN]
        return [Rect.around(tuple(place.centres[0].tolist()), place.size, place.size) for place in places]

    def is_taken(self, recording: int, box: Box) -> bool:
        """Whether a photo has a track at that place."""
        return bool(_tracks_at(_Stay.of((0, 0, *box, b"")), self._tracks(recording)))

    def _places(self, recording: int) -> list[tuple[int, float, "_Stay"]]:
        """Each with its example's track and date."""
        rows = self._database.rows(
            "SELECT example_track, example_date, coalesce(places.orientation, recordings.orientation), "
            f"recordings.orientation, recordings.width, recordings.height, {_WHERE.format('places')} FROM recordings "
            "JOIN places ON places.content IN (recordings.content, sample) WHERE id = ?",
            recording,
        )
        return [
            (example_track, example_date, _Stay.of(where).reoriented(then or 0, now or 0, (width, height)))
            for example_track, example_date, then, now, width, height, *where in rows
        ]

    def _tracks(self, recording: int, after: int = 0) -> dict[int, "_Stay"]:
        query = f"SELECT track, {_WHERE.format('tracks')} FROM {_TRACKS} WHERE recording = ? AND track > ?"
        return {row[0]: _Stay.of(row[1:]) for row in self._database.rows(query, recording, after)}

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
