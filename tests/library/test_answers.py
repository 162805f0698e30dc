"""Answers and forgetting, as they bear on the library."""

import stat

import pytest

from app.errors import FamiliarError
from app.library.stored_tracks import pack
from app.people import library_answers
from app.people.tally import changes, tally
from tests.library.shelf import ANN, BOB, CY, DI, seen, track


def test_naming_a_group_names_all_of_it_and_undo_takes_that_back(shelf):
    # The poorer ones are of a look that the few references cannot name.
    shelf.add("a.mp4", *(seen(ANN, 0.3) for _ in range(6)), seen(ANN, 0.85, quality=0.4), seen(BOB))
    assert [moment.group for moment in shelf.find()] == [1] * 7 + [8]
    action = library_answers.name_group(shelf.library, 1, "Ann")
    assert shelf.names() == ["Ann"] * 7 + [None]
    assert shelf.roster.people()[0].references <= 4
    assert not shelf.store.graph.ids()
    shelf.roster.undo(action.id)
    assert shelf.names() == [None] * 8
    shelf.roster.redo(action.id)
    assert shelf.names() == ["Ann"] * 7 + [None]


def test_a_group_that_was_unnamed_again_does_not_follow_a_later_answer_on_one_of_its_tracks(shelf):
    shelf.add("a.mp4", track(seen(ANN, 0.3), 0, 4), track(seen(BOB, quality=0.4), 4, 8))
    shelf.library.tracks.follow([(2, shelf.library.tracks.faces([1])[1])])
    library_answers.name_moment(shelf.library, 1, "Ann")
    assert shelf.names() == ["Ann", None]


def test_merging_renames_past_moments(shelf):
    shelf.add("a.mp4", seen(ANN), seen(BOB))
    shelf.roster.merge(shelf.enrol("Annie", BOB), shelf.enrol("Ann", ANN))
    assert shelf.names() == ["Ann", "Ann"]


def test_not_this_person_holds_for_the_whole_moment_and_for_faces_like_it(shelf):
    shelf.enrol("Ann", ANN)
    long_stay = [track(seen(ANN, 0.9, towards=n % 7), 2 * n, 2 * n + 2) for n in range(14)]
    shelf.add("a.mp4", *long_stay)
    shelf.add("b.mp4", seen(ANN, 0.9, towards=0), seen(ANN, 0.7, towards=20))
    assert shelf.names() == ["Ann"] * 3
    moment = shelf.find()[0]
    with pytest.raises(FamiliarError, match="has changed"):
        library_answers.reject_moment(shelf.library, moment.id, shown="Bob")
    library_answers.reject_moment(shelf.library, moment.id, shown="Ann")
    assert (set(shelf.names("a.mp4")), shelf.names("b.mp4")[1]) == ({None}, "Ann")
    with pytest.raises(FamiliarError, match="no name to reject"):
        library_answers.reject_moment(shelf.library, moment.id)
    shelf.roster.undo()
    assert shelf.names() == ["Ann"] * 3


