"""In plain words and in faces: the path by which a face got its name, or what keeps a name from it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from app.errors import FamiliarError, NotFoundError
from app.faces.view import View
from app.media.files.photos import decode_jpeg
from app.naming.belief import Belief
from app.naming.chains import chain
from app.naming.gallery import Gallery
from app.naming.verdict import SUGGESTED_AT
from app.store.people import Example

_FLAWS = {
    "small": "The face is too small to be sure of. Nearer the camera it may get a name.",
    "dark": "The face is too dark or grainy to be sure of. In better light it may get a name.",
    "turned": "The face is turned away. From the front it may get a name.",
}
_UNCLEAR = "The face is too blurred, dark or hidden to be sure of."
_PICTURE = "It looks like a photo or a screen, so it gets no name and teaches nothing."
CLEAR = 0.7  # the quality under which a face with no other flaw is called unclear
BLACK = 50  # the level that not even a face's highlights reach in the dark, whatever its skin
SHARP = 0.28  # the least ratio of a face's fine detail to its contrast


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
    if belief.is_picture:
        return _why_picture(gallery, belief)
    if belief.person is None or belief.yields or belief.person not in gallery.names:
        return _why_unnamed(gallery, belief)
    return _why_named(gallery, belief, belief.person)


def why_learned(gallery: Gallery, learned: int) -> Explanation:
    if not (centroid := gallery.centroid(learned)) or centroid.owner not in gallery.names:
        raise NotFoundError("That view is no longer kept, or no longer has a name.")
    explanation = _why_named(gallery, Belief(centroid.view), centroid.owner)
    explanation.steps[-1] = Step("learned", centroid.view.crop, _date_seen(gallery, centroid.view), learned)
    return explanation


def _why_named(gallery: Gallery, belief: Belief, person: int) -> Explanation:
    earned = belief.evidence or belief.latest
    if (found := chain(gallery.learner, earned, person)) is None:
        return _why_unnamed(gallery, belief)
    reference, path = found.reference, [each for each in found.centroids if each.view is not belief.latest]
    steps = [Step("learned", each.view.crop, _date_seen(gallery, each.view), each.id) for each in path]
    if len(steps) > 1:
        reasons = [f"The name passed from a reference through {len(steps)} learned views, each like the one before."]
    elif steps:
        reasons = ["The name passed from a reference through a learned view, which is like both."]
    else:
        reasons = ["The face matches a reference directly."]
    if earned is not belief.latest:
        steps.append(Step("earlier", earned.crop, earned.date))
        reasons.append("It earned the name earlier in this visit, and has been followed since.")
    return Explanation(person, gallery.names[person], reasons, [_example(gallery, reference), *steps, _face(belief)])


def _why_picture(gallery: Gallery, belief: Belief) -> Explanation:
    theirs = [each for each in gallery.labels.references if each.person == belief.person]
    steps = [_example(gallery, example) for example in _likest(gallery, belief.latest, theirs).values()]
    reasons = [*(f"The face matches {step.name}." for step in steps), _PICTURE]
    return Explanation(None, None, reasons, [*steps, _face(belief)])


def _why_unnamed(gallery: Gallery, belief: Belief) -> Explanation:
    view, names, labels = belief.latest, gallery.names, gallery.labels
    if not names:
        return Explanation(None, None, ["Nobody is enrolled yet, so there is no name to give."], [_face(belief)])
    barring = [veto for veto in labels.vetoes if veto.person in belief.verdict.barred and veto.person in names]
    vetoes, beside = _likest(gallery, view, barring), names.keys() & {*belief.rivals, belief.person}
    reasons = [f"You said that this is not {names[person]}." for person in vetoes]
    reasons += [f"It was seen beside a face that is more like {names[p]}, and takes that name." for p in sorted(beside)]
    if (flaw := view.flaw or _plain_to_see(view.crop)) or view.quality < CLEAR:
        reasons.append(_FLAWS.get(flaw or "", _UNCLEAR))
    others = _likest(gallery, view, [each for each in labels.references if each.person not in {*vetoes, *beside}])
    close = [person for person, score in belief.verdict.scores.items() if score >= SUGGESTED_AT and person in others]
    if len(close) > 1:
        reasons.append(f"It is like both {' and '.join(names[person] for person in close)}, so neither name is safe.")
    elif close:
        reasons.append(f"It may be {names[close[0]]}, but that is not sure enough for a name.")
    elif close := list(others)[:1]:
        nearest = "Of the others, the nearest" if vetoes or beside else "The nearest"
        reasons.append(f"{nearest} is {names[close[0]]}, but the likeness is too weak for a name.")
    shown = [_example(gallery, example) for example in (*vetoes.values(), *(others[person] for person in close))]
    return Explanation(None, None, reasons or ["Nobody has a reference to compare it with."], [*shown, _face(belief)])


def _plain_to_see(crop: bytes) -> str | None:
    """Darkness without grain, and blur, which a face's quality misses. They only choose words, and never a name."""
    with suppress(FamiliarError):
        middle = cv2.resize(decode_jpeg(crop).max(axis=2), (96, 96), interpolation=cv2.INTER_AREA)[24:72, 24:72]
        if np.percentile(middle, 99) < BLACK:
            return "dark"
        if cv2.Laplacian(middle, cv2.CV_32F).std() < SHARP * middle.std():
            return "blurred"
    return None


def _likest(gallery: Gallery, view: View, examples: list[Example]) -> dict[int, Example]:
    """Each person's example that is most like a view, the likest person first."""
    likest: dict[int, Example] = {}
    for index in np.argsort(-gallery.network.odds([view], [example.view for example in examples])[0]):
        likest.setdefault(examples[index].person, examples[index])
    return likest


def _example(gallery: Gallery, example: Example) -> Step:
    crop, name = gallery.store.people.crop(example.id) or b"", gallery.names[example.person]
    return Step("veto" if example.veto else "reference", crop, example.view.date, example.id, name)


def _face(belief: Belief) -> Step:
    return Step("face", belief.latest.crop, belief.latest.date)


def _date_seen(gallery: Gallery, view: View) -> float | None:
    return view.date if gallery.store.keep_history else None
