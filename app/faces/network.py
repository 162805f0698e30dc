"""A face network, as the rest of the app sees it: a value that says how faces are embedded and compared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from app.faces.detector import Detection
from app.faces.likeness import Likeness, compare
from app.faces.model_files import ModelFile
from app.faces.view import View
from app.learn.arrays import Floats


@dataclass(frozen=True, eq=False)
class Network:
    """A face network with its alignment and its likeness. Embeddings of two networks cannot be compared."""

    name: str  # as users type it
    title: str  # as users read it
    summary: str  # a sentence for users
    version: str  # as stores keep it. Raise it when the model or the alignment changes.
    model: ModelFile
    convert: Callable[[Path, bool], bytes]  # the model's file to ONNX, for the CPU or else for any provider
    dimensions: int  # of an embedding
    chip: int  # pixels across the aligned face that it takes
    batch: int  # faces that a CPU takes at once. More share the reading of the weights, until they overflow its cache.
    templates: Mapping[str, Floats]  # by detector: (5, 2) where its landmarks belong in the chip
    length: float | None  # to which embeddings are scaled, so that the plain learner's sigma suits every network
    terms: str | None = None  # a limit on the use of its weights, which the user is told before they are downloaded

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness.load(self.name)

    def embeddings(self, views: Sequence[View]) -> Floats:
        """(views, dimensions)."""
        return np.array([view.embedding for view in views], np.float32).reshape(-1, self.dimensions)

    def pools(self, views: Sequence[View]) -> Floats:
        """A pool for each view."""
        turns, qualities = np.array([(view.turn, view.quality) for view in views], np.float32).reshape(-1, 2).T
        return self.likeness.pools(self.embeddings(views), turns, qualities)

    def signatures(self, views: Sequence[View]) -> Floats:
        return self.likeness.signatures(self.pools(views))

    def odds(self, these: Sequence[View], those: Sequence[View]) -> Floats:
        """(these, those) the log-odds that each two views are one person."""
        return compare(self.signatures(these), self.signatures(those))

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
