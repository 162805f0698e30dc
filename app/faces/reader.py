"""From a picture to views of its faces."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from app.errors import FamiliarError
from app.faces.alignment import align
from app.faces.crops import face_in_crop, make_crop
from app.faces.detector import Detection, Detector
from app.faces.embedder import Embedder
from app.faces.hog import Hog
from app.faces.landmarks import Landmarks
from app.faces.model_files import YUNET, ModelFinder, ModelMissingError
from app.faces.network import Network
from app.faces.providers import find_provider
from app.faces.quality import Assessment, assess, restore
from app.faces.view import View
from app.faces.yunet import YuNet
from app.learn.arrays import Floats
from app.media.files.photos import read_photo
from app.media.frame import Pixels

log = logging.getLogger(__name__)

DETECTORS = ("yunet", "dlib")
SOUND = 0.9  # the quality under which an embedding of sound pixels is tried again. Higher costs more embeddings.


class FaceReader:
    """A detector and a network, loaded. Any thread may use it."""

    def __init__(self, network: Network, detector: Detector, embedder: Embedder) -> None:
        self.network, self.detector = network, detector
        self._embedder = embedder

    @classmethod
    def load(
        cls,
        network: Network,
        detector: str | None = None,
        models: ModelFinder | None = None,
        provider: str | None = None,
    ) -> Self:
        """With no detector named: YuNet, or dlib's if YuNet's file cannot be had."""
        models = models or ModelFinder()
        embedder = Embedder(network, models, find_provider(provider))
        if detector != "dlib":
            try:
                return cls(network, YuNet(models, insist=detector is not None), embedder)
            except ModelMissingError:
                if detector:
                    raise
                log.warning(
                    "%s", FamiliarError(f"Using dlib's slower detector: {YUNET.name} is missing.", code="no-yunet")
                )
        return cls(network, Hog(models), embedder)

    def read(self, bgr: Pixels, faces: Sequence[Detection], *, thorough: bool = False) -> list[View]:
        """`thorough` averages each face with its mirror image: twice the work for a steadier embedding."""
        faces, assessments = list(faces), [assess(bgr, face) for face in faces]
        chips = [self._chip(bgr, face, judged) for face, judged in zip(faces, assessments, strict=True)]
        vectors = self._embedder.embed(chips)
        # Where the network makes little of a face whose pixels are sound, the head may be tilted.
        for index in np.flatnonzero(self._legibility(vectors) < SOUND):
            if assessments[index].quality >= SOUND and (other := self.detector.between_rolls(bgr, faces[index])):
                chip = self._chip(bgr, other, assessments[index])
                if np.linalg.norm(vector := self._embedder.embed([chip])[0]) > np.linalg.norm(vectors[index]):
                    faces[index], chips[index], vectors[index] = other, chip, vector
        legible = self._legibility(vectors).tolist()
        if thorough:
            vectors = (vectors + self._embedder.embed([chip[:, ::-1] for chip in chips])) / 2
        if self.network.length:
            vectors *= self.network.length / np.linalg.norm(vectors, axis=1, keepdims=True)
        views = []
        for face, judged, embedding, most in zip(faces, assessments, vectors, legible, strict=True):
            quality, (crop, landmarks) = min(judged.quality, most), make_crop(bgr, face)
            views.append(View(embedding, judged.turn, quality, crop, flaw=judged.flaw, landmarks=landmarks))
        return views

    def read_again(self, view: View) -> View | None:
        """A view of any network as this one sees its crop. None if the crop is damaged, or shows no face."""
        try:
            bgr = read_photo(view.crop)
        except FamiliarError:
            return None
        if (face := face_in_crop(self.detector, bgr, view.landmarks)) is None:
            return None
        (fresh,) = self.read(bgr, [face], thorough=view.track is None)
        landmarks = Landmarks(face.detector, face.landmarks)
        return replace(view, embedding=fresh.embedding, quality=fresh.quality, flaw=fresh.flaw, landmarks=landmarks)

    def _chip(self, bgr: Pixels, face: Detection, judged: Assessment) -> Pixels:
        return restore(align(bgr, face, self.network), judged)

    def _legibility(self, vectors: Floats) -> Floats:
        return self.network.likeness.quality(np.linalg.norm(vectors, axis=1))
