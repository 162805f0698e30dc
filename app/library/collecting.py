"""From the scenes of a recording to tracks that hold one person each."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from app.faces.network import Network, embeddings
from app.faces.view import View
from app.learn.arrays import Mask
from app.library.track import Track, soundness
from app.media.frame import Box
from app.naming.belief import clarity
from app.tracking.scene import Scene

LONGEST = 30  # seconds, after which a track is carried on as another. That bounds the views in memory.
LONGEST_GAP = 0.9  # seconds for which a face may be missed, or hidden, and still count as in view if nobody else comes
LEAST_WEIGHT = 0.05  # of the poorest view in a mean


@dataclass
class _Step:
    """A view, and the frames from its own up to the next view's."""

    view: View
    box: Box
    start: float
    first_frame_end: float = math.nan
    end: float = math.nan


@dataclass
class Collector:
    """Takes the scenes of one recording, in order."""

    network: Network
    end: float = 0  # of the last frame, once finished
    _tracks: list[Track] = field(default_factory=list)
    _open: dict[int, list[_Step]] = field(default_factory=dict)  # by the tracker's number
    _shown: list[_Step] = field(default_factory=list)  # in the last frame, whose end is not known yet
    _times: tuple[float, ...] = ()  # of the last two frames

    def add(self, scene: Scene) -> None:
        self._end_frame(scene.time)
        in_view = {face.track for face in scene.faces}
        replaced = self._open.keys() - in_view if in_view - self._open.keys() else set()  # as at a cut and back
        for number, steps in list(self._open.items()):
            over = scene.time - steps[-1].end > LONGEST_GAP or scene.time - steps[0].start >= LONGEST
            if over or number in replaced or number in scene.false_tracks:
                self._close(number, false=number in scene.false_tracks)
        for face in scene.faces:
            steps = self._open.setdefault(face.track, [])
            if face.fresh or not steps:
                steps.append(_Step(face.view, face.box, scene.time))
            self._shown.append(steps[-1])
        self._times = (*self._times[-1:], scene.time)

    def finish(self) -> list[Track]:
        """The last frame lasts as long as the one before it did, and a photo no time."""
        if self._times:
            self.end = 2 * self._times[-1] - self._times[0]
            self._end_frame(self.end)
        for number in list(self._open):
            self._close(number, false=False)
        return sorted(self._tracks, key=lambda track: (track.start, track.number))

    def _end_frame(self, time: float) -> None:
        for step in self._shown:
            step.end = time
            if math.isnan(step.first_frame_end):
                step.first_frame_end = time
        self._shown = []

    def _close(self, number: int, false: bool) -> None:
        steps = self._open.pop(number)
        for first, last, doubtful in _pieces(self.network, [step.view for step in steps], false):
            piece = steps[first:last]
            # Where a track is cut, nobody knows in which of the frames before the next view the person changed.
            end = piece[-1].first_frame_end if false or last < len(steps) else piece[-1].end
            best = max(piece, key=lambda step: clarity(step.view))
            mean = _mean([step.view for step in piece])
            path = tuple((step.start, step.box) for step in piece)
            self._tracks.append(Track(number, piece[0].start, end, best.box, best.view, mean, doubtful, path))


def _pieces(network: Network, views: list[View], false: bool) -> list[tuple[int, int, bool]]:
    """Runs of views in which no two are of different people, each with whether it is doubtful.

    Cutting from the front gives a blend to the person before it, and cutting from the back to the one after. With both
    sets of cuts it is a piece of its own, which is doubtful since it lies on both sides of a cut.
    """
    points, count = network.points(views), len(views)
    apart = points.distances(points)
    flaws = np.maximum(points.turns, 1 - soundness(points))
    reaches = network.distances.hindsight
    clash = apart > reaches.one_track + reaches.flawed * np.maximum.outer(flaws, flaws)
    forwards = _cuts(clash)
    backwards = [count - cut for cut in _cuts(clash[::-1, ::-1])]
    if false:  # It ended as somebody else, so only what is very like its beginning is to be trusted.
        unlike = np.flatnonzero(apart[0] > network.distances.likely_same)
        trusted = min([count, *unlike[:1].tolist(), *backwards])
    cuts = sorted({0, *forwards, *backwards, count, *([trusted] if false else [])})
    return [(a, b, (a in backwards and b in forwards) or (false and a >= trusted)) for a, b in pairwise(cuts)]


def _cuts(clash: Mask) -> list[int]:
    """Before each view that clashes with one since the last cut."""
    cuts = [0]
    for index in range(1, len(clash)):
        if clash[index, cuts[-1] : index].any():
            cuts.append(index)
    return cuts[1:]


def _mean(views: list[View]) -> View:
    weights = [max(LEAST_WEIGHT, view.quality) for view in views]
    turn, quality = np.average([(view.turn, view.quality) for view in views], axis=0, weights=weights).tolist()
    embedding = np.average(embeddings(views), axis=0, weights=weights).astype(np.float32)
    return View(embedding, turn, quality, b"")
