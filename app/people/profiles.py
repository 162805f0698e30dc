"""What is known of each person, for showing."""

import math
import time
from collections import Counter
from dataclasses import dataclass

from app.naming.gallery import Gallery
from app.naming.precedence import overruled
from app.store.people import Example
from app.store.store import DAY, Store


@dataclass(frozen=True)
class Profile:
    """A person at a glance."""

    id: int
    name: str
    references: int
    portrait: int | None  # their first reference
    learned: int
    last_seen: float | None


@dataclass(frozen=True)
class Reference:
    """A photo or confirmed face that stands for a person."""

    id: int
    person: int
    name: str
    date: float
    in_use: bool  # False once the user has said that this face is not the person


@dataclass(frozen=True)
class LearnedView:
    """A centroid that is taken for a person."""

    id: int
    date: float | None  # None where history is not kept that far back
    source: str | None


def portraits(gallery: Gallery) -> dict[int, int]:
    """Each person's first reference."""
    return {example.person: example.id for example in reversed(gallery.all_references)}


def profiles(gallery: Gallery) -> list[Profile]:
    first = portraits(gallery)
    learned = Counter(each.owner for each in gallery.centroids if each.view.crop)
    last_seen = gallery.store.history.last_seen()
    return [
        Profile(each.id, each.name, each.references, first.get(each.id), learned[each.id], last_seen.get(each.id))
        for each in gallery.store.people.all()
    ]


def as_references(store: Store, examples: list[Example]) -> list[Reference]:
    names = store.people.names()
    outdated = overruled(store.network, store.people.examples()) if examples else set()
    return [
        Reference(each.id, each.person, names[each.person], each.view.date, each.id not in outdated)
        for each in examples
    ]


def learned_views(gallery: Gallery, person: int) -> list[LearnedView]:
    """Newest first."""
    centroids = sorted(
        (centroid for centroid in gallery.centroids if centroid.owner == person and centroid.view.crop),
        key=lambda centroid: -centroid.view.date,
    )
    since = time.time() - gallery.store.keep_history * DAY if gallery.store.keep_history else math.inf
    return [
        LearnedView(centroid.id, centroid.view.date, centroid.source)
        if centroid.source and centroid.view.date >= since
        else LearnedView(centroid.id, None, None)
        for centroid in centroids
    ]
