"""Every later format of the library must keep passing this."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from app.faces.networks import SFACE
from app.library.library import Library
from app.library.moments import Query
from app.library.places import Places
from app.people.roster import Roster
from app.store.store import Store
from tests.library.test_archive import changed

FORMAT_1, FORMAT_2 = (Path(__file__).with_name(f"format-{number}") for number in (1, 2))
YEAR_9999 = 253402300000.0


def columns(library):
    query = (
        'SELECT each.name, field.name, field.type, field."notnull" FROM sqlite_master AS each '
        "LEFT JOIN pragma_table_info(each.name) AS field ORDER BY each.name, cid"
    )
    return library.database.rows(query)


@pytest.fixture(params=["store", "export"])
def upgraded(request, tmp_path):
    """The sample of format 1, with its last recording dated in the year 9999."""
    if request.param == "store":
        shutil.copytree(FORMAT_1, tmp_path / "store")
        with closing(sqlite3.connect(tmp_path / "store" / "library.db", isolation_level=None)) as old:
            old.execute("UPDATE recordings SET date = ? WHERE id = 2", [YEAR_9999])
    with Store(tmp_path / "store", lambda: SFACE) as store:
        if request.param == "export":
            Roster(store).import_(changed(FORMAT_1 / "export.zip", tmp_path, lambda all: all[1].update(date=YEAR_9999)))
        with Library(store) as library:
            yield library


def test_an_upgraded_library_has_the_tables_of_a_new_one(upgraded):
    with Library(Store(None, lambda: upgraded.store.network)) as new:
        assert columns(upgraded) == columns(new)


def test_its_answers_become_places_and_an_impossible_date_gives_way_to_the_files(upgraded):
    rows = upgraded.database.rows
    followers = rows("SELECT * FROM followers")
    rows("DELETE FROM followers")
    for recording in 1, 2:
        Places(upgraded.database).apply(recording)
    assert rows("SELECT * FROM followers") == followers != []
    assert max(moment.date for moment in upgraded.find(Query())) == upgraded.database.value(
        "SELECT modified / 1e9 FROM files WHERE recording = 2"
    )


@pytest.mark.parametrize("kind", ["store", "export"])
def test_format_2_opens_with_all_that_it_held(kind, tmp_path):
    if kind == "store":
        shutil.copytree(FORMAT_2, tmp_path / "store")
    with Store(tmp_path / "store", lambda: SFACE) as store:
        if kind == "export":
            Roster(store).import_(FORMAT_2 / "export.zip")
        with Library(store) as library, Library(Store(None, lambda: SFACE)) as new:
            assert columns(library) == columns(new)
            found, ignored = library.find(Query()), library.find(Query(ignored=True))
            assert len(library.catalogue.paths()) == 4
    assert [(each.file.name, each.name, each.local_date.isoformat(), each.dated_by) for each in found] == [
        ("both.mp4", None, "1965-06-21T15:30:00+02:00", "user"),
        ("both.mp4", "Grace", "1965-06-21T15:30:00+02:00", "user"),
        ("hopper.jpg", "Grace", "2023-01-01T09:00:00+09:00", "tags"),
    ]
    assert [(each.file.name, each.dated_by) for each in ignored] == [("IMG-20201018-WA0007.jpg", "name")]
