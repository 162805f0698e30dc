"""Ten times the people must cost at most ten times the enrolment time and added memory."""

import argparse
from pathlib import Path

from app.store.store import Store
from soaks.common import PORTRAITS, Outcome, add_photos, cost_of, enrol, one_photo_each

NOISE = 2  # MB by which the peaks of two like runs differ


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_photos(parser)
    parser.add_argument("--count", type=int, default=5000)


def run(given: argparse.Namespace, scratch: Path) -> Outcome:
    photos = one_photo_each(given.photos, given.count)
    one, tenth, whole = figures = [
        _measure(photos[:count], scratch / f"store-{number}")
        for number, count in enumerate((1, given.count // 10, given.count))
    ]
    passed = whole["CPU seconds to enrol"] <= 10 * tenth["CPU seconds to enrol"] and all(
        whole[key] - one[key] <= 10 * max(NOISE, tenth[key] - one[key]) for key in ("MB enrolling", "MB recognising")
    )
    return dict(zip(("one", "a tenth", "all"), figures, strict=True)), passed


def _measure(photos: list[Path], folder: Path) -> dict[str, float]:
    seconds, enrolling = enrol(photos, folder)
    _, recognising = cost_of("--source", PORTRAITS[0], "--headless", "--save", "--store", folder)
    with Store(folder) as store:
        people = len(store.people.names())
    return {
        "photos": len(photos),
        "enrolled": people,
        "CPU seconds to enrol": round(seconds, 1),
        "MB enrolling": round(enrolling, 1),
        "MB recognising": round(recognising, 1),
        "store MB": round((folder / "familiar.db").stat().st_size / 2**20, 1),
    }
