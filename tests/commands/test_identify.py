import csv
import shutil

import cv2
import numpy as np
import pytest

from app.media.files.photos import read_photo
from tests.commands.household import frames, on_disk
from tests.material import COLLINS, HOPPER


def rows(ran):
    return list(csv.DictReader(ran.out.splitlines()))


def test_each_face_gets_a_row_and_nothing_is_stored(familiar, watched):
    before = on_disk(watched)
    cv2.imwrite("both.png", next(frames(COLLINS, HOPPER)))
    ran = familiar("identify", "both.png")
    left, right = sorted(rows(ran), key=lambda row: int(row["x"]))
    assert (ran.status, list(left)) == (0, ["file", "name", "confidence", "x", "y", "width", "height"])
    assert (left["name"], right["name"]) == ("Eileen", "unknown")
    assert int(left["x"]) + int(left["width"]) < 240 < int(right["x"])
    assert on_disk(watched) == before


def test_a_folder_of_known_people_takes_the_place_of_the_store(familiar, store, tmp_path):
    for folder in "known", "photos":
        (tmp_path / folder).mkdir()
    shutil.copy(HOPPER, "known/=Grace, Jr.jpg")
    cv2.imwrite("photos/grace.png", next(frames(HOPPER)))
    cv2.imwrite("photos/wall.png", np.zeros((60, 60, 3), np.uint8))
    (tmp_path / "photos" / "notes.txt").write_text("hello")
    ran = familiar("identify", "photos", "--known", "known")
    assert (ran.status, [(row["file"], row["name"]) for row in rows(ran)]) == (0, [("photos/grace.png", "'=Grace, Jr")])
    assert "No face in photos/wall.png" in ran.err
    assert "notes.txt is not a photo" in ran.err
    assert not store.exists()
    assert familiar("identify", "photos", "--known", "known", "--store", store).refused(2, "--store")


def test_a_photo_that_was_named_and_cannot_be_read_is_a_failure(familiar, enrolled):
    assert familiar("identify", "missing.jpg").refused(1, "missing.jpg")


@pytest.mark.usefixtures("default_models")
def test_a_face_that_is_too_poor_to_name_gets_a_reason_and_no_high_confidence(familiar, enrolled):
    cv2.imwrite("far.png", cv2.resize(read_photo(COLLINS), None, fx=0.18, fy=0.18, interpolation=cv2.INTER_AREA))
    ran = familiar("identify", "far.png", "--reasons")
    (row,) = rows(ran)
    assert (row["name"], row["reason"]) == ("unknown", "small")
    assert float(row["confidence"]) < 0.5
    assert "in far.png is small" in ran.err
