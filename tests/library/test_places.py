"""What the user said of a moment, and whom they forgot, outlasts the scan."""

from tests.library.shelf import ANN, BOB, seen, track


def test_a_rejected_moment_stays_rejected_when_its_face_looks_different_to_the_next_scan(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("a.mp4", seen(ANN, 0.9))
    shelf.roster.reject_moment(1)
    shelf.rescan("a.mp4", seen(ANN, 0.2), seen(ANN, 0.2))
    assert shelf.names() == [None, "Ann"]


def test_a_forgotten_face_stays_out_and_the_face_beside_it_stays_in(shelf):
    def photo():
        return track(seen(ANN), end=0, x=100), track(seen(BOB), end=0, x=130)

    shelf.add("a.jpg", *photo())
    shelf.roster.forget(shelf.enrol("Ann", ANN))
    shelf.library.remove(shelf.library.catalogue.paths())
    shelf.add("a.jpg", *photo())
    assert [moment.box[0] for moment in shelf.find()] == [130]


def test_a_track_with_no_path_passes_its_answer_to_one_track_only(shelf):
    """As format 1 stored them. Whoever stands at its one box later may be somebody else."""
    shelf.add("a.mp4", track(seen(ANN), 0, 8))
    shelf.roster.name_moment(1, "Ann")
    shelf.rescan("a.mp4", track(seen(ANN, 1.4), 0, 4), track(seen(BOB), 4, 8, x=20))
    assert shelf.names() == ["Ann", None]
