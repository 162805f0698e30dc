import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import PureWindowsPath
from unittest.mock import patch

import pytest

from app.errors import FamiliarError
from app.people.enrolment import Enroller
from app.store.database import refuse_network_share
from app.store.store import Store
from tests.cast import face
from tests.commands.household import on_disk
from tests.material import COLLINS, HOPPER
from tests.store.conftest import FORMAT_1


def overwrite(offset, content):
    def spoil(path):
        with path.open("r+b") as file:
            file.seek(offset)
            file.write(content)

    return spoil


def execute(statement):
    def spoil(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute(statement)

    return spoil


def replace(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


make_read_only = overwrite(18, b"\x03")  # SQLite will not write such a file, whereas root ignores permissions.


@contextmanager
def full_disk():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2048, before[1]))  # room for a message, and for no page
    try:
        with patch("sys.dont_write_bytecode", True):  # or a late import would leave half a file in the cache
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


SPOILERS = {
    "no database": (lambda path: path.write_text("garbage" * 100), "damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:100_000]), "damaged"),
    "a lost page": (overwrite(3 * 4096, bytes(4096)), "damaged"),
    "a garbled table": (replace(b"TABLE people", b"TAB\xff\xfe people"), "damaged"),
    "a garbled column": (replace(b"multiplicity INTEGER", b"multiplicitx INTEGER"), "damaged"),
    "a garbled name": (replace(b"Grace Hopper", b"Grace\xffHopper"), "damaged"),
    "a garbled vector": (execute(f"UPDATE examples SET vector = x'{'ff' * 512}' WHERE id = 1"), "damaged"),
    "another program's": (execute("PRAGMA application_id = 0"), "not a Familiar store"),
    "a newer format": (execute("PRAGMA user_version = 99"), "Upgrade"),
}


@pytest.mark.parametrize(("spoil", "cause"), SPOILERS.values(), ids=SPOILERS)
def test_a_damaged_or_newer_store_is_refused_and_left_as_it_is(familiar, sample, spoil, cause):
    spoil(sample / "familiar.db")
    before = on_disk(sample)
    for command in (
        ["people", "list"],
        ["people", "forget", "Eileen Collins", "--yes"],
        ["people", "import", FORMAT_1 / "export.zip"],
        ["enroll", "Ann", COLLINS],
        ["--source", COLLINS, "--headless", "--save"],
    ):
        assert familiar(*command).refused(1, "familiar.db", cause)
    assert on_disk(sample) == before


def test_a_store_on_an_unknown_network_is_refused(familiar, sample):
    familiar("people", "list")
    execute("UPDATE settings SET value = 'better/1' WHERE key = 'embedder'")(sample / "familiar.db")
    assert familiar("people", "list").refused(1, "Upgrade")


def test_a_file_is_no_store(familiar, sample):
    assert familiar("people", "list", "--store", sample / "familiar.db").refused(1, "Give --store a folder")


def test_a_read_only_store_can_be_used_but_not_changed(familiar, sample):
    make_read_only(sample / "familiar.db")
    before = on_disk(sample)
    ran = familiar("--source", HOPPER, "--headless", "--save", "--jsonl", "-")
    assert (ran.status, ran.json["faces"][0]["name"], ran.err.count("Not saving")) == (0, "Grace Hopper", 1)
    assert "Eileen Collins" in familiar("history").out
    assert familiar("people", "export", "all.zip").status == 0
    assert familiar("enroll", "Ann", COLLINS).refused(1, "Cannot write")
    assert on_disk(sample) == before


def test_where_no_store_can_be_made_recognition_still_runs(familiar):
    with full_disk():
        ran = familiar("--source", HOPPER, "--headless", "--save", "--jsonl", "-")
    assert (len(ran.json["faces"]), ran.err.count("Not saving")) == (1, 1)
    assert familiar("enroll", "Grace", HOPPER).status == 0


@pytest.mark.parametrize(
    "command", [["enroll", "Ann", HOPPER], ["people", "forget", "Grace Hopper", "--yes"], ["undo"]]
)
def test_on_a_full_disk_a_change_fails_whole(familiar, sample, command):
    before = on_disk(sample)
    with full_disk():
        ran = familiar(*command)
    assert ran.refused(1, "Free some space")
    assert on_disk(sample) == before


def test_on_a_full_disk_the_last_export_stays(familiar, sample, tmp_path):
    familiar("people", "export", "all.zip")
    before = sorted(tmp_path.iterdir()), on_disk(tmp_path)
    with full_disk():
        ran = familiar("people", "export", "all.zip", "--overwrite")
    assert ran.refused(1, "Cannot write all.zip")
    assert (sorted(tmp_path.iterdir()), on_disk(tmp_path)) == before


def test_many_writers_can_start_on_a_store_that_does_not_exist_yet(store):
    def add(name):
        with Store(store) as mine:
            return Enroller(mine).enrol(name, face(1)).person, Enroller(mine).enrol("Shared", face(2)).person

    with ThreadPoolExecutor(6) as pool:
        own, shared = zip(*pool.map(add, "abcdef"), strict=True)
    assert (len(set(own)), len(set(shared))) == (6, 1)


@pytest.mark.parametrize("folder", [r"\\nas\share\faces", "//nas/share", r"\\?\UNC\nas\share\faces"])
def test_a_store_on_a_windows_network_share_is_refused_with_the_reason(folder):
    with pytest.raises(FamiliarError, match="network share, whose unreliable locks"):
        refuse_network_share(PureWindowsPath(folder, "familiar.db"))
    for local in r"C:\faces", r"\\?\C:\faces":
        refuse_network_share(PureWindowsPath(local, "familiar.db"))
