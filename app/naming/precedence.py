"""Where a reference and a veto show the same face, the user's latest word wins.

A face that had the wrong name is either a look-alike's, and then the references are sound, or the very face of a
reference that was a mistake. It is taken for the second only if it explains that reference better than the person does.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np

from app.faces.likeness import same_view, unit
from app.faces.network import Network
from app.faces.odds import MAYBE, NAMED, SURE
from app.faces.view import View
from app.learn.arrays import Floats, Mask
from app.store.people import Example


def overruled(network: Network, examples: Sequence[Example]) -> set[int]:
    """The ids of the examples, given oldest first, that speak for no other face, as a later one contradicts them."""
    references, vetoes = defaultdict[int, list[Example]](list), defaultdict[int, list[Example]](list)
    for example in examples:
        (vetoes if example.veto else references)[example.person].append(example)
    disputed = references.keys() & vetoes.keys()
    return {each.id for person in disputed for each in Dispute(network, references[person]).losers(vetoes[person])}


class Dispute:
    """One person's references, oldest first, against the faces that are said not to be that person."""

    def __init__(self, network: Network, references: Sequence[Example]) -> None:
        self._network, self._references, self._views = network, references, [each.view for each in references]
        tracks, answers = np.array([(each.view.track or 0, each.action or 0) for each in references]).T
        dates, self._photos, self._answers = np.array([view.date for view in self._views]), tracks == 0, answers
        # An answer about a camera's group is about one face, seen at several times. One in the library may vouch for
        # each of many faces, and gives them all its own date.
        of_one_group = _alike(answers) & (dates[:, None] != dates)
        kin = (_alike(tracks) | of_one_group | self._copies(self._views)).astype(np.float32)
        self._one_face = kin @ kin > 0
        # The person is whoever their photos show, or failing those, whoever first had the name.
        self._anchors = self._with_kin(self._photos if self._photos.any() else answers == answers[0])
        self._odds = network.odds(self._views, self._views)

    def bars(self, views: Sequence[View]) -> Floats:
        """(references, views) the log-odds from which each view shows that reference's face, and no look-alike."""
        support = np.where(self._anchors & ~self._one_face, self._odds, -np.inf).max(axis=1)
        # With no photo, two answers that agree may be one mistake made twice, so they prove nothing of each other.
        firm = np.where(self._anchors | self._photos.any(), support, -np.inf)
        bars = np.maximum(firm, np.where(self._anchors, SURE, (support + NAMED - MAYBE).clip(MAYBE, SURE)))
        otherwise_explained = self._network.odds(self._views, views)[self._anchors].max(axis=0).clip(max=SURE)
        return np.asarray(np.maximum(bars[:, None], otherwise_explained))

    def shown_by(self, vetoes: Sequence[Example], later: Mask | bool = True) -> Mask:
        """(references,) those whose face a veto shows. `later` is (references, vetoes), for the pairs that count."""
        views = [veto.view for veto in vetoes]
        shown = (self._network.odds(self._views, views) >= self.bars(views)) | self._copies(views)
        return self._with_kin(np.any(shown & later, axis=1))

    def losers(self, vetoes: Sequence[Example]) -> list[Example]:
        """The references that a later veto denies, and the vetoes that a later reference lifts."""
        views, ids = [veto.view for veto in vetoes], np.array([each.id for each in self._references])
        later = ids[:, None] < [veto.id for veto in vetoes]
        # Only the very same view lifts a veto, since a mistake would bring back a wrong name. A reference that is said
        # again ("That really is Ann") is thereby safe, and leaves her twin barred.
        repeated = np.tril(self._copies(self._views), -1).any(axis=1, keepdims=True)
        odds = self._network.odds(self._views, views)
        same = same_view(self._network.signatures(self._views)[:, None], self._network.signatures(views))
        in_one_breath = self._answers[:, None] == [veto.action or -1 for veto in vetoes]
        lifted = np.any((same & ~repeated | self._copies(views)) & ~later & ~in_one_breath, axis=0)
        last_word = ~(self._one_face @ ~later) & ~lifted
        # An enrolled photo is not overruled: it was chosen with care, and the vetoed face may be a twin's. But one
        # that an old veto put out of use stays so, or a name that the user corrected would come back.
        old = last_word & [veto.denies_photos for veto in vetoes] & (odds >= self._odds[:, :1].clip(MAYBE, SURE))
        denied = np.where(self._photos, old.any(axis=1), self.shown_by(vetoes, last_word))
        return [*compress(self._references, denied), *compress(vetoes, lifted)]

    def _with_kin(self, references: Mask) -> Mask:
        return np.asarray(self._one_face[references].any(axis=0))

    def _copies(self, views: Sequence[View]) -> Mask:
        """(references, views). A poor face's odds are low even with itself."""
        own, others = (unit(self._network.embeddings(each)) for each in (self._views, views))
        return np.asarray(own @ others.T > 1 - 1e-5)


def _alike(ids: np.ndarray) -> Mask:
    return np.asarray((ids[:, None] == ids) & (ids != 0))
