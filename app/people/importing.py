"""Adding an export to a store that may know people already."""

from collections import defaultdict
from pathlib import Path

from app.errors import FamiliarError
from app.library.archive import import_library
from app.people.enrolment import Enroller
from app.people.review import review
from app.store.archive import import_store
from app.store.archive.reading import Convert
from app.store.store import Store


def import_(store: Store, path: Path, convert: Convert | None, insist: bool) -> int:
    """People of one name become one. Unless told to insist, it refuses that for two who look nothing alike."""
    with store.database.transaction():
        here, had = Enroller(store), store.people.owners()
        people = import_store(store, path, convert, import_library)
        unlike = defaultdict(list)
        for example in [] if insist else store.people.examples():
            if not example.veto and example.id not in had:
                unlike[example.person].append(here.is_unlike(example.person, example.view))
        if names := sorted(store.people.name(person) for person, each in unlike.items() if all(each)):
            cause = f"The export's {names[0]} looks nothing like the one here, so nothing was imported."
            raise FamiliarError(f"{cause} If they are two people, rename the one here.", code="unlike")
        review(store)
    return people
