"""An earlier format is brought up whole or not at all."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from app.store import migrations
from app.store.store import Store
from tests.cast import face
from tests.commands.household import on_disk
from tests.store.test_database import execute, full_disk


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def layout(store):
    return sorted(store.database.rows("SELECT type, name, sql FROM sqlite_master"))


def test_a_migrated_store_is_like_a_new_one_and_reuses_no_id(sample):
    execute("UPDATE sqlite_sequence SET seq = 7 WHERE name = 'people'")(sample / "familiar.db")
    with Store(sample) as migrated, Store(None) as new:
        assert layout(migrated) == layout(new)
        assert not migrated.database.rows("PRAGMA foreign_key_check")
        migrated.people.add_example(person := migrated.people.find_or_add("Ann"), face(1))
        assert person == 8
    assert [path.name for path in sample.iterdir()] == ["familiar.db"]


def test_a_step_that_is_interrupted_leaves_the_old_file_and_its_copy(sample, monkeypatch):
    step, before = migrations.STEPS[2], on_disk(sample)

    def interrupted(connection):
        step(connection)
        if (sample / "familiar.db.before-upgrade").exists():
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setitem(migrations.STEPS, 2, interrupted)
        with pytest.raises(KeyboardInterrupt):
            Store(sample)
    assert (sample / "familiar.db").read_bytes() == before
    assert format_of(copy := sample / "familiar.db.before-upgrade") == 1
    assert not copy.stat().st_mode & 0o077
    with Store(sample) as store:
        assert (len(store.people.all()), copy.exists()) == (2, False)


def test_on_a_full_disk_it_opens_as_it_is(sample):
    before = on_disk(sample)
    with full_disk(), Store(sample) as store:
        assert len(store.people.all()) == 2
    assert on_disk(sample) == before


def test_several_processes_may_open_it_at_once(sample):
    def people(_):
        with Store(sample) as store:
            return len(store.people.all())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(people, range(4))) == [2] * 4
    assert format_of(sample / "familiar.db") == max(migrations.STEPS)


def test_a_visit_whose_dates_were_stored_as_float32_is_mended_and_exports(familiar, sample):
    date = np.float32(1767225600).tobytes().hex()
    execute(f"UPDATE visits SET start = x'{date}', end = x'{date}', source = x'646f6f72'")(sample / "familiar.db")
    execute(f"UPDATE strangers SET first_seen = x'{date}', last_seen = x'{date}'")(sample / "familiar.db")
    assert familiar("people", "export", "all.zip").status == 0
    assert familiar("people", "import", "all.zip", "--store", "other").status == 0
    with Store(sample.parent / "other") as store:
        assert [(visit.source, visit.start) for visit in store.history.visits()] == [("door", 1767225600)] * 2
        with pytest.raises(sqlite3.IntegrityError):
            store.database.rows("UPDATE visits SET start = ?", np.float32(1))
