"""From the faces of a scene to who each is, learning on the way."""

import math
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from app.errors import NotFoundError
from app.faces.view import USABLE
from app.naming.belief import Belief
from app.naming.gallery import Gallery
from app.naming.labels import CONFIRMED
from app.naming.together import outranked, two_people
from app.tracking.scene import Scene, TrackedFace

MOTIONLESS = 60  # seconds after which a face is taken for a portrait
REMEMBERED = 60  # seconds for which a face can be named after it has left
MOST_REMEMBERED = 1024  # tracks


@dataclass(frozen=True)
class NamedFace:
    """A tracked face with who it is, by the people's ids."""

    tracked: TrackedFace
    person: int | None
    confidence: float
    suggestion: int | None
    is_picture: bool = False


class Namer:
    """Keeps a belief for each track, and teaches the gallery."""

    def __init__(self, gallery: Gallery, learn: bool) -> None:
        self._gallery, self._learn = gallery, learn
        self._beliefs: OrderedDict[int, Belief] = OrderedDict()  # by track, the longest unseen first
        self._portraits: set[int] = set()
        self._revision = gallery.revision

    def belief(self, track: int) -> Belief:
        self._reconsider()
        if track not in self._beliefs:
            raise NotFoundError("That face left more than a minute ago. Wait until it is back.")
        return self._beliefs[track]

    def name(self, scene: Scene) -> list[NamedFace]:
        self._reconsider()
        for track, date in scene.false_tracks.items():
            if belief := self._beliefs.get(track):
                self._unlearn(belief, after=date)
                self._beliefs[track] = Belief(belief.latest, belief.seen_at)
        self._remember(scene)
        fresh = [tracked for tracked in scene.faces if tracked.fresh or self._beliefs[tracked.track].pool is None]
        for tracked in fresh:
            self._beliefs[tracked.track].see(self._gallery.learner, tracked.view)
        named = self._one_name_each(scene.faces, [self._beliefs[tracked.track] for tracked in scene.faces])
        for tracked in fresh if self._learn else ():
            if tracked.view.quality >= USABLE and tracked.still_for < MOTIONLESS and tracked.picture_since is None:
                self._teach(scene.source, self._beliefs[tracked.track])
        return named

    def name_alone(self, faces: Sequence[TrackedFace]) -> list[NamedFace]:
        """The faces of one photo. Nothing is learned or remembered."""
        beliefs = [Belief(tracked.view) for tracked in faces]
        for belief in beliefs:
            belief.see(self._gallery.learner, belief.latest)
        return self._one_name_each(faces, beliefs)

    def _teach(self, source: str, belief: Belief) -> None:
        self._gallery.learn(source, belief.latest)
        for centroid in self._gallery.centroids:
            if centroid.view.track == belief.latest.track:
                centroid.owner, centroid.rival = (
                    None if belief.yields else belief.person,
                    next(iter(belief.rivals), None),
                )

    def _remember(self, scene: Scene) -> None:
        for tracked in scene.faces:
            if (belief := self._beliefs.get(tracked.track)) is None:
                belief = self._beliefs[tracked.track] = Belief(tracked.view)
            belief.seen_at = scene.date
            self._beliefs.move_to_end(tracked.track)
            if tracked.still_for >= MOTIONLESS and not tracked.has_moved and tracked.track not in self._portraits:
                self._portraits.add(tracked.track)
                self._unlearn(belief)
            if tracked.picture_since is not None and not belief.is_picture:
                self._unlearn(belief, after=tracked.picture_since)
        while self._beliefs:
            track, oldest = next(iter(self._beliefs.items()))
            if oldest.seen_at > scene.date - REMEMBERED and len(self._beliefs) <= MOST_REMEMBERED:
                break
            del self._beliefs[track]
            self._portraits.discard(track)

    def _unlearn(self, belief: Belief, after: float = -math.inf) -> None:
        if self._learn and belief.latest.track:
            self._gallery.take_back(belief.latest.track, after)

    def _reconsider(self) -> None:
        if self._revision != self._gallery.revision:
            self._revision = self._gallery.revision
            for belief in self._beliefs.values():
                belief.reconsider(self._gallery.learner)

    def _one_name_each(self, faces: Sequence[TrackedFace], beliefs: list[Belief]) -> list[NamedFace]:
        """A picture or a portrait on the wall takes no name from anybody. The user's word outweighs the check."""
        for face, belief in zip(faces, beliefs, strict=True):
            belief.is_picture = face.picture_since is not None and belief.odds(belief.person) < CONFIRMED
        claims = [0 if belief.is_picture else belief.person or 0 for belief in beliefs]
        odds, yields = [belief.odds(belief.person) for belief in beliefs], np.zeros(len(faces), bool)
        claimants = [row for row, face in enumerate(faces) if claims[row] and face.still_for < MOTIONLESS]
        if len({claims[row] for row in claimants}) < len(claimants):
            signatures = np.concatenate([belief.signature for belief in beliefs])
            beside = two_people(signatures, np.array(list(combinations(claimants, 2))))
            yields = outranked(np.array(claims), np.array(odds), beside)
        named = []
        for face, belief, claim, loses in zip(faces, beliefs, claims, yields.tolist(), strict=True):
            belief.yields = loses
            if loses:
                winner = max((row for row in claimants if claims[row] == claim), key=odds.__getitem__)
                belief.rivals |= {claim: odds[winner]} if faces[winner].has_moved else {}
                named.append(NamedFace(face, None, 0, None))
            elif belief.is_picture:
                named.append(NamedFace(face, None, belief.confidence, belief.person, is_picture=True))
            else:
                suggestion = None if belief.suggestion in claims else belief.suggestion
                named.append(NamedFace(face, belief.person, belief.confidence, suggestion))
        return named
