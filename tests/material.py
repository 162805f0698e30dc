"""Where the tests' pictures, data and programs are."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
COLLINS = ROOT / "app" / "portraits" / "eileen-collins.jpg"
HOPPER = ROOT / "app" / "portraits" / "grace-hopper.jpg"


def shared(path):
    """A file of the public test data. The test is skipped where it is absent."""
    if not (SHARED / path).exists():
        pytest.skip(f"needs {path} of the public test data")
    return SHARED / path


def program(name):
    """The path of an installed program. The test is skipped where it is absent."""
    return shutil.which(name) or pytest.skip(f"needs the program {name}")