def test_the_latest_word_on_a_moment_holds(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("a.mp4", seen(ANN, 0.9))
    library_answers.name_moment(shelf.library, 1, "Bob")
    assert shelf.names() == ["Bob"]
    library_answers.name_moment(shelf.library, 1, "Cy")
    assert shelf.names() == ["Cy"]


def test_forgetting_erases_their_tracks_from_the_files_bytes_and_nobody_elses(shelf):
    ann = [seen(ANN), seen(ANN, 0.6, towards=1), seen(ANN, 1.4, towards=1)]  # the last has no name, and is hers
    others = [seen(BOB), seen(CY), seen(CY)]
    shelf.add("a.mp4", *ann, *others)
    person, _ = shelf.enrol("Ann", ANN), shelf.enrol("Bob", BOB)
    assert shelf.names() == ["Ann", "Ann", None, "Bob", None, None]
    erasure = shelf.roster.forgetting(person)
    assert "and 2 library moments. That leaves 1 unnamed group" in erasure.sentence
    assert list(map(shelf.roster.lookalike_crops, erasure.lookalikes)) == [[ann[2].crop]]
    shelf.roster.forget(person, [erasure.lookalikes[0].key])
    assert [(moment.name, moment.start) for moment in shelf.find()] == [("Bob", 15), (None, 20), (None, 25)]
    left = b"".join(path.read_bytes() for path in shelf.store.folder.iterdir())
    assert [(view.crop[-100:] in left, pack(view)[:64] in left) for view in ann] == [(False, False)] * 3
    assert all(pack(view)[:64] in left for view in others)
    assert stat.S_IMODE(shelf.library.database.path.stat().st_mode) == 0o600


def test_forgetting_leaves_the_tracks_that_only_may_be_theirs_unless_they_are_picked(shelf):
    shelf.add("a.mp4", seen(ANN), seen(ANN, 0.6, towards=1), seen(ANN, 1.4, towards=1))
    shelf.roster.forget(shelf.enrol("Ann", ANN))
    assert [moment.start for moment in shelf.find()] == [10]


@pytest.mark.parametrize("name", ["name_moment", "name_library_group"])
def test_naming_somebody_quite_unlike_is_refused_unless_insisted_on(shelf, name):
    shelf.enrol("Ann", ANN)
    shelf.add("a.mp4", seen(DI, 0))
    with pytest.raises(FamiliarError, match="nothing like Ann's") as refusal:
        getattr(shelf.roster, name)(1, "Ann", insist=False)
    assert (refusal.value.code, shelf.names()) == ("unlike", [None])
    getattr(shelf.roster, name)(1, "Ann")
    assert shelf.names() == ["Ann"]


def test_a_garbled_track_is_reported_as_damage(shelf):
    shelf.add("a.mp4", seen(ANN))
    shelf.library.database.rows("UPDATE tracks SET mean = x'00'")
    with pytest.raises(FamiliarError, match=r"library\.db is damaged"):
        shelf.find()


def test_answers_about_several_people_are_one_action(shelf):
    shelf.add("a", seen(ANN), seen(BOB), seen(ANN), seen(CY, quality=0.1))
    action = library_answers.answer(shelf.library, {"Ann": [1], "ann": [3], "Bob": [2], "Cy": [4]})
    assert shelf.names() == ["Ann", "Bob", "Ann", "Cy"]
    assert [each.id for each in shelf.roster.actions()] == [action.id]
    shelf.roster.undo()
    assert (shelf.names(), shelf.roster.people()) == ([None] * 4, [])
    shelf.roster.redo(action.id)
    shelf.roster.forget(shelf.roster.named("Bob"))
    assert shelf.names() == ["Ann", "Ann", "Cy"]


def test_a_name_typed_over_a_mistaken_one_offers_to_move_the_reference_that_gave_it(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("a", seen(CY, 0.3), seen(CY), seen(CY), seen(ANN))
    library_answers.name_moment(shelf.library, 1, "Ann")
    before, action = tally(shelf.store), library_answers.name_moment(shelf.library, 2, "Cy")
    assert (action.sentence, shelf.names()) == ("That is Cy.", ["Ann", "Cy", "Cy", "Ann"])
    assert changes(before, tally(shelf.store)) == " Ann lost 2 moments. Cy gained 2 moments."
    (mistaken,) = shelf.roster.mistaken_references(action.id)
    shelf.roster.move_references([mistaken.id], "Cy")
    assert shelf.names() == ["Cy", "Cy", "Cy", "Ann"]


@pytest.mark.parametrize("rejected", range(3))
def test_a_no_leaves_the_other_moments_that_were_confirmed_with_it(shelf, rejected):
    shelf.add("a", *(seen(CY, 0.3) for _ in range(3)))
    library_answers.name_group(shelf.library, 1, "Cy")
    library_answers.reject_moment(shelf.library, 1 + rejected)
    assert shelf.names() == [None if moment == rejected else "Cy" for moment in range(3)]
