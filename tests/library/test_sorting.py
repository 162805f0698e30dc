"""Many groups and moments answered at once, ignored, brought back and joined."""

import json

import pytest

from app.commands.main import main
from app.errors import FamiliarError
from app.people import library_answers
from tests.library.shelf import ANN, BOB, CY, Shelf, seen, track


def groups(shelf, **query):
    return [moment.group for moment in shelf.find(**query)]


def test_several_groups_get_one_name_but_for_a_face_that_is_taken_out(shelf):
    shelf.add("a", seen(ANN, 0.3), seen(ANN, 0.3), seen(ANN, 0.3), seen(BOB), seen(CY))
    assert groups(shelf) == [1, 1, 1, 4, 5]
    library_answers.name_group(shelf.library, [1, 4], "Ann", but=[2])
    assert shelf.names() == ["Ann", None, "Ann", "Ann", None]
    shelf.roster.undo()
    assert groups(shelf) == [1, 1, 1, 4, 5]
    with pytest.raises(FamiliarError, match="No face is chosen"):
        library_answers.name_group(shelf.library, 4, "Ann", but=4)


def test_one_unlike_face_among_many_is_asked_about(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("a", seen(ANN), seen(CY, 0, quality=0.9), seen(ANN, 1.6, towards=1))
    with pytest.raises(FamiliarError, match="At least one of these faces"):
        library_answers.name_moment(shelf.library, [1, 2, 3], "Ann", insist=False)


@pytest.mark.parametrize("kind", ["hide", "no-face"])
def test_an_ignored_face_stays_away_through_a_scan_and_an_export_until_it_is_brought_back(shelf, tmp_path, kind):
    faces = seen(ANN, 0.3), seen(ANN, 0.3), seen(BOB)
    shelf.add("a", *faces)
    action = library_answers.sort(shelf.library, kind, groups=[3], moments=[1])
    assert groups(shelf) == [2]
    assert len(shelf.library.group(2)) == 1
    shelf.roster.undo()
    assert groups(shelf) == [1, 1, 3]
    shelf.roster.redo(action.id)
    shelf.rescan("a", *faces)
    assert [moment.id for moment in shelf.find(ignored=True)] == [4, 6]

    shelf.roster.export(export := tmp_path / "all.zip")
    other = Shelf(tmp_path / "other")
    with other.store, other.library:
        other.roster.import_(export)
        assert [moment.start for moment in other.find()] == [5]

    library_answers.sort(shelf.library, "restore", moments=[6])
    assert groups(shelf) == [5, 6]
    shelf.roster.undo()
    assert groups(shelf) == [5]


def test_forgetting_a_person_erases_their_ignored_faces_too(shelf):
    shelf.add("a", seen(ANN), seen(ANN))
    library_answers.sort(shelf.library, "hide", moments=1)
    shelf.roster.forget(shelf.enrol("Ann", ANN))
    assert shelf.library.tracks.newest() == 0


def test_merged_groups_stay_one_as_they_grow(shelf):
    shelf.add("a", seen(ANN, 0.3), seen(BOB, 0.3), seen(CY))
    library_answers.sort(shelf.library, "join", groups=[1, 2])
    shelf.add("b", seen(BOB, 0.3))
    assert groups(shelf) == [1, 1, 3, 1]
    with pytest.raises(FamiliarError, match="one group already"):
        library_answers.sort(shelf.library, "join", groups=[1, 2])
    shelf.roster.undo()
    assert groups(shelf) == [1, 2, 3, 2]


def test_suggestions_are_listed_likeliest_first_and_a_rejected_one_is_not_made_again(shelf, capsys):
    shelf.enrol("Ann", ANN)
    for file, distance in enumerate((1.22, 1.18, 1.6)):
        shelf.add(f"{file}.jpg", track(seen(ANN, distance, towards=file + 1), end=0))

    def listed():
        main(["library", "suggestions", "ann", "--json", "--store", str(shelf.store.folder)])
        return [moment["id"] for moment in json.loads(capsys.readouterr().out)]

    assert listed() == [2, 1]
    library_answers.reject_moment(shelf.library, 2)
    assert listed() == [1]
