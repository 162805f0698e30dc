from app.library.face_tags import Exchange
from tests.library.shelf import ANN, seen
from tests.library.tagged import tags_of
from tests.library.test_dates import photo, scanned


def test_a_name_that_is_merely_likely_is_written_only_once_it_is_confirmed(shelf, tmp_path):
    shelf.enrol("Ann", ANN)
    path = scanned(shelf, photo(tmp_path / "a.jpg"), seen(ANN, 1.03, towards=1))
    assert (shelf.names(), Exchange(shelf.library, {path}).write_sidecars()) == (["Ann"], 0)
    shelf.roster.name_moment(1, "Ann")
    assert Exchange(shelf.library, {path}).write_sidecars() == 1
    assert tags_of(f"{path}.xmp")[0]["PersonInImage"] == ["Ann"]
