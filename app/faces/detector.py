"""What the two detectors have in common."""

import cmath
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from app.faces.geometry import Rect, cut
from app.learn.arrays import Floats
from app.media.frame import Pixels

MAX_FACES = 64  # in a frame of video; the largest are kept
SAME_PLACE = 0.6  # the overlap from which two boxes are on one face
GREY = 128  # of what lies beyond the picture's edge

SURE = 0.91  # a score that no upside-down face gets; higher costs time, lower takes faces the wrong way up
LIKELY = 0.85  # the least score of a tilted face; lower finds faces in patterns
UNSEEN = 0.5  # stands for the score of a look that finds nothing
CLEARLY_BETTER = 0.015  # by which a tilted look must beat an upright one

QUARTER, STEPS = math.pi / 2, 12
STEP = math.tau / STEPS  # between the rolls that are tried
LEANING = math.radians(4)  # the lean from which a face may be tilted by more than that


@dataclass(frozen=True)
class Detection:
    """A face as a detector found it."""

    box: Rect
    score: float  # 0 to 1 on YuNet's scale, where a clean face gets 0.9 and a dim, blurred or half-hidden one less
    landmarks: Floats  # (5, 2) x, y in the picture
    turn: float  # the nose's sideways offset in box widths: 0 faces the camera, 0.2 is near profile
    lean: float  # radians clockwise from `roll`, by the landmarks. YuNet's show a third of the truth at most.
    detector: str  # its name, which says what the landmarks mark
    roll: float = 0  # radians clockwise by which the head was taken to be tilted, and so was turned back to be seen

    @property
    def tilt(self) -> float:
        """Radians clockwise, roughly, in all."""
        return self.roll + 3 * self.lean

    @property
    def believable(self) -> bool:
        """Each way that a picture is turned gives a pattern another chance, so a tilted face has to be plainer."""
        return not self.roll or self.score >= LIKELY

    @property
    def merit(self) -> float:
        """Of two looks at one face, this is higher for the one nearer its true roll. Most faces are upright."""
        return self.score - abs(self.lean) / 10 + (0 if self.roll else CLEARLY_BETTER)


class Detector(ABC):
    """Finds faces and their landmarks."""

    name: str
    smallest: float  # pixels across of the smallest face that it finds reliably
    ideal: float  # pixels across at which its landmarks are as good as they get
    scan_interval: float  # seconds between scans of a changing picture that it can afford

    @abstractmethod
    def detect(self, bgr: Pixels) -> list[Detection]:
        """The faces in a picture, taken at its own size."""

    def scan(self, bgr: Pixels, area: Rect, scale: float, roll: float = 0) -> list[Detection]:
        """The faces in a part of the picture that are tilted by about `roll`, looked at `scale` times its size."""
        view = area.turned(roll)
        part, corner = cut(bgr, view.turned(roll) if roll else area, scale)
        # With points as complex numbers, z -> spin * z + shift leads from what the detector sees to `part`.
        spin, shift = cmath.rect(1, roll), 0j
        if roll:
            size = max(1, round(view.width * scale)), max(1, round(view.height * scale))
            shift = (complex(*area.centre) - complex(*corner)) * scale - spin * complex(*size) / 2
            shift += (spin - 1) * (0.5 + 0.5j)  # A pixel's place is that of its middle.
            matrix = np.array([[spin.real, -spin.imag, shift.real], [spin.imag, spin.real, shift.imag]])
            flags = (cv2.INTER_NEAREST if roll == nearest_quarter(roll) else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP
            part = np.asarray(cv2.warpAffine(part, matrix, size, flags=flags, borderValue=(GREY,) * 3), np.uint8)

        gain, origin = spin / scale, shift / scale + complex(*corner)

        def placed(face: Detection) -> Detection:
            centre = gain * complex(*face.box.centre) + origin
            box = Rect.around((centre.real, centre.imag), face.box.width / scale, face.box.height / scale)
            landmarks = (face.landmarks @ (gain, gain * 1j) + origin).view(float).reshape(-1, 2)
            return Detection(
                box.turned(nearest_quarter(roll)), face.score, landmarks, face.turn, face.lean, self.name, roll
            )

        return list(map(placed, self.detect(part)))

    def look_closer(self, bgr: Pixels, box: Rect, roll: float = 0) -> Detection | None:
        """The face at or near `box`, seen at the ideal size, so that its landmarks owe nothing to how it was found."""
        area = box.square(1.98 / (abs(math.cos(roll)) + abs(math.sin(roll))))  # as large at any roll, once it is turned
        near = [face for face in self.scan(bgr, area, self.ideal / box.size, roll) if face.box.overlap(box) > 0.25]
        return min(near, key=lambda face: math.dist(face.box.centre, box.centre), default=None)

    def set_upright(self, bgr: Pixels, face: Detection, *, followed: bool = False) -> Detection:
        """A closer look's face at the roll that suits it best, where alone its landmarks are good.

        YuNet draws nearly upright landmarks on any face, even one that is upside down. But its score peaks at the
        true roll, so this climbs to that peak. A plainly upright face costs nothing, and a doubtful one four looks.
        An upright face that has been `followed` from an earlier frame is in doubt only if it leans.
        """
        sure = 0 if followed and not face.roll else SURE
        tried = {round(face.roll / STEP, 3) % STEPS}
        while face.score < sure or abs(face.lean) > LEANING:
            at = round(face.roll / STEP, 3)
            flips = (0, STEPS // 2) if face.score < sure else (0,)
            beside = {(step + flip) % STEPS for step in (math.ceil(at) - 1, math.floor(at) + 1) for flip in flips}
            steps = {0, *beside} - tried  # A half-hidden face can seem tilted, and must not stay so once it is clear.
            tried |= steps
            looks = (self.look_closer(bgr, face.box, step * STEP) for step in sorted(steps))
            if (best := max([face, *filter(None, looks)], key=lambda look: look.merit)) is face:
                break
            face = best
        return face

    def between_rolls(self, bgr: Pixels, face: Detection) -> Detection | None:
        """Another look, at the roll where a parabola through three scores peaks, unless that is about its own.

        A head that is tilted by half a step scores as an upright one does, and yet its landmarks are off.
        """
        looks = (self.look_closer(bgr, face.box, face.roll + step) for step in (-STEP, STEP))
        before, after = (look.score if look else UNSEEN for look in looks)
        steps = np.clip((after - before) / max(2 * (2 * face.score - before - after), 1e-6), -1, 1)
        look = self.look_closer(bgr, face.box, face.roll + steps * STEP) if abs(steps) > 1 / 3 else None
        return look if look and face.box.square(0.5).contains(look.box.centre) else None  # or it is a neighbour's

    def look_closer_at_all(self, bgr: Pixels, places: Iterable[tuple[Rect, float]]) -> list[Detection]:
        """Each face once, largest first. A place is a box and a roll."""
        faces: list[Detection] = []
        for box, roll in places:
            if all(box.overlap(known.box) < SAME_PLACE for known in faces):
                face = self.look_closer(bgr, box, roll)
                if face and all(face.box.overlap(known.box) < SAME_PLACE for known in faces):
                    faces.append(face)
        return sorted(faces, key=lambda face: -face.box.area)


def nearest_quarter(roll: float) -> float:
    return round(roll / QUARTER) * QUARTER
