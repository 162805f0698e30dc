"""The library in exports, and its damage."""

import json
import resource
import zipfile

import pytest

from app.errors import FamiliarError
from app.library import archive
from app.library.archive import MEMBER
from app.people import library_answers
from tests.library.shelf import ANN, BOB, CY, Shelf, seen, track


@pytest.fixture
def export(shelf, tmp_path):
    shelf.add("café.mp4", seen(ANN, 0.3), seen(ANN, 0.3), seen(BOB), seen(CY))
    shelf.add("b.jpg", track(seen(ANN, 0.85, quality=0.4), end=0))
    library_answers.name_group(shelf.library, 1, "Ann")
    shelf.roster.forget(shelf.enrol("Cy", CY))
    shelf.roster.export(tmp_path / "export.zip")
    return tmp_path / "export.zip"


@pytest.fixture
def other(tmp_path):
    other = Shelf(tmp_path / "other")
    assert other.find() == []
    return other


def changed(export, folder, change):
    """`change` is given the lines of the recordings."""
    with zipfile.ZipFile(export) as sound, zipfile.ZipFile(folder / "changed.zip", "w") as bad:
        lines = list(map(json.loads, sound.read(MEMBER).splitlines()))
        change([line for line in lines if "tracks" in line])
        for name in sound.namelist():
            bad.writestr(name, "\n".join(map(json.dumps, lines)) if name == MEMBER else sound.read(name))
    return folder / "changed.zip"


def test_an_export_carries_the_library_and_importing_twice_adds_nothing(shelf, export, other):
    def held(shelf):
        found = [(moment.file, moment.start, moment.name) for moment in shelf.find()]
        return found, shelf.library.catalogue.entries(), sorted(shelf.library.database.rows("SELECT * FROM places"))

    for _ in range(2):
        other.roster.import_(export)
        assert held(other) == held(shelf)
    other.rescan("café.mp4", seen(ANN, 1.4), seen(ANN, 1.4), seen(BOB), seen(CY))
    assert other.names("café.mp4") == ["Ann", "Ann", None]


@pytest.mark.parametrize(
    "damage",
    [
        *({"mean": "AAAA"}, {"crop": "AAAA"}, {"crop": "?"}, {"path": "AAAAAA=="}),
        *({"start": "0"}, {"end": float("nan")}, {"x": 2**70}, {"y": None}),
    ],
)
def test_a_damaged_track_in_an_export_costs_only_itself(export, other, tmp_path, damage, caplog):
    other.roster.import_(changed(export, tmp_path, lambda recordings: recordings[0]["tracks"][0].update(damage)))
    assert (other.names("café.mp4"), other.names("b.jpg")) == (["Ann", None], ["Ann"])
    assert "Damaged items of the library are left out: 1." in caplog.text


def test_a_damaged_crop_is_reported_and_the_export_still_imports(shelf, other, tmp_path, caplog):
    shelf.add("a.mp4", seen(ANN), seen(BOB))
    shelf.library.database.rows("UPDATE faces SET crop = substr(crop, 50) WHERE track = 1")
    assert "/films/a.mp4 is damaged" in shelf.roster.find_damage()[0]
    shelf.roster.export(tmp_path / "all.zip")
    assert "left out: 1." in caplog.text
    other.roster.import_(tmp_path / "all.zip")
    assert [moment.start for moment in other.find()] == [5]


def test_an_export_whose_library_would_not_import_is_refused(shelf, export, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "_lines", lambda database: [{}])
    with pytest.raises(FamiliarError, match="would not import again"):
        shelf.roster.export(tmp_path / "again.zip")


@pytest.mark.parametrize("full", ["familiar.db", "library.db"])
def test_on_a_full_disk_an_import_takes_nothing(shelf, other, tmp_path, full):
    """No file may grow past the limit, which only the one that is to be full has reached."""
    for number in range(40):
        shelf.enrol(f"Person {number}", number)
        shelf.add(f"{number}.mp4", seen(number))
    shelf.roster.export(tmp_path / "all.zip")
    {"familiar.db": other.store, "library.db": other.library}[full].database.set("ballast", bytes(2**21))
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((other.store.folder / full).stat().st_size, before[1]))
    try:
        with pytest.raises(FamiliarError, match="Cannot write"):
            other.roster.import_(tmp_path / "all.zip")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (other.roster.people(), other.library.catalogue.paths()) == ([], [])
    assert (other.roster.import_(tmp_path / "all.zip"), len(other.find())) == (40, 40)
