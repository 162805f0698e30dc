"""Deleting people, and what was learned of them, from a store. Running apps follow within a second."""

from app.errors import FamiliarError, NotFoundError
from app.learn.live.learner import Settings
from app.naming.gallery import Gallery
from app.store.store import Store


def forget(store: Store, person: int) -> None:
    """Their references and visits go, and every stored face that may be theirs."""
    with store.database.change():
        store.people.name(person)
        likeness, nodes = saved_gallery(store).likeness(person)
        faces = store.groups.all_views()
        alike = likeness.covers([view for _, view in faces])
        store.groups.delete(store.groups.belonging_to(person) | {faces[i][0] for i in alike.nonzero()[0]})
        # Somebody else's references are theirs however alike, but a veto or an overruled correction is anybody's face.
        standing = {example.id for example in store.people.examples() if not example.veto}
        others = [example for example in store.people.examples(overruled=True) if example.id not in standing]
        shown = likeness.shows([example.view for example in others])
        store.people.delete_examples([others[index].id for index in shown.nonzero()[0]])
        store.graph.purge("person", person, nodes)
        store.people.delete(person)
    store.discard_contact_sheet()
    store.database.compact()


def reset_learning(store: Store, person: int | None) -> None:
    """Back to the references, for one person or for everybody."""
    with store.database.change():
        if person is None:
            store.graph.purge("all", 0, store.graph.ids())
        else:
            store.graph.purge("person", person, saved_gallery(store).likeness(person)[1])


def remove_learned_view(store: Store, node: int) -> None:
    store.graph.purge("node", node, [node])


def remove_reference(store: Store, reference: int) -> None:
    with store.database.change():
        owners = {example.id: example.person for example in store.people.examples() if not example.veto}
        if reference not in owners:
            raise NotFoundError("That reference has been removed already.")
        if list(owners.values()).count(owners[reference]) == 1:
            raise FamiliarError("That is their only reference. Enrol another photo first, or forget the person.")
        store.people.delete_examples([reference])


def expire(store: Store, now: float) -> None:
    """Deletes what is older than the user wants to keep, without holding the graph's lease."""
    with store.database.transaction():
        store.expire(now)
        before = store.strangers_expire_before(now)
        store.graph.delete(n.id for n, owner in saved_gallery(store).nodes() if owner is None and n.view.date < before)


def saved_gallery(store: Store) -> Gallery:
    """The whole of the saved graph, whatever learner the caller is running."""
    return Gallery(store, Settings(centroids=max(2, len(store.graph.ids()))))
