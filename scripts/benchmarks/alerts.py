"""Measures how often the family raises an alert and how often a stranger does, by day and by night.

The footage is as for `python -m app evaluate`: a folder of clips or photos for each person. Half of the people are
enrolled from one daylight frame, then the other half, and everybody's visits of two seconds are shuffled.
"""

import argparse
import math
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from app.errors import FamiliarError
from app.evaluation.footage import Recording, find_footage
from app.evaluation.scoring import casts
from app.evaluation.subjects import Subject, track_everybody
from app.faces.network import Network
from app.faces.networks import BY_NAME
from app.faces.reader import FaceReader
from app.media.frame import ArrayPicture, Frame
from app.naming.gallery import Gallery
from app.naming.namer import NamedFace, Namer
from app.naming.settings import Settings
from app.people.enrolment import Enroller
from app.store.store import Store
from app.tracking.scene import Scene
from app.visits.alerts import AlertRules, Alerts
from app.visits.announcing import STRANGER_WAIT
from app.visits.visits import Visits

HEADER = "Light", "Family visits", "with `stranger`", "with a good look", "Strangers' visits", "with a good look"
HEADER_OF_ALERTS = "Strangers", "Their alerts", "Strangers with none"

NamedVisit = tuple[str, bool, list[tuple[Scene, list[NamedFace]]]]  # whose it is, and whether they are enrolled


@dataclass(frozen=True)
class AtNight:
    """Grey, at 0.6 of its brightness, with noise of 8 grey levels."""

    recording: Recording

    def frames(self) -> Iterator[Frame]:
        chance = np.random.default_rng(0)
        for frame in self.recording.frames():
            noise = 8 * chance.standard_normal(frame.picture.luma.shape, np.float32)
            grey = (0.6 * cv2.cvtColor(frame.picture.bgr, cv2.COLOR_BGR2GRAY) + noise).clip(0, 255).astype(np.uint8)
            yield replace(frame, picture=ArrayPicture(np.dstack([grey] * 3)))


def named_visits(network: Network, enrolled: list[Subject], subjects: list[Subject]) -> Iterator[NamedVisit]:
    with Store(None, lambda: network) as store:
        for number, subject in enumerate(enrolled):
            assert subject.reference
            Enroller(store).enrol(f"Person {number}", subject.reference)
        namer, family = Namer(Gallery(store, Settings()), learn=True), {subject.name for subject in enrolled}
        visits = [(subject.name, scenes) for subject in subjects for scenes in subject.visits]
        for number, (name, scenes) in enumerate(random.Random(0).sample(visits, len(visits))):
            shift = 20 * number - scenes[0].time
            moved = (
                replace(scene, source="door", time=scene.time + shift, date=scene.time + shift) for scene in scenes
            )
            yield name, name in family, [(scene, namer.name(scene)) for scene in moved]


def count(network: Network, named: Iterable[NamedVisit]) -> Counter[str]:
    """The cooldown never ends here, so one alert for each stranger is the ideal."""
    counts, alerted = Counter[str](), Counter[str]()
    alerts = Alerts(network, AlertRules(cooldown=math.inf))
    for name, is_family, scenes in named:
        visits, who = Visits(network, STRANGER_WAIT), "family" if is_family else "stranger"
        happenings = [each for scene, faces in scenes for each in visits.update(scene, faces)] + visits.close()
        counts.update([f"{who} visit", *{f"{who} {kind}" for kind, _ in happenings}])
        news = sum(alerts.is_news(visit) for kind, visit in happenings if kind == "unknown")
        if not is_family:
            alerted[name] += news
    return counts + Counter(strangers=len(alerted), alerts=alerted.total(), missed=list(alerted.values()).count(0))


def row(light: str, counts: Counter[str]) -> str:
    keys = "family visit", "family stranger", "family unknown", "stranger visit", "stranger unknown"
    return " | ".join([light, *(str(counts[key]) for key in (*keys, "strangers", "alerts", "missed"))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--network", choices=BY_NAME, default=next(iter(BY_NAME)))
    given = parser.parse_args()
    network, footage = BY_NAME[given.network], find_footage(given.footage)
    reader = FaceReader.load(network)
    dark = {name: [cast(Recording, AtNight(each)) for each in recordings] for name, recordings in footage.items()}
    by_day = track_everybody(footage, reader)
    print("|", " | ".join(HEADER + HEADER_OF_ALERTS), "|\n|---" + "|--:" * 8 + "|")
    for light, subjects in ("day", by_day), ("night", track_everybody(dark, reader)):
        rounds = (named_visits(network, enrolled, subjects) for enrolled in islice(casts(by_day), 2))
        print("|", row(light, sum((count(network, each) for each in rounds), Counter[str]())), "|", flush=True)


if __name__ == "__main__":
    try:
        main()
    except FamiliarError as error:
        sys.exit(str(error))
