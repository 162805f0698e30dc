"""Tracking each person's footage once, as short visits that can then be played in any order."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from app.errors import FamiliarError
from app.evaluation.footage import Recording
from app.faces.network import Network
from app.faces.reader import FaceReader
from app.faces.view import View
from app.media.frame import Frame
from app.people.enrolment import UnfitPhotoError, choose_face, unfitness
from app.tracking.scene import Scene
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

log = logging.getLogger(__name__)

VISIT = 2  # seconds. In longer visits a name is mostly held by its track, which tells little about the learner.
CANDIDATES = 200  # The reference is one of a person's first so many views, so that later footage is new to it.
NEARLY_AS_CLEAR = 0.15


@dataclass(frozen=True)
class Subject:
    """One person's footage, tracked."""

    name: str
    visits: list[list[Scene]]  # without the one that gave the reference
    reference: View | None  # None if no picture is fit for it: they can only be a stranger
    picture: str | None  # where the reference is from


@dataclass(frozen=True)
class _Candidate:
    """A face that could be the reference, and where to find it again."""

    view: View
    recording: Recording
    frame: int
    visit: int


def track_everybody(
    footage: dict[str, list[Recording]], reader: FaceReader, done: Callable[[int], None] = lambda people: None
) -> list[Subject]:
    numbers, subjects = TrackNumbers(), []
    for count, (name, recordings) in enumerate(footage.items(), start=1):
        subject = _track(name, recordings, reader, numbers)
        if not subject.visits:
            log.warning("%s is left out. Each person needs more than %g s of footage.", name, VISIT)
        else:
            subjects.append(subject)
            if subject.reference is None:
                log.warning("No picture of %s is fit to enrol, so they are always a stranger.", name)
        done(count)
    if len(subjects) < 2 or not any(subject.reference for subject in subjects):
        raise FamiliarError("Too little is left to measure. Add clear footage of two people or more.")
    return subjects


def _track(name: str, recordings: list[Recording], reader: FaceReader, numbers: TrackNumbers) -> Subject:
    visits: list[list[Scene]] = []
    candidates: list[_Candidate] = []
    for recording in recordings:
        for _, frames in groupby(_readable(recording), lambda frame: frame.time // VISIT):
            tracker, scenes = Tracker(reader, numbers, FaceFilter()), []
            for frame in frames:
                scenes.append(_without_pictures(tracker.update(frame)))
                face = max(scenes[-1].faces, key=lambda tracked: tracked.box[2], default=None)
                if face and face.fresh and face.certain and not unfitness(face.view):
                    candidates.append(_Candidate(face.view, recording, frame.index, len(visits)))
            visits.append(scenes)
    if candidates:
        chosen = _most_typical(reader.network, candidates[:CANDIDATES])
        frame = next(frame for frame in chosen.recording.frames() if frame.index == chosen.frame)
        if reference := _as_reference(reader, frame):
            del visits[chosen.visit]
            return Subject(name, visits, reference, f"{frame.source}, frame {frame.index}")
    return Subject(name, visits, None, None)


def _most_typical(network: Network, candidates: list[_Candidate]) -> _Candidate:
    """Of the clear ones. Clarity alone would as soon take a head that is bowed."""
    clearest = max(candidate.view.clarity() for candidate in candidates)
    clear = [candidate for candidate in candidates if candidate.view.clarity() >= clearest - NEARLY_AS_CLEAR]
    views = [candidate.view for candidate in clear]
    return clear[int(network.odds(views, views).sum(axis=1).argmax())]


def _readable(recording: Recording) -> Iterator[Frame]:
    try:
        yield from recording.frames()
    except FamiliarError as error:
        log.warning("Skipped: %s", error)


def _as_reference(reader: FaceReader, frame: Frame) -> View | None:
    """Read again as a photo, the way that enrolling does."""
    try:
        view = choose_face(reader, frame.picture.bgr, "largest")
    except UnfitPhotoError:
        return None
    return None if unfitness(view) else view


def _without_pictures(scene: Scene) -> Scene:
    """Naming needs no crops, and they would be most of the memory."""
    return replace(
        scene, faces=tuple(replace(tracked, view=replace(tracked.view, crop=b"")) for tracked in scene.faces)
    )
