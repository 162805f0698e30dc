"""What the user's examples say of each track, before the graph is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from app.faces.network import Network
from app.learn.arrays import Floats, Integers, Mask
from app.learn.live.examples import NOBODY, Examples, Labels
from app.library.footage import Footage
from app.naming.precedence import overruled
from app.store.people import Example

# The ids of the tracks that the user answered for all at once, by the track and date of an example that was made then.
Followers: TypeAlias = Mapping[tuple[int | None, float], Sequence[int]]

_CHUNK = 4096  # tracks compared with the references in one go


@dataclass(frozen=True)
class Evidence:
    """For each of n tracks, the two people whom it is most like."""

    people: Integers  # (n, 2) NOBODY where there is none
    distances: Floats  # (n, 2) to their references; inf where there is none, or the user has ruled them out
    confirmed: Mask  # (n,) the user has said that it is the first of them

    @classmethod
    def of(cls, network: Network, footage: Footage, examples: Sequence[Example], followers: Followers) -> Self:
        """`examples` come oldest first, and the latest word on a track holds."""
        outdated = overruled(network, examples)
        examples = [example for example in examples if example.id not in outdated]
        references, vetoes = (_examples(network, [e for e in examples if e.veto == veto]) for veto in (False, True))
        labels, count = Labels(references, vetoes, network.distances.graph), len(footage)
        people, distances = np.full((count, 2), NOBODY), np.full((count, 2), np.inf)
        for some in (slice(first, first + _CHUNK) for first in range(0, count, _CHUNK)):
            matches = labels.match(footage.points[some], footage.tracks["mark"][some])
            people[some], distances[some] = matches.people, matches.distances
        confirmed = np.zeros(count, bool)
        marks = dict(zip(footage.tracks["mark"].tolist(), range(count), strict=True))
        for example in examples:
            rows = footage.rows(followers.get((example.view.track, example.view.date), ()))
            if example.view.track in marks:
                rows = np.r_[rows, marks[example.view.track]]
            if example.veto:
                distances[rows] = np.where(people[rows] == example.person, np.inf, distances[rows])
                confirmed[rows] &= people[rows, 0] != example.person
            else:
                people[rows], distances[rows], confirmed[rows] = (example.person, NOBODY), (0, np.inf), True
        return cls(people, distances, confirmed)


def _examples(network: Network, examples: list[Example]) -> Examples:
    people = np.array([example.person for example in examples], int)
    tracks = np.array([example.view.track or NOBODY for example in examples], int)
    return Examples(network.points([example.view for example in examples]), people, tracks)
