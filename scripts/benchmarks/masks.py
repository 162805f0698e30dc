"""Measures naming through masks and sunglasses, which are drawn on the people who have two photos in LFW."""

import argparse
import random
import sys
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import accuracy
import disguises
import numpy as np
import public_sets
from public_sets import DataSet, Person, Shot

from app.errors import FamiliarError
from app.faces.geometry import Rect
from app.faces.model_files import ModelFinder
from app.faces.yunet import YuNet
from app.learn.arrays import Floats
from app.media.frame import Pixels

Draw = Callable[[Pixels, Floats, np.random.Generator], Pixels]

WORN: dict[str, Draw] = {"masks": disguises.with_mask, "sunglasses": disguises.with_sunglasses}
HEADER = "Everybody wears", "References", "Frames named rightly", "Wrong names", "Strangers' frames named"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds LFW, at any depth")
    parser.add_argument("--wear", nargs="+", choices=WORN, default=list(WORN))
    parser.add_argument("--people", type=int, default=140, metavar="N", help="enrolled, and as many strangers")
    parser.add_argument("--shuffles", type=int, default=3, help="each has other people (default: 3)")
    given = parser.parse_args()
    try:
        lfw, detector = public_sets.lfw(given.folder), YuNet(ModelFinder())
    except FamiliarError as error:
        sys.exit(str(error))
    print("|", " | ".join(HEADER), "|\n|---|---|--:|--:|--:|")
    for worn in given.wear:
        for references in "bare", worn:
            data = dressed(lfw, partial(wearing, detector, WORN[worn]), in_references=references == worn)
            chances = map(random.Random, range(given.shuffles))
            rounds = (accuracy.play_round(data, chance, given.people, ["graph"])["graph"] for chance in chances)
            total = sum(rounds, Counter[str]())
            shares = (
                total["right"] / total["enrolled"],
                total["wrong"] / total["enrolled"],
                total["stranger named"] / total["stranger"],
            )
            print("|", " | ".join([worn, references, *(f"{share:.3f}" for share in shares)]), "|", flush=True)


def dressed(data: DataSet, dress: Callable[[Shot], Pixels], in_references: bool) -> DataSet:
    people = {
        name: Person(
            partial(dress, person.photo) if in_references else person.photo,
            [[partial(dress, shot) for shot in take] for take in person.takes],
        )
        for name, person in data.people.items()
    }
    return replace(data, people=people)


def wearing(detector: YuNet, draw: Draw, shot: Shot) -> Pixels:
    """The cut and colour depend on the photo, so a person wears another one in their reference than in the video."""
    photo = shot()
    face = detector.look_closer(photo, Rect.of(photo).square(disguises.FACE_SHARE))
    assert face, "LFW has a face in the middle of each photo."
    return draw(photo, face.landmarks, np.random.default_rng(zlib.crc32(photo.tobytes())))


if __name__ == "__main__":
    main()
