"""From the scenes of a recording to tracks that hold one person each."""

import math
from dataclasses import dataclass, field, replace

from app.faces.geometry import Rect
from app.faces.network import Network
from app.faces.view import View
from app.library.stitching import LONGEST_GAP, mean_view, stitch
from app.library.track import Track
from app.media.frame import Box
from app.tracking.scene import Scene
from app.tracking.track import SOONEST

LONGEST = 30  # seconds, after which a track is carried on as another. That bounds the views in memory.
JITTER = 0.1  # face sizes by which the box of a motionless face may wander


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
    until: float = math.inf  # the time from which scenes only tell more of the faces that were seen before
    end: float = 0  # of the last frame, once finished
    _tracks: list[Track] = field(default_factory=list)
    _open: dict[int, list[_Step]] = field(default_factory=dict)  # by the tracker's number
    _shown: list[_Step] = field(default_factory=list)  # in the last frame, whose end is not known yet
    _places: dict[int, Rect] = field(default_factory=dict)  # where each number began
    _moved: set[int] = field(default_factory=set)
    _times: tuple[float, ...] = ()  # of the last two frames

    def add(self, scene: Scene) -> None:
        self._end_frame(scene.time)
        in_view = {face.track for face in scene.faces}
        replaced = self._open.keys() - in_view if in_view - self._open.keys() else set()  # as at a cut and back
        for number, steps in list(self._open.items()):
            over = scene.time - steps[-1].end > LONGEST_GAP or scene.time - steps[0].start >= LONGEST
            over |= steps[0].start < self.until <= scene.time
            if over or number in replaced or number in scene.false_tracks:
                self._close(number, sound_until=scene.false_tracks.get(number, math.inf))
        for face in scene.faces:
            place = self._places.setdefault(face.track, Rect(*face.box))
            if face.has_moved or math.dist(place.centre, Rect(*face.box).centre) > JITTER * place.size:
                self._moved.add(face.track)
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
            self._close(number)
        tracks = [track for track in stitch(self.network, self._tracks) if track.start < self.until]
        still = {track.number for track in tracks if track.end - track.start > LONGEST_GAP} - self._moved
        return [replace(track, still=track.number in still) for track in tracks]

    def _end_frame(self, time: float) -> None:
        for step in self._shown:
            step.end = time
            if math.isnan(step.first_frame_end):
                step.first_frame_end = time
        self._shown = []

    def _close(self, number: int, sound_until: float = math.inf) -> None:
        """A track that ended as somebody else is doubtful after the date of its last sound view."""
        steps = self._open.pop(number)
        sound = [step for step in steps if step.view.date <= sound_until]
        for piece in filter(None, (sound, steps[len(sound) :])):
            # Where a track is cut, the person may have changed in any frame after its last view, which came late.
            last_seen = max(piece[0].first_frame_end, piece[-1].first_frame_end - SOONEST)
            end = piece[-1].end if math.isinf(sound_until) else last_seen
            best = max(piece, key=lambda step: (round(step.view.clarity(), 1), min(step.box[3], self.network.chip)))
            mean = mean_view(self.network, [step.view for step in piece])
            path = tuple((step.start, step.box) for step in piece)
            self._tracks.append(Track(number, piece[0].start, end, best.box, best.view, mean, piece is not sound, path))
