"""Which network a store is on, and moving it to another."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from app.faces.model_files import YUNET, ModelFinder
from app.faces.networks import BUFFALO_S, DLIB, SFACE
from app.faces.odds import SURE
from app.faces.reader import FaceReader
from app.media.files.photos import read_photo
from app.people.reembedding import move
from app.store.file import StoreReplacedError
from app.store.store import Store
from tests.commands.conftest import _main
from tests.material import COLLINS, DLIB_FILES, HOPPER, ROOT, found
from tests.stage import views_of

RELEASED = ROOT / "tests" / "store" / "format-1"


@pytest.fixture
def released(store):
    """The default store, as the first release wrote it."""
    store.mkdir()
    shutil.copy(RELEASED / "familiar.db", store)
    return store


@pytest.fixture
def no_sface(monkeypatch, tmp_path):
    (tmp_path / "models").mkdir()
    shutil.copy(ModelFinder().find(YUNET), tmp_path / "models")
    monkeypatch.setattr(ModelFinder, "_folders", lambda finder: [finder.folder or tmp_path / "models", DLIB_FILES])


def network_of(folder):
    with Store(folder) as store:
        return store.network


def sql(folder, *statements):
    with closing(sqlite3.connect(folder / "familiar.db")) as database, database:
        return [database.execute(statement).fetchall() for statement in statements]


def everything(familiar, folder):
    said = [familiar(*command.split()).out for command in ("people list --json", "history", "unknown list")]
    tables = "examples", "stranger_faces", "node_faces"
    return said, sql(folder, *(f"SELECT id, track, date, crop FROM {t}" for t in tables))


def names(familiar):
    return [row.split(",")[-6] for row in familiar("identify", COLLINS, HOPPER).out.splitlines()[1:]]


@pytest.mark.parametrize(("variable", "network"), [("", SFACE), (" DLIB", DLIB)])
@pytest.mark.usefixtures("default_models")
def test_a_new_store_is_on_sface_unless_the_variable_says_otherwise(familiar, store, monkeypatch, variable, network):
    monkeypatch.setenv("FAMILIAR_NETWORK", variable)
    assert familiar("enroll", "Eileen", COLLINS).status == 0
    monkeypatch.setenv("FAMILIAR_NETWORK", "dlib" if network is SFACE else "sface")
    assert network_of(store) is network


@pytest.mark.usefixtures("default_models")
def test_without_sfaces_file_a_new_store_uses_dlibs_network_and_says_so_once(familiar, store, no_sface):
    assert "dlib" not in familiar("people", "list").err
    notices = [line for line in familiar("enroll", "Eileen", COLLINS).err.splitlines() if "dlib" in line]
    assert len(notices) == 1
    assert "models use sface" in notices[0]
    assert network_of(store) is DLIB
    assert "dlib" not in familiar("identify", COLLINS).err


@pytest.mark.usefixtures("default_models")
def test_a_store_on_sface_never_falls_back(enrolled, no_sface, capfd):
    assert _main("identify", COLLINS, "--store", enrolled) == 1
    assert SFACE.model.url in capfd.readouterr().err
    assert network_of(enrolled) is SFACE


@pytest.mark.usefixtures("default_models")
def test_a_wrong_network_or_an_absent_provider_is_refused_with_the_choices(familiar, store, monkeypatch):
    assert familiar("models", "use").refused(2, "models use sface")
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    assert familiar("models", "use", "dlib", "--provider", "CUDA").refused(1, "no cuda provider", "onnxruntime-gpu")
    monkeypatch.setenv("FAMILIAR_NETWORK", "arcface")
    assert familiar("enroll", "Eileen", COLLINS).refused(1, "arcface", "sface or dlib or buffalo-s")
    assert not store.exists()


def test_use_makes_an_empty_store(familiar, store):
    assert familiar("models", "use", "--store", store, "dlib").status == 0
    assert network_of(store) is DLIB


@pytest.mark.usefixtures("default_models")
def test_a_released_store_moves_with_all_that_it_holds(familiar, released):
    assert network_of(released) is DLIB
    before, named = everything(familiar, released), names(familiar)
    ran = familiar("models", "use", "sface")
    assert (ran.status, "Not carried" in ran.err) == (0, False)
    assert network_of(released) is SFACE
    assert (everything(familiar, released), names(familiar)) == (before, named)
    assert named[0] != "unknown"


@pytest.mark.usefixtures("default_models")
def test_there_and_back_gives_the_embeddings_of_the_start(familiar, watched, monkeypatch):
    def views():
        with Store(watched) as store:
            return [each.view for each in (*store.people.examples(), *store.graph.centroids())]

    before = views()
    # The landmarks that were kept are enough.
    monkeypatch.setattr("app.faces.detector.Detector.look_closer", lambda *_: None)
    assert familiar("models", "use", "dlib").status == familiar("models", "use", "sface").status == 0
    assert SFACE.odds(before, views()).diagonal().min() > SURE


@pytest.mark.usefixtures("default_models")
def test_what_cannot_be_carried_is_listed_and_the_person_keeps_their_visits(familiar, watched):
    visits = familiar("history").out
    sql(
        watched,
        "UPDATE examples SET crop = x'00'",
        "UPDATE node_faces SET crop = x'00' WHERE id = (SELECT min(id) FROM nodes)",
    )
    ran = familiar("models", "use", "dlib")
    assert "Not carried: Eileen's reference of 20" in ran.err
    assert "Eileen has no reference left" in ran.err
    assert "Not carried: 1 learned view" in ran.err
    assert [person["name"] for person in familiar("people", "list", "--json").json] == ["Eileen"]
    assert familiar("history").out == visits


@pytest.mark.usefixtures("default_models")
def test_a_lost_veto_does_not_bring_back_the_reference_that_it_overruled(familiar, watched):
    with Store(watched) as store:
        hopper = store.groups.views(1)[0]
        store.people.add_example(1, hopper)
        store.people.add_example(1, hopper, veto=True)
    sql(watched, "UPDATE examples SET crop = x'00' WHERE veto")
    assert 'Not carried: the answer "not Eileen"' in familiar("models", "use", "dlib").err
    assert names(familiar) == ["Eileen", "unknown"]


@pytest.mark.usefixtures("default_models")
def test_a_move_is_refused_beside_an_app_that_learns(familiar, watched):
    with Store(watched) as running, running.lease():
        ran = familiar("models", "use", "dlib")
    assert (ran.status, "Stop it" in ran.err, network_of(watched)) == (1, True, SFACE)


@pytest.mark.usefixtures("default_models")
def test_a_face_enrolled_during_a_move_is_carried_and_one_after_it_is_refused(enrolled, loaded_reader):
    (hopper,), reader = views_of(loaded_reader, read_photo(HOPPER)), FaceReader.load(DLIB)
    with Store(enrolled) as store, Store(enrolled) as other:
        move(
            store, reader, lambda _, total: total > 1 or other.people.add_example(other.people.find_or_add("G"), hopper)
        )
        with pytest.raises(StoreReplacedError):
            other.people.add_example(1, hopper)
        odds = DLIB.odds([store.people.examples()[1].view], views_of(reader, read_photo(HOPPER)))
    assert odds.item() > SURE


@pytest.mark.usefixtures("default_models")
def test_a_kill_just_before_the_end_leaves_the_store_as_it_was(watched):
    before = sql(watched, "SELECT * FROM examples", "SELECT * FROM node_faces", "SELECT * FROM settings")
    script = """
