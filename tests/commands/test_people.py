"""`people`, `unknown`, `undo` and `history`."""

import csv
import io
import os
import shutil
import sqlite3
import time
import zipfile
from contextlib import closing

import cv2
import pytest

from app.people import erasure
from app.people.review import review
from app.store.store import DAY, Store
from tests.commands.household import json_lines, names_in, on_disk
from tests.material import COLLINS, HOPPER, shared

UNLISTED = "Grace was known from no other face, and is no longer listed."


def people(familiar):
    return [person["name"] for person in familiar("people", "list", "--json").json]


def visitors(familiar, *options):
    return sorted(row["name"] for row in csv.DictReader(familiar("history", *options).out.splitlines()))


def groups(familiar):
    return [group["id"] for group in familiar("unknown", "list", "--json").json]


def replay(familiar, clip, *options):
    return names_in(json_lines(familiar("--source", clip, "--headless", "--jsonl", "-", *options).out)[-1])


def scraps(store):
    """Pieces of each stored vector and picture, for Eileen and for the stranger."""
    with closing(sqlite3.connect(store / "familiar.db")) as database:
        tracks = {track for (track,) in database.execute("SELECT track FROM stranger_faces")}
        found = {False: [], True: []}
        for table in "examples", "node_faces", "stranger_faces":
            for track, vector, crop in database.execute(f"SELECT track, vector, crop FROM {table}"):
                found[track in tracks] += [vector[:24], crop[-40:]]
    assert min(map(len, found.values())) >= 4
    return found[False], found[True]


def after(monkeypatch, days):
    later = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: later)


def test_looking_at_no_store_makes_none(familiar, store):
    assert people(familiar) == groups(familiar) == visitors(familiar) == []
    assert "Nobody is enrolled" in familiar("people", "list").err
    assert familiar("undo").refused(1, "no answer")
    assert not store.exists()


def test_a_new_name_reaches_past_visits(familiar, watched):
    assert familiar("people", "rename", " EILEEN", "Colonel Collins").status == 0
    assert familiar("people", "list").out == "name             references\nColonel Collins  1\n"
    assert visitors(familiar) == ["Colonel Collins", "unknown"]
    assert familiar("people", "rename", "Eileen", "Ann").refused(1, "Nobody called Eileen")


def test_two_people_become_one_only_by_merging(familiar, enrolled):
    familiar("enroll", "Grace", HOPPER)
    assert familiar("people", "rename", "Grace", "eileen").refused(1, "merge")
    assert familiar("people", "merge", "Grace", "grace").refused(1, "one person already")
    assert familiar("people", "merge", "Grace", "Eileen").status == 0
    assert familiar("people", "list", "--json").json == [{"id": 1, "name": "Eileen", "references": 2}]


@pytest.mark.parametrize(("answer", "left"), [("y\n", []), ("\n", ["Eileen"]), ("", ["Eileen"])])
def test_forgetting_asks_first(familiar, enrolled, monkeypatch, answer, left):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert familiar("people", "forget", "Eileen").status == len(left)
    assert people(familiar) == left


def test_a_forgotten_person_is_gone_from_the_bytes_on_disk(familiar, watched, clip):
    hers, strangers = scraps(watched)
    familiar("people", "rename", "Eileen", "Colonel")
    familiar("unknown", "list")
    assert all(scrap in on_disk(watched) for scrap in hers[::2])
    assert familiar("people", "forget", "colonel", "--yes").status == 0
    assert not [scrap for scrap in [*hers, b"Eileen", b"eileen", b"Colonel", b"colonel"] if scrap in on_disk(watched)]
    assert not (watched / "unknown.jpg").exists()
    assert all(scrap in on_disk(watched) for scrap in strangers[::2])
    assert visitors(familiar) == ["unknown"]
    assert replay(familiar, clip) == [None, None]


def test_forgetting_takes_what_was_seen_before_the_person_had_a_name(familiar, watched):
    _, hers = scraps(watched)
    familiar("enroll", "Grace", HOPPER)
    familiar("people", "forget", "Grace", "--yes")
    assert not [scrap for scrap in hers if scrap in on_disk(watched)]
    assert (visitors(familiar), groups(familiar)) == (["Eileen"], [])


def test_reset_learning_goes_back_to_the_references(familiar, watched, clip):
    (reference, _, *learned), strangers = scraps(watched)
    assert familiar("people", "reset-learning", "Eileen").status == 0
    assert not [scrap for scrap in learned if scrap in on_disk(watched)]
    assert all(scrap in on_disk(watched) for scrap in [reference, *strangers[::2]])
    familiar("people", "reset-learning")
    with Store(watched) as store:
        assert not store.graph.ids()
    assert replay(familiar, clip) == ["Eileen", None]


def test_a_returning_stranger_is_one_group_with_a_sheet_of_faces(familiar, watched, clip, monkeypatch):
    after(monkeypatch, days=0.1)
    replay(familiar, clip, "--save")
    (group,) = familiar("unknown", "list", "--json").json
    assert (group["id"], group["visits"], group["suggestion"]) == (1, 2, None)
    assert group["first_seen"] < group["last_seen"]
    assert "unknown.jpg" in familiar("unknown", "list").err
    assert cv2.imread(str(watched / "unknown.jpg"))[:, 100:].std() > 20
    assert not (watched / "unknown.jpg").stat().st_mode & 0o077


