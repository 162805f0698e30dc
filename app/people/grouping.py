"""Filing a visit: in the history, and with the earlier visits of the same face."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from app.faces.view import View
from app.naming.labels import Labels
from app.people.enrolment import varied_views
from app.people.joining import alike_groups, join_alike
from app.people.review import suggest
from app.store.people import Example
from app.store.store import Store

VIEWS_A_VISIT = 2


@dataclass(frozen=True)
class Visitor:
    """The group of an unknown face."""

    group: int
    ignored: bool


@dataclass(frozen=True)
class SeenVisit:
    """A visit so far."""

    id: str
    views: Sequence[View]
    source: str
    start: float  # seconds since 1970
    end: float
    person: int | None = None
    suggestion: int | None = None


class Filing:
    """A named visit keeps faces too, if its reference may be undone or removed, so that it then has a group."""

    def __init__(self, store: Store) -> None:
        self._store, self._network = store, store.network
        self._labels: tuple[int, Labels] | None = None  # with the revision of the user's data that they are of
        self._open: dict[str, SeenVisit] = {}  # and those that have just ended. Two that overlap are two people.

    def visitor(self, views: Sequence[View]) -> Visitor | None:
        """The group that these views would join."""
        group = self._nearest_group(varied_views(self._network, views, VIEWS_A_VISIT) or views, None)
        return self.visitor_of(group)

    def visitor_of(self, group: int | None) -> Visitor | None:
        return Visitor(group, bool(self._store.groups.standing(group).ignored)) if group else None

    def file(self, visit: SeenVisit, *, finished: bool) -> int | None:
        """May be called again as the visit goes on. Returns its group. Faces unfit to be references get none."""
        store = self._store
        self._open[visit.id] = visit
        with store.database.transaction():
            reference, group = self._earned_by(visit), store.groups.of_visit(visit.id)
            if reference and group and store.groups.standing(group).person != reference.person:
                store.groups.withdraw(visit.id)
                group = None
            may_lose_its_name = reference and (reference.action or len(store.people.references(reference.person)) > 1)
            keeps_faces = may_lose_its_name and finished and store.keep_history if reference else finished or not group
            views = varied_views(self._network, visit.views, VIEWS_A_VISIT) if keeps_faces else []
            if views := views if store.keep_strangers else []:
                group = group or self._group_for(visit, views, reference)
                store.groups.put_faces(group, visit.id, views)
            if store.keep_history:
                store.history.put(
                    visit.id, visit.source, reference.id if reference else None, group, visit.start, visit.end
                )
            if group and views and not reference:
                store.groups.hint(group, visit.suggestion)
                group = self._settle(group, self._beside(visit))
        if finished:
            still_open = (other for other in self._open.values() if other.end >= visit.start - 60)
            self._open = {other.id: other for other in still_open}
        return group

    def discard(self, visit: str) -> None:
        """It proved to be a portrait, or part of another visit. A group that the user has answered keeps its faces."""
        store, group = self._store, self._store.groups.of_visit(visit)
        if group and not store.groups.standing(group).answered:
            store.groups.withdraw(visit)
        store.history.delete(visit)
        self._open.pop(visit, None)

    def _earned_by(self, visit: SeenVisit) -> Example | None:
        """The nearest of the person's references, unless that has been undone since the face was last seen."""
        people = self._store.people
        if visit.person is None or not (references := people.references(visit.person, undone_after=visit.end)):
            return None
        odds = self._network.odds(visit.views, [reference.view for reference in references])
        nearest = references[int(odds.max(axis=0, initial=-float("inf")).argmax())]
        return nearest if nearest.id in {reference.id for reference in people.references(visit.person)} else None

    def _group_for(self, visit: SeenVisit, views: list[View], reference: Example | None) -> int:
        group = self._nearest_group(views, reference.person if reference else None, self._beside(visit))
        return group or self._store.groups.add(visit.start, reference.id if reference else None)

    def _beside(self, visit: SeenVisit) -> set[int | None]:
        others = (other for other in self._open.values() if other.source == visit.source and other.id != visit.id)
        together = (other.id for other in others if other.start <= visit.end and other.end >= visit.start)
        return set(map(self._store.groups.of_visit, together))

    def _nearest_group(self, views: Sequence[View], person: int | None, but: Collection[int | None] = ()) -> int | None:
        return next((group for group in alike_groups(self._store, views, person) if group not in but), None)

    def _settle(self, group: int, beside: Collection[int | None]) -> int:
        store = self._store
        if store.groups.standing(group).person is None:
            group = join_alike(store, group, beside)
            if self._labels is None or self._labels[0] != store.database.revision:
                self._labels = store.database.revision, Labels(store.network, store.people.examples())
            suggest(store, self._labels[1], {group: views} if (views := store.groups.views(group)) else {})
        return group