import os, sys
from app.commands.main import main
from app.people import reembedding

def die(store):
    store.database.rows("PRAGMA cache_size = 1")  # The changes so far must reach the file.
    store.database.rows("UPDATE node_faces SET source = 'spill'")
    os._exit(9)

reembedding.review = die
main(["models", "use", "dlib", "--store", sys.argv[1]])
"""
    assert subprocess.run([sys.executable, "-c", script, watched], cwd=ROOT, check=False).returncode == 9
    assert network_of(watched) is SFACE
    assert sql(watched, "SELECT * FROM examples", "SELECT * FROM node_faces", "SELECT * FROM settings") == before


@pytest.mark.usefixtures("default_models")
def test_an_export_of_either_network_imports_into_a_store_of_the_other(familiar, store, tmp_path):
    assert familiar("people", "import", RELEASED / "export.zip").status == 0
    named = names(familiar)
    assert (network_of(store), named[0] != "unknown") == (SFACE, True)
    assert familiar("people", "export", "sface.zip").status == 0
    shutil.rmtree(store)
    assert familiar("models", "use", "dlib").status == familiar("people", "import", "sface.zip").status == 0
    assert (network_of(store), names(familiar)) == (DLIB, named)


@pytest.fixture
def downloads(monkeypatch, no_sface, capfd):
    """For each file that would have been downloaded, what the user had been told by then."""
    told = {}
    monkeypatch.setattr(ModelFinder, "_download", lambda _, file: told.update({file: capfd.readouterr().err}))
    return told


@pytest.mark.parametrize(
    ("variable", "command"), [("", ["models", "use", "buffalo-s"]), ("buffalo-s", ["enroll", "Eileen", COLLINS])]
)
@pytest.mark.usefixtures("default_models")
def test_the_terms_of_buffalo_s_are_told_before_it_is_downloaded(
    familiar, store, downloads, monkeypatch, variable, command
):
    monkeypatch.setenv("FAMILIAR_NETWORK", variable)
    assert familiar(*command).status == 1
    assert downloads[BUFFALO_S.model].count("non-commercial") == 1
    assert not store.exists()


@pytest.mark.usefixtures("default_models")
def test_buffalo_s_is_not_fetched_for_those_who_have_not_chosen_it(familiar, downloads):
    familiar("models", "fetch")
    familiar("enroll", "Eileen", COLLINS)
    assert (SFACE.model in downloads, BUFFALO_S.model in downloads) == (True, False)


@pytest.mark.usefixtures("default_models")
def test_a_store_and_its_library_move_to_longer_embeddings_and_back(familiar, watched):
    def moments():
        return sorted((each["file"], each["name"] or "") for each in familiar("find", "--json").json)

    found(BUFFALO_S.model)
    assert familiar("library", "add", COLLINS, HOPPER).status == 0
    before = everything(familiar, watched), names(familiar), moments()
    assert [name for _, name in before[2]] == ["Eileen", ""]
    for network in BUFFALO_S, SFACE:
        ran = familiar("models", "use", network.name)
        assert ("Not carried" in ran.err, "must scan 2 files again" in ran.err) == (False, True)
        assert familiar("library", "add").status == 0
        assert sql(watched, "SELECT DISTINCT length(vector) / 4 FROM node_faces") == [[(network.dimensions,)]]
        assert (everything(familiar, watched), names(familiar), moments()) == before
        assert familiar("people", "export", f"{network.name}.zip").status == 0
        assert ("non-commercial" in familiar("doctor").out) == (network is BUFFALO_S)
