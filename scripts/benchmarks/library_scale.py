"""How long `find` takes on a large library, just after a new person was enrolled and again.

The tracks are made up: a hundred to a file, of which six in ten show a household of 20 and the rest passers-by, who
are seen about eight times each. All but one of the household are enrolled before the library is last named, and so are
as many passers-by as `--people` leaves room for.
"""

import argparse
import json
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from speed.children import start

HOUSEHOLD, TRACKS_A_FILE, CROP_BYTES = 20, 100, 5000
NEWCOMER = "Person 0"


def build(folder: Path, count: int, enrolled: int) -> tuple[float, int]:
    """Returns the seconds of CPU for comparing and naming the tracks, and how many of them are the newcomer's."""
    import numpy as np
    from speed.made_up import NETWORK, directions, views

    from app.faces.view import View
    from app.library.catalogue import Probe, Stamp
    from app.library.content import Content
    from app.library.library import Library
    from app.library.track import Track
    from app.store.store import Store

    random = np.random.default_rng(0)
    faces = directions(random, max(enrolled, HOUSEHOLD + count // 20))
    at_home = random.random(count) < 0.6
    people = np.where(at_home, random.integers(HOUSEHOLD, size=count), random.integers(HOUSEHOLD, len(faces), count))

    def view(person: int, noise: float) -> View:
        return views(faces[person] + noise * directions(random, 1), crop=random.bytes(CROP_BYTES))[0]

    with Store(folder, lambda: NETWORK) as store, Library(store, create=True) as library:
        with library.database.transaction():
            for file, cast in enumerate(people.reshape(-1, TRACKS_A_FILE).tolist(), start=1):
                library.catalogue.put(
                    folder / f"{file}.mp4", Stamp(0, 0), Probe(Content(str(file)), 1.5e9 + 86400 * file, 360)
                )
                shown = [view(person, random.uniform(0.5, 1.2)) for person in cast]
                tracks = [Track(n, 3.6 * n, 3.6 * n + 2, (270, 64, 52, 68), v, v) for n, v in enumerate(shown)]
                library.tracks.add(file, tracks)
        for person in range(1, enrolled):
            store.people.add_example(store.people.find_or_add(f"Person {person}"), view(person, 0.7))
        began = time.process_time()
        library.verdicts()
        compared = time.process_time() - began
        store.people.add_example(store.people.find_or_add(NEWCOMER), view(0, 0.7))
    return compared, int(np.count_nonzero(people == 0))


def recall(folder: Path) -> float:
    """The share of the last thousand tracks' true neighbours that adding found."""
    import numpy as np

    from app.library.library import Library
    from app.library.neighbours import find_neighbours
    from app.store.store import Store

    with Store(folder) as store, Library(store) as library:
        footage = library.tracks.footage()
        rows = np.arange(len(footage))[-1000:]
        found, exact = library.tracks.neighbours(footage)[rows], find_neighbours(footage.directions, rows)
    return float((exact[:, :, None] == found[:, None]).any(axis=2).mean())


def find(folder: Path) -> str:
    began = time.perf_counter()
    with start("-m", "app", "find", NEWCOMER, "--json", "--store", folder) as child:
        assert child.stdout
        found = len(json.load(child.stdout))
        usage = os.wait4(child.pid, 0)[2]
    seconds, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    return f"{seconds:.2f} s ({cpu:.2f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB, {found} moments"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=int, default=[1, 100, 1000], help="sizes, in hundreds of tracks")
    parser.add_argument("--people", type=int, default=HOUSEHOLD, help="how many are enrolled")
    given = parser.parse_args()
    for files in given.files:
        # In a process of its own, since Linux starts a child's count of memory at its parent's size.
        with (
            tempfile.TemporaryDirectory() as scratch,
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        ):
            compared, wanted = pool.submit(build, Path(scratch), files * TRACKS_A_FILE, given.people).result()
            print(f"{files * TRACKS_A_FILE} tracks, of which {wanted} are the newcomer's")
            print(f"  comparing and naming them, as adding does: {compared:.1f} s of CPU")
            print(f"  neighbours found: {pool.submit(recall, Path(scratch)).result():.1%}")
            print("  first find:", find(Path(scratch)))
            print("  next find: ", find(Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
