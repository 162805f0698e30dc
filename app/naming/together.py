"""Two faces in one picture are two people, so only one of them can have a name."""

import numpy as np

from app.faces.likeness import same_view
from app.learn.arrays import Floats, Integers, Mask


def two_people(signatures: Floats, pairs: Integers) -> Integers:
    """Those of the (m, 2) pairs of faces in one picture that are two people, and not a face and its reflection."""
    return pairs[~same_view(*signatures[pairs.T])]


def outranked(claims: Integers, odds: Floats, beside: Integers) -> Mask:
    """(n,) the faces whose claim is also made, with better odds, by one that is `beside` them, in (m, 2) pairs."""
    a, b = beside[(claims[beside[:, 0]] == claims[beside[:, 1]]) & (beside[:, 0] != beside[:, 1])].T
    losers = np.zeros(len(claims), bool)
    losers[np.where((odds[a] < odds[b]) | ((odds[a] == odds[b]) & (a > b)), a, b)] = True
    return losers
