"""Which of a camera's tracks are pictures of faces, and which of those somebody is holding up."""

import math
from collections import deque
from dataclasses import replace
from statistics import fmean

import cv2
import numpy as np

from app.faces.geometry import Rect, cut
from app.faces.liveness import Liveness
from app.media.frame import Frame, Pixels
from app.tracking.scene import Scene, TrackedFace

LIVE = 0.1  # the mean probability from which a track is live. Higher stops more pictures, and more people.
JUDGEMENTS = 5  # in that mean. More take a name away later, and less often by mistake.
HELD_AFTER = 3  # judgements, so that one poor view of somebody raises no alert
IN_DOUBT = 0.15  # seconds between judgements while they could change the verdict soon
AWAY = 0.5  # seconds out of view after which a track is judged afresh: a photo may have taken its person's place
TRAVEL = 0.1  # of its size, by which a face must move to show what moves with it
CARRIED, CHANGED = 0.1, 20  # the share of its surroundings that must then have changed, and by how many levels


class PictureCheck:
    """Marks the pictures in the scenes of one source."""

    def __init__(self, liveness: Liveness) -> None:
        self._liveness = liveness
        self._suspects: dict[int, _Suspect] = {}  # by track

    def mark(self, frame: Frame, scene: Scene) -> Scene:
        faces = tuple(self._marked(frame, face) for face in scene.faces)
        self._suspects = {
            track: each for track, each in self._suspects.items() if 0 <= frame.time - each.seen_at < AWAY
        }
        return replace(scene, faces=faces)

    def _marked(self, frame: Frame, face: TrackedFace) -> TrackedFace:
        suspect = self._suspects.get(face.track) or self._suspects.setdefault(face.track, _Suspect(frame.date))
        suspect.seen_at, box = frame.time, Rect(*face.box)
        if suspect.is_due(face.fresh):
            in_profile = face.view.turn >= 1  # The networks take many of those for pictures.
            suspect.judged(None if in_profile else self._liveness.judge(frame.picture.bgr, box, face.roll), frame.date)
        if suspect.picture_since is None:
            return face
        suspect.watch(frame.picture.luma, box)
        return replace(face, picture_since=suspect.picture_since, held_up=suspect.held_up)


class _Suspect:
    """What is known of one track since it came into view. Until the networks have been able to tell, it is live."""

    def __init__(self, date: float) -> None:
        self.seen_at, self._judged_at = 0.0, -math.inf
        self.picture_since: float | None = None
        self._lives = deque[float](maxlen=JUDGEMENTS)  # the latest probabilities
        self._was_live = False  # so it may have a name
        self._passes, self._trusted_until = 0, math.nextafter(date, -math.inf)
        self._carried = False
        self._rest: tuple[Pixels, Rect] | None = None  # a frame's luma, and where the picture was in it

    @property
    def held_up(self) -> bool:
        return self._carried and len(self._lives) >= HELD_AFTER

    def is_due(self, fresh: bool) -> bool:
        """While there is no doubt, each judgement so far earns a second's rest."""
        if self.picture_since is None:
            in_doubt = self._lives[-1] < LIVE if self._lives else fresh
        else:
            in_doubt = fresh or len(self._lives) < JUDGEMENTS
        return self.seen_at - self._judged_at >= (IN_DOUBT if in_doubt else len(self._lives) or 1)

    def judged(self, live: float | None, date: float) -> None:
        self._judged_at = self.seen_at
        if live is not None:
            self._lives.append(live)
            self._passes += live >= LIVE
            if live >= LIVE and self._passes >= JUDGEMENTS:  # Fewer may have been mistakes.
                self._trusted_until = date
        if fmean(self._lives or [1]) >= LIVE:
            self._was_live, self.picture_since, self._carried, self._rest = True, None, False, None
        elif len(self._lives) == JUDGEMENTS or not self._was_live:
            self.picture_since = self._trusted_until

    def watch(self, luma: Pixels, box: Rect) -> None:
        """A portrait on the wall does not move, and a face on a television moves while all around it stays."""
        if self._rest is None:
            self._rest = luma, box
        elif not self._carried and math.dist(box.centre, self._rest[1].centre) > TRAVEL * box.size:
            self._carried, self._rest = _change_around(*self._rest, luma, box) > CARRIED, (luma, box)


def _change_around(earlier: Pixels, earlier_box: Rect, luma: Pixels, box: Rect) -> float:
    """The share that has changed of what lies above and beside a head, where no shoulders or hands are."""
    around, scale = earlier_box.square(3), 16 / earlier_box.size
    area = replace(around, height=around.height / 2)
    (before, (x, y)), (after, _) = cut(earlier, area, scale), cut(luma, area, scale)
    outside = np.ones_like(before)
    for head in earlier_box, box:
        cv2.rectangle(outside, head.square(1.8).moved(-x, -y).scaled(scale).rounded(), 0, cv2.FILLED)
    changes = cv2.absdiff(before, after)[outside > 0]
    return float(np.mean(changes > CHANGED)) if changes.size else 1
