"""The results that the learners are held to. `python -m tests.evaluation.pointing04` writes them again.

They are from the first series of the first eight people of Pointing'04 (Gourier, Hall and Crowley, INRIA, 2004).
"""

import csv
from dataclasses import replace
from pathlib import Path

from app.evaluation.footage import find_footage
from app.evaluation.scoring import score
from app.evaluation.subjects import track_everybody
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.naming.settings import Settings
from tests.material import shared

TABLE = Path(__file__).with_suffix(".csv")
COLUMNS = "recall", "wrong", "strangers"
# At the default strictness these people are far from being confused, so only the loosest shows errors creeping up.
# The plain learner is a fixed method, and would take longer than all the rest.
LEARNERS = {"graph": Settings(), "graph at strictness 0": Settings(strictness=0), "nearest": Settings("nearest")}
PEOPLE, SERIES = 8, 93


def measure():
    footage = list(find_footage(shared("data/pointing04")).items())[:PEOPLE]
    subset = {name: [replace(photos, paths=photos.paths[:SERIES])] for name, (photos,) in footage}
    subjects = track_everybody(subset, FaceReader.load(default_network(), "yunet"))
    return {name: score(default_network(), subjects, settings) for name, settings in LEARNERS.items()}


def committed():
    rows = csv.DictReader(TABLE.read_text().splitlines())
    return {row["learner"]: {column: float(row[column]) for column in COLUMNS} for row in rows}


if __name__ == "__main__":
    rows = [(name, *(f"{getattr(result, column):.3f}" for column in COLUMNS)) for name, result in measure().items()]
    TABLE.write_text("".join(",".join(row) + "\n" for row in [("learner", *COLUMNS), *rows]))
    print(TABLE.read_text(), end="")
