"""Finding, following and embedding the faces of one source, with as little work as is safe."""

import logging
import math
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from app.faces.detector import MAX_FACES, SAME_PLACE, Detection
from app.faces.geometry import Rect
from app.faces.odds import UNLIKE
from app.faces.reader import FaceReader
from app.faces.view import CLEAR
from app.media.frame import Frame
from app.tracking.lookout import Lookout
from app.tracking.looks import Look, Looks
from app.tracking.matching import best_pairs, shown, unrivalled
from app.tracking.motion import Motion
from app.tracking.scene import Scene
from app.tracking.track import SOONEST, VOUCHED_GAP, Awaited, Track

log = logging.getLogger(__name__)

NEW_FACE = 0.75  # the detector's score that starts a track. Lower shows dimmer faces, and patterns on shirts.
HELD_FACE = 0.88  # the same in front of somebody's chest, where a print is likelier than a child
LINGER = 3  # seconds for which a lost track may be taken up again by a close embedding
PORTRAIT_LINGER = 30  # the same for a motionless face, which people walk past
EMBEDDINGS_A_SECOND = 15  # for the faces that can wait. More learns a crowd sooner, and costs more.
SMALLEST_FACE = 32  # pixels across, unless the user says; in a large picture, a fiftieth of its diagonal
MOST_SCANNED = 1280 * 720  # pixels, unless the user asks for small faces

