"""Moving a store to another network, by embedding every face that it holds again from its crop."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from filelock import Timeout

from app.errors import FamiliarError
from app.faces.reader import FaceReader
from app.faces.view import USABLE, View
from app.people.enrolment import unfitness
from app.people.review import review
from app.store.database import CannotWriteError
from app.store.faces import Place, StoredFaces
from app.store.people import Example
from app.store.store import Store


@dataclass(frozen=True)
class Move:
    """What a move carried, and what it could not."""

    carried: int  # faces
    names: dict[int, str]  # of the people whom the examples are about
    lost_examples: list[Example]  # references and vetoes that stood
    poor_references: list[Example]  # They are kept, though the new network would not have enrolled them.
    lost_unknown_faces: int
    lost_learned_views: int
    lost_removals: int  # learned views that the user had removed, and that may now be learned again


def move(store: Store, reader: FaceReader, progress: Callable[[int, int], None] = lambda done, total: None) -> Move:
    """To the reader's network, all or nothing. The slow part writes nothing, so others may use the store meanwhile."""
    faces, views = StoredFaces(store.database), dict[Place, View | None]()

    def catch_up() -> dict[Place, View | None]:
        for done, place in enumerate(places := faces.places()):
            if place not in views:
                progress(done, len(places))
                view = (picture := faces.picture(place)) and reader.read_again(picture)
                views[place] = view and replace(view, crop=b"")
        return {place: views[place] for place in places}

    with _lease(store):
        catch_up()
        with store.database.change():
            report = _put(store, faces, reader, catch_up())
            review(store)
    return report


@contextmanager
def _lease(store: Store) -> Iterator[None]:
    try:
        lease = store.lease().acquire()
    except Timeout:
        raise FamiliarError("Familiar is running on this store.", "Stop it, and move the store then.") from None
    except OSError as error:
        cause = f"Cannot write to {store.folder}: {error.strerror}."
        raise CannotWriteError(cause, "Free some space.", code="cannot-write") from error
    with lease:
        yield


def _put(store: Store, faces: StoredFaces, reader: FaceReader, views: Mapping[Place, View | None]) -> Move:
    # A view that is too poor for the new network would never have been learned.
    carried = {
        place: view for place, view in views.items() if view and (place.table != "node_faces" or view.quality >= USABLE)
    }
    examples, unknown, learned = (
        [place.id for place in views if place.table == table and place not in carried]
        for table in ("examples", "stranger_faces", "node_faces")
    )
    standing, removals = store.people.examples(), len(store.graph.unlearned())
    names = {example.person: store.people.name(example.person) for example in standing}
    _remove_examples(store, set(examples))
    faces.delete_unknown(unknown)
    store.graph.delete(learned)
    store.graph.allow_again(None)  # Those have no crop.
    faces.change_network(reader.network.version, carried)
    store.network = reader.network
    lost = [example for example in standing if example.id in examples]
    references = ((each, carried.get(Place("examples", each.id))) for each in standing if not each.veto)
    poor = [reference for reference, view in references if view and unfitness(view)]
    return Move(len(carried), names, lost, poor, len(unknown), len(learned), removals)


def _remove_examples(store: Store, doomed: set[int]) -> None:
    """What they had overruled goes with them, or a name that the user corrected would come back."""
    stood = {example.id for example in store.people.examples()}
    while doomed:
        for example in store.people.examples(overruled=True):
            if example.id in doomed & stood and not example.veto:
                store.people.remove_reference(example.person, example.id)
        store.people.delete_examples(list(doomed))
        doomed = {example.id for example in store.people.examples()} - stood
