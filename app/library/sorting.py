"""What the user has said of tracks without naming them: that they are ignored, brought back, or one group."""

from collections.abc import Iterable, Sequence

import numpy as np

from app.naming.labels import NOBODY
from app.store.ledger import Kind


def sort_out(verdicts: np.ndarray, actions: Iterable[tuple[Kind, Sequence[int]]]) -> tuple[np.ndarray, np.ndarray]:
    """The verdicts that count, and those that are ignored. Each action comes with its tracks, the oldest first."""
    verdicts, ignored = verdicts.copy(), np.zeros(len(verdicts), bool)
    ids, groups = verdicts["id"], verdicts["group"]
    for kind, tracks in actions:
        theirs = np.isin(ids, tracks)
        if kind != "join":
            ignored[theirs] = kind != "restore"
        elif len(joined := np.setdiff1d(groups[theirs], NOBODY)):
            groups[np.isin(groups, joined)] = joined[0]
    if not ignored.any():
        return verdicts, verdicts[:0]
    return _renumbered(verdicts[~ignored]), _renumbered(verdicts[ignored])


def _renumbered(verdicts: np.ndarray) -> np.ndarray:
    """A group or a moment goes by the id of one of its tracks, which has to be among these."""
    for numbers in verdicts["group"], verdicts["moment"]:
        lost = (numbers != NOBODY) & ~np.isin(numbers, verdicts["id"])
        _, firsts, which = np.unique(numbers[lost], return_index=True, return_inverse=True)
        numbers[lost] = verdicts["id"][lost][firsts][which]
    return verdicts
