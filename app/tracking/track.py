"""One face from frame to frame: where it will be, what its pixels say, and when it needs another embedding."""

import math
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from app.faces.detector import Detection
from app.faces.geometry import Rect, cut
from app.faces.odds import SURE, UNLIKE
from app.faces.view import CLEAR
from app.media.frame import Pixels
from app.tracking.looks import Look, Looks
from app.tracking.patch import Patch, is_unchanged, upheaval
from app.tracking.scene import TrackedFace

SAME_PIXELS = 0.9  # the correlation from which a face is followed unseen by the detector. Higher costs more.
# The changes in a face and its shoulders between which the odds that it needs rise from UNLIKE to SURE. Two people at
# one camera differ by more than the first, and usually by more than the second.
STEADY, CUT = 0.1, 0.27
REACH = 3  # face sizes from its predicted place at which a face counts as a cut, and beyond which it is another
VOUCHED_GAP = 0.5  # seconds out of sight after which neither the pixels nor the motion say anything

SOONEST, LATEST = 0.2, 5  # seconds between a track's embeddings
# Between those, one is due when the seconds since the last, times the fall in correlation, come to this. Less notices
# sooner that a face has become another, and learns more views.
PATIENCE = 0.06
BETTER = 1.15  # the factor by which a face must have grown, or come into the clear, to be embedded for that
WELL_SEEN = 2  # perfect looks, or more poor ones, until which a track is less patient

CERTAIN = 0.8  # the detector's score from which it is no pattern on a shirt
MOVE_LASTS = 2  # seconds; a shorter change is somebody walking past a portrait


class Awaited(NamedTuple):
    """A look that another thread is working on."""

    look: Future[Look]
    needed: float  # the log-odds from which it continues its track
    due: float  # It is taken in at a set time, and not when it is ready, so that a replay is repeatable.


