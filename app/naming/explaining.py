"""In plain words and in faces: the path by which a face got its name, or what keeps a name from it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.errors import NotFoundError
from app.naming.belief import USABLE, Belief
from app.naming.gallery import Gallery
from app.store.people import Example

_FLAWS = {
    "small": "The face is too small to be sure of. Nearer the camera it may get a name.",
    "dark": "The face is too dark or grainy to be sure of. In better light it may get a name.",
    "turned": "The face is turned away. From the front it may get a name.",
}
_UNCLEAR = "The face is too blurred or hidden to be sure of."


@dataclass(frozen=True)
class Step:
    """One face of an explanation."""

    kind: Literal["reference", "veto", "learned", "earlier", "face"]  # earlier: on the same track, and not kept
    thumbnail: bytes  # JPEG
    date: float | None  # seconds since 1970
    id: int | None = None  # of a reference, a veto or a learned view
    name: str | None = None  # that a reference or a veto is about


@dataclass(frozen=True)
class Explanation:
    """Why a face has its name, or has none."""

    person: int | None
    name: str | None
    reasons: list[str]
    steps: list[Step]  # The last is the face. With a name they are a chain; with none, what it was compared with.


def why(gallery: Gallery, belief: Belief) -> Explanation:
    if belief.person is None or belief.yields or belief.person not in gallery.names:
        return _why_unnamed(gallery, belief)
    return _why_named(gallery, belief, belief.person)


def why_learned(gallery: Gallery, node: int) -> Explanation:
    for each, owner in gallery.nodes():
        if each.id == node and owner:
            explanation = _why_named(gallery, Belief(gallery.network.distances, each.view, each.view.date), owner)
            explanation.steps[-1] = Step("learned", each.view.crop, _date_seen(gallery, each.view.date), node)
            return explanation
    raise NotFoundError("That view is no longer kept, or no longer has a name.")


def _why_named(gallery: Gallery, belief: Belief, person: int) -> Explanation:
    """From a reference, through the learned views along which the graph resists least, to the face."""
    earned = belief.evidence or belief.latest
    if (chain := gallery.learner.chain(gallery.samples([earned]), person)) is None:
        return _why_unnamed(gallery, belief)
    nodes = {node.id: node.view for node, _ in gallery.nodes()}
    path = [node for node in chain[1] if nodes[node] not in (earned, belief.latest)]
    steps = [Step("learned", nodes[node].crop, _date_seen(gallery, nodes[node].date), node) for node in path]
    if len(steps) > 1:
        reasons = [f"The name passed from a reference through {len(steps)} learned views, each like the one before."]
    elif steps:
        reasons = ["The name passed from a reference through a learned view, which is like both."]
    else:
        reasons = ["The face matches a reference directly."]
    if earned is not belief.latest:
        steps.append(Step("earlier", earned.crop, earned.date))
        reasons.append("It earned the name earlier in this visit, and has been followed since.")
    steps = [_example(gallery, gallery.references[chain[0]]), *steps, _face(belief)]
    return Explanation(person, gallery.names[person], reasons, steps)


def _why_unnamed(gallery: Gallery, belief: Belief) -> Explanation:
    if not gallery.names:
        return Explanation(None, None, ["Nobody is enrolled yet, so there is no name to give."], [_face(belief)])
    view, names, vetoes = belief.latest, gallery.names, _vetoes_on(gallery, belief)
    reasons = [f"You said that this is not {names[person]}." for person in vetoes]
    withheld = belief.verdict.barred | belief.outranked | {belief.person}
    beside = {person for person in names if person in withheld and person not in vetoes}
    reasons += [f"It was seen beside a face that is more like {names[p]}, and takes that name." for p in sorted(beside)]
    if view.flaw or view.quality < USABLE:
        reasons.append(_FLAWS.get(view.flaw or "", _UNCLEAR))
    shown = list(vetoes.values())
    if others := [e for e in gallery.references if e.person not in vetoes and e.person not in beside]:
        apart = gallery.network.between([view], [example.view for example in others])[0]
        suggested = np.array([example.person == belief.suggestion for example in others])
        shown.append(nearest := others[np.lexsort((apart, ~suggested))[0]])
        reasons.append(_why_not(gallery, belief, nearest.person, besides=bool(vetoes or beside)))
    elif not reasons:
        reasons.append("Nobody has a reference to compare it with.")
    return Explanation(None, None, reasons, [*(_example(gallery, example) for example in shown), _face(belief)])


def _why_not(gallery: Gallery, belief: Belief, nearest: int, besides: bool) -> str:
    """Of the person who comes closest to naming the face."""
    distances, name = gallery.network.distances, gallery.names[nearest]
    close = [person for person, apart in belief.verdict.distances.items() if apart < distances.first_sight]
    if len(close) > 1:
        return f"It is like both {' and '.join(gallery.names[person] for person in close)}, so neither name is safe."
    if nearest == belief.suggestion or nearest in close:
        return f"It may be {name}, but that is not sure enough for a name."
    return f"{'Of the others, the' if besides else 'The'} nearest is {name}, but the likeness is too weak for a name."


def _vetoes_on(gallery: Gallery, belief: Belief) -> dict[int, Example]:
    """By person, the likest of the user's vetoes that bar the face."""
    view, vetoes = belief.latest, gallery.vetoes
    apart = gallery.network.between([view], [veto.view for veto in vetoes])[0]
    # Somebody with no reference left is barred from no face, as there is nothing to bar.
    in_play = {reference.person for reference in gallery.references} - belief.verdict.barred
    return {
        veto.person: veto
        for veto, distance in sorted(zip(vetoes, apart, strict=True), key=lambda pair: -pair[1])
        if veto.person not in in_play
        and (distance < gallery.network.distances.graph.veto or (view.track and veto.view.track == view.track))
    }


def _example(gallery: Gallery, example: Example) -> Step:
    crop, name = gallery.store.people.crop(example.id) or b"", gallery.names[example.person]
    return Step("veto" if example.veto else "reference", crop, example.view.date, example.id, name)


def _face(belief: Belief) -> Step:
    return Step("face", belief.latest.crop, belief.latest.date)


def _date_seen(gallery: Gallery, date: float) -> float | None:
    return date if gallery.store.keep_history else None
