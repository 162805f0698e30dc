"""Deleting people, what was learned, and old data from a store. Running apps follow within a second."""

from collections.abc import Collection

from app.errors import FamiliarError, NotFoundError
from app.faces.odds import MAYBE, NAMED
from app.faces.reader import FaceReader
from app.naming.belongings import belongings
from app.naming.gallery import Gallery
from app.naming.settings import Settings
from app.people.forgetting import LoadReader, erase, plan
from app.people.review import reviewing
from app.store.store import Store


def forget(store: Store, person: int, picked: Collection[str] = (), load_reader: LoadReader = FaceReader.load) -> None:
    """By the saved graph. A running app may be ahead of that, and drops its own when it next looks."""
    erase(store, plan(saved_gallery(store), person, load_reader).including(picked))


def reset_learning(store: Store, person: int | None) -> None:
    """Back to the references, for one person or for everybody."""
    with store.database.change():
        store.graph.allow_again(person)
        if person is None:
            store.graph.purge("all", 0, store.graph.ids())
        else:
            gallery = saved_gallery(store)
            centroids, _ = belongings(person, gallery.centroids, gallery.all_references)
            store.graph.purge("person", person, centroids)


def remove_learned_view(gallery: Gallery, centroid: int) -> None:
    """It is not learned again. While other views have their name only through it, its embedding stays, unseen."""
    store, found = gallery.store, gallery.centroid(centroid)
    with store.database.change():
        doomed = {centroid}
        if found and (person := found.owner) and person in store.people.names():
            store.graph.unlearn(person, found.view)
            theirs = gallery.owned_without(person, set())
            unseen = {each for each in theirs if gallery.centroid(each) is None}
            needless = (
                gone
                for gone in (unseen | doomed, doomed)
                if theirs - unseen - gone <= gallery.owned_without(person, gone)
            )
            doomed = next(needless, set())
        for each in doomed:
            store.graph.purge("node", each, [each])
        if not doomed:
            store.graph.erase_picture(centroid)


def remove_reference(store: Store, reference: int) -> None:
    """The names that it gave stay if it is like the person's other references. Otherwise they follow the face."""
    with reviewing(store):
        if (person := store.people.owners().get(reference)) is None:
            raise NotFoundError("That reference has been removed already.")
        views = {each.id: each.view for each in store.people.references(person)}
        if not (odds := store.network.odds([views.pop(reference)], list(views.values()))).size:
            raise FamiliarError("That is their only reference. Enrol another photo first, or forget the person.")
        if odds.max() >= NAMED:
            store.people.remove_reference(person, reference, heir=list(views)[odds.argmax()])
        else:  # A visit with no face cannot be judged again, so it gets the benefit of the doubt.
            store.people.remove_reference(person, reference, "faceless" if odds.max() >= MAYBE else "none")


def expire(store: Store, now: float, just_set: Collection[str] = ()) -> None:
    """Deletes what is older than the user wants to keep, without holding the graph's lease."""
    with store.database.transaction():
        before = store.expire(now, just_set)
        unknown = (each for each in saved_gallery(store).centroids if each.owner is None)
        store.graph.delete(each.id for each in unknown if each.view.date < before)


def saved_gallery(store: Store) -> Gallery:
    """The whole of the saved graph, whatever learner the caller is running."""
    return Gallery(store, Settings(centroids=max(2, len(store.graph.ids()))))
