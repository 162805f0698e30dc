"""A stream of strangers, each of whom comes once, must level off in memory and in time for each face."""

import argparse
import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from speed.made_up import NETWORK, directions, views
from speed.usage import Stopwatch

from app.media.files.photos import encode_jpeg
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.naming.settings import Settings
from app.people.grouping import Filing
from app.runtime.saver import Saver
from app.store.store import Store
from app.tracking.scene import Scene, TrackedFace
from app.visits.announcing import STRANGER_WAIT
from app.visits.visits import GAP, Visits
from soaks.common import LEEWAY, Outcome, usage

PARTS, HOUSEHOLD = 10, 10
VISIT, SPREAD = 10, 0.4  # views, five a second; their distance from their person
SAVE_EVERY = 10  # visits


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--faces", type=int, default=100_000)


def run(given: argparse.Namespace, scratch: Path) -> Outcome:
    """The faces are made up. In the first part the graph and the groups fill up, so the last is held to the second.

    A machine's pace drifts, so each part's time is taken over that of some fixed work that is done in between.
    """
    random, visitors = np.random.default_rng(0), given.faces // VISIT // PARTS
    crop, now = encode_jpeg(random.integers(0, 256, (96, 96, 3), np.uint8), 90), time.time()
    with Store(scratch / "store", lambda: NETWORK) as store:
        for number, photo in enumerate(views(directions(random, HOUSEHOLD), crop=crop)):
            store.people.add_example(store.people.find_or_add(f"Person {number}"), photo)
        gallery, visits = Gallery(store, Settings()), Visits(NETWORK, STRANGER_WAIT)
        namer, saver = Namer(gallery, learn=True), Saver(gallery, Filing(store), keep_graph=True)
        fixed, yardstick = views(directions(random, 20)), Stopwatch()
        named, parts = 0, [(*usage(os.getpid()), 0.0)]
        for track in range(1, PARTS * visitors + 1):
            seen = views(directions(random, 1) + SPREAD * directions(random, VISIT), track, crop)
            for view in [*seen, None]:
                now += 0.2 if view else GAP + 1
                faces = (TrackedFace(track, (0, 0, 80, 80), replace(view, date=now)),) if view else ()
                judged = namer.name(scene := Scene("door", now, now, faces))
                named += sum(face.person is not None for face in judged)
                saver.finished.extend(visit for kind, visit in visits.update(scene, judged) if kind == "left")
            with yardstick:
                for other in fixed:
                    NETWORK.odds([other], fixed[:1])
            if track % SAVE_EVERY == 0:
                with store.database.transaction():
                    saver.save([], now)
                saver.succeeded()
            if track % visitors == 0:
                parts.append((*usage(os.getpid()), yardstick.cpu))
        saver.close()
        figures = {"visits kept": len(store.database.rows("SELECT id FROM visits")), "faces named": named}
    (spent, _, fixed_spent), memories = np.diff(parts, axis=0).T, [round(memory) for _, memory, _ in parts[1:]]
    paces = ((spent - fixed_spent) / fixed_spent).round(2).tolist()
    speeds = (1000 * (spent - fixed_spent) / visitors / VISIT).round(2).tolist()
    levels_off = all(each[-1] <= LEEWAY * each[1] for each in (paces, memories))
    return {**figures, "CPU ms a face": speeds, "over the fixed work": paces, "MB": memories}, levels_off
