import logging
import os
import re

# As the commands run, and before the libraries load. More threads would only spin, and slow the other test process.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import cv2  # noqa: F401  Windows hang if PyAV is imported first.
import pytest
from hypothesis import settings

from app.faces.model_files import SFACE_FILE, YUNET
from tests.material import MODEL_FOLDERS, found

os.environ["FAMILIAR_OFFLINE"] = "1"
os.environ["FAMILIAR_MODELS"] = os.pathsep.join([os.environ.get("FAMILIAR_MODELS", ""), *map(str, MODEL_FOLDERS)])
logging.getLogger("app").setLevel(logging.INFO)  # A command sets this, for whichever tests come after it.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def default_models():
    """For a test that needs SFace and YuNet, and cannot make do with dlib's files."""
    found(SFACE_FILE)
    found(YUNET)


def _skipped(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    return reporter.stats.get("skipped", []) if reporter else []


def pytest_sessionfinish(session):
    """CI has everything that the tests need, so there a skipped test is a failure."""
    if os.environ.get("FAMILIAR_NO_SKIPS") and _skipped(session.config):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_unconfigure(config):
    """One closing line says what to install for the tests that were skipped."""
    reasons = " ".join(report.longrepr[2] for report in _skipped(config))
    commands = []
    for origin, command in {"apt": "sudo apt install", "conda-forge": "micromamba install -c conda-forge"}.items():
        if packages := " ".join(re.findall(rf"\({origin}: (.+?)\)", reasons)).split():
            commands.append(" ".join([command, *sorted(set(packages))]))
    if commands:
        print("For the skipped tests that need a program or a font:", " && ".join(commands))
