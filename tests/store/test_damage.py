"""Damage costs only the item, and a store that has become another is noticed."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from app.people.roster import Roster
from app.store.file import StoreReplacedError
from app.store.store import Store
from tests.cast import face
from tests.commands.household import on_disk
from tests.material import HOPPER
from tests.people.home import ANN, Home
from tests.store.conftest import FORMAT_1
from tests.store.test_archive import packed, unpacked


def flip(folder, table, column, at):
    with closing(sqlite3.connect(folder / "familiar.db", isolation_level=None)) as database:
        row, blob = database.execute(f"SELECT id, {column} FROM {table} ORDER BY id LIMIT 1").fetchone()
        flipped = bytearray(blob)
        flipped[at] ^= 0x40
        database.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", (bytes(flipped), row))


@pytest.mark.parametrize(
    ("table", "column", "at", "migrated"),
    [
        ("node_faces", "crop", 1, False),
        ("node_faces", "crop", -50, True),  # The picture still decodes.
        ("node_faces", "vector", 3, True),
        ("stranger_faces", "crop", 1, True),
        ("examples", "crop", 1, True),
    ],
)
def test_a_flipped_bit_is_found_and_the_export_still_imports(familiar, sample, table, column, at, migrated):
    if migrated:
        familiar("people", "list")
    flip(sample, table, column, at)
    with Store(sample) as store:
        assert len(Roster(store).find_damage()) == 1
    ran = familiar("people", "export", "all.zip")
    assert (ran.status, "Damaged" in ran.err) == (0, True)
    assert familiar("people", "import", "all.zip", "--store", "other").err == "Imported 2 people.\n"
    with Store(sample.parent / "other") as store:
        assert (len(store.people.examples(overruled=True)), len(store.graph.centroids())) == (
            5,
            6 - (table == "node_faces"),
        )
        assert not Roster(store).find_damage()
    assert familiar("--source", HOPPER, "--headless", "--save", "--jsonl", "-").json["faces"][0]["name"]
    with Store(sample) as store:
        assert len(Roster(store).find_damage()) == (table == "examples")


def test_an_earlier_export_with_a_damaged_learned_view_imports_without_it(familiar, store, tmp_path):
    manifest, members = unpacked()
    members[manifest["node_faces"][0]["crop"]] = b"garbled"
    manifest["nodes"][1]["multiplicity"] = 0
    ran = familiar("people", "import", packed(tmp_path / "old.zip", manifest, members))
    assert (ran.status, "left out" in ran.err) == (0, True)
    with Store(store) as opened:
        assert (len(opened.people.all()), len(opened.graph.ids())) == (2, 4)


def copy_over(own, other):
    shutil.copyfile(other / "familiar.db", own / "familiar.db")


REPLACEMENTS = {
    "deleted": lambda own, other: (own / "familiar.db").unlink(),
    "folder deleted": lambda own, other: shutil.rmtree(own),
    "emptied": lambda own, other: (own / "familiar.db").write_bytes(b""),
    "copied over": copy_over,
    "moved over": lambda own, other: (other / "familiar.db").replace(own / "familiar.db"),
    "format 1": lambda own, other: copy_over(own, FORMAT_1),
}


@pytest.mark.parametrize("replace", REPLACEMENTS.values(), ids=REPLACEMENTS)
def test_nothing_is_filed_in_a_store_that_has_become_another(tmp_path, replace):
    home, _ = Home(own := tmp_path / "own"), Home(other := tmp_path / "other")
    home.arrive(ANN)
    replace(own, other)
    before = own.exists() and on_disk(own)
    for use in home.gallery.sync, home.leave, lambda: home.roster.enrol("Cy", face(3)):
        with pytest.raises(StoreReplacedError, match="Start Familiar again"):
            use()
    assert (own.exists() and on_disk(own)) == before


def test_a_backup_that_has_gone_its_own_way_is_another_store_but_other_processes_changes_are_not(tmp_path):
    home = Home(own := tmp_path / "own")
    Home(shutil.copytree(own, tmp_path / "fork")).roster.enrol("Di", face(4))
    Home(own).roster.enrol("Cy", face(3))
    Home(own).roster.forget(ANN)
    assert home.glance(face(3)) == "Cy"
    copy_over(own, tmp_path / "fork")
    with pytest.raises(StoreReplacedError):
        home.gallery.sync()
