"""`python -m app`, for a checkout on a machine that may reach nothing but a package index."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from app.commands.console import DownloadBar
from app.commands.process import run
from app.faces.model_files import LANDMARKS, RESNET, SFACE_FILE, YUNET, ModelFinder

from .environment import ROOT, provide


def provide_models() -> None:
    """Where the default models cannot be had, dlib's stand in for them, from the tests' copy."""
    finder = ModelFinder(progress=DownloadBar)
    tests_copy = Path(sysconfig.get_path("purelib"), "face_recognition_models", "models")
    for default, stand_in in (SFACE_FILE, RESNET), (YUNET, LANDMARKS):
        if not (finder.can_find(default) or finder.can_find(stand_in)):
            provide("dlib-files")
            finder.cache.mkdir(parents=True, exist_ok=True)
            shutil.copy(tests_copy / stand_in.name, finder.cache)


if __name__ == "__main__":
    os.environ["FAMILIAR_MODELS"] = os.pathsep.join([os.environ.get("FAMILIAR_MODELS", ""), str(ROOT / "models")])
    if not any(argument.partition("=")[0] in ("--models", "--help", "-h", "--version") for argument in sys.argv):
        provide_models()
    run()
