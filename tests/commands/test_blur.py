import av
import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from app.blur.covers import COLOUR
from app.blur.sweep import FAINT, PLAIN, sweep
from app.faces.model_files import ModelFinder
from app.faces.yunet import YuNet
from tests.clips import read_clip
from tests.material import COLLINS
from tests.media.footage import beep_time, encode, times_in
from tests.stage import EILEEN, GRACE, picture

SIZE = 320, 160
PAIR = picture((EILEEN, 80, 0.65), (GRACE, 240, 0.65), size=SIZE)


def covered(pixels):
    """Whether each of the two faces is."""
    middles = (pixels[60:95, x - 15 : x + 15].astype(int) for x in (80, 240))
    return [bool(np.abs(middle - COLOUR).max() < 10) for middle in middles]


@pytest.fixture
def photo(tmp_path):
    """Stored on its side, with a place, a comment and a second picture, as a phone may leave it."""
    exif, stored = Image.Exif(), Image.fromarray(np.rot90(PAIR[..., ::-1]))
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Secret"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (48.0, 8.0, 0.0)}
    stored.save(tmp_path / "in.jpg", "MPO", exif=exif, comment="Secret", save_all=True, append_images=[stored])
    return tmp_path / "in.jpg"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [((), [True, True]), (("--except", "eileen"), [False, True]), (("--only", "Eileen"), [True, False])],
)
@pytest.mark.usefixtures("default_models")
def test_a_photo_comes_out_upright_covered_and_with_nothing_else_in_it(familiar, enrolled, photo, rule, expected):
    before, out = photo.read_bytes(), photo.with_name("out.jpg")
    assert familiar("blur", photo, "--output", out, *rule).status == 0
    assert covered(cv2.imread(str(out))) == expected
    assert (dict(Image.open(out).getexif()), out.read_bytes().count(b"\xff\xd8\xff")) == ({}, 1)
    assert b"Secret" not in out.read_bytes()
    assert photo.read_bytes() == before


@pytest.mark.usefixtures("default_models")
def test_a_phones_video_keeps_every_frame_its_time_and_its_sound_but_not_its_place(familiar, enrolled, tmp_path):
    def as_a_phone_does(stream):
        stream.set_display_rotation(-90)
        stream.container.metadata.update(location="+48.1000+011.5000/", title="Secret")

    times, out = [0, 0.04, 0.2, 0.25, 0.6, 0.62, 0.9, 1.0], tmp_path / "out.mp4"
    frames = [np.rot90(np.roll(PAIR, shift, axis=1)).copy() for shift in range(len(times))]
    video = encode(tmp_path / "in.mov", frames, fps=8, times=times, sound="aac", adjust=as_a_phone_does)
    assert b"Secret" in video.read_bytes()
    assert familiar("blur", video, "--output", out, "--except", "Eileen").status == 0
    assert list(map(covered, read_clip(out))) == [[False, True]] * len(times)
    assert times_in(out) == pytest.approx(times, abs=0.001)
    assert b"Secret" not in out.read_bytes()
    assert beep_time(out) == pytest.approx(0.5, abs=0.005)
    with av.open(out) as container:
        assert not {"location", "title"} & container.metadata.keys()


@pytest.mark.parametrize(
    ("scene", "point"),
    [
        (picture((GRACE, -6, 0.65), size=SIZE), (5, 80)),
        (picture((GRACE, 160, 0.65), size=SIZE)[:70], (160, 60)),
        (np.rot90(picture((GRACE, 80, 0.65), size=SIZE)), (80, 240)),
        (np.rot90(picture((GRACE, 80, 0.65), size=SIZE), 2), (240, 80)),
        (picture((GRACE, 160, 0.12), size=SIZE), (160, 80)),
        (cv2.resize(GRACE[60:180, 70:170], (500, 600)), (250, 300)),
    ],
    ids=["half at the side", "half at the foot", "lying", "upside down", "tiny", "filling the picture"],
)
@pytest.mark.usefixtures("default_models")
def test_hard_faces_are_found(scene, point):
    spots = sweep(YuNet(ModelFinder(), min_score=FAINT), np.ascontiguousarray(scene))
    assert any(spot.box.contains(point) and spot.score >= PLAIN for spot in spots)


@pytest.mark.usefixtures("default_models")
def test_it_says_when_the_person_to_spare_was_not_found(familiar, enrolled, tmp_path):
    cv2.imwrite(str(tmp_path / "0.png"), GRACE)
    (tmp_path / "0.png").rename(tmp_path / "0")
    assert "No face was surely Eileen" in familiar("blur", "0", "--output", "out.png", "--except", "Eileen").err


@pytest.mark.usefixtures("default_models")
def test_it_says_when_the_person_to_cover_was_never_found_and_claims_nothing_of_missed_faces(
    familiar, enrolled, photo, tmp_path
):
    cv2.imwrite(str(tmp_path / "grace.png"), GRACE)
    said = familiar("blur", "grace.png", "--output", "1.png", "--only", "Eileen").err
    assert "No face was surely Eileen. If they are in it, they may show" in said
    assert "No face was" not in familiar("blur", photo, "--output", "2.png", "--only", "Eileen").err
    assert "2 faces covered. A face that was missed still shows" in familiar("blur", photo, "--output", "3.png").err


def test_mistakes_are_refused_and_nothing_is_written(familiar, enrolled, photo, tmp_path):
    (tmp_path / "link.jpg").hardlink_to(photo)
    (tmp_path / "notes.mp4").write_text("no video")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    for arguments, status, words in [
        ((photo, "--output", "in.jpg"), 2, "would destroy"),
        ((photo, "--output", "link.jpg"), 2, "would destroy"),
        ((photo, "--output", "out.mp4"), 2, ".png"),
        ((photo, "--output", "nowhere/out.jpg"), 1, "Cannot write"),
        ((photo, "--output", "out.jpg", "--only", "Eilen"), 1, "Eilen"),
        ((COLLINS, "--output", "out.jpg", "--only", "Eileen", "--except", "Eileen"), 2, "--only"),
        (("notes.mp4", "--output", "out.mp4"), 1, "not a video"),
        (("gone.mp4", "--output", "out.mp4"), 1, "gone.mp4"),
        ((tmp_path, "--output", "out.mp4"), 1, "not a file"),
    ]:
        assert familiar("blur", *arguments).refused(status, words)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
