"""Time the app on a clip of your own, beside the usual dlib loop and beside decoding alone.

All get the same frames. Start-up is left out, and so is decoding for the dlib loops. Your store is not used.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from speed.children import Figures, enrol, measure, start

from app.commands.console import say, table
from app.faces.model_files import LANDMARKS, RESNET, ModelFinder, ModelMissingError

# Every how many frames it looks, and by how much it shrinks them.
DLIB_LOOPS = {"dlib, every frame": (1, 1), "dlib, every 2nd at 1/4 size": (2, 4)}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="a video file")
    parser.add_argument("photos", type=Path, nargs="+", metavar="photo", help="one of each person to be named")
    parser.add_argument("--seconds", type=float, default=10, help="how much of the clip to use (default: 10)")
    parser.add_argument(
        "--dlib-python",
        default=sys.executable,
        metavar="PYTHON",
        help="a Python with dlib and numpy; conda-forge's dlib is the fastest (default: this one)",
    )
    given = parser.parse_args()
    if not given.clip.is_file():
        parser.error(f"{given.clip} is not a file; give a video")
    if not shutil.which(given.dlib_python):
        parser.error(f"{given.dlib_python} is not a program; give --dlib-python the path of a Python")
    given.clip = given.clip.resolve()  # or a file named 0 would open a camera
    return given


def time_app(given: argparse.Namespace) -> tuple[Figures, Figures]:
    """A run with the stages timed, which also warms the caches, and a run without."""
    with tempfile.TemporaryDirectory() as store:
        for number, photo in enumerate(given.photos, start=1):
            enrol(Path(store), f"Person {number}", photo)
        options = "--store", store, "--source", given.clip, "--end", given.seconds, "--headless"
        return measure("watched_app", "--stages", *options), measure("watched_app", *options)


def time_dlib(given: argparse.Namespace, every: int, shrink: int) -> Figures:
    models = [ModelFinder().find(file) for file in (LANDMARKS, RESNET)]
    sending = "-m", "speed.raw_pictures", given.clip, given.seconds, *given.photos
    with start(*sending, stderr=subprocess.DEVNULL) as pictures:  # The app has already said what is wrong with them.
        arguments = *models, len(given.photos), every, shrink
        return measure("dlib_loop", *arguments, python=given.dlib_python, stdin=pictures.stdout)


def comparison(runs: dict[str, Figures]) -> str:
    rows = [
        (
            name,
            run["frames"],
            f"{run['frames'] / run['seconds']:.1f}",
            f"{1000 * run['cpu'] / run['frames']:.2f}",
            run.get("found", "-"),
            run.get("named", "-"),
            round(run["megabytes"]) if run["megabytes"] else "-",
        )
        for name, run in runs.items()
    ]
    return table(("", "frames", "frames a second", "CPU ms a frame", "faces found", "named", "peak MB"), rows)


def stage_table(run: Figures) -> str:
    stages = run["stages"] | {"the rest": run["cpu"] - sum(run["stages"].values())}
    rows = [(name, f"{1000 * cpu / run['frames']:.3f}", f"{cpu / run['cpu']:.0%}") for name, cpu in stages.items()]
    return table(("Familiar's stages", "CPU ms a frame", "share"), rows)


def main() -> None:
    given = parse()
    say("Timing Familiar.")
    staged, app = time_app(given)
    runs = {"decoding alone": measure("decoding", given.clip, given.seconds), "Familiar": app}
    for name, (every, shrink) in DLIB_LOOPS.items():
        say(f"Timing {name}.")
        runs[name] = time_dlib(given, every, shrink)
    usual = runs[next(iter(DLIB_LOOPS))]
    print(comparison(runs), stage_table(staged), sep="\n\n", end="\n\n")
    print(
        f"Against dlib {usual['version']} on every frame, Familiar is {usual['seconds'] / app['seconds']:.1f} times "
        f"as fast and {usual['cpu'] / app['cpu']:.1f} times as light on the CPU."
    )
    if not usual["blas"]:
        say("This dlib has no BLAS, so it is slower than it could be. Give --dlib-python one with conda-forge's.")


if __name__ == "__main__":
    try:
        main()
    except ModelMissingError as error:
        sys.exit(str(error))
