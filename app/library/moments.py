"""From named tracks to moments: the stretches of a recording in which one person is in view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path

import numpy as np

from app.faces.odds import SURE
from app.faces.view import View
from app.library.dates import DatedBy, local_date
from app.library.footage import Footage
from app.library.hindsight import Naming
from app.library.stitching import LONGEST_GAP
from app.media.frame import Box
from app.naming.labels import NOBODY

# What is known of a track. `start` and `end` are its moment's, and so is `moment`: the id of its clearest track.
VERDICT = np.dtype(
    [(field, "<i8") for field in ("id", "recording", "person", "suggestion", "group", "moment")]
    + [("start", "<f8"), ("end", "<f8"), ("box", "<i4", 4), ("clarity", "<f4"), ("odds", "<f4"), ("sure", "?")]
)
_APART = 1e7  # seconds between recordings, when all are laid on one line
_ROUNDING = 0.005  # seconds that may be lost there


@dataclass(frozen=True, slots=True)
class Moment:
    """A stretch of one file in which one person is in view."""

    file: Path
    start: float  # seconds into the file
    end: float  # both are 0 for a photo
    name: str | None
    group: int | None  # of a face with no name
    box: Box  # a typical one
    date: float  # when it was shot, in seconds since 1970
    missing: bool  # the file is not there now
    id: int
    recording: int
    utc_offset: int = 0  # seconds, where it was shot
    dated_by: DatedBy = "file"
    suggestion: str | None = None  # who a face with no name may be

    @property
    def local_date(self) -> datetime:
        return local_date(self.date, self.utc_offset)

    @property
    def is_photo(self) -> bool:
        return self.end == 0


@dataclass(frozen=True)
class Query:
    """All the people that it describes have to be in view together. If it describes none, everybody is wanted."""

    names: Sequence[str] = ()
    like: View | None = None  # a face, enrolled or not
    group: int | None = None
    unknown: bool = False  # anybody with no name
    since: float | None = None  # seconds since 1970, by each shot's own clock
    until: float | None = None  # the first instant that is left out
    recording: int | None = None
    ignored: bool = False  # look among the faces that the user has ignored
    without: Sequence[str] = ()  # names of people who must not be in view


def verdicts_of(footage: Footage, naming: Naming) -> np.ndarray:
    """(tracks,) of VERDICT. A person's tracks make one moment across short gaps in which nobody else comes."""
    tracks, verdicts = footage.tracks, np.zeros(len(footage), VERDICT)
    for field in "id", "recording", "start", "end", "box":
        verdicts[field] = tracks[field]
    verdicts["person"], verdicts["suggestion"], verdicts["group"] = naming.people, naming.suggestions, naming.groups
    verdicts["clarity"], verdicts["odds"] = footage.clarities, naming.odds
    verdicts["sure"] = (naming.people != NOBODY) & (naming.odds >= SURE)
    if not len(verdicts):
        return verdicts
    loose = np.where((naming.people == NOBODY) & (naming.groups == NOBODY), tracks["id"], 0)  # each is its own moment
    whose = np.column_stack([tracks["recording"], naming.people, naming.groups, loose])
    order = np.lexsort((tracks["start"], *whose.T[::-1]))
    verdicts, whose = verdicts[order], whose[order]
    offsets = _APART * np.cumsum(np.r_[0, (whose[1:] != whose[:-1]).any(axis=1)])
    gaps = (verdicts["start"] + offsets)[1:] - np.maximum.accumulate(verdicts["end"] + offsets)[:-1]
    starts = verdicts["start"] + _APART * np.unique(verdicts["recording"], return_inverse=True)[1]
    before_gap, after_gap = np.sort(starts).searchsorted([starts[1:] - gaps - _ROUNDING, starts[1:] - _ROUNDING])
    begins = np.r_[True, (gaps > LONGEST_GAP) | (after_gap > before_gap)]
    firsts, moments = np.flatnonzero(begins), np.cumsum(begins) - 1
    verdicts["moment"] = verdicts["id"][np.lexsort((-verdicts["clarity"], moments))[firsts]][moments]
    verdicts["start"] = verdicts["start"][firsts][moments]
    verdicts["end"] = np.maximum.reduceat(verdicts["end"], firsts)[moments]
    return verdicts


def together(wanted: list[np.ndarray]) -> np.ndarray:
    """Each of `wanted` holds one person's moments. Returns them all, cut down to when everybody is in view."""
    found = list(wanted)
    for index in range(len(found)):
        for others in wanted[:index] + wanted[index + 1 :]:
            found[index] = np.array(list(_during(found[index], others)), VERDICT)
    moments = np.concatenate(found)
    return moments[np.unique(moments[["id", "start"]], return_index=True)[1]] if len(found) > 1 else moments


def apart(moments: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The moments, cut down to when none of the others is in view. What is left must be longer than a blink."""
    spans, shared = _spans(others), np.isin(moments["recording"], others["recording"])
    parts = []
    for moment in moments[shared]:
        edges = [-np.inf, *chain(*spans[moment["recording"]]), np.inf]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            part = moment.copy()
            part["start"], part["end"] = max(first, moment["start"]), min(last, moment["end"])
            if part["end"] - part["start"] > LONGEST_GAP or (part == moment and part["end"]):
                parts.append(part)
    return np.concatenate([moments[~shared], np.array(parts, VERDICT)])


def _spans(moments: np.ndarray) -> dict[int, list[list[float]]]:
    """By recording, the start and end of each stretch in which any of them is in view."""
    spans: dict[int, list[list[float]]] = {}
    for recording, start, end in sorted(moments[["recording", "start", "end"]].tolist()):
        known = spans.setdefault(recording, [])
        if known and start <= known[-1][1]:
            known[-1][1] = max(known[-1][1], end)
        else:
            known.append([start, end])
    return spans


def _during(moments: np.ndarray, others: np.ndarray) -> Iterator[np.void]:
    spans = _spans(others)
    for moment, (recording, start, end) in zip(moments, moments[["recording", "start", "end"]].tolist(), strict=True):
        for first, last in spans.get(recording, ()):
            if (first < end and start < last) or end == 0:
                part = moment.copy()
                part["start"], part["end"] = max(first, start), min(last, end)
                yield part
