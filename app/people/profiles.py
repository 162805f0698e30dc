"""What is known of each person, for showing."""

from collections import Counter
from dataclasses import dataclass

from app.naming.gallery import Gallery
from app.store.store import Store


@dataclass(frozen=True)
class Profile:
    """A person at a glance."""

    id: int
    name: str
    references: int
    portrait: int | None  # their first reference
    learned: int


@dataclass(frozen=True)
class Reference:
    """A photo or confirmed face that stands for a person."""

    id: int
    person: int
    name: str
    date: float


@dataclass(frozen=True)
class LearnedView:
    """A node of the graph that scores for a person."""

    id: int
    date: float
    source: str


def profiles(gallery: Gallery) -> list[Profile]:
    portraits = {example.person: example.id for example in reversed(gallery.references)}
    learned = Counter(owner for _, owner in gallery.nodes())
    return [
        Profile(person.id, person.name, person.references, portraits.get(person.id), learned[person.id])
        for person in gallery.store.people.all()
    ]


def references(store: Store, person: int) -> list[Reference]:
    name = store.people.name(person)
    theirs = (example for example in store.people.examples() if example.person == person and not example.veto)
    return [Reference(example.id, person, name, example.view.date) for example in theirs]


def learned_views(gallery: Gallery, person: int) -> list[LearnedView]:
    """Newest first."""
    nodes = sorted((node for node, owner in gallery.nodes() if owner == person), key=lambda node: -node.view.date)
    return [LearnedView(node.id, node.view.date, node.source) for node in nodes]
