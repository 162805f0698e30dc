"""Where the tests' pictures, data and programs are."""

import shutil
import sysconfig
from pathlib import Path

import pytest

from app.faces.model_files import ModelFinder, ModelMissingError

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
DLIB_FILES = Path(sysconfig.get_path("purelib"), "face_recognition_models", "models")  # a package of the test group
MODEL_FOLDERS = SHARED / "models", ROOT / "models", DLIB_FILES
COLLINS = ROOT / "app" / "portraits" / "eileen-collins.jpg"
HOPPER = ROOT / "app" / "portraits" / "grace-hopper.jpg"
# Where a program comes from, unless it is Debian's package of the same name. A skip's reason ends with this.
_PACKAGES = {
    **dict.fromkeys(
        ["Xvfb", "xdotool", "openbox", "xwd", "setxkbmap"], "apt: xvfb xdotool openbox x11-apps x11-xkb-utils"
    ),
    "mosquitto_passwd": "apt: mosquitto",
    "nginx": "apt: nginx-light",
    "systemd-analyze": "apt: systemd",
    "mediamtx": "conda-forge: mediamtx",
}


def shared(path):
    """A file of the public test data. The test is skipped where it is absent."""
    if not (SHARED / path).exists():
        pytest.skip(f"needs {path} of the public test data")
    return SHARED / path


def found(file):
    """A model file's path. The tests download nothing, so the test is skipped where it is absent."""
    try:
        return ModelFinder().find(file)
    except ModelMissingError:
        pytest.skip(f"needs {file.name}, which `python scripts/run.py models fetch` gets")


def program(name):
    """The path of an installed program. The test is skipped where it is absent."""
    return shutil.which(name) or pytest.skip(f"needs the program {name} ({_PACKAGES.get(name, f'apt: {name}')})")


def font(name, package):
    """The test is skipped where this font's file is absent."""
    if not any(Path("/usr/share/fonts").rglob(f"{name}.*")):
        pytest.skip(f"needs the font {name} (apt: {package})")
