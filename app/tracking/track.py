"""One face from frame to frame, and whether the next face in its place is the same person."""

import math
from concurrent.futures import Future

import numpy as np

from app.faces.detector import Detection
from app.faces.geometry import Rect, cut
from app.media.frame import Pixels
from app.tracking.looks import SHARP, SPOILT, Look, Looks
from app.tracking.patch import Patch, is_unchanged, upheaval
from app.tracking.scene import TrackedFace

# Correlations between a face's pixels now and earlier. Higher ones look again more often, and cost more.
SAME_PIXELS = 0.9  # Only above this is a face followed unseen by the detector.
# Two people at one camera can be that alike. So after a fall of JOLT in one frame, the head and shoulders must agree.
JOLT, CUT = 0.01, 0.3  # the second is an `upheaval`
# Seconds between embeddings, by that correlation since the last. Shorter ones name a face sooner as it turns to the
# camera, notice sooner that it has become another, and learn more views.
EAGER = 0.2
LIKENESSES, INTERVALS = (0.8, 0.92, 0.96, 0.99), (EAGER, 0.8, 2.0, 5.0)
MOVED, MOVING_PATIENCE = 0.06, 2.5  # A face that has moved by this share of its size has a reason to look different.
AWAITED_FOR = 0.2  # seconds. Longer lets a replay run further ahead of the embedding, and checks a name later.
YOUNG = 0.5  # seconds for which a new track is eager while its views are unclear
# A track under strain may be turning into somebody else. It is eager while that grows, and impatient near the limit.
DRIFTING, STRAINED = 7, 2.5

CHANGES = (0.08, 0.14, 0.2, 0.3, 0.4)  # of the pixels, at which a face needs each of the JUMPS to continue a track
JUMPS = (-3.5, -1, 1, 2.7, 4.7)  # log-odds
USUAL_STEP = 0.2  # seconds between frames for which those hold; in less time, less may change
VOUCHED_GAP = 0.5  # seconds out of sight after which the pixels prove nothing
CERTAIN = 0.8  # the detector's score from which it is no pattern on a shirt
MOVE_LASTS = 2  # seconds; a shorter change is somebody walking past a portrait


