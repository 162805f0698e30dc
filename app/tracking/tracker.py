"""Finding, following and embedding the faces of one source, with as little work as is safe."""

import math
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count, product

from app.faces.detector import MAX_FACES, SAME_PLACE, Detection
from app.faces.geometry import Rect
from app.faces.likeness import compare
from app.faces.reader import FaceReader
from app.media.frame import Frame
from app.tracking.lookout import Lookout
from app.tracking.looks import Look
from app.tracking.motion import Motion
from app.tracking.scene import Scene
from app.tracking.track import AWAITED_FOR, VOUCHED_GAP, Track

NEW_FACE = 0.75  # the detector's score that starts a track. Lower shows dimmer faces, and patterns on shirts.
HELD_FACE = 0.88  # the same in front of somebody's chest, where a print is likelier than a child
LINGER = 1.5  # seconds for which a lost track may be taken up again by a close embedding
PORTRAIT_LINGER = 30  # the same for a motionless face, which people walk past
EMBEDDINGS_A_SECOND = 15  # for the faces that can wait. More learns a crowd sooner, and costs more.
SMALLEST_FACE = 32  # pixels across, unless the user says; in a large picture, a fiftieth of its diagonal
MOST_SCANNED = 1280 * 720  # pixels, unless the user asks for small faces

_ROUTINE = ThreadPoolExecutor(1, "embedding")  # so that a settled face does not hold up the picture


@dataclass(frozen=True)
class FaceFilter:
    """Which faces count."""

    region: Rect | None = None  # their centres lie in it
    min_face: float | None = None  # pixels across

    def takes(self, box: Rect) -> bool:
        return box.size >= (self.min_face or 0) and (self.region is None or self.region.contains(box.centre))


class TrackNumbers:
    """Shared by the sources of a run."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._run = secrets.randbits(52)  # JSON holds 53 bits

    def next(self) -> int:
        return next(self._numbers)

    def stored(self, number: int) -> int:
        """A track's id in the store, which no other run shares."""
        return self._run + number


