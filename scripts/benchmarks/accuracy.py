"""Measures the README's table of accuracy on the public data sets in a folder. docs/evaluate.md says where they are."""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2

# isort: split
import av
import hard_sets
import numpy as np
import public_sets
from public_sets import DataSet, Shot
from speed.children import run

from app.errors import FamiliarError
from app.faces.networks import default_network
from app.faces.reader import FaceReader

SETS = {"pointing04": public_sets.pointing04, "signers": public_sets.signers, "lfw": public_sets.lfw}
HEADER = "Footage", "Frames named rightly", "The same without learning", "Wrong names", "Strangers' frames named"

Visit = tuple[str, list[Shot]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the unpacked data sets, at any depth")
    parser.add_argument("--sets", nargs="+", choices=(names := [*hard_sets.SETS, *SETS]), default=names)
    parser.add_argument("--shuffles", type=int, default=3, help="each has other people enrolled (default: 3)")
    parser.add_argument("--most-enrolled", type=int, default=500, metavar="N", help="default: 500")
    given = parser.parse_args()
    if min(given.shuffles, given.most_enrolled) < 1:
        parser.error("--shuffles and --most-enrolled must be 1 or more")
    print("|", " | ".join(HEADER), "|\n|---|--:|--:|--:|--:|")
    try:
        for name in given.sets:
            for title, counts, unlearned in measure(name, given):
                recall, wrong, strangers = (f"{share:.1%}" for share in shares(counts))
                without = f"{shares(unlearned)[0]:.1%}" if unlearned else ""
                print("|", " | ".join([title, recall, without, wrong, strangers]), "|", flush=True)
    except FamiliarError as error:
        sys.exit(str(error))


def measure(name: str, given: argparse.Namespace) -> Iterator[tuple[str, Counter[str], Counter[str] | None]]:
    """A set's rows: the title, the counts, and the counts without learning."""
    if name in SETS:
        data = SETS[name](given.folder)
        rounds = [play_round(data, random.Random(seed), given.most_enrolled) for seed in range(given.shuffles)]
        graph, nearest = (sum((each[learner] for each in rounds), Counter[str]()) for learner in ("graph", "nearest"))
        yield name, graph, nearest
    else:
        reader = FaceReader.load(default_network())
        households = hard_sets.SETS[name](given.folder, reader, 2 * given.most_enrolled)
        judge = partial(hard_sets.judge, reader.network, households)
        yield name, judge("graph"), judge("nearest")
        yield f"{name}, in the library", judge("library"), None


def shares(counts: Counter[str]) -> tuple[float, float, float]:
    """Recall, wrong names, and strangers named."""
    enrolled = counts["enrolled"]
    return counts["right"] / enrolled, counts["wrong"] / enrolled, counts["stranger named"] / counts["stranger"]


def play_round(
    data: DataSet, chance: random.Random, most_enrolled: int, learners: Sequence[str] = ("graph", "nearest")
) -> dict[str, Counter[str]]:
    """Enrols half of the people, and replays everybody's visits through the commands, once for each learner."""
    cast = chance.sample(sorted(data.people), min(len(data.people), 2 * most_enrolled))
    enrolled = set(cast[::2])
    visits = [visit for name in cast for visit in cut_into_visits(name, data, chance)]
    chance.shuffle(visits)
    with tempfile.TemporaryDirectory() as scratch:
        photos, video, store = Path(scratch, "photos"), Path(scratch, "visits.mp4"), Path(scratch, "store")
        photos.mkdir()
        for name in enrolled:
            cv2.imwrite(str(photos / f"{name}.png"), data.people[name].photo())
        run("-m", "app.enroll", "--folder", photos, "--face", "central", "--store", store)
        in_view, width = film(visits, data.fps, video), visits[0][1][0]().shape[1]
        counts = {}
        for learner in learners:
            options = "--headless", "--jsonl", "-", "--store", store, "--learner", learner
            lines = run("-m", "app.webcam", "--source", video, *options).splitlines()
            names = [name_of_subject(json.loads(line)["faces"], width, data.middle) for line in lines]
            counts[learner] = score(in_view, names, enrolled)
    return counts


def cut_into_visits(name: str, data: DataSet, chance: random.Random) -> Iterator[Visit]:
    for take in data.people[name].takes:
        start = 0
        while start < len(take):
            end = start + round(data.fps * chance.uniform(*data.visit_seconds))
            yield name, list(take[start:end])
            start = end


def film(visits: list[Visit], fps: int, path: Path) -> list[str | None]:
    """Writes the visits with an empty second after each. Returns who is in each frame."""
    in_view: list[str | None] = []
    wall = np.full_like(visits[0][1][0](), 110)
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", rate=fps, options={"crf": "18", "preset": "veryfast"})
        stream.codec_context.height, stream.codec_context.width = wall.shape[:2]
        for name, shots in visits:
            in_view += [name] * len(shots) + [None] * fps
            for pixels in [shot() for shot in shots] + [wall] * fps:
                video.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="bgr24")))
        video.mux(stream.encode())
    return in_view


def name_of_subject(faces: list[dict[str, Any]], width: int, middle: float) -> str | None:
    """That of the largest face in the middle of the picture."""
    central = [face for face in faces if abs(2 * face["box"][0] + face["box"][2] - width) < middle * width]
    name: str | None = max(central, key=lambda face: face["box"][2])["name"] if central else None
    return name


def score(in_view: list[str | None], names: list[str | None], enrolled: set[str]) -> Counter[str]:
    counts = Counter[str]()
    for person, name in zip(in_view, names, strict=True):
        if person in enrolled:
            counts.update(["enrolled", "right" if name == person else "wrong" if name else "missed"])
        elif person:
            counts.update(["stranger", "stranger named" if name else "stranger unnamed"])
    return counts


if __name__ == "__main__":
    main()