class Track:
    _followed: Pixels  # the face's pixels when they were last searched for
    _likeness_to_detected: float  # their correlation with those of the last detection

    def __init__(self, number: int, luma: Pixels, time: float, look: Look) -> None:
        face = look.face
        self.number = number
        self.box = face.box
        self.luma: Pixels | None = luma  # of the frame in which it was last seen, while that is of use
        self.started = self.seen_at = self.embedded_at = self._moved_at = time
        self._certain, self._patience = False, 0.0
        self._awaited: tuple[float, Future[Look]] | None = None  # with the time at which it is taken
        self.looks, self._margin = Looks(look), math.inf
        self._rest, self._rest_box, self._at_rest_at = Patch.of(luma, face.box), face.box, time
        self.detected(luma, time, face)
        self.embedded(time, look)

    def follow(self, luma: Pixels) -> tuple[Rect, bool]:
        """Where its pixels have gone, and whether they are so alike that it is surely the same face."""
        pixels, _ = cut(luma, self.box)
        if is_unchanged(self._followed, pixels):
            return self.box, self._likeness_to_detected >= SAME_PIXELS
        box, likeness = self._patch.find(luma, self.box)
        self._followed, _ = cut(luma, box)
        jolted, self._likeness_to_detected = likeness < self._likeness_to_detected - JOLT, likeness
        return box, likeness >= SAME_PIXELS and not (jolted and self._is_cut(luma, box))

    def overdue(self, time: float) -> float:
        """Seconds by which it wants a new embedding; negative until then."""
        if self._awaited:
            return -math.inf
        likeness = self._likeness_to_detected * self._likeness_to_embedded
        travel = math.dist(self.box.centre, self.look.face.box.centre) / self.box.size
        patience = self._patience * (MOVING_PATIENCE if travel > MOVED else 1)
        interval = patience * float(np.interp(likeness, LIKENESSES, INTERVALS))
        return time + 1e-3 - self.embedded_at - max(EAGER, interval)

    def flows_into(self, luma: Pixels, face: Detection) -> bool:
        """Whether the face is so like the last frame's that it needs no embedding to prove it."""
        return self._likeness(luma, face) >= SAME_PIXELS and not self._is_cut(luma, face.box)

    def odds_needed(self, luma: Pixels, time: float, look: Look, crowded: bool) -> float:
        """The log-odds from which this face continues the track."""
        face = look.face
        if crowded or self.luma is None or face.box.overlap(self.box) < 0.3:
            return JUMPS[-1]
        qualities = look.view.quality, self.look.view.quality
        if self.flows_into(luma, face):  # It may be passing behind a hand.
            return JUMPS[0] - SPOILT * (1 - min(qualities)) ** 2
        step = max(time - self.seen_at, 1 / 30)
        unlike = 4 * (1 - min(1, self._likeness(luma, face))) * max(1, USUAL_STEP / step)
        change = upheaval(self.luma, self.box, luma, face.box) * math.sqrt(unlike)
        # Two poor embeddings are far apart from noise alone, so for them the pixels count for more.
        noise = 5 * (1 - max(qualities)) if change < CHANGES[-2] else 0
        return float(np.interp(change, CHANGES, JUMPS)) - noise

    def moved(self, luma: Pixels, time: float, box: Rect) -> None:
        self.box, self.luma, self.seen_at = box, luma, time

    def detected(self, luma: Pixels, time: float, face: Detection) -> None:
        self.moved(luma, time, face.box)
        self._patch, self._likeness_to_detected = Patch.of(luma, face.box), 1.0
        self._followed, _ = cut(luma, face.box)
        self.roll = face.roll
        self._certain |= face.score >= CERTAIN
        if time > self.started:
            self._likeness_to_embedded = self._embedded_patch.find(luma, face.box)[1]
            self._notice_movement(luma, time)

    def embedded(self, time: float, look: Look) -> None:
        """Call `detected` first."""
        self._embedded_patch, self._likeness_to_embedded = self._patch, 1.0
        self._take(time, look)

    @property
    def settled(self) -> bool:
        """Whether its next embedding is a matter of routine, which can come a little late."""
        return self._patience == 1

    def await_look(self, time: float, look: Future[Look]) -> None:
        """In place of `embedded`, for a look that another thread is working on."""
        self._embedded_patch, self._likeness_to_embedded = self._patch, 1.0
        self._awaited = time + AWAITED_FOR, look

    def collect(self, time: float) -> None:
        """Takes an awaited look at its set time, and not when it is ready, so that a replay is repeatable."""
        if self._awaited and time >= self._awaited[0]:
            look = self._awaited[1].result()
            if self.looks.last_of_another(look):  # This frame's own embedding will decide.
                self._awaited, self._patience = None, 0
            else:
                self._take(time, look)

    def still_for(self) -> float:
        return self.seen_at - self._moved_at

    def tracked(self, picture: Rect) -> TrackedFace:
        box = self.box.within(picture).rounded()
        fresh, has_moved = self.embedded_at == self.seen_at, self._moved_at > self.started
        view, frontal = self.look.view, self.look.frontal
        return TrackedFace(
            self.number, box, view, fresh, self._certain, self.still_for(), has_moved, frontal, self.roll
        )

    def _take(self, time: float, look: Look) -> None:
        self.look, self.embedded_at, self._awaited = look, time, None
        margin = float(self.looks.margins(look).min())
        drifting, self._margin = margin < min(DRIFTING, self._margin - 1.5), margin
        unclear = look.view.quality < SHARP or look.view.turn > 0.5
        eager = drifting or (unclear and time + EAGER < self.started + YOUNG)
        self._patience = 0 if eager else 0.25 if margin < STRAINED else 1
        self.looks.add(look)

    def _is_cut(self, luma: Pixels, box: Rect) -> bool:
        return self.luma is None or upheaval(self.luma, self.box, luma, box) > CUT

    def _likeness(self, luma: Pixels, face: Detection) -> float:
        """Of a face to this one when it was last seen."""
        return -1 if self.luma is None else Patch.of(self.luma, self.box).find(luma, face.box)[1]

    def _notice_movement(self, luma: Pixels, time: float) -> None:
        box, likeness = self._rest.find(luma, self._rest_box)
        if likeness >= SAME_PIXELS and math.dist(box.centre, self._rest_box.centre) < 0.05 * box.size:
            self._at_rest_at = time
        elif time >= self._at_rest_at + MOVE_LASTS:
            self._rest, self._rest_box, self._at_rest_at, self._moved_at = self._patch, self.box, time, time
