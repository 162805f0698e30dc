"""From what the user has said, references ("this is Ann") and vetoes ("this is not Ann"), to odds for each person."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from app.faces.likeness import compare, sums
from app.faces.network import Network
from app.faces.odds import LIKELY
from app.faces.view import USABLE
from app.learn.arrays import Floats, Integers
from app.naming.precedence import overruled
from app.store.people import Example

NOBODY = -1  # in arrays of people, groups or tracks
CONFIRMED = 50.0  # the log-odds of the user's word
SILENT = 1e-4  # times the pool of a sighting that may take a name, and must pass none on


class Labels:
    """The examples of a store, ready to match faces against. A person is a column, in the order of `people`."""

    def __init__(self, network: Network, examples: Sequence[Example]) -> None:
        """`examples` come oldest first."""
        outdated, self.likeness, self.examples = overruled(network, examples), network.likeness, examples
        # The user may name a face that shows nothing. That holds for it, and says nothing of any other.
        outdated |= {e.id for e in examples if e.view.track and e.view.quality < USABLE and not e.veto}
        references = sorted((example for example in examples if not example.veto), key=lambda each: each.person)
        self.people = np.unique(np.array([reference.person for reference in references], int))
        self.references = [reference for reference in references if reference.id not in outdated]
        self.overruled = [reference for reference in references if reference.id in outdated]
        self.vetoes = [example for example in examples if example.veto and example.id not in outdated]
        self.columns = self.people.searchsorted([reference.person for reference in self.references])  # (references,)
        self._firsts = np.unique(self.columns, return_index=True)[1]  # each person's first reference
        self._shared = np.flatnonzero(np.bincount(self.columns)[self.columns] > 1)  # those of people who have several
        self._starts = np.unique(self.columns[self._shared], return_index=True)[1]
        pools = network.pools([reference.view for reference in self.references])
        self.signatures = self.likeness.signatures(pools)  # of the references
        self.people_pools = np.zeros((len(self.people), pools.shape[1]), np.float32)
        self.people_pools[:, -1] = SILENT  # Somebody may have no reference in use.
        self.people_pools[self.columns[self._firsts]] = sums(self.columns, pools)
        self.people_signatures = self.likeness.signatures(self.people_pools)
        self._vetoes = network.signatures([veto.view for veto in self.vetoes])
        self._vetoed = np.array([veto.person for veto in self.vetoes], int)
        self._veto_matches = self._by_person(compare(self._vetoes, self.signatures))
        self._by_track = defaultdict(list)
        for example in examples:
            self._by_track[example.view.track].append(example)

    def on_track(self, track: int | None) -> list[Example]:
        """The user's word about one track."""
        return self._by_track.get(track, []) if track else []

    def match(self, signatures: Floats, said: Iterable[Sequence[Example]] = ()) -> tuple[Floats, Floats]:
        """The (n, people) log-odds by each person's best reference, and the (n, references) that they come from.

        `said` has, for each face, the examples that are about that very face, oldest first. The odds are CONFIRMED
        where the user has named the face, and -inf where a person is ruled out.
        """
        odds = self._by_person(to_references := compare(signatures, self.signatures))
        self._bar(odds, signatures)
        for row, examples in enumerate(said):
            for example in examples:
                if not example.veto:
                    odds[row] = -np.inf
                odds[row, self.people == example.person] = -np.inf if example.veto else CONFIRMED
        return odds, to_references

    def _by_person(self, to_references: Floats) -> Floats:
        odds = np.full((len(to_references), len(self.people)), -np.inf, np.float32)
        odds[:, self.columns[self._firsts]] = to_references[:, self._firsts]  # many times quicker than `reduceat`
        odds[:, self.columns[self._shared[self._starts]]] = np.maximum.reduceat(
            to_references[:, self._shared], self._starts, axis=1
        )
        return odds

    def _bar(self, odds: Floats, signatures: Floats) -> None:
        """A face is barred from a person if it is more like a veto than like their references."""
        if not self.vetoes:
            return
        to_vetoes = compare(signatures, self._vetoes)
        for column in np.flatnonzero(np.isin(self.people, self._vetoed[(to_vetoes >= LIKELY).any(axis=0)])):
            theirs, match = self._vetoed == self.people[column], odds[:, [column]].clip(-CONFIRMED)
            # The real person may be more like a look-alike on the same camera than like their own photo, but matches
            # that photo better than the look-alike did.
            advantage = np.maximum(0, match - self._veto_matches[theirs, column].clip(-CONFIRMED))
            odds[(to_vetoes[:, theirs] >= np.maximum(LIKELY, match + advantage - 1e-3)).any(axis=1), column] = -np.inf


def best_columns(odds: Floats, count: int) -> Integers:
    """(pairs, 2) the row and column of the `count` highest in each row, but for those that are -inf."""
    count = min(count, odds.shape[1])
    columns = odds.argpartition(-count, axis=1)[:, odds.shape[1] - count :] if count else np.zeros((len(odds), 0), int)
    rows, ranks = np.nonzero(np.isfinite(np.take_along_axis(odds, columns, axis=1)))
    return np.column_stack([rows, columns[rows, ranks]])