class Track:
    look: Look  # the latest. Call `embedded` on a new track.
    _followed: Pixels  # the face's pixels when they were last searched for
    _likeness_to_detected: float  # their correlation with those of the last detection

    def __init__(self, number: int, looks: Looks, luma: Pixels, time: float, face: Detection) -> None:
        self.number, self.looks, self.box = number, looks, face.box
        self.luma: Pixels | None = luma  # of the frame in which it was last seen, while that is of use
        self.started = self.seen_at = self.sought_at = self.embedded_at = self._moved_at = time
        self.awaited: Awaited | None = None
        self.watched = False  # its next look may change who it is taken for
        self._velocity, self._certain, self._margin = 0j, False, math.inf
        self._best_sight = self._seen = 0.0
        self._rest, self._rest_box, self._at_rest_at = Patch.of(luma, face.box), face.box, time
        self._embedded_patch = self._rest

    def expected(self, time: float) -> Rect:
        """Where its motion takes it."""
        shift = self._velocity * min(time - self.seen_at, VOUCHED_GAP)
        return self.box.moved(shift.real, shift.imag)

    def follow(self, luma: Pixels, time: float) -> tuple[Rect, bool]:
        """Where its pixels have gone, and whether they are so alike that it is surely the same face."""
        if is_unchanged(self._followed, cut(luma, self.box)[0]):
            return self.box, self._likeness_to_detected >= SAME_PIXELS
        box, likeness = self._patch.find(luma, self.expected(time))
        self._followed, self._likeness_to_detected = cut(luma, box)[0], likeness
        if likeness < SAME_PIXELS:
            return self.expected(time), False
        return box, self._change(luma, box, likeness) <= STEADY

    def odds_needed(self, luma: Pixels, time: float, box: Rect, shown: float) -> float:
        """The log-odds from which a face continues the track. The less its place and pixels say, the higher.

        Being hidden explains a change, so the change counts only as far as the face is `shown`.
        """
        astray = math.dist(box.centre, self.expected(time).centre) / box.size
        if astray > REACH or self.luma is None:
            return math.inf if astray > REACH else SURE
        change = self._change(luma, box, Patch.of(self.luma, self.box).find(luma, box)[1])
        return float(
            np.interp(math.hypot(change * math.sqrt(shown), CUT * astray / REACH), (STEADY, CUT), (UNLIKE, SURE))
        )

    def is_due(self, time: float) -> bool:
        """Whether a new embedding could tell anything."""
        waited, change = time - self.embedded_at, 1 - self._likeness_to_detected * self._likeness_to_embedded
        # A face that has moved has a reason to look different. One that has been seen poorly has more to tell, and one
        # whose last look barely held up may be turning into somebody else.
        travel = math.dist(self.box.centre, self.look.face.box.centre) / self.box.size
        trust = 0 if self.watched else min(1, self._seen / WELL_SEEN, self._margin / SURE)
        patience = (PATIENCE + min(travel, 2 * PATIENCE)) * trust**2
        return not self.was_just_embedded(time) and (waited >= LATEST or waited * change >= patience)

    def was_just_embedded(self, time: float) -> bool:
        return time + 1e-3 < self.embedded_at + SOONEST

    def is_sought(self, time: float) -> bool:
        """Whether to look for a lost face. That is done in each frame at first, and then less and less often."""
        return self.luma is not None and time - self.sought_at >= (time - self.seen_at) / 3

    @property
    def was_seen_clearly(self) -> bool:
        """Whether one of its looks was good enough to earn a name."""
        return self._best_sight >= CLEAR

    def moved(self, luma: Pixels, time: float, box: Rect) -> None:
        if (elapsed := time - self.seen_at) > 0:
            velocity = (complex(*box.centre) - complex(*self.box.centre)) / elapsed
            self._velocity += (velocity - self._velocity) * elapsed / (elapsed + SOONEST / 2)
        self.box, self.luma, self.seen_at = box, luma, time

    def detected(self, luma: Pixels, time: float, face: Detection, sight: float) -> None:
        """`sight` says how much an embedding would see of the face, from 0 to 1."""
        self.moved(luma, time, face.box)
        self._patch, self._likeness_to_detected = Patch.of(luma, face.box), 1.0
        self._likeness_to_embedded = self._embedded_patch.find(luma, face.box)[1]
        self._followed, self._sight, self.roll = cut(luma, face.box)[0], sight, face.roll
        self._certain |= face.score >= CERTAIN
        self.watched |= sight > BETTER * self._best_sight
        self._notice_movement(luma, time)

    def embedding(self, time: float) -> None:
        """The face that was last detected is being embedded."""
        self._embedded_patch, self._likeness_to_embedded, self.embedded_at = self._patch, 1.0, time
        self.watched = False
        self._best_sight, self._seen = max(self._best_sight, self._sight), self._seen + self._sight**2

    def embedded(self, time: float, look: Look, margin: float) -> None:
        """`margin` is that by which the look holds up against the earlier ones."""
        self.look, self._fresh_at, self.awaited = look, time, None
        self.watched |= margin < min(2 * SURE, self._margin - 1)  # It is drifting.
        self._margin = margin
        self.looks.add(look)

    def become(self, number: int, looks: Looks) -> None:
        """Goes on as a new track, since its face has turned into somebody else's. Call `embedded` next."""
        self.number, self.looks, self._margin = number, looks, math.inf
        self.started = self._moved_at = self.seen_at
        self._best_sight, self._seen = self._sight, self._sight**2

    def still_for(self) -> float:
        return self.seen_at - self._moved_at

    def tracked(self, picture: Rect) -> TrackedFace:
        box, fresh = self.box.within(picture).rounded(), self._fresh_at == self.seen_at
        has_moved = self._moved_at > self.started
        return TrackedFace(
            self.number, box, self.look.view, fresh, self._certain, self.still_for(), has_moved, roll=self.roll
        )

    def _change(self, luma: Pixels, box: Rect, likeness: float) -> float:
        """A cut changes both the face and what is around it. A turn or a passer-by changes only one."""
        return (
            math.inf if self.luma is None else math.sqrt(upheaval(self.luma, self.box, luma, box) * abs(1 - likeness))
        )

    def _notice_movement(self, luma: Pixels, time: float) -> None:
        box, likeness = self._rest.find(luma, self._rest_box)
        if likeness >= SAME_PIXELS and math.dist(box.centre, self._rest_box.centre) < 0.05 * box.size:
            self._at_rest_at = time
        elif time >= self._at_rest_at + MOVE_LASTS:
            self._rest, self._rest_box, self._at_rest_at, self._moved_at = self._patch, self.box, time, time
