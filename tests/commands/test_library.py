import csv
import shutil
from pathlib import Path

import pytest

from app.library.catalogue import Catalogue
from app.media.files.photos import read_photo
from tests.material import COLLINS, HOPPER

FORMAT_1 = Path(__file__).parents[1] / "library" / "format-1"


@pytest.fixture
def scanned(familiar, clip, tmp_path):
    path = shutil.copy(clip, tmp_path / "=both.mp4")
    assert familiar("library", "add", path.name).err == "Scanned 1 file.\n"
    return path


def names(familiar, *filters):
    return [moment["name"] for moment in familiar("find", "--json", *filters).json]


@pytest.mark.usefixtures("default_models")
def test_scan_once_and_name_later(familiar, scanned):
    assert names(familiar) == [None, None]
    familiar("enroll", "=Eileen", COLLINS)
    eileen, unknown = familiar("find", "--json").json
    assert eileen.items() >= {"file": str(scanned), "start": 0, "end": 2, "name": "=Eileen", "group": None}.items()
    assert eileen["box"][0] < 240 < unknown["box"][0]
    assert (
        familiar("find", "--json", "--photo", HOPPER).json == familiar("find", "--json", "--unknown").json == [unknown]
    )
    assert next(csv.DictReader(familiar("find", "--csv").out.splitlines()))["name"] == "'=Eileen"
    assert familiar("find", "=eileen").out.splitlines()[1].split()[1::2] == ["=Eileen", "0:00", str(scanned)]
    assert familiar("library", "groups").out.splitlines()[1].split()[:2] == [str(unknown["group"]), "1"]

    assert familiar("library", "name", unknown["group"], "Grace").err == "That is Grace. Grace gained 1 moment.\n"
    assert names(familiar, "Grace", "=Eileen") == ["=Eileen", "Grace"]
    assert names(familiar, "Grace", "--without", "=Eileen") == []
    assert familiar("library", "reject", eileen["id"]).err.startswith("That is not =Eileen.")
    assert names(familiar) == [None, "Grace"]
    familiar("undo")
    assert familiar("people", "forget", "Grace", "--yes").status == 0
    assert familiar("library", "add", scanned).err == "Scanned 0 files. Known already: 1.\n"
    assert names(familiar) == ["=Eileen"]
    assert names(familiar, "--until", "1999") == []


@pytest.mark.usefixtures("default_models")
def test_list_and_remove(familiar, scanned, monkeypatch):
    (entry,) = familiar("library", "list", "--json").json
    assert entry.items() >= {"file": str(scanned), "state": "scanned", "duration": 2, "tracks": 2}.items()
    familiar("library", "remove", "other.mp4", scanned).refused(1, "other.mp4 is not in the library")
    readings, paths = [], Catalogue.paths
    monkeypatch.setattr(Catalogue, "paths", lambda catalogue: readings.append(1) or paths(catalogue))
    assert familiar("library", "remove", ".", scanned, scanned.name).err.startswith("Removed 1 file")
    assert len(readings) == 1
    assert (familiar("library", "list", "--json").json, names(familiar), scanned.exists()) == ([], [], True)


@pytest.mark.usefixtures("default_models")
def test_mistakes_get_one_message_and_make_no_store(familiar, store):
    assert (familiar("find", "--json").json, familiar("library", "add", "typo").status) == ([], 1)
    familiar("library", "add").refused(2, "Give the videos")
    familiar("find", "Ann").refused(1, "Nobody called Ann")
    familiar("find", "--since", "July").refused(2, "not a date")
    familiar("find", "--json", "--csv").refused(2, "not both")
    familiar("library", "name", 1, "Ann").refused(1, "no unknown group 1", "library groups")
    familiar("library", "reject", 1).refused(1, "no moment 1")
    assert not store.exists()


@pytest.mark.parametrize("kind", ["store", "export"])
@pytest.mark.usefixtures("default_models")
def test_format_1_of_the_library_opens_with_all_that_it_held(familiar, store, kind):
    """Every later format must keep passing this."""
    if kind == "store":
        shutil.copytree(FORMAT_1, store)
    else:
        assert familiar("people", "import", FORMAT_1 / "export.zip").status == 0
    found = [(Path(m["file"]).name, m["name"], m["end"], m["missing"]) for m in familiar("find", "--json").json]
    assert found == [("both.mp4", None, 2, True), ("both.mp4", "Grace", 2, True), ("hopper.jpg", "Grace", 0, True)]
    assert names(familiar, "--photo", COLLINS, "--since", "2019-07", "--until", "2019-07") == [None]


@pytest.mark.usefixtures("default_models")
def test_groups_are_listed_merged_ignored_and_brought_back(familiar, scanned, store):
    one, other = (each["group"] for each in familiar("library", "groups", "--json").json)
    assert str(store / "unknown.jpg") in familiar("library", "groups").err
    assert read_photo(store / "unknown.jpg").shape[0] == 2 * 116
    familiar("library", "merge", one, other)
    (group,) = familiar("library", "groups", "--json").json
    first, second = (moment["id"] for moment in group["moments"])
    familiar("library", "ignore", group["group"], "--except", second)
    assert [moment["id"] for moment in familiar("library", "ignored", "--json").json] == [first]
    assert names(familiar) == [None]
    familiar("library", "restore", second).refused(1, f"no ignored moment {second}")
    familiar("library", "restore", first)
    familiar("library", "name", one, other, "Eileen", "--except", second)
    assert names(familiar) == ["Eileen", None]
    familiar("library", "remove", scanned)
    assert not (store / "unknown.jpg").exists()


@pytest.mark.usefixtures("default_models")
def test_a_drawn_face_keeps_its_name_through_a_new_scan_and_goes_when_forgotten(familiar, tmp_path, store):
    def scan_again():
        familiar("library", "remove", photo)
        familiar("library", "add", photo)

    photo = shutil.copy(COLLINS, tmp_path / "a.jpg")
    familiar("library", "add", photo)
    (found,) = familiar("find", "--json").json
    familiar("library", "mark", photo, ",".join(map(str, found["box"]))).refused(1, "known already")
    familiar("library", "mark", photo, "9000,0,50,50").refused(1, "outside the photo")
    assert familiar("library", "mark", photo, "0,0,50,60").err.startswith("That is moment 2.")
    familiar("library", "confirm", 2, "Baby")
    scan_again()
    assert names(familiar) == ["Baby", None]
    familiar("people", "forget", "Baby", "--yes")
    scan_again()
    assert names(familiar) == [None]
