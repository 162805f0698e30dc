"""Counting each person's visits and moments, so as to say what an answer changed."""

from collections import Counter
from contextlib import suppress
from typing import TypeAlias

from app.errors import FamiliarError
from app.library.library import Library
from app.library.moments import Query
from app.store.store import Store

MOST_TOLD = 4  # people

Tally: TypeAlias = Counter[tuple[str, str]]  # by name and by "visit" or "moment"


def tally(store: Store, *, library: bool = True) -> Tally:
    """Naming a large library takes seconds, so leave it out on the thread that frames wait for."""
    names, moments = store.people.names(), []
    if library:
        with suppress(FamiliarError), Library(store) as opened:  # A damaged one must not stand in an answer's way.
            moments = opened.select(Query())["person"].tolist()
    counts = {"visit": store.history.counts(), "moment": Counter(moments)}
    return Counter({(names[who], thing): n for thing in counts for who, n in counts[thing].items() if who in names})


def changes(before: Tally, after: Tally) -> str:
    """Sentences to append to another, each with a space before it."""
    told = []
    for verb, counts in ("lost", before - after), ("gained", after - before):
        things: dict[str, list[str]] = {}
        for (name, thing), count in counts.most_common():
            things.setdefault(name, []).append(f"{count} {thing}{'s' * (count != 1)}")
        told += [f"{name} {verb} {' and '.join(things[name])}." for name in list(things)[:MOST_TOLD]]
        told += [f"{len(things) - MOST_TOLD} more {verb} some."] if len(things) > MOST_TOLD else []
    return " ".join(["", *told])
