"""A stream of strangers, each of whom comes once, must level off in memory and in time for each face."""

import argparse
import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from speed.made_up import NETWORK, directions, views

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
    """The faces are made up. In the first part the graph and the groups fill up, so the second is the yardstick."""
    random, visitors = np.random.default_rng(0), given.faces // VISIT // PARTS
    crop, now = encode_jpeg(random.integers(0, 256, (96, 96, 3), np.uint8), 90), time.time()
    with Store(scratch / "store", lambda: NETWORK) as store:
        for number, view in enumerate(views(directions(random, HOUSEHOLD), crop=crop)):
            store.people.add_example(store.people.find_or_add(f"Person {number}"), view)
        gallery, visits = Gallery(store, Settings()), Visits(NETWORK, STRANGER_WAIT)
        namer, saver = Namer(gallery, learn=True), Saver(gallery, Filing(store), keep_graph=True)
        named, parts = 0, [usage(os.getpid())]
        for track in range(1, PARTS * visitors + 1):
            seen = views(directions(random, 1) + SPREAD * directions(random, VISIT), track, crop)
            for view in [*seen, None]:
                now += 0.2 if view else GAP + 1
                faces = (TrackedFace(track, (0, 0, 80, 80), replace(view, date=now)),) if view else ()
                judged = namer.name(scene := Scene("door", now, now, faces))
                named += sum(face.person is not None for face in judged)
                saver.finished.extend(visit for kind, visit in visits.update(scene, judged) if kind == "left")
            if track % SAVE_EVERY == 0:
                with store.database.transaction():
                    saver.save([], now)
                saver.succeeded()
            if track % visitors == 0:
                parts.append(usage(os.getpid()))
        saver.close()
        figures = {"visits kept": len(store.database.rows("SELECT id FROM visits")), "faces named": named}
    seconds, memories = np.array(parts).T
    speeds, memories = (1000 * np.diff(seconds) / visitors / VISIT).round(2).tolist(), memories[1:].round().tolist()
    levels_off = all(each[-1] <= LEEWAY * each[1] for each in (speeds, memories))
    return {**figures, "CPU ms a face": speeds, "MB": memories}, levels_off
