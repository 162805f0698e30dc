from datetime import datetime

import pytest

from app.errors import NotFoundError, UsageError
from app.library.library import Library
from app.library.moments import Query
from app.library.periods import period
from app.store.store import Store
from tests.library.shelf import ANN, BOB, CY, seen, track


def spans(moments):
    return [(moment.name, moment.start, moment.end) for moment in moments]


@pytest.fixture
def party(shelf):
    shelf.enrol("Ann", ANN), shelf.enrol("Bob", BOB)
    ann = [track(seen(ANN), 0, 4), track(seen(ANN), 4.5, 10), track(seen(ANN), 20, 22)]
    shelf.add("party.mp4", *ann, track(seen(BOB), 8, 15, x=100), track(seen(CY), 21, 30, x=100))
    return shelf


def test_a_persons_tracks_make_one_moment_while_the_gaps_are_short(party):
    assert spans(party.find("ann")) == [("Ann", 0, 10), ("Ann", 20, 22)]
    assert spans(party.find()) == [("Ann", 0, 10), ("Bob", 8, 15), ("Ann", 20, 22), (None, 21, 30)]


def test_a_gap_in_which_somebody_else_comes_is_not_bridged(party):
    party.add("cuts.mp4", track(seen(ANN), 0, 1), track(seen(CY), 1, 1.5), track(seen(ANN), 1.5, 3), date=0)
    assert spans(party.find())[:3] == [("Ann", 0, 1), (None, 1, 1.5), ("Ann", 1.5, 3)]


def test_several_people_are_found_while_they_are_in_view_together(party):
    assert spans(party.find("Ann", "Bob")) == [("Ann", 8, 10), ("Bob", 8, 10)]
    assert spans(party.find("Ann", unknown=True)) == [("Ann", 21, 22), (None, 21, 22)]
    assert party.find("Ann", "ann") == party.find("Ann")
    assert party.find("Ann", "Bob", unknown=True) == []


def test_people_are_together_in_a_photo(party):
    party.add("two.jpg", track(seen(ANN), end=0), track(seen(BOB), end=0, x=100), date=0)
    party.add("one.jpg", track(seen(ANN), end=0), date=0)
    assert [moment.file.name for moment in party.find("Ann", "Bob")] == ["two.jpg"] * 2 + ["party.mp4"] * 2


def test_without_somebody_leaves_out_the_photos_and_stretches_that_show_them(party):
    party.add("two.jpg", track(seen(ANN), end=0), track(seen(BOB), end=0, x=100), date=0)
    party.add("one.jpg", track(seen(ANN), end=0), date=0)
    party.add("visit.mp4", track(seen(ANN), 0, 9), track(seen(BOB), 0.2, 3, x=100), track(seen(BOB), 5, 6, x=100))
    found = [(each.file.name, each.start, each.end) for each in party.find("Ann", without=["bob"])]
    assert found == [
        ("one.jpg", 0, 0),
        *(("party.mp4", 0, 8), ("party.mp4", 20, 22)),
        *(("visit.mp4", 3, 5), ("visit.mp4", 6, 9)),
    ]
    assert spans(party.find(without=["Ann", "Bob"])) == [(None, 22, 30)]
    assert party.find("Ann", without=["Ann"]) == []


def test_a_photo_finds_somebody_whether_enrolled_or_not_and_enrols_nobody(party):
    assert party.find(like=seen(CY, 0)) == party.find(unknown=True) == party.find(group=5)
    assert party.find(like=seen(ANN, 0.3)) == party.find("Ann")
    assert party.find(like=seen(9)) == []
    assert len(party.roster.people()) == 2


def test_a_name_or_group_that_does_not_exist_is_an_error_and_no_empty_list(party):
    for query in {"names": ["Zed"]}, {"without": ["Zed"]}, {"group": 1}, {"group": 99}:
        with pytest.raises(NotFoundError):
            party.library.find(Query(**query))


@pytest.mark.parametrize(
    ("since", "until", "files"),
    [("2019", None, "bcd"), (None, "2019", "abc"), ("2019-12", "2019-12-31", "c"), ("2019/1/1", "2019-01", "b")],
)
def test_a_period_includes_both_its_ends(shelf, since, until, files):
    days = {"d": "2020-01-01 00:00", "a": "2018-12-31 23:59", "c": "2019-12-31 23:59", "b": "2019-01-01 00:00"}
    for file, day in days.items():
        shelf.add(file, seen(ANN), date=datetime.fromisoformat(day).timestamp())
    start, end = period(since, until)
    assert "".join(moment.file.name for moment in shelf.find(since=start, until=end)) == files


@pytest.mark.parametrize("dates", [("14/07/2019", None), ("2019-02-30", None), (None, "2019-13"), ("2020", "2019")])
def test_dates_that_are_none_are_refused(dates):
    with pytest.raises(UsageError):
        period(*dates)


def test_the_second_search_works_nothing_out_again(party, monkeypatch):
    found = party.find()
    monkeypatch.delattr("app.library.library.Naming")
    party.roster.rename(1, "Anna")
    with Library(party.store) as again:
        assert [moment.id for moment in again.find(Query())] == [moment.id for moment in found]
        assert again.find(Query())[0].name == "Anna"


def test_removing_a_file_finds_its_neighbours_new_ones(shelf):
    shelf.add("first.mp4", seen(BOB, 0.6))
    shelf.add("middle.mp4", *(seen(BOB, 0.1, towards=1) for _ in range(9)))
    shelf.add("last.mp4", seen(BOB, 0.1, towards=1))
    shelf.find()
    shelf.library.remove([shelf.library.catalogue.paths()[2]])
    assert [(moment.file.name, moment.group) for moment in shelf.find()] == [("first.mp4", 1), ("last.mp4", 1)]


def test_looking_makes_no_file(tmp_path):
    with Store(tmp_path) as store, Library(store) as library:
        assert library.find(Query()) == []
    assert not (tmp_path / "library.db").exists()
