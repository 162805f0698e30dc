"""What the long checks share."""

import argparse
import math
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from speed import children

from app.media.files.photos import read_photo
from app.media.frame import Pixels

Outcome: TypeAlias = tuple[dict[str, Any], bool]

PORTRAITS = children.ENROLLED, children.STRANGER
FPS = 25
LEEWAY = 1.15  # times an early figure, which a late one may reach
PLACES = [(0, 0), (320, 0), (0, 240), (320, 240)]  # in a frame of 640x480


def add_photos(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--photos", type=Path, metavar="DIR", help="DIR/Name/*.jpg (default: the two demo portraits)")


def one_photo_each(folder: Path | None, people: int) -> list[Path]:
    """The portraits are repeated, but real people never are."""
    if folder is None:
        return [PORTRAITS[index % 2] for index in range(people)]
    photos = [min(person.iterdir()) for person in sorted(folder.iterdir()) if person.is_dir()]
    if len(photos) < people:
        sys.exit(f"{folder} has {len(photos)} people, and {people} are needed.")
    return [photos[index] for index in np.random.default_rng(0).permutation(len(photos))[:people]]


def passers_by(photos: Sequence[Path], at_once: int) -> Iterator[Pixels]:
    """Frames of swaying photos. In each place the next comes every 5 to 8 seconds."""
    generator, shown = np.random.default_rng(0), {}
    for index in count():
        frame, time = np.full((480, 640, 3), 50, np.uint8), index / FPS
        for place, (left, top) in enumerate(PLACES[:at_once]):
            if index % (FPS * (5 + place)) == 0:
                photo = read_photo(photos[int(generator.integers(len(photos)))])
                shown[place] = cv2.resize(photo, (220, 220), interpolation=cv2.INTER_AREA)
            matrix = cv2.getRotationMatrix2D((110, 110), 6 * math.sin(1.3 * time + place), 1)
            matrix[:, 2] += np.array([left + 50 + 30 * math.sin(time + place), top + 10])
            cv2.warpAffine(shown[place], matrix, (640, 480), frame, borderMode=cv2.BORDER_TRANSPARENT)
        yield frame


def start(*arguments: object) -> subprocess.Popen[bytes]:
    return children.start("-m", "app", *arguments, stderr=subprocess.DEVNULL)


def cost_of(*arguments: object) -> tuple[float, float]:
    """A command's CPU seconds, and its peak memory in MB."""
    with start(*arguments) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: python -m app {' '.join(map(str, arguments))}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def enrol(photos: Sequence[Path], store: Path) -> tuple[float, float]:
    """Each as a person of their own. Returns the cost."""
    (folder := store.with_name(f"{store.name}-photos")).mkdir()
    for number, photo in enumerate(photos):
        (folder / f"Person {number}.jpg").symlink_to(photo.resolve())
    return cost_of("enroll", "--folder", folder, "--face", "central", "--store", store)


def usage(process: int) -> tuple[float, float]:
    """CPU seconds so far, and resident MB."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20
