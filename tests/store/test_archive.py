import json
import random
import zipfile

import numpy as np
import pytest

from app.errors import FamiliarError
from app.media.files.photos import encode_jpeg
from app.people import erasure
from app.store.archive import export_store, import_store, reading
from app.store.archive.tables import FORMAT, MANIFEST, TABLES
from app.store.store import Store
from tests.cast import face
from tests.material import ROOT
from tests.store.conftest import FORMAT_1

EXPORT = FORMAT_1 / "export.zip"
STAYS_BEHIND = {"key", "checksum", "other", "undone", "retired_by", "joined"}


def unpacked(path=EXPORT):
    with zipfile.ZipFile(path) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    return json.loads(members.pop(MANIFEST)), members


def packed(path, manifest, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in {MANIFEST: json.dumps(manifest), **members}.items():
            zipped.writestr(name, content)
    return path


def sizes(store):
    return [store.database.value(f"SELECT count(*) FROM {table}") for table in TABLES]


@pytest.fixture
def empty(store):
    with Store(store) as opened:
        yield opened


def test_nothing_is_lost_on_the_way_and_importing_twice_adds_nothing(empty, tmp_path):
    assert [import_store(empty, EXPORT) for _ in range(2)] == [2, 2]
    export_store(empty, tmp_path / "again.zip")
    (first, crops), (again, crops_again) = unpacked(), unpacked(tmp_path / "again.zip")
    assert crops_again == crops
    for table in "people", "corrections", "examples", "stranger_faces", "nodes", "node_faces":
        assert len(again[table]) == len(first[table])
        assert all(any(row.items() <= kept.items() for kept in again[table]) for row in first[table])
    with Store(tmp_path / "second") as second:
        assert [import_store(second, tmp_path / "again.zip") for _ in range(2)] == [2, 2]
        export_store(second, tmp_path / "third.zip")
    assert unpacked(tmp_path / "third.zip") == (again, crops)


def test_an_export_has_every_column_and_the_manual_every_key(empty):
    manual = (ROOT / "docs" / "store.md").read_text()
    for table, columns in TABLES.items():
        assert {row[1] for row in empty.database.rows(f"PRAGMA table_info({table})")} - STAYS_BEHIND == set(columns)
        assert all(f"`{key}`" in manual for key in [table, *columns])


def test_people_of_one_name_become_one_and_the_stores_own_retention_stays(empty):
    for name in "Ann", "grace hopper":
        empty.people.add_example(empty.people.find_or_add(name), face(1))
    import_store(empty, EXPORT)
    assert [(p.name, p.references) for p in empty.people.all()] == [
        ("Ann", 1),
        ("Eileen Collins", 1),
        ("grace hopper", 3),
    ]
    assert {visit.name for visit in empty.history.visits()} == {"Eileen Collins", "grace hopper"}
    assert empty.keep_history == 90


def test_merged_graphs_never_outgrow_the_learner(empty, monkeypatch):
    for module in "app.store.archive.reading", "app.naming.settings":
        monkeypatch.setattr(f"{module}.MOST_CENTROIDS", 4)
    import_store(empty, EXPORT)
    assert len(empty.graph.ids()) == 4
    erasure.forget(empty, empty.people.named("Grace Hopper"))


def test_paths_in_an_archive_are_only_names(empty, tmp_path):
    manifest, members = unpacked()
    reference = manifest["examples"][0]
    members["../outside.jpg"] = members[str(tmp_path / "absolute.jpg")] = members.pop(reference["crop"])
    reference["crop"] = "../outside.jpg"
    assert import_store(empty, packed(tmp_path / "odd.zip", manifest, members)) == 2
    assert not list(tmp_path.rglob("*.jpg")) + list(tmp_path.parent.glob("*.jpg"))


@pytest.mark.parametrize(
    ("table", "key", "value"),
    [
        ("people", "name", "Ann\x1b[2J"),
        ("people", "name", "\ud800"),
        ("people", "id", [1]),
        ("corrections", "kind", "drop"),
        ("examples", "person", 99),
        ("examples", "veto", 2),
        ("examples", "vector", [0.1] * 127),
        ("examples", "vector", [float("nan")] * 128),
        ("examples", "quality", 7),
        ("examples", "crop", str(ROOT / "app" / "portraits" / "grace-hopper.jpg")),
        ("examples", "crop", "examples/2.jpg"),  # twice, so that a small archive could fill the disk
        ("visits", "start", 1e300),
        ("visits", "source", None),
    ],
)
def test_one_bad_value_refuses_the_whole(empty, tmp_path, table, key, value):
    manifest, members = unpacked()
    manifest[table][0][key] = value
    with pytest.raises(FamiliarError, match="Nothing was changed"):
        import_store(empty, packed(tmp_path / "bad.zip", manifest, members))
    assert not any(sizes(empty))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("examples/1.jpg", lambda: b"text", "JPEG"),
        ("examples/1.jpg", lambda: unpacked()[1]["examples/1.jpg"][:2000], "JPEG"),
        ("examples/1.jpg", lambda: encode_jpeg(np.zeros((8, 5000, 3), np.uint8)), "JPEG"),
        ("examples/1.jpg", lambda: bytes(reading.LARGEST_CROP + 1), "too large"),
        ("padding", lambda: bytes(2**25), "unpacks to far more"),
        (MANIFEST, lambda: "[" * 100_000, "damaged"),
        (MANIFEST, lambda: "[]", "no format"),
        (MANIFEST, lambda: json.dumps(unpacked()[0] | {"format": FORMAT + 1}), "Upgrade"),
        (MANIFEST, lambda: json.dumps(unpacked()[0] | {"people": 5}), "no list of people"),
    ],
)
def test_a_bad_member_refuses_the_whole(empty, tmp_path, name, content, cause):
    manifest, members = unpacked()
    with pytest.raises(FamiliarError, match=cause):
        import_store(empty, packed(tmp_path / "bad.zip", manifest, members | {name: content()}))
    assert not any(sizes(empty))


def test_a_damaged_file_is_refused_or_read_rightly(tmp_path):
    whole, generator, refused = EXPORT.read_bytes(), random.Random(0), 0
    own = {table: len(unpacked()[0][table]) for table in ("people", "corrections", "examples", "visits")}
    for trial in range(60):
        at = len(whole) - generator.randrange(1, 1100 if trial % 2 else len(whole))  # Its index is at the end.
        (tmp_path / "bad.zip").write_bytes(whole[:at] + generator.randbytes(2) + whole[at + 2 :] * (trial % 10 > 0))
        with Store(tmp_path / str(trial)) as store:
            try:
                import_store(store, tmp_path / "bad.zip")
            except FamiliarError:
                refused += 1
                assert not any(sizes(store))
            else:
                assert own.items() <= dict(zip(TABLES, sizes(store), strict=True)).items()
    assert refused > 15
