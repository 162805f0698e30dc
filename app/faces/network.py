"""What a network is to the rest of the app: a value that says how faces are embedded and compared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.faces.background import Background
from app.faces.detector import Detection
from app.faces.distances import Distances
from app.faces.model_files import ModelFile
from app.faces.quality import Tolerance
from app.faces.view import DIMENSIONS, View
from app.learn.arrays import Floats
from app.learn.live.points import Points


@dataclass(frozen=True, eq=False)
class Network:
    """A face network with its alignment and its distances. Embeddings of two networks cannot be compared."""

    name: str  # as users type it
    title: str  # as users read it
    summary: str  # a sentence for users
    version: str  # as stores keep it. Raise it when the model or the alignment changes.
    model: ModelFile
    convert: Callable[[Path, bool], bytes]  # the model's file to ONNX, for the CPU or else for any provider
    cost: float  # of an embedding, where SFace's is 1. Tracking asks a cheaper network more often.
    dimensions: int  # of an embedding
    chip: int  # pixels across the aligned face that it takes
    batch: int  # faces that a CPU takes at once. More share the reading of the weights, until they overflow its cache.
    templates: Mapping[str, Floats]  # by detector: (5, 2) where its landmarks belong in the chip
    tolerance: Tolerance
    # That of every embedding, for a network that is compared by angle. It sets what the plain learner's sigma means.
    length: float | None
    background: Background
    distances: Distances

    def points(self, views: Sequence[View]) -> Points:
        """The views as points between which distances mean the same for everybody."""
        turns, qualities = np.array([(view.turn, view.quality) for view in views], np.float32).reshape(-1, 2).T
        return self.points_of(embeddings(views), turns, qualities)

    def points_of(self, raw: Floats, turns: Floats, qualities: Floats) -> Points:
        """The same from (n, 128) embeddings, for more views than are worth an object each."""
        vectors, scales = self.background.place(raw)
        shaded = self.distances.both_shaded * self.background.shaded(vectors)
        penalties = self.distances.both_turned * turns, np.maximum(self.distances.both_poor * (1 - qualities), shaded)
        return Points(vectors, scales, turns, qualities, np.column_stack(penalties))

    def between(self, these: Sequence[View], those: Sequence[View]) -> Floats:
        """(these, those) scaled distances."""
        return self.points(these).distances(self.points(those))

    def to_chip(self, face: Detection) -> tuple[complex, complex]:
        """With points as complex numbers, z -> gain * z + shift best takes the landmarks to their template."""
        points, targets = face.landmarks @ (1, 1j), self.templates[face.detector] @ (1, 1j)
        centred = points - points.mean()
        gain = np.vdot(centred, targets - targets.mean()) / max(np.vdot(centred, centred).real, 1e-6)
        return complex(gain), complex(targets.mean() - gain * points.mean())

    def pose(self, face: Detection) -> Floats:
        """(10,) how far the aligned landmarks miss their template, in its sizes. It tells angles, not people."""
        (gain, shift), template = self.to_chip(face), self.templates[face.detector]
        size = np.linalg.norm(template - template.mean(axis=0))
        return np.asarray((face.landmarks @ (1, 1j) * gain + shift - template @ (1, 1j)).view(float) / size)


def embeddings(views: Sequence[View]) -> Floats:
    """(views, 128)."""
    return np.array([view.embedding for view in views], np.float32).reshape(-1, DIMENSIONS)
