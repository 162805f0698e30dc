import os

import cv2  # noqa: F401  Windows hang if PyAV is imported first.
import pytest
from hypothesis import settings

from tests.material import SHARED

os.environ["FAMILIAR_OFFLINE"] = "1"
os.environ.setdefault("FAMILIAR_MODELS", str(SHARED / "models"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    """CI has everything that the tests need, so there a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FAMILIAR_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
