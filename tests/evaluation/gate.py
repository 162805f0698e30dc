"""The results that naming is held to. `python -m tests.evaluation.gate` writes them again."""

import csv
import importlib
from dataclasses import replace
from pathlib import Path

import pytest

from app.evaluation.footage import find_footage
from app.evaluation.scoring import score
from app.evaluation.subjects import track_everybody
from app.faces.networks import SFACE
from app.faces.reader import FaceReader
from app.naming.settings import Settings
from tests.material import ROOT, shared

TABLE = Path(__file__).with_suffix(".csv")
COLUMNS = "recall", "wrong", "strangers"
SIZES = {"families": 40, "door": 24, "night": 8, "swaps": 8, "pointing04": 8}  # families, or else people
SERIES = 93  # poses
# At the default strictness these people are far from being confused, so only the loosest shows errors creeping up.
# The plain learner is a fixed method, and would take longer than all the rest.
LEARNERS = {"graph": Settings(), "graph at strictness 0": Settings(strictness=0), "nearest": Settings("nearest")}


def measure(name):
    """The figures for each way of judging a set, which is tracked once."""
    reader = FaceReader.load(SFACE, "yunet")
    if name == "pointing04":
        footage = list(find_footage(shared("data/pointing04")).items())[: SIZES[name]]
        subset = {person: [replace(photos, paths=photos.paths[:SERIES])] for person, (photos,) in footage}
        subjects = track_everybody(subset, reader)
        scores = {way: score(SFACE, subjects, settings) for way, settings in LEARNERS.items()}
        return {way: (each.recall, each.wrong, each.strangers) for way, each in scores.items()}
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "scripts" / "benchmarks")
        accuracy, hard_sets = map(importlib.import_module, ("accuracy", "hard_sets"))
    folder = shared(f"data/{name if name in ('families', 'door') else 'pointing04'}")
    households = hard_sets.SETS[name](folder, reader, SIZES[name])
    return {way: accuracy.shares(hard_sets.judge(SFACE, households, way)) for way in ("graph", "library")}


def committed(name):
    rows = csv.DictReader(TABLE.read_text().splitlines())
    return {row["way"]: [float(row[column]) for column in COLUMNS] for row in rows if row["set"] == name}


if __name__ == "__main__":
    rows = [
        (name, way, *(f"{share:.3f}" for share in shares)) for name in SIZES for way, shares in measure(name).items()
    ]
    TABLE.write_text("".join(",".join(row) + "\n" for row in [("set", "way", *COLUMNS), *rows]))
    print(TABLE.read_text(), end="")