_EMBEDDING = ThreadPoolExecutor(1, "embedding")  # so that a face which is followed does not hold up the picture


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

    def __init__(
        self, reader: FaceReader, numbers: TrackNumbers, face_filter: FaceFilter, *, prompt: bool = True
    ) -> None:
        """Without `prompt`, views come later and cost less time. That suits whoever waits for the end anyway."""
        self._prompt = prompt
        self._reader, self._detector, self._numbers, self._filter = reader, reader.detector, numbers, face_filter
        self._network = reader.network
        self._motion = Motion(self._detector.scan_interval)
        self._lookout = Lookout(self._detector)
        self._tracks: list[Track] = []
        self._visible: list[Track] = []
        self._picture = Rect(0, 0, 0, 0)
        self._time, self._period = -math.inf, math.inf  # of the last frame, and since the one before
        self._budget = 0.0  # embeddings
        self._has_overflowed = False

    def update(self, frame: Frame) -> Scene:
        self._begin(frame)
        followed, doubtful = self._follow(frame)
        faces = self._look(frame, followed, doubtful)
        self._visible = followed
        self._false_tracks: dict[int, float] = {}
        self._take_in_awaited()
        if faces:
            self._match(frame, faces)
            self._take_in_awaited()
        self._visible.sort(key=lambda track: track.number)
        tracked = tuple(track.tracked(self._picture) for track in self._visible)
        return Scene(frame.source, frame.time, frame.date, tracked, self._false_tracks)

    def _begin(self, frame: Frame) -> None:
        picture = Rect.of(frame.picture.luma)
        if picture != self._picture or frame.time < self._time:
            self._tracks, self._visible, self._picture = [], [], picture
        earned = (frame.time - self._time) * EMBEDDINGS_A_SECOND
        self._budget = min(self._budget + max(0, earned), max(1, earned), MAX_FACES)
        self._period, self._time = frame.time - self._time, frame.time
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
        found = {track: track.follow(luma, frame.time) for track in self._visible}
        waiting = sorted((track for track in found if track.is_due(frame.time)), key=lambda t: t.embedded_at)
        self._due = set(waiting[: int(self._budget + 1e-3)])
        self._budget -= len(self._due)
        for track, (box, sure) in found.items():
            if sure and track not in self._due and self._filter.takes(box):
                track.moved(luma, frame.time, box)
                followed.append(track)
            else:
                doubtful[track] = box
        return followed, doubtful

    def _look(self, frame: Frame, followed: list[Track], doubtful: dict[Track, Rect]) -> list[Detection]:
        """The faces that are not being followed, largest first."""
        known = [track.box for track in followed]
        lost = {t: t.expected(frame.time) for t in self._tracks if t not in self._visible and t.is_sought(frame.time)}
        for track in lost:
            track.sought_at = frame.time
        faces = self._look_at(frame, [(box, track.roll) for track, box in (doubtful | lost).items()], known)
        known += [face.box for face in faces]
        area = self._motion.area_to_scan(frame.picture.luma, frame.time, known, missing=len(self._tracks) > len(known))
        if any(all(box.overlap(other) < 0.25 for other in known) for box in doubtful.values()):
            area = self._picture  # A face has gone, perhaps to somewhere else.
        if area and self._filter.region:
            area = area.within(self._filter.region.grown(self._picture.size / 8))
        area = area if area and area.within(self._picture).area else None
        glimpses = self._lookout.scan(frame, area, self._scan_scale(), faces_in_view=bool(known))
        faces += self._look_at(frame, [(glimpse.box, glimpse.roll) for glimpse in glimpses[: 4 * MAX_FACES]], known)
        if len(faces) + len(followed) > MAX_FACES and not self._has_overflowed:
            log.warning("More than %d faces are in view at once, and the smallest are left out.", MAX_FACES)
            self._has_overflowed = True
        return sorted(faces, key=lambda face: -face.box.area)[: MAX_FACES - len(followed)]

    def _look_at(self, frame: Frame, places: Sequence[tuple[Rect, float]], known: Sequence[Rect]) -> list[Detection]:
        def is_new(box: Rect) -> bool:
            return all(box.overlap(other) < SAME_PLACE for other in known)

        places = [(box, roll) for box, roll in places if is_new(box)]
        faces = self._detector.look_closer_at_all(frame.picture.bgr, places) if places else []
        others = [*known, *(face.box for face in faces)]
        return [f for f in faces if is_new(f.box) and self._filter.takes(f.box) and self._is_likely(f, others)]

    def _is_likely(self, face: Detection, others: Sequence[Rect]) -> bool:
        if any(self._was_there(track, face) for track in self._tracks):
            return True
        on_a_chest = any(box.square(2.5).moved(0, 2.25 * box.size).contains(face.box.centre) for box in others)
        return face.believable and face.score >= (HELD_FACE if on_a_chest else NEW_FACE)

    def _was_there(self, track: Track, face: Detection) -> bool:
        return track.luma is not None and track.expected(self._time).overlap(face.box) > SAME_PLACE

    def _scan_scale(self) -> float:
        smallest = self._filter.min_face or max(
            SMALLEST_FACE, math.hypot(self._picture.width, self._picture.height) / 50
        )
        scale = min(self._detector.smallest / smallest, max(1, self._detector.smallest / SMALLEST_FACE))
        return min(scale, math.sqrt((4 if self._filter.min_face else 1) * MOST_SCANNED / self._picture.area))

    def _match(self, frame: Frame, faces: list[Detection]) -> None:
        """Gives each face the track that it continues, or a new one."""
        luma, time = frame.picture.luma, frame.time
        boxes = [face.box for face in faces] + [track.box for track in self._visible]
        tracks = [track for track in self._tracks if track not in self._visible]
        shares = np.array([shown(face.box, boxes, self._picture) for face in faces])
        needed = np.array(
            [[t.odds_needed(luma, time, f.box, s) for t in tracks] for f, s in zip(faces, shares, strict=True)]
        )
        # A face whose pixels vouch for it does not wait for its embedding, unless the next frame is far off.
        doubtful = needed > UNLIKE * shares[:, None]
        recent = np.array([track.was_just_embedded(time) for track in tracks], bool)
        wanted = (doubtful & ~recent) | np.array([track in self._due for track in tracks], bool)
        vouched = unrivalled(needed) & (~wanted | (self._period < SOONEST / 2 - 1e-3))
        for row, column in np.argwhere(vouched).tolist():
            tracks[column].watched |= bool(doubtful[row, column])
            if wanted[row, column]:
                self._embed_aside(frame, tracks[column], faces[row], shares[row], needed[row, column])
            else:
                self._show(frame, tracks[column], faces[row], shares[row])

        rows, columns = np.flatnonzero(~vouched.any(axis=1)), np.flatnonzero(~vouched.any(axis=0))
        if len(rows):
            looks = [self._read(frame, self._upright(frame, faces[row]), shares[row]) for row in rows]
            free = [tracks[column] for column in columns]
            odds = np.array([track.looks.odds(looks) for track in free]).reshape(-1, len(rows)).T
            continued = {row: free[column] for row, column in best_pairs(odds - needed[np.ix_(rows, columns)]).items()}
            for row, look in enumerate(looks):
                self._take(frame, continued.get(row), look, shares[rows[row]])
        for track in tracks:  # Whoever has been replaced can come back only by a close embedding.
            if track not in self._visible and any(track.box.overlap(t.box) > SAME_PLACE for t in self._visible):
                track.luma = None

    def _embed_aside(self, frame: Frame, track: Track, face: Detection, share: float, needed: float) -> None:
        """The look is taken in with its own frame if it may earn the name, and soon after if it may end it."""
        self._show(frame, track, face := self._upright(frame, face), share)
        delay = 0 if self._prompt and not track.was_seen_clearly else SOONEST / 2 if track.watched else SOONEST
        track.embedding(frame.time)
        track.awaited = Awaited(_EMBEDDING.submit(self._read, frame, face, share), needed, frame.time + delay - 1e-3)

    def _take(self, frame: Frame, track: Track | None, look: Look, share: float) -> None:
        if track is None:
            if look.view.quality < CLEAR and any(self._was_there(earlier, look.face) for earlier in self._tracks):
                return  # It is most likely that face, half hidden, and a clearer look will tell.
            track = Track(self._numbers.next(), Looks(self._network), frame.picture.luma, frame.time, look.face)
            self._tracks.append(track)
        self._show(frame, track, look.face, share)
        track.embedding(frame.time)
        self._take_in(track, look)

    def _take_in_awaited(self) -> None:
        for track in self._tracks:
            if track.awaited and self._time >= track.awaited.due:
                self._take_in(track, track.awaited.look.result(), track.awaited.needed)

    def _take_in(self, track: Track, look: Look, needed: float = -math.inf) -> None:
        """A look continues its track only if it holds up against the earlier ones."""
        margin, other = track.looks.test(look)
        if not other and needed > UNLIKE and track.looks.odds([look])[0] <= needed:
            other = track.look
        if other:
            self._false_tracks[track.number], margin = other.view.date, math.inf
            track.become(self._numbers.next(), Looks(self._network))
        view = replace(look.view, track=self._numbers.stored(track.number))
        track.embedded(self._time, replace(look, view=view), margin)

    def _show(self, frame: Frame, track: Track, face: Detection, share: float) -> None:
        sight = share * min(1, face.box.size / self._detector.ideal) * face.score / (1 + face.turn)
        track.detected(frame.picture.luma, frame.time, face, sight)
        self._visible.append(track)

    def _upright(self, frame: Frame, face: Detection) -> Detection:
        """For a face that is to be embedded."""
        followed = any(track.roll == face.roll and self._was_there(track, face) for track in self._tracks)
        self._lookout.saw(face := self._detector.set_upright(frame.picture.bgr, face, followed=followed))
        return face

    def _read(self, frame: Frame, face: Detection, share: float) -> Look:
        """`share` is how much of the face is shown."""
        (view,) = self._reader.read(frame.picture.bgr, [face])
        return Look.of(self._network, face, replace(view, quality=min(view.quality, float(share)), date=frame.date))