def test_naming_a_group_names_its_visits_and_its_face_until_it_is_undone(familiar, watched, clip):
    assert familiar("unknown", "name", "1", "Grace").err == "Group 1 is Grace. Grace gained 1 visit.\n"
    assert (visitors(familiar), groups(familiar)) == (["Eileen", "Grace"], [])
    assert replay(familiar, clip) == ["Eileen", "Grace"]
    assert familiar("undo").err == f"Undone: group 1 is no longer confirmed as Grace. {UNLISTED} Grace lost 1 visit.\n"
    assert (people(familiar), visitors(familiar), groups(familiar)) == (["Eileen"], ["Eileen", "unknown"], [1])
    assert replay(familiar, clip) == ["Eileen", None]


def test_faces_are_left_out_of_a_naming_by_their_place_on_the_sheet(familiar, watched):
    assert familiar("unknown", "name", 1, "Grace", "--except", 9).refused(1, "has no face 9")
    assert familiar("unknown", "name", 1, "Grace", "--except", 1).refused(1, "No face is chosen")
    assert people(familiar) == ["Eileen"]


def test_an_ignored_group_stays_ignored_when_it_returns(familiar, watched, clip, monkeypatch):
    assert familiar("unknown", "ignore", "1").status == 0
    after(monkeypatch, days=0.1)
    replay(familiar, clip, "--save")
    assert groups(familiar) == []
    familiar("undo")
    assert groups(familiar) == [1]


def test_a_suggestion_can_be_rejected(familiar, watched):
    assert familiar("unknown", "reject", "1").refused(1, "no suggestion")
    with Store(watched) as store:
        store.database.rows("DELETE FROM visits WHERE stranger IS NULL")  # Seen beside Eileen, it could not be her.
        store.groups.hint(1, store.people.named("Eileen"))
        review(store)
    assert familiar("unknown", "reject", "1").err == "Group 1 is not Eileen.\n"
    assert familiar("unknown", "list", "--json").json[0]["suggestion"] is None
    familiar("undo")
    assert familiar("unknown", "list", "--json").json[0]["suggestion"] == "Eileen"


def test_a_bad_group_or_name_changes_nothing(familiar, watched):
    before = on_disk(watched)
    assert familiar("unknown", "name", 10**30, "Grace").refused(1, "no unknown group")
    assert familiar("unknown", "name", "1", " ").refused(1, "empty")
    assert on_disk(watched) == before


def test_strangers_faces_expire_after_30_days_and_eileens_do_not(familiar, watched):
    hers, strangers = scraps(watched)
    with Store(watched) as store:
        for day in range(1, 32):
            assert store.groups.waiting() or day == 31
            if day == 30:
                familiar("unknown", "list")
            erasure.expire(store, time.time() + (day - 0.01) * DAY)
    assert not [scrap for scrap in strangers if scrap in on_disk(watched)]
    assert not (watched / "unknown.jpg").exists()
    assert all(scrap in on_disk(watched) for scrap in hers[::2])


@pytest.mark.parametrize(
    "command", [["unknown", "list"], ["history"], ["people", "export", "all.zip"], ["people", "list"]]
)
def test_a_command_that_only_reads_deletes_nothing_whatever_the_clock(familiar, watched, monkeypatch, command):
    before = on_disk(watched)
    after(monkeypatch, days=365)
    assert familiar(*command).status == 0
    assert on_disk(watched) == before


def test_a_run_with_the_clock_a_year_ahead_says_so_and_expires_nothing_at_once(familiar, watched, clip, monkeypatch):
    after(monkeypatch, days=365)
    assert "put it right" in familiar("--source", COLLINS, "--headless", "--save").err
    familiar("--source", COLLINS, "--headless", "--save")
    after(monkeypatch, days=-365)
    assert ("unknown" in visitors(familiar), groups(familiar)) == (True, [1])


def test_the_sheet_of_faces_lasts_a_day(familiar, watched):
    familiar("unknown", "list")
    os.utime(watched / "unknown.jpg", (time.time() - 2 * DAY,) * 2)
    familiar("--source", COLLINS, "--headless", "--save")
    assert not (watched / "unknown.jpg").exists()


def test_visits_are_kept_as_long_as_the_user_sets(familiar, watched, monkeypatch):
    after(monkeypatch, days=89)
    assert visitors(familiar, "--days", "88") == []
    assert visitors(familiar, "--keep-history", "100") == ["Eileen", "unknown"]
    after(monkeypatch, days=10)
    assert visitors(familiar) == ["Eileen", "unknown"]
    after(monkeypatch, days=2)
    assert visitors(familiar) == []


def test_at_zero_days_nothing_of_a_stranger_is_stored_even_if_set_before_the_store_was(familiar, store, clip):
    familiar("history", "--keep-strangers", "0", "--keep-history", "0")
    assert replay(familiar, clip, "--save") == [None, None]
    assert b"JFIF" not in on_disk(store)
    assert visitors(familiar) == []


