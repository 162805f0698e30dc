"""The token as a new user meets it, through the commands."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from app.errors import FamiliarError, UsageError
from app.web.token import token_of
from tests.outputs.waiting import running, wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
FAMILIAR = sys.executable, "-m", "app"


@pytest.fixture(autouse=True)
def _no_variable(monkeypatch):
    monkeypatch.delenv("FAMILIAR_TOKEN", raising=False)


@contextmanager
def served(store, log, mode):
    """Yields the line that says where the page is."""
    with log.open("w") as messages:
        log.chmod(mode)
        with running([*FAMILIAR, "web", "--port", "0", "--store", store], stderr=messages):
            wait_for(lambda: re.search("The page is at.*\n", log.read_text()), "the page")
            yield log.read_text()


def status(said, token):
    url = re.search(r"http://127\.0\.0\.1:\d+", said)[0]
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.get(f"{url}/api/people", headers=headers, trust_env=False).status_code


def test_by_default_the_port_needs_a_token_that_lasts_and_that_only_the_owner_can_read(tmp_path):
    store, log = tmp_path / "store", tmp_path / "log"
    with served(store, log, 0o600) as said:
        token = subprocess.check_output([*FAMILIAR, "token", "--store", store], text=True).strip()
        assert f"/#?token={token}\n" in said
        assert (status(said, None), status(said, token)) == (401, 200)
    assert (store / "token").stat().st_mode & 0o777 == 0o600
    with served(store, log, 0o644) as said:
        assert token not in said
        assert status(said, token) == 200


def test_the_variable_sets_it_and_is_neither_printed_nor_stored(tmp_path, monkeypatch):
    monkeypatch.setitem(os.environ, "FAMILIAR_TOKEN", "open-sesame")
    with served(tmp_path / "store", tmp_path / "log", 0o600) as said:
        assert "open-sesame" not in said
        assert status(said, "open-sesame") == 200
    assert not (tmp_path / "store" / "token").exists()


def test_an_empty_file_gets_a_new_token_and_an_edited_one_is_read_or_refused(tmp_path):
    file = tmp_path / "token"
    file.write_text("\n")
    assert len(token_of(tmp_path)) == 64
    file.write_bytes(b"\xef\xbb\xbfmy-own\r\nsecond\r\n")
    assert token_of(tmp_path) == "my-own"
    file.write_text("my-own", "utf-16")
    with pytest.raises(FamiliarError, match="Delete it"):
        token_of(tmp_path)


def test_a_token_that_cannot_be_sent_is_refused(monkeypatch):
    monkeypatch.setenv("FAMILIAR_TOKEN", "sésame")
    with pytest.raises(UsageError, match="ASCII"):
        token_of(None)
