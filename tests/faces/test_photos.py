"""Awkward photos give the face that the clean one gives, under each detector."""

import math
import zipfile

import cv2
import numpy as np
import pytest
from PIL import Image

from app.faces.detector import QUARTER
from app.faces.geometry import Rect
from app.faces.odds import NAMED
from app.faces.photo_search import find_faces, way_up
from app.media.files.photos import read_photo
from app.tracking.photo import read_faces
from tests.clips import read_clip
from tests.material import COLLINS, HOPPER, shared
from tests.stage import views_of

PORTRAIT = read_photo(HOPPER)
FACE = np.s_[120:330, 175:355]  # from forehead to chin, and from cheek to cheek


@pytest.fixture(scope="module")
def clean(reader):
    (view,) = views_of(reader, PORTRAIT)
    return view


def same_person(reader, view, other):
    return reader.network.odds([view], [other]).item() > NAMED


def scaled(photo, factor):
    return cv2.resize(
        photo, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
    )


def on_a_wall(photo, width, height, x, y):
    wall = np.full((height, width, 3), 150, np.uint8)
    wall[y : y + photo.shape[0], x : x + photo.shape[1]] = photo
    return wall


def turned(photo, quarter_turns):
    return np.ascontiguousarray(np.rot90(photo, quarter_turns))


def tilted(photo, degrees):
    """Clockwise, about its middle."""
    return np.array(Image.fromarray(photo).rotate(-degrees, Image.Resampling.BILINEAR, fillcolor=(150, 150, 150)))


def lfw_photos(count):
    with zipfile.ZipFile(shared("data/lfw/singles.zip")) as archive:
        return [read_photo(archive.read(name)) for name in sorted(archive.namelist())[::20][:count]]