class Tracker:
    """Turns the frames of one source into scenes."""

    def __init__(self, reader: FaceReader, numbers: TrackNumbers, face_filter: FaceFilter) -> None:
        self._reader, self._detector, self._numbers, self._filter = reader, reader.detector, numbers, face_filter
        self._network = reader.network
        self._motion = Motion(self._detector.scan_interval)
        self._lookout = Lookout(self._detector)
        self._tracks: list[Track] = []
        self._visible: list[Track] = []
        self._picture = Rect(0, 0, 0, 0)
        self._time, self._period = -math.inf, math.inf  # of the last frame, and since the one before
        self._budget = 0.0  # embeddings

    def update(self, frame: Frame) -> Scene:
        self._begin(frame)
        followed, doubtful = self._follow(frame)
        faces = self._look(frame, followed, doubtful)
        self._visible = followed
        false_tracks = self._identify(frame, self._let_flow(frame, faces, doubtful))
        self._visible.sort(key=lambda track: track.number)
        tracked = tuple(track.tracked(self._picture) for track in self._visible)
        return Scene(frame.source, frame.time, frame.date, tracked, false_tracks)

    def _begin(self, frame: Frame) -> None:
        picture = Rect.of(frame.picture.luma)
        if picture != self._picture or frame.time < self._time:
            self._tracks, self._visible, self._picture = [], [], picture
        earned = (frame.time - self._time) * EMBEDDINGS_A_SECOND
        self._budget = min(self._budget + max(0, earned), max(1, earned), MAX_FACES)
        self._period, self._time = frame.time - self._time, frame.time
        for track in self._tracks:
            track.collect(frame.time)
        lost = [track for track in self._tracks if track not in self._visible]
        for track in lost:
            away = frame.time - track.seen_at
            if away > VOUCHED_GAP:
                track.luma = None
            if away > (PORTRAIT_LINGER if track.still_for() > PORTRAIT_LINGER else LINGER):
                self._tracks.remove(track)

    def _follow(self, frame: Frame) -> tuple[list[Track], dict[Track, Rect]]:
        """The tracks that their pixels alone have carried on, and the others with where to look for each."""
        luma, followed, doubtful = frame.picture.luma, [], {}
        found = {track: track.follow(luma) for track in self._visible}
        waiting = sorted((track for track in found if track.overdue(frame.time) >= 0), key=lambda t: t.embedded_at)
        self._due = set(waiting[: int(self._budget + 1e-3)])
        self._budget -= len(self._due)
        for track, (box, sure) in found.items():
            if sure and track not in self._due and self._filter.takes(box):
                track.moved(luma, frame.time, box)
                followed.append(track)
            else:
                doubtful[track] = box if sure else track.box
        return followed, doubtful

    def _look(self, frame: Frame, followed: list[Track], doubtful: dict[Track, Rect]) -> list[Detection]:
        """The faces that are not being followed, largest first."""
        known = [track.box for track in followed]
        lately_lost = [(t.box, t.roll) for t in self._tracks if t.luma is not None and t not in self._visible]
        faces = self._look_at(frame, [*((box, t.roll) for t, box in doubtful.items()), *lately_lost], known)
        known += [face.box for face in faces]
        area = self._motion.area_to_scan(frame.picture.luma, frame.time, known, missing=len(self._tracks) > len(known))
        if any(all(box.overlap(other) < 0.25 for other in known) for box in doubtful.values()):
            area = self._picture  # A face has gone, perhaps to somewhere else.
        if area and self._filter.region:
            area = area.within(self._filter.region.grown(self._picture.size / 8))
        area = area if area and area.within(self._picture).area else None
        glimpses = self._lookout.scan(frame, area, self._scan_scale(), faces_in_view=bool(known))
        faces += self._look_at(frame, [(glimpse.box, glimpse.roll) for glimpse in glimpses[: 4 * MAX_FACES]], known)
        return sorted(faces, key=lambda face: -face.box.area)[: MAX_FACES - len(followed)]

    def _look_at(self, frame: Frame, places: Sequence[tuple[Rect, float]], known: Sequence[Rect]) -> list[Detection]:
        def is_new(box: Rect) -> bool:
            return all(box.overlap(other) < SAME_PLACE for other in known)

        places = [(box, roll) for box, roll in places if is_new(box)]
        faces = self._detector.look_closer_at_all(frame.picture.bgr, places) if places else []
        others = [*known, *(face.box for face in faces)]
        return [f for f in faces if is_new(f.box) and self._filter.takes(f.box) and self._is_likely(f, others)]

    def _is_likely(self, face: Detection, others: Sequence[Rect]) -> bool:
        if any(track.box.overlap(face.box) > SAME_PLACE for track in self._tracks if track.luma is not None):
            return True
        on_a_chest = any(box.square(2.5).moved(0, 2.25 * box.size).contains(face.box.centre) for box in others)
        return face.believable and face.score >= (HELD_FACE if on_a_chest else NEW_FACE)

    def _scan_scale(self) -> float:
        smallest = self._filter.min_face or max(
            SMALLEST_FACE, math.hypot(self._picture.width, self._picture.height) / 50
        )
        scale = min(self._detector.smallest / smallest, max(1, self._detector.smallest / SMALLEST_FACE))
        return min(scale, math.sqrt((4 if self._filter.min_face else 1) * MOST_SCANNED / self._picture.area))

    def _let_flow(self, frame: Frame, faces: list[Detection], doubtful: dict[Track, Rect]) -> list[Detection]:
        """Carries on the tracks whose face has changed only a little. Returns the faces that need an embedding now."""
        luma, rest = frame.picture.luma, []
        for face in faces:
            near = [track for track in self._tracks if track.box.overlap(face.box) > 0.25]
            near = [track for track in near if track in doubtful or track in self._visible]
            track = near[0] if len(near) == 1 and near[0] not in self._visible else None
            if track and self._can_wait(track) and track.flows_into(luma, face):
                track.detected(luma, frame.time, face := self._upright(frame, face) if track in self._due else face)
                self._visible.append(track)
                if track in self._due:
                    track.await_look(frame.time, _ROUTINE.submit(self._look_of, frame, face, track.number))
            else:
                rest.append(face)
        return rest

    def _upright(self, frame: Frame, face: Detection) -> Detection:
        """For a face that is to be embedded."""
        followed = any(track.roll == face.roll and track.box.overlap(face.box) > SAME_PLACE for track in self._tracks)
        self._lookout.saw(face := self._detector.set_upright(frame.picture.bgr, face, followed=followed))
        return face

    def _can_wait(self, track: Track) -> bool:
        return track not in self._due or (track.settled and self._period < AWAITED_FOR / 2)

    def _look_of(self, frame: Frame, face: Detection, number: int) -> Look:
        (view,) = self._reader.read(frame.picture.bgr, [face])
        return self._stamped(Look.of(self._network, face, view), frame, number)

    def _stamped(self, look: Look, frame: Frame, number: int) -> Look:
        return replace(look, view=replace(look.view, date=frame.date, track=self._numbers.stored(number)))

    def _identify(self, frame: Frame, faces: list[Detection]) -> dict[int, float]:
        """Embeds the faces, and gives each the track that it continues or a new one. Returns the false tracks."""
        if not faces:
            return {}
        luma, time = frame.picture.luma, frame.time
        faces = [self._upright(frame, face) for face in faces]
        views = self._reader.read(frame.picture.bgr, faces)
        looks = [Look.of(self._network, face, view) for face, view in zip(faces, views, strict=True)]
        continued = self._continuations(frame, looks)
        false_tracks = {}
        for index, look in enumerate(looks):
            track = continued.get(index)
            if track and (other := track.looks.last_of_another(look)):
                false_tracks[track.number] = other.view.date
                self._tracks.remove(track)
                track = None
            number = track.number if track else self._numbers.next()
            look = self._stamped(look, frame, number)
            if track:
                track.detected(luma, time, look.face)
                track.embedded(time, look)
            else:
                track = Track(number, luma, time, look)
                self._tracks.append(track)
            self._visible.append(track)
        for track in self._tracks:  # Whoever has been replaced can come back only by a close embedding.
            if track not in self._visible and any(track.box.overlap(face.box) > 0.25 for face in faces):
                track.luma = None
        return false_tracks

    def _continuations(self, frame: Frame, looks: list[Look]) -> dict[int, Track]:
        """The nearest embeddings are paired first, so that two people who cross keep their own tracks."""
        free, pairs = [track for track in self._tracks if track not in self._visible], []
        for track, (index, look) in product(free, enumerate(looks)):
            box = look.face.box
            if math.dist(box.centre, track.box.centre) < 3 * box.size:
                others = [other.box for other in self._tracks if other is not track and other.luma is not None]
                others += [other.face.box for other in looks if other is not look]
                crowded = any(box.overlap(other) > 0.1 for other in others)
                odds = float(compare(track.look.signature, look.signature)[0, 0])
                if odds >= track.odds_needed(frame.picture.luma, frame.time, look, crowded):
                    pairs.append((-odds, index, track))
        continued: dict[int, Track] = {}
        for _, index, track in sorted(pairs, key=lambda pair: pair[0]):
            if index not in continued and track not in continued.values():
                continued[index] = track
        return continued
