"""Every later format must keep passing this."""

import csv
import json
import shutil
import zipfile
from datetime import datetime

import pytest

from app.faces.networks import NETWORKS, SFACE
from app.media.files.photos import decode_jpeg
from app.people.roster import Roster
from app.store.store import Store
from tests.material import COLLINS, HOPPER, shared
from tests.store.conftest import FORMAT_1


@pytest.mark.parametrize("kind", ["store", "export"])
def test_format_1_opens_with_all_that_it_held(familiar, store, request, kind):
    if kind == "store":
        request.getfixturevalue("sample")
    else:
        assert familiar("people", "import", FORMAT_1 / "export.zip").status == 0
    people = familiar("people", "list", "--json").json
    assert [(person["name"], person["references"]) for person in people] == [("Eileen Collins", 1), ("Grace Hopper", 2)]
    named = csv.DictReader(familiar("identify", COLLINS, HOPPER).out.splitlines())
    assert [row["name"] for row in named] == ["Eileen Collins", "Grace Hopper"]
    visits = csv.DictReader(familiar("history").out.splitlines())
    assert sorted((row["source"], row["name"], datetime.fromisoformat(row["start"]).timestamp()) for row in visits) == [
        ("door", "Eileen Collins", 1767225600),
        ("door", "Grace Hopper", 1767225600),
    ]
    with Store(store) as opened:
        assert (len(opened.graph.centroids()), opened.keep_history) == (6, 10**6)
        assert all(decode_jpeg(opened.people.crop(example.id)).size for example in opened.people.examples())
    assert familiar("undo").err.startswith("Undone: group 1 is no longer confirmed as Grace Hopper.")
    assert familiar("undo").err == "Undone: that face may be Eileen Collins again.\n"
    assert [(group["id"], group["visits"]) for group in familiar("unknown", "list", "--json").json] == [(1, 1)]


@pytest.mark.parametrize("kind", ["store", "export"])
@pytest.mark.usefixtures("default_models")
def test_format_2_opens_with_all_that_it_held(familiar, store, kind):
    """The export is from SFace and goes into a store on dlib's network, so its faces are embedded again."""
    sample = FORMAT_1.with_name("format-2")
    if kind == "store":
        store.mkdir()
        shutil.copy(sample / "familiar.db", store)
    else:
        assert familiar("people", "import", sample / "export.zip").err == "Imported 2 people.\n"
    named = csv.DictReader(familiar("identify", COLLINS, HOPPER).out.splitlines())
    assert [row["name"] for row in named] == ["Eileen Collins", "Grace Hopper"]
    with Store(store) as opened:
        roster = Roster(opened)
        assert [(visit.start, visit.name) for visit in roster.visits(search="grace")] == [(1767225600, "Grace Hopper")]
        assert (len(opened.graph.centroids()), opened.keep_history) == (2, 10**6)
        assert all(each.view.landmarks for each in opened.graph.centroids())
        assert (len(opened.graph.unlearned()), roster.find_damage()) == (kind == "store", [])
        roster.undo()
        assert [(group.id, group.visits) for group in roster.groups()] == [(1, 1)]
        if kind == "store":
            assert roster.redo(2) == "Redone: Group 1 is ignored."
            assert roster.undo(1) == "Undone: Colonel Collins and Eileen Collins are two people again."


@pytest.mark.parametrize("kind", ["store", "export"])
def test_format_3_opens_with_all_that_it_held(store, kind):
    sample = FORMAT_1.with_name("format-3")
    if kind == "store":
        store.mkdir()
        shutil.copy(sample / "familiar.db", store)
    with Store(store, lambda: SFACE) as opened:
        roster = Roster(opened)
        if kind == "export":
            roster.import_(sample / "export.zip")
        assert [(each.name, each.references) for each in roster.people()] == [
            ("Eileen Collins", 1),
            ("Grace Hopper", 1),
        ]
        assert (len(opened.graph.centroids()), opened.keep_history, roster.find_damage()) == (2, 10**6, [])
        assert {visit.name for visit in roster.visits()} == {None, "Grace Hopper"}
        roster.undo()  # the answer that one visit is not Eileen Collins
        assert {visit.name for visit in roster.visits()} == {"Eileen Collins", "Grace Hopper"}


@pytest.mark.parametrize("kind", ["store", "export"])
@pytest.mark.parametrize("release", ["169bfa5", "94f4847"])
def test_what_a_release_kept_of_a_household_opens_whole(store, release, kind):
    kept = shared(f"data/released/{release}")
    people, groups = (json.loads((kept / name).read_text("utf-8")) for name in ("people.json", "unknown.json"))
    visits = csv.DictReader((kept / "history.csv").read_text("utf-8").splitlines())
    with zipfile.ZipFile(kept / "export.zip") as archive:
        manifest = json.loads(archive.read("familiar.json"))
    if kind == "store":
        store.mkdir()
        for path in kept.glob("*.db"):
            shutil.copyfile(path, store / path.name)
    with Store(store, lambda: NETWORKS[manifest["embedder"]]) as opened:
        roster = Roster(opened)
        if kind == "export":
            roster.import_(kept / "export.zip")
        assert [(each.name, each.references) for each in roster.people()] == [
            (p["name"], p["references"]) for p in people
        ]
        waiting = [group for group in roster.groups() if not opened.groups.standing(group.id).ignored]
        assert [group.visits for group in waiting] == [group["visits"] for group in groups]
        assert [visit.name or "unknown" for visit in roster.visits()][::-1] == [visit["name"] for visit in visits]
        assert opened.graph.ids() == {row["id"] for row in manifest["nodes"]}
        assert all(profile.learned for profile in roster.profiles())
        assert not roster.find_damage()