AWKWARD = {
    "fills the picture": lambda: scaled(PORTRAIT[FACE], 5),
    "fills a thumbnail": lambda: scaled(PORTRAIT[FACE], 0.4),
    "fills 20 megapixels": lambda: scaled(PORTRAIT[FACE], 23),
    "fills an upside-down picture": lambda: turned(PORTRAIT[FACE], 2),
    "cut at the side": lambda: PORTRAIT[:, 195:],
    "cut at the top": lambda: PORTRAIT[160:],
    "small in a large picture": lambda: on_a_wall(scaled(PORTRAIT, 0.3), 2400, 480, 1700, 200),
    "small and on its side": lambda: turned(on_a_wall(scaled(PORTRAIT, 0.35), 1200, 300, 900, 50), 1),
    "48 megapixels": lambda: on_a_wall(scaled(PORTRAIT, 8), 8000, 6000, 3000, 1200),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_an_awkward_photo_gives_the_same_person(reader, clean, kind):
    (view,) = views_of(reader, AWKWARD[kind]())
    assert same_person(reader, view, clean)


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_a_scan_is_read_whichever_way_up_it_lies(reader, quarter_turns):
    photo = scaled(PORTRAIT[:500, 100:450], 0.5)
    (upright,), (view,) = views_of(reader, photo), views_of(reader, turned(photo, quarter_turns))
    assert same_person(reader, view, upright)
    np.testing.assert_allclose(*(v.landmarks.points / len(read_photo(v.crop)) for v in (view, upright)), atol=0.06)


@pytest.mark.parametrize("degrees", [30, -45, 60, 135, -160])
def test_a_face_at_any_tilt_is_the_same_person(reader, clean, degrees):
    (view,) = views_of(reader, tilted(scaled(PORTRAIT[:500], 0.5), degrees))
    assert same_person(reader, view, clean)


@pytest.mark.parametrize("degrees", [30, 45, 135])
def test_the_landmarks_of_tilted_faces_are_where_they_are_upright(yunet_reader, degrees):
    def central(photo):
        faces = find_faces(yunet_reader.detector, photo, every_face=False)
        face = min(faces, key=lambda face: math.dist(face.box.centre, (125, 125)))
        return (face.landmarks - 124.5) @ (1, 1j), face.box.size

    errors = []
    for photo in lfw_photos(12):
        (upright, size), (points, _) = central(photo), central(tilted(photo, degrees))
        errors.append(np.abs(points - upright * 1j ** (degrees / 90)).mean() / size)
    assert sorted(errors)[-2] < 0.08  # A plain look is off by 0.11 at 30 degrees, and by 0.19 at 45.


@pytest.mark.parametrize("sign", ["learn", "walk"])
def test_a_head_that_is_tilted_too_little_for_the_detector_to_tell_is_still_known(yunet_reader, sign):
    frames = read_clip(shared(f"data/signers/orange/{sign}.mkv"))[::4]
    photo = views_of(yunet_reader, read_clip(shared("data/signers/orange/book.mkv"))[3])[0]
    views = [views_of(yunet_reader, pixels)[0] for pixels in frames]
    assert yunet_reader.network.odds(views, [photo]).min() > NAMED


def test_an_upright_face_is_left_as_it_is(yunet_reader):
    for photo in lfw_photos(12):
        face = yunet_reader.detector.look_closer(photo, Rect.of(photo).square(0.45))
        assert yunet_reader.detector.set_upright(photo, face) is face


def test_an_upside_down_face_is_not_taken_for_an_upright_one(yunet_reader):
    """YuNet scores many of them almost as highly as it does the right way up."""
    turns = [way_up(find_faces(yunet_reader.detector, turned(photo, 2))) / QUARTER for photo in lfw_photos(16)]
    assert turns == [2] * 16


def test_the_central_face_of_ordinary_photos_is_found_in_one_pass(reader, monkeypatch):
    photos, detect, pixels = lfw_photos(12), reader.detector.detect, []
    monkeypatch.setattr(reader.detector, "detect", lambda bgr: pixels.append(bgr.size) or detect(bgr))
    passes = []
    for photo in photos:
        faces = find_faces(reader.detector, photo, every_face=False)
        assert way_up(faces) == 0
        assert any(face.box.contains(Rect.of(photo).centre) for face in faces)
        passes.append(sum(pixels) / photo.size)
        pixels.clear()
    assert np.median(passes) < 4  # times the photo's own pixels; dlib's detector has it enlarged


def test_several_faces_come_largest_first(reader, clean):
    photo = on_a_wall(PORTRAIT, 1024, 600, 512, 0)
    photo[:512, :512] = read_photo(COLLINS)
    hopper, collins = views_of(reader, photo)
    assert [same_person(reader, view, clean) for view in (hopper, collins)] == [True, False]


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_a_face_that_lies_another_way_up_than_its_neighbour_is_read_upright(reader, clean, quarter_turns):
    photo = np.hstack([read_photo(COLLINS)[:256, 100:356], turned(scaled(PORTRAIT[:512], 0.5), quarter_turns)])
    views = views_of(reader, photo)
    (hopper,) = (view for view in views if same_person(reader, view, clean))
    assert len(views) == 2
    np.testing.assert_allclose(*(v.landmarks.points / len(read_photo(v.crop)) for v in (hopper, clean)), atol=0.06)


def test_a_big_face_does_not_hide_a_small_one_in_a_very_large_photo(yunet_reader):
    photo = on_a_wall(scaled(read_photo(COLLINS), 2), 7000, 1100, 0, 0)
    photo[500:608, 6000:6092] = scaled(PORTRAIT, 0.18)
    big, small = find_faces(yunet_reader.detector, photo)
    assert big.box.x < 1024
    assert small.box.contains((6047, 540))


@pytest.mark.parametrize("colours", [{}, {"palette": Image.Palette.ADAPTIVE}], ids=["dithered", "adaptive"])
def test_a_photo_with_a_palette_is_not_taken_for_dark(reader, colours):
    photo = read_photo(COLLINS)[:256, 100:356]
    indexed = Image.fromarray(photo[..., ::-1]).convert("P", **colours)
    (plain,), (view,) = views_of(reader, photo), views_of(reader, np.array(indexed.convert("RGB"))[..., ::-1].copy())
    assert view.flaw is None
    assert view.quality > 0.9
    assert same_person(reader, view, plain)


def test_of_a_crowd_past_the_limit_the_largest_faces_are_kept_with_a_warning(yunet_reader, monkeypatch, caplog):
    for module in "app.faces.photo_search", "app.tracking.photo":
        monkeypatch.setattr(f"{module}.MOST_FACES", 5)
    crowd = np.tile(scaled(PORTRAIT[60:380, 110:430], 0.25), (3, 4, 1))
    crowd[-160:, -160:] = scaled(PORTRAIT[60:380, 110:430], 0.5)
    boxes = [Rect(*face.box) for face in read_faces(yunet_reader, crowd, "class.jpg")]
    assert len({(box.centre[0] // 80, box.centre[1] // 80) for box in boxes}) == len(boxes) == 5
    assert boxes[0].contains((240, 160))
    assert caplog.messages == ["class.jpg has more than 5 faces, and the rest are left out. Cut it into parts."]


@pytest.mark.parametrize(
    "photo",
    [read_photo(COLLINS)[260:, 150:], *(np.zeros((*shape, 3), np.uint8) for shape in [(1, 1), (2, 5000), (90, 120)])],
    ids=["a suit and a helmet", "one pixel", "a strip", "black"],
)
def test_a_photo_with_no_face_gives_none(reader, photo):
    assert views_of(reader, photo) == []


def test_a_box_is_given_within_the_photo():
    assert Rect(-4.2, 30, 20, 30).in_pixels_of(np.zeros((50, 80, 3), np.uint8)) == (0, 30, 16, 20)


def test_the_box_of_a_face_on_its_side_lies_on_that_face(reader):
    (face,) = read_faces(reader, turned(scaled(PORTRAIT, 0.5), 1))
    marked = np.zeros(PORTRAIT.shape[:2], np.uint8)
    marked[FACE] = 255
    expected, box = Rect(*cv2.boundingRect(turned(scaled(marked, 0.5), 1))), Rect(*face.box)
    assert box.within(expected).area > 0.6 * max(box.area, expected.area)


def test_a_small_sharp_face_is_called_dark_only_in_a_picture_that_is(yunet_reader):
    photo = on_a_wall(scaled(PORTRAIT, 0.15), 320, 240, 100, 60)
    grey = 0.6 * photo.mean(axis=2) + np.random.default_rng(0).normal(0, 6, photo.shape[:2])
    night = cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    faces = yunet_reader.detector.detect(photo)
    by_day, by_night = (yunet_reader.read(picture, faces)[0].flaw for picture in (photo, night))
    assert (by_day in (None, "small"), by_night) == (True, "dark")
