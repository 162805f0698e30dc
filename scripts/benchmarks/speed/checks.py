"""The speed targets, and how each is measured."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from speed.children import ENROLLED, Figures, enrol, measure, run, start

FPS = 30  # of the clips
LIVE_SECONDS = 10
DEPENDENCIES = "av, cv2, numpy, onnxruntime, scipy.linalg"  # the large ones


@dataclass(frozen=True)
class Finding:
    what: str
    value: float
    most: float | None  # the target
    detail: str

    @property
    def missed(self) -> bool:
        return self.most is not None and self.value > self.most


class Bench:
    """A store with one person, and clips that are made when they are first wanted."""

    def __init__(self, scratch: Path, clips: Path) -> None:
        self.scratch, self.store, self._clips = scratch, scratch / "store", clips
        self.has_display = run("-c", "import app.window as w; print(w.display_available())").strip() == b"True"
        enrol(self.store, "Eileen Collins", ENROLLED)

    def clip(self, width: int, height: int, faces: int, seconds: int = LIVE_SECONDS) -> Path:
        path = self._clips / f"{width}x{height}-{faces}-faces-{seconds}s.mp4"
        if not path.exists():
            run("-m", "speed.clips", draft := path.with_stem("draft"), width, height, faces, seconds)
            draft.replace(path)
        return path

    def app(self, clips: list[Path], *options: object, window: bool = False) -> Figures:
        sources = [f"--source={number}={clip}" for number, clip in enumerate(clips)]
        return measure("watched_app", "--store", self.store, *sources, *options, *([] if window else ["--headless"]))


def still(bench: Bench) -> Iterator[Finding]:
    clip = bench.clip(1920, 1080, faces=0, seconds=20)
    app, alone = bench.app([clip]), measure("decoding", clip)
    detail = f"{app['cpu']:.2f} s and {alone['cpu']:.2f} s; {_faces(app)}"
    yield Finding("empty 1080p: CPU / decoding's", app["cpu"] / alone["cpu"], 1.5, detail)


def crowd(bench: Bench) -> Iterator[Finding]:
    clip = bench.clip(1280, 720, faces=8)
    runs = {"--output": bench.app([clip], "--output", bench.scratch / "named.mp4")}
    if bench.has_display:
        runs["window"] = bench.app([clip], window=True)
    for output, app in runs.items():
        detail = f"{app['frames'] / app['seconds']:.0f} fps, {1000 * app['cpu'] / app['frames']:.1f} ms CPU a frame"
        value = app["seconds"] * FPS / app["frames"]
        yield Finding(f"8 faces at 720p, {output}: time / clip's", value, 0.5, f"{detail}; {_faces(app)}")


def cameras(bench: Bench) -> Iterator[Finding]:
    app = bench.app(4 * [bench.clip(640, 480, faces=1)], "--realtime")
    detail = f"{app['cpu'] / app['seconds']:.2f} cores; {_faces(app)}"
    yield Finding("4 live sources: share dropped", _dropped(app, 4), 0.02, detail)


def age(bench: Bench) -> Iterator[Finding]:
    app = bench.app([bench.clip(640, 480, faces=1)], "--realtime", window=bench.has_display)
    detail = f"median {FPS * statistics.median(app['ages']):.2f}; {'window' if bench.has_display else 'no window'}"
    yield Finding("live frame: 99th percentile age / period", FPS * _percentile_99(app["ages"]), 2, detail)


def overload(bench: Bench) -> Iterator[Finding]:
    sources = 3 * (os.cpu_count() or 1)
    app = bench.app(sources * [bench.clip(1280, 720, faces=8)], "--realtime", window=bench.has_display)
    ages = app["ages"][:-sources]  # A clip's last frame waits its turn with no newer one to replace it.
    third = len(ages) // 3  # The first is left out: every face is new then.
    middle, last = _percentile_99(ages[third:-third]), _percentile_99(ages[-third:])
    detail = (
        f"{FPS * middle:.1f} then {FPS * last:.1f} periods; {sources} sources, {_dropped(app, sources):.0%} dropped"
    )
    # A lag that grew steadily would give 1.5.
    yield Finding("overload: that age, last third / middle", last / middle, 1.25, detail)


def learner(bench: Bench) -> Iterator[Finding]:
    for people in 10, 1000:
        took = measure("learner_step", people)
        detail = f"{1000 * took['step']:.2f} ms and {1000 * took['embedding']:.2f} ms"
        yield Finding(f"k = 400, {people} people: step / embedding", took["step"] / took["embedding"], 0.25, detail)


def startup(bench: Bench) -> Iterator[Finding]:
    replay = "-m", "app.webcam", "--store", bench.store, "--source", bench.clip(640, 480, faces=1), "--headless"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed app is compiled once, as its dependencies are.
    os.environ["PYTHONPYCACHEPREFIX"] = str(bench.scratch / "compiled")
    rounds = [
        (
            _seconds_until(_has_name, *replay, "--jsonl", "-"),
            _seconds_until(bool, "-c", f"import {DEPENDENCIES}; print(flush=True)"),
        )
        for _ in range(15)
    ]
    app, bare = map(statistics.median, zip(*rounds, strict=True))
    yield Finding("start to first name / bare import", app / bare, 1.5, f"{app:.2f} s and {bare:.2f} s")


def visits(bench: Bench) -> Iterator[Finding]:
    clip = bench.clip(1920, 1080, faces=2, seconds=20)
    app = bench.app([clip], "--visits", bench.scratch / "visits.csv", "--sample-fps", 5)
    alone = measure("decoding", clip)
    detail = f"{app['seconds']:.2f} s and {alone['seconds']:.2f} s; {_faces(app)}"
    yield Finding("--visits at 1080p: time / decoding's", app["seconds"] / alone["seconds"], 1.5, detail)


def memory(bench: Bench) -> Iterator[Finding]:
    app = bench.app([bench.clip(640, 480, faces=1, seconds=20)])
    if app["megabytes"]:
        detail = f"{app['frames'] / app['seconds']:.0f} fps; {_faces(app)}"
        yield Finding("640x480 replay: peak MB", app["megabytes"], None, detail)


CHECKS = {check.__name__: check for check in (still, crowd, cameras, age, overload, learner, startup, visits, memory)}


def _faces(app: Figures) -> str:
    """Speed counts only if the work was done."""
    return f"{app['found'] / app['frames']:.2f} faces a frame, {app['named'] / app['frames']:.2f} named"


def _dropped(app: Figures, sources: int) -> float:
    return float(1 - app["frames"] / (sources * LIVE_SECONDS * FPS))


def _percentile_99(ages: list[float]) -> float:
    return statistics.quantiles(ages, n=100, method="inclusive")[-1]


def _has_name(line: bytes) -> bool:
    return any(face["name"] for face in json.loads(line)["faces"])


def _seconds_until(wanted: Callable[[bytes], bool], *arguments: object) -> float:
    """From starting Python to the first wanted line that it prints."""
    began = time.perf_counter()
    with start(*arguments, stderr=subprocess.DEVNULL) as child:
        if not any(map(wanted, child.stdout or ())):
            sys.exit(f"This never printed what was awaited: python {' '.join(map(str, arguments))}")
        seconds = time.perf_counter() - began
        child.kill()
    return seconds
