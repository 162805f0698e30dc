"""From the faces of a scene to who each is, learning on the way."""

import math
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from app.errors import NotFoundError
from app.naming.belief import USABLE, Belief
from app.naming.gallery import Gallery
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


class Namer:
    """Keeps a belief for each track, and teaches the gallery."""

    def __init__(self, gallery: Gallery, learn: bool) -> None:
        self._gallery, self._learn = gallery, learn
        self._network, self._distances = gallery.network, gallery.network.distances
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
            self._take_back(track, after=date)
        self._remember(scene)
        fresh = [tracked for tracked in scene.faces if tracked.fresh]
        verdicts = self._gallery.step(
            scene.source, [tracked.view for tracked in fresh], [self._teaches(s) for s in fresh]
        )
        for tracked, verdict in zip(fresh, verdicts, strict=True):
            belief = self._beliefs[tracked.track]
            if belief.is_contradicted_by(verdict, tracked.frontal):
                self._take_back(tracked.track)
                (verdict,) = self._gallery.score([tracked.view])
            belief.update(tracked.view, verdict, self._gallery.learner.named_at)
            belief.has_faced |= tracked.frontal
        return self._one_name_each(scene.faces, [self._beliefs[tracked.track] for tracked in scene.faces])

    def name_alone(self, faces: Sequence[TrackedFace]) -> list[NamedFace]:
        """The faces of one photo. Nothing is learned or remembered."""
        beliefs = [Belief(self._distances, tracked.view, 0) for tracked in faces]
        for belief, verdict in zip(beliefs, self._gallery.score([tracked.view for tracked in faces]), strict=True):
            belief.update(belief.latest, verdict, self._gallery.learner.named_at)
        return self._one_name_each(faces, beliefs)

    def _teaches(self, tracked: TrackedFace) -> bool:
        return self._learn and tracked.view.quality >= USABLE and tracked.still_for < MOTIONLESS

    def _remember(self, scene: Scene) -> None:
        for tracked in scene.faces:
            if tracked.track not in self._beliefs:
                self._beliefs[tracked.track] = Belief(self._distances, tracked.view, scene.date)
            self._beliefs[tracked.track].seen_at = scene.date
            self._beliefs.move_to_end(tracked.track)
            if tracked.still_for >= MOTIONLESS and not tracked.has_moved and tracked.track not in self._portraits:
                self._portraits.add(tracked.track)
                self._unlearn(self._beliefs[tracked.track])
        while self._beliefs:
            track, oldest = next(iter(self._beliefs.items()))
            if oldest.seen_at > scene.date - REMEMBERED and len(self._beliefs) <= MOST_REMEMBERED:
                break
            del self._beliefs[track]
            self._portraits.discard(track)

    def _take_back(self, track: int, after: float = -math.inf) -> None:
        if belief := self._beliefs.get(track):
            self._unlearn(belief, after)
            belief.forget()
            belief.best = belief.latest

    def _unlearn(self, belief: Belief, after: float = -math.inf) -> None:
        if self._learn and belief.latest.track:
            self._gallery.take_back(belief.latest.track, after)

    def _reconsider(self) -> None:
        """After the user has changed something, each track must earn its name again."""
        if self._revision == self._gallery.revision:
            return
        self._revision = self._gallery.revision
        beliefs = list(self._beliefs.values())
        views = [[belief.evidence or belief.best, belief.latest] for belief in beliefs]
        for belief in beliefs:
            belief.forget()
        for turn in zip(*views, strict=True):
            for belief, view, verdict in zip(beliefs, turn, self._gallery.score(turn), strict=True):
                belief.update(view, verdict, self._gallery.learner.named_at)

    def _one_name_each(self, faces: Sequence[TrackedFace], beliefs: list[Belief]) -> list[NamedFace]:
        """Two faces seen together are two people, unless one is a mirror or a portrait."""
        claims = defaultdict(list)
        for tracked, belief in zip(faces, beliefs, strict=True):
            if belief.person is not None and tracked.still_for < MOTIONLESS:
                claims[belief.person].append((tracked, belief))
        losers = set()
        for person, claimants in claims.items():
            (winner, best), *others = sorted(claimants, key=lambda c: (c[1].match(person), -c[1].confidence))
            for tracked, belief in others:
                apart = self._network.between([tracked.view], [winner.view])[0, 0]
                if belief.match(person) > self._distances.surely_same and apart > self._distances.mirrored:
                    losers.add(tracked.track)
                    if winner.has_moved and best.match(person) + self._distances.clear_lead < belief.match(person):
                        self._set_apart(belief, person)
        named = []
        for tracked, belief in zip(faces, beliefs, strict=True):
            belief.yields = tracked.track in losers
            if belief.yields:
                named.append(NamedFace(tracked, None, 0, None))
            else:
                worth_asking = belief.person is None and belief.suggestion not in claims
                named.append(
                    NamedFace(tracked, belief.person, belief.confidence, belief.suggestion if worth_asking else None)
                )
        return named

    def _set_apart(self, belief: Belief, person: int) -> None:
        belief.outranked.add(person)
        belief.person = belief.evidence = belief.suggestion = None
        if self._learn and belief.latest.track:
            self._gallery.learner.set_apart(belief.latest.track, person)
