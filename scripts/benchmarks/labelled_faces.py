"""Photos of known people, embedded as they are and as a camera might show them on a bad day."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import disguises
import numpy as np
from rich.progress import track

from app.faces.alignment import align
from app.faces.detector import Detection, Detector
from app.faces.embedder import Embedder
from app.faces.geometry import Rect
from app.faces.model_files import ModelFinder
from app.faces.network import Network
from app.faces.quality import assess, restore
from app.faces.yunet import YuNet
from app.learn.arrays import Floats
from app.media.files.photos import read_photo
from app.media.frame import Pixels

FACE = np.dtype(
    [(field, "U48") for field in ("family", "person", "photo")]
    + [("degraded", "?"), ("turn", "f4"), ("quality", "f4")]  # the quality as far as the pixels tell it
)
FIW_WIDTH, MARGIN = 112, 72  # pixels. The margin gives a tight crop the room around the face that LFW's photos have.


@dataclass(frozen=True)
class LabelledFaces:
    faces: np.ndarray  # (n,) of FACE
    embeddings: Floats  # (n, dimensions) as the network gives them

    def __getitem__(self, which: np.ndarray) -> "LabelledFaces":
        return LabelledFaces(self.faces[which], self.embeddings[which])

    def __add__(self, others: "LabelledFaces") -> "LabelledFaces":
        return LabelledFaces(np.r_[self.faces, others.faces], np.r_[self.embeddings, others.embeddings])


def read_archive(path: Path, networks: Sequence[Network], degrade_every: int = 1) -> dict[str, LabelledFaces]:
    """By network. A photo is FAMILY/MEMBER/PHOTO_faceN.jpg, as in FIW, or else of a person who has no other."""
    models = ModelFinder()
    embedders = {network: Embedder(network, models) for network in networks}
    faces, embeddings = [], {network: list[Floats]() for network in networks}
    for name, degraded, photo, face in _faces(path, YuNet(models), degrade_every):
        parts, judged = PurePosixPath(name).parts, assess(photo, face)
        related = len(parts) > 2 and parts[-2].startswith("MID")
        labels = (parts[-3], "/".join(parts[-3:-1]), parts[-1].split("_")[0]) if related else ("", parts[-1], parts[-1])
        faces.append((*labels, degraded, judged.turn, judged.quality))
        for network, embedder in embedders.items():
            embeddings[network].append(embedder.embed([restore(align(photo, face, network), judged)])[0])
    return {network.name: LabelledFaces(np.array(faces, FACE), np.array(embeddings[network])) for network in networks}


def _faces(path: Path, detector: Detector, degrade_every: int) -> Iterator[tuple[str, bool, Pixels, Detection]]:
    rng = np.random.default_rng(0)
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".jpg"))
        for number, name in enumerate(track(names, path.name)):
            photo = read_photo(archive.read(name))
            if len(photo) == FIW_WIDTH:
                photo = np.pad(photo, ((MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)), constant_values=110)
            if not (face := detector.look_closer(photo, Rect.of(photo).square(disguises.FACE_SHARE))):
                continue
            yield name, False, photo, face
            if number % degrade_every == 0:
                worse = _degraded(photo, face.landmarks, rng)
                if found := detector.look_closer(worse, face.box.scaled(len(worse) / len(photo))):
                    yield name, True, worse, found


def _degraded(photo: Pixels, landmarks: Floats, rng: np.random.Generator) -> Pixels:
    """At night, from afar or partly hidden, each as often as the others."""
    if (way := rng.integers(3)) < 2:
        return (disguises.at_night, disguises.from_afar)[way](photo, rng)
    covers = disguises.with_mask, disguises.with_sunglasses, disguises.behind_something
    return covers[rng.integers(len(covers))](photo, landmarks, rng)
