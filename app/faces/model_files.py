"""Finding the model files, each pinned by its checksum, and caching what is converted from them."""

import bz2
import hashlib
import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from app.errors import FamiliarError

log = logging.getLogger(__name__)

TIMEOUT = 5  # seconds of silence; short, so that an offline machine finds out quickly
RETRY_AFTER = 24 * 3600  # seconds before a download that failed may hold up a start again


@dataclass(frozen=True)
class ModelFile:
    name: str
    sha256: str  # of the unpacked file
    url: str


_DLIB = "https://github.com/davisking/dlib-models/raw/master"
_MINIVISION = (
    "https://github.com/minivision-ai/Silent-Face-Anti-Spoofing/raw/b6d5f04ad78778917853b25c778acef6d5626d15"
    "/resources/anti_spoof_models"
)
YUNET = ModelFile(
    "face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    "https://huggingface.co/opencv/face_detection_yunet/resolve/main/face_detection_yunet_2023mar.onnx",
)
SFACE_FILE = ModelFile(
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    "https://huggingface.co/opencv/face_recognition_sface/resolve/main/face_recognition_sface_2021dec_int8bq.onnx",
)
BUFFALO_S_FILE = ModelFile(  # for non-commercial research only, so fetched only for those who choose it
    "w600k_mbf.onnx",
    "9cc6e4a75f0e2bf0b1aed94578f144d15175f357bdc05e815e5c4a02b319eb4f",
    "https://huggingface.co/immich-app/buffalo_s/resolve/main/recognition/model.onnx",
)
RESNET = ModelFile(
    "dlib_face_recognition_resnet_model_v1.dat",
    "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
    f"{_DLIB}/dlib_face_recognition_resnet_model_v1.dat.bz2",
)
LIVENESS_FILES = tuple(
    ModelFile(name, sha256, f"{_MINIVISION}/{name}")
    for name, sha256 in [
        ("2.7_80x80_MiniFASNetV2.pth", "a5eb02e1843f19b5386b953cc4c9f011c3f985d0ee2bb9819eea9a142099bec0"),
        ("4_0_0_80x80_MiniFASNetV1SE.pth", "84ee1d37d96894d5e82de5a57df044ef80a58be2b218b5ed7cdfd875ec2f5990"),
    ]
)
LANDMARKS = ModelFile(
    "shape_predictor_5_face_landmarks.dat",
    "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888",
    f"{_DLIB}/shape_predictor_5_face_landmarks.dat.bz2",
)
ALL_FILES = (YUNET, SFACE_FILE, RESNET, LANDMARKS, *LIVENESS_FILES)


class ModelMissingError(FamiliarError):
    """A model file is nowhere to be had."""


@dataclass(frozen=True)
class ModelFinder:
    """Finds, downloads and converts model files."""

    folder: Path | None = None  # the user's choice, searched first
    progress: Callable[[str], Any] | None = None  # makes a progress bar, of the kind that pooch drives, for a file
    cache: Path = field(default_factory=lambda: platformdirs.user_cache_path("familiar", appauthor=False))

    def find(self, file: ModelFile, *, insist: bool = True) -> Path:
        """The first good copy: in the user's folders, in the cache, or from the makers.

        A download that failed lately is tried again only with `insist`.
        """
        path = _first_good(file, self._folders())
        if path is None and (insist or not self._failed_lately(file)):
            path = self._download(file)
        if path is None:
            unpack = ", unpack it" if file.url.endswith(".bz2") else ""
            raise ModelMissingError(
                f"The model file {file.name} is missing and could not be downloaded. "
                f"Fetch {file.url}{unpack} and save it as {(self.folder or self.cache) / file.name}."
            )
        return path

    def can_find(self, file: ModelFile) -> bool:
        """For a file that a run can do without."""
        with suppress(ModelMissingError):
            return bool(self.find(file, insist=False))
        return False

    def converted(self, source: Path, convert: Callable[[Path], bytes], version: str) -> Path | bytes:
        """`convert(source)`, or the file in which that was cached: a network loads sooner from a file, in less memory.

        The file is named by its checksum, so a damaged one is made again.
        """
        stem = f"{source.stem}.v{version}"
        with suppress(OSError):
            for path in self.cache.glob(f"{stem}.*.onnx"):
                if path.name == f"{stem}.{_checksum(path)}.onnx":
                    return path
        model = convert(source)
        with suppress(OSError):  # Without a cache every start converts again, which is slower but right.
            return self._put(f"{stem}.{hashlib.sha256(model).hexdigest()}.onnx", model)
        return model

    def _folders(self) -> list[Path]:
        chosen = [self.folder, *os.environ.get("FAMILIAR_MODELS", "").split(os.pathsep)]
        return [*(Path(folder) for folder in chosen if folder), self.cache]

    def _failure_mark(self, file: ModelFile) -> Path:
        return self.cache / f"{file.name}.failed"

    def _failed_lately(self, file: ModelFile) -> bool:
        try:
            return time.time() - self._failure_mark(file).stat().st_mtime < RETRY_AFTER
        except OSError:
            return False

    def _download(self, file: ModelFile) -> Path | None:
        if os.environ.get("FAMILIAR_OFFLINE", "") not in ("", "0"):
            return None
        try:
            content = self._receive(file)
            if hashlib.sha256(content).hexdigest() != file.sha256:
                raise ValueError("it came with the wrong checksum")
            return self._put(file.name, content)
        except (OSError, ValueError) as error:
            # The text of a connection error runs to several lines of the HTTP library's internals.
            offline = isinstance(error, OSError) and getattr(error, "response", False) is None
            log.warning("Could not download %s: %s.", file.name, "the connection failed" if offline else error)
            with suppress(OSError):
                self._put(self._failure_mark(file).name, b"")
            return None

    def _receive(self, file: ModelFile) -> bytes:
        import pooch

        bar = self.progress(file.name) if self.progress else None
        with tempfile.TemporaryFile() as received:
            try:
                pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT)(file.url, received, None)
            except BaseException:
                if bar:  # pooch closes it only on success
                    bar.close()
                raise
            received.seek(0)
            return bz2.decompress(received.read()) if file.url.endswith(".bz2") else received.read()

    def _put(self, name: str, content: bytes) -> Path:
        """Write a file of the cache whole or not at all."""
        self.cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.cache) as scratch:
            draft = Path(scratch, "draft")
            draft.write_bytes(content)
            return draft.replace(self.cache / name)


def _checksum(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _first_good(file: ModelFile, folders: Iterable[Path]) -> Path | None:
    for path in (folder / file.name for folder in folders):
        try:
            if _checksum(path) == file.sha256:
                return path
            log.warning("%s has the wrong checksum and is not used. Delete it, or fetch it again.", path)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            log.warning("%s cannot be read (%s) and is not used. Check its permissions.", path, error.strerror)
    return None
