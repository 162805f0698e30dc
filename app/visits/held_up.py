"""Pictures are no visitors. But one of an enrolled person, held up to a camera, means that somebody is at the door."""

from collections.abc import Sequence

from app.naming.namer import NamedFace
from app.tracking.scene import Scene
from app.visits.announcing import Announcer, Happening
from app.visits.open_visit import BestLook, OpenVisit
from app.visits.results import VisitReason
from app.visits.visits import GAP


class PictureVisit(OpenVisit):
    """A picture's time in view. It has events and an alert, but no group, and is not stored."""

    @property
    def reason(self) -> VisitReason:
        return "picture"


class HeldPictures(Announcer[PictureVisit]):
    """Those of one source, with a visit for each person shown."""

    def update(self, scene: Scene, pictures: Sequence[NamedFace]) -> list[Happening]:
        for face in (face for face in pictures if face.tracked.held_up and face.suggestion):
            visit = next((visit for visit in self.open if visit.suggestion == face.suggestion), None)
            if visit is None:
                self.open.append(visit := PictureVisit(scene.source, scene.time, scene.time, scene.date - scene.time))
                visit.suggestion, visit.views = face.suggestion, [face.tracked.view]
                visit.good_look = BestLook(face.tracked.view, face.tracked.box)
                self._arrive(visit, scene.time)
            visit.end, visit.confidence = scene.time, face.confidence
            if visit.end > visit.start:  # The frame before has been kept as the alert's scene.
                self._give_up(visit)
        for visit in [visit for visit in self.open if not 0 <= scene.time - visit.end <= GAP]:
            self._finish(visit)
        return self._flush()


def saw_only_a_picture(pictures: Sequence[NamedFace], visit: OpenVisit) -> bool:
    """Whether a visit began on a face that has since been found out."""
    since = {face.tracked.view.track: face.tracked.picture_since for face in pictures}
    return bool(visit.views) and all((date := since.get(v.track)) is not None and v.date > date for v in visit.views)
