"""Deleting people, and what was learned of them, from a store. Running apps follow within a second."""

from dataclasses import dataclass

from app.errors import FamiliarError, NotFoundError
from app.learn.live.learner import Settings
from app.library.library import has_library
from app.naming.gallery import Gallery
from app.naming.likeness import Likeness
from app.people.review import faces_by_group, review, reviewing
from app.store.damage import drop_damaged
from app.store.store import Store


@dataclass(frozen=True)
class Erasure:
    """What forgetting a person will erase."""

    name: str
    references: int
    learned: int
    visits: int
    groups: int  # of unknown faces that may be theirs
    doubles: tuple[str, ...]  # others who are enrolled with the same face, and keep what was learned of it
    library: bool  # whether there is one, whose moments of them go too

    @property
    def sentence(self) -> str:
        counts = {"reference": self.references, "learned view": self.learned, "visit": self.visits}
        counts |= {"unknown card": self.groups} if self.groups else {}
        *first, last = (f"{count} {thing}{'s' * (count != 1)}" for thing, count in counts.items())
        spared = f" What also shows {' or '.join(self.doubles)} stays." if self.doubles else ""
        moments = " Their moments in the library go too, and adding the files again does not bring them back."
        return f"This erases {self.name} for good, with {', '.join(first)} and {last}.{moments * self.library}{spared}"


def forgetting(gallery: Gallery, person: int) -> Erasure:
    store = gallery.store
    with store.database.transaction(write=False):
        name, (likeness, nodes) = store.people.name(person), gallery.likeness(person)
        groups, spared = _groups_of(store, likeness)
        cards = groups & {card.id for card in store.groups.waiting()}
        visits = store.history.count(person, but_references=_heirs(store, likeness), but_groups=spared)
        doubles = tuple(sorted(gallery.names[double] for double in likeness.doubles))
        return Erasure(
            name, len(store.people.references(person)), len(nodes), visits, len(cards), doubles, has_library(store)
        )


def forget(store: Store, person: int) -> None:
    """Their references and visits go, and every stored face that may be theirs and is nobody else's."""
    with reviewing(store):
        store.people.name(person)
        drop_damaged(store.database)  # Nobody can tell whose those are.
        likeness, nodes = saved_gallery(store).likeness(person)
        groups, spared = _groups_of(store, likeness)
        store.groups.delete(groups)
        for group in spared:
            store.groups.name(group, None)
        for reference, heir in _heirs(store, likeness).items():
            store.history.hand_over(reference, heir)
        # Somebody else's references are theirs however alike, but a veto or an overruled correction is anybody's face.
        standing = store.people.owners()
        others = [example for example in store.people.examples(overruled=True) if example.id not in standing]
        shown = likeness.shows([example.view for example in others])
        store.people.delete_examples([others[index].id for index in shown.nonzero()[0]])
        store.graph.purge("person", person, nodes)
        store.people.delete(person)
    store.discard_pictures()
    store.database.compact()


def _groups_of(store: Store, likeness: Likeness) -> tuple[set[int], set[int]]:
    """Those that go with a person, and those that have their name but show a double too."""
    standings = store.groups.standings()
    named = {group for group, standing in standings.items() if standing.person == likeness.person}
    faces = faces_by_group(store, named | {group for group, standing in standings.items() if standing.person is None})
    spared = {group for group in named & faces.keys() if likeness.doubles and not likeness.covers(faces[group]).any()}
    return (named | {group for group, views in faces.items() if likeness.covers(views).any()}) - spared, spared


def _heirs(store: Store, likeness: Likeness) -> dict[int, int]:
    """For each of a person's references that is surely a double's face, the double's nearest."""
    theirs = [reference for double in likeness.doubles for reference in store.people.references(double)]
    own = store.people.references(likeness.person) if theirs else []
    apart = store.network.between([each.view for each in own], [each.view for each in theirs])
    same = store.network.distances.surely_same
    return {each.id: theirs[row.argmin()].id for each, row in zip(own, apart, strict=True) if row.min() < same}


def reset_learning(store: Store, person: int | None) -> None:
    """Back to the references, for one person or for everybody."""
    with store.database.change():
        store.graph.allow_again(person)
        if person is None:
            store.graph.purge("all", 0, store.graph.ids())
        else:
            store.graph.purge("person", person, saved_gallery(store).likeness(person, spare_doubles=False)[1])


def remove_learned_view(gallery: Gallery, node: int) -> None:
    """It is not learned again. While other views have their name only through it, its embedding stays, unseen."""
    store, owners = gallery.store, {each.id: owner for each, owner in gallery.nodes()}
    person, view = owners.get(node), gallery.view(node)
    with store.database.change():
        doomed = {node}
        if person and view and person in store.people.names():
            store.graph.unlearn(person, view)
            theirs = gallery.owned_without(person, set())
            unseen = {each for each in theirs if gallery.view(each) is None}
            needless = (
                gone
                for gone in (unseen | doomed, doomed)
                if theirs - unseen - gone <= gallery.owned_without(person, gone)
            )
            doomed = next(needless, set())
        for each in doomed:
            store.graph.purge("node", each, [each])
        if not doomed:
            store.graph.erase_picture(node)


def remove_reference(store: Store, reference: int) -> None:
    with store.database.change():
        owners = store.people.owners()
        if reference not in owners:
            raise NotFoundError("That reference has been removed already.")
        if list(owners.values()).count(owners[reference]) == 1:
            raise FamiliarError("That is their only reference. Enrol another photo first, or forget the person.")
        store.people.remove_reference(owners[reference], reference)
        review(store)


def expire(store: Store, now: float) -> None:
    """Deletes what is older than the user wants to keep, without holding the graph's lease."""
    with store.database.transaction():
        before = store.expire(now)
        store.graph.delete(n.id for n, owner in saved_gallery(store).nodes() if owner is None and n.view.date < before)


def saved_gallery(store: Store) -> Gallery:
    """The whole of the saved graph, whatever learner the caller is running."""
    return Gallery(store, Settings(centroids=max(2, len(store.graph.ids()))))
