"""kill -9 at random moments during enrolment, answers and learning."""

import argparse
import multiprocessing
import random
import time
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.media.files.photos import read_photo
from app.media.frame import ArrayPicture, Frame
from app.people import answers
from app.people.enrolment import Enroller, choose_face
from app.runtime.engine import Engine, Options
from app.store.store import Store
from soaks.common import FPS, PORTRAITS, Outcome, passers_by

MOST_LOST = 10  # seconds of learning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--count", type=int, default=100)


def run(given: argparse.Namespace, scratch: Path) -> Outcome:
    generator = random.Random(0)
    acknowledged: dict[str, set[str]] = {"enrolled": set(), "confirmed": set()}
    missing: set[str] = set()
    learning_lost, mid_write = 0.0, 0
    for number in range(1, given.count + 1):
        # Only a run of over ten seconds could lose too much learning, and short ones give more kills a minute.
        lifetime = generator.uniform(11, 16) if number % 10 == 0 else generator.uniform(0, 1.5)
        reports, killed_at = _kill_after(lifetime, scratch, number)
        mid_write += (scratch / "familiar.db-journal").exists()
        for kind, names in acknowledged.items():
            names |= {value for said, value, _ in reports if said == kind}
        with Store(scratch) as store:
            present = {person.name for person in store.people.all() if person.references}
            saved = max((each.used for each in store.graph.centroids()), default=0)
        missing |= (acknowledged["enrolled"] | acknowledged["confirmed"]) - present
        unsaved = [when for said, steps, when in reports if said == "learned" and steps > saved]
        learning_lost = max(learning_lost, killed_at - min(unsaved, default=killed_at))
    figures = {"kills": given.count, "kills that left a journal": mid_write}
    figures |= {kind: len(names) for kind, names in acknowledged.items()}
    figures |= {"of those, lost": len(missing), "most seconds of learning lost": round(learning_lost, 1)}
    return figures, not missing and learning_lost <= MOST_LOST


def _kill_after(seconds: float, folder: Path, number: int) -> tuple[list[tuple[str, Any, float]], float]:
    """What the victim reported, each with its time, and when it was killed."""
    context = multiprocessing.get_context("spawn")
    listener, speaker = context.Pipe(duplex=False)
    victim = context.Process(target=_work, args=(folder, number, speaker), daemon=True)
    victim.start()
    speaker.close()
    reports = [listener.recv()]
    while number % 2 and reports[-1][0] != "confirmed":  # However slow the machine, half have something to lose.
        reports.append(listener.recv())
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0 and listener.poll(left):
        reports.append(listener.recv())  # EOFError here means that it died by itself.
    victim.kill()
    killed_at = time.monotonic()
    victim.join()
    try:
        while True:
            reports.append(listener.recv())
    except EOFError:
        return reports, killed_at


def _work(folder: Path, number: int, speaker: Connection) -> None:
    """Faces for enrolling are made up, so that much of the time goes on writing."""

    def report(kind: str, value: object) -> None:
        speaker.send((kind, value, time.monotonic()))

    reader, generator = FaceReader.load(default_network()), np.random.default_rng(number)
    face = choose_face(reader, read_photo(PORTRAITS[0]), "largest")
    report("started", None)
    store = Store(folder)
    engine, enroller = Engine(store, reader, Options(save=True)), Enroller(store)
    for index, pixels in enumerate(passers_by(PORTRAITS, at_once=1)):
        view, name = replace(face, embedding=generator.normal(0, 0.1, len(face.embedding))), f"Person {number}.{index}"
        if index % 2 and (index < 20 or index % 20 == 1):
            answers.confirm_views(store, [view], name)
            report("confirmed", name)
        elif index < 20 or index % 20 == 0:
            enroller.enrol(name, view)
            report("enrolled", name)
        engine.process(Frame("door", index, index / FPS, ArrayPicture(pixels)))
        report("learned", engine.gallery.learner.steps)