@pytest.mark.usefixtures("default_models")
def test_an_export_moves_everything(familiar, watched, clip, tmp_path):
    familiar("unknown", "name", "1", "Grace")
    history = familiar("history", "--keep-history", "1e9").out
    assert familiar("people", "export", "all.zip").status == 0
    assert not (tmp_path / "all.zip").stat().st_mode & 0o077
    shutil.rmtree(watched)
    assert familiar("people", "import", "all.zip").err == "Imported 2 people.\n"
    assert familiar("history").out == history
    assert replay(familiar, clip) == ["Eileen", "Grace"]
    assert familiar("undo").err == f"Undone: group 1 is no longer confirmed as Grace. {UNLISTED} Grace lost 1 visit.\n"


def test_an_export_replaces_a_file_only_when_told_to(familiar, enrolled, tmp_path):
    with zipfile.ZipFile(thesis := tmp_path / "thesis.docx", "w") as document:
        document.writestr("word/document.xml", "Years of work")
    before = thesis.read_bytes()
    assert familiar("people", "export", thesis).refused(2, "--overwrite")
    assert familiar("people", "export", enrolled / "familiar.db", "--overwrite").refused(2, "part of the store")
    assert familiar("people", "export", "missing/all.zip").refused(1, "Cannot write")
    assert thesis.read_bytes() == before
    assert familiar("people", "export", thesis, "--overwrite").status == 0
    assert familiar("people", "import", thesis, "--store", "other").err == "Imported 1 person.\n"


def test_an_import_makes_two_people_of_one_name_one_only_when_told_to(familiar, enrolled):
    familiar("enroll", "Eileen", HOPPER, "--store", "other")
    familiar("people", "export", "other.zip", "--store", "other")
    before = on_disk(enrolled)
    assert familiar("people", "import", "other.zip").refused(1, "nothing like", "rename")
    assert on_disk(enrolled) == before
    assert familiar("people", "import", "other.zip", "--yes").status == 0
    assert familiar("people", "list", "--json").json[0]["references"] == 2


def test_forgetting_any_signer_erases_as_many_visits_as_it_says_and_no_other_group(familiar, store, tmp_path):
    signers = sorted(path for path in shared("data/signers").iterdir() if path.is_dir())
    for visit in range(3):
        for clips in (sorted(signer.glob("*.mkv")) for signer in signers):
            familiar("--source", clips[visit % len(clips)], "--headless", "--save", "--sample-fps", 3)
    unknown, visits = groups(familiar), len(visitors(familiar))
    assert len(unknown) >= len(signers)
    for group in unknown:
        trial = "--store", shutil.copytree(store, tmp_path / f"without {group}")
        familiar("unknown", "name", group, "Ann", *trial)
        hers, others = visitors(familiar, *trial).count("Ann"), familiar("unknown", "list", "--json", *trial).json
        assert f"and {hers} visit" in familiar("people", "forget", "Ann", "--yes", *trial).err
        assert len(visitors(familiar, *trial)) == visits - hers
        left = familiar("unknown", "list", "--json", *trial).json
        assert {each["id"]: each["visits"] for each in left} == {each["id"]: each["visits"] for each in others}


def test_a_period_that_is_set_counts_from_the_real_date_after_ten_days_off(familiar, watched, monkeypatch):
    _, strangers = scraps(watched)
    after(monkeypatch, days=10)
    familiar("history", "--keep-history", "5", "--keep-strangers", "5")
    assert not [scrap for scrap in strangers if scrap in on_disk(watched)]
    with Store(watched) as store:
        assert store.history.visits() == []


def test_naming_a_group_as_somebody_quite_unlike_needs_yes(familiar, watched):
    assert familiar("unknown", "name", 1, "eileen").refused(1, "nothing like Eileen's")
    assert groups(familiar) == [1]
    assert familiar("unknown", "name", 1, "Eileen", "--yes").err == "Group 1 is Eileen. Eileen gained 1 visit.\n"


@pytest.mark.parametrize(
    ("typed", "visits", "left"), [(None, "1 visit", [1]), ("\ny\n", "1 visit", [1]), ("1\ny\n", "2 visits", [])]
)
def test_forgetting_shows_the_groups_that_may_be_theirs_and_erases_those_picked(
    familiar, watched, monkeypatch, typed, visits, left
):
    with Store(watched) as store:
        store.groups.suggest(1, store.people.named("Eileen"))
    monkeypatch.setattr("sys.stdin", io.StringIO("2\ny\n"))
    assert "2 is not one of those numbers" in familiar("people", "forget", "Eileen").err
    assert cv2.imread(str(watched / "faces.jpg"))[:, 100:].std() > 20
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert f"and {visits}." in familiar("people", "forget", "Eileen", *["--yes"] * (typed is None)).err
    assert (groups(familiar), visitors(familiar)) == (left, ["unknown"] * len(left))
    assert not (watched / "faces.jpg").exists()
