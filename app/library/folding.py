"""One shot counts once, though it may be several recordings: a Live Photo, or a picture and its smaller copies.

Nothing is erased or merged. A copy keeps its tracks and answers, and searches pass over what it merely repeats.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from app.library.content import THUMBNAIL
from app.library.places import FORGOTTEN
from app.naming.labels import NOBODY
from app.store.database import Database

TOLERANCE = 2  # grey levels, in any pixel of two thumbnails. More folds rougher copies, and then the frames of a burst.
_COARSE = 4  # pixels across, of the thumbnails by which candidates are found
_SAME_LENGTH = 0.2  # seconds
_FORGOTTEN_IN = (
    "(SELECT id FROM recordings JOIN places ON places.content IN (recordings.content, sample) "
    f"WHERE example_track = {FORGOTTEN})"
)


class _Shot(NamedTuple):
    recording: int
    identity: str
    pixels: int
    thumbnail: bytes
    duration: float | None
    date: float | None  # its local time, if its tags tell


def fold(database: Database) -> None:
    """Notes for each copy its original: the best recording of that shot."""
    with database.transaction():
        rows = database.rows(
            "SELECT id, identity, pixels, thumbnail, duration, iif(dated_by = 'tags', date + utc_offset, NULL) "
            "FROM shots JOIN recordings ON id = recording ORDER BY duration IS NOT 0, pixels DESC, id DESC"
        )
        shots, best = [_Shot(*row) for row in rows], dict[str, int]()
        # Each goes to an earlier shot, so two frames of a burst are not joined by a copy that resembles both.
        originals = [best.setdefault(shot.identity, index) for index, shot in enumerate(shots)]
        for copy, original in _resized(shots):
            originals[copy] = min(originals[copy], original)
        for index, original in enumerate(originals):
            originals[index] = originals[original]
        database.run_for_each(
            "UPDATE shots SET original = nullif(?1, ?2) WHERE recording = ?2 AND original IS NOT nullif(?1, ?2)",
            [(shots[original].recording, shots[copy].recording) for copy, original in enumerate(originals)],
        )
        # A thumbnail may show somebody who was forgotten. The copies that it has told stay copies without it.
        database.rows(
            "UPDATE shots SET identity = (SELECT identity FROM shots AS best WHERE best.recording = shots.original) "
            f"WHERE original IS NOT NULL AND (recording IN {_FORGOTTEN_IN} OR original IN {_FORGOTTEN_IN})"
        )
        database.rows(f"UPDATE shots SET thumbnail = x'' WHERE recording IN {_FORGOTTEN_IN}")


def _resized(shots: list[_Shot]) -> Iterator[tuple[int, int]]:
    """The index of each smaller copy, and of the larger picture that it is most like."""
    by_length = defaultdict(list)
    for index, shot in enumerate(shots):
        by_length[len(shot.thumbnail)].append(index)
    by_length.pop(0, None)
    for indices in (indices for indices in by_length.values() if len(indices) > 1):
        from scipy.spatial import KDTree

        thumbnails = np.array([np.frombuffer(shots[index].thumbnail, np.uint8) for index in indices])
        coarse = thumbnails.reshape(len(indices), -1, THUMBNAIL // _COARSE, _COARSE, THUMBNAIL // _COARSE).mean((2, 4))
        tree, pixels = KDTree(coarse.reshape(len(indices), -1)), np.array([shots[index].pixels for index in indices])
        for row in np.flatnonzero(pixels < pixels.max()):
            near = np.array(tree.query_ball_point(tree.data[row], TOLERANCE, p=np.inf))
            near = near[pixels[near] > pixels[row]]  # The frames of a burst have one size.
            gaps = np.abs(thumbnails[near].astype(int) - thumbnails[row]).max(axis=1)
            copy = indices[row]
            alike = (indices[other] for other in near[gaps.argsort()][: (gaps <= TOLERANCE).sum()])
            yield from islice(((copy, other) for other in alike if _agree(shots[copy], shots[other])), 1)


def _agree(one: _Shot, other: _Shot) -> bool:
    same_date = None in (one.date, other.date) or one.date == other.date
    return same_date and abs((one.duration or 0) - (other.duration or 0)) < _SAME_LENGTH


def without_ignored(moments: np.ndarray, ignored: np.ndarray, originals: Mapping[int, int]) -> np.ndarray:
    """A copy does not bring back somebody who was ignored in its original. Both are of VERDICT."""
    gone, keep = set(ignored[["recording", "person"]].tolist()), np.ones(len(moments), bool)
    copies = np.isin(moments["recording"], list(originals))
    keep[copies] = [
        (originals[of], person) not in gone for of, person in moments[copies][["recording", "person"]].tolist()
    ]
    return moments.compress(keep)


def without_repeats(moments: np.ndarray, originals: Mapping[int, int], *, keep_unnamed: bool) -> np.ndarray:
    """Of a copy's moments, only those stay whose person its original lacks. Both are of VERDICT."""
    shown = moments[np.isin(moments["recording"], list(originals.values()))][["recording", "person"]].tolist()
    first = {each: each[0] for each in shown}  # by shot and person, the recording that stays
    keep = np.ones(len(moments), bool)
    for row in np.flatnonzero(np.isin(moments["recording"], list(originals))):
        recording, person = int(moments["recording"][row]), int(moments["person"][row])
        is_first = first.setdefault((originals[recording], person), recording) == recording
        keep[row] = is_first and (person != NOBODY or keep_unnamed)
    return moments.compress(keep)
