"""One shot counts once, with real files and models."""

from itertools import islice
from uuid import uuid4

import cv2
import numpy as np
import pytest
from PIL import Image

from app.library.moments import Query
from app.media.files.folders import find_files
from app.people.library_answers import sort
from app.people.roster import Roster
from app.store.store import Store
from tests.clips import write_clip
from tests.commands.household import FPS, clip_of, frames, on_disk
from tests.library.tagged import exif_of, exiftool, remux
from tests.material import COLLINS, HOPPER

TAKEN = {"DateTimeOriginal": "2019:07:14 15:12:34"}


def photo(path, *of, frame=0, scale=2.0, **details):
    image = Image.fromarray(next(islice(frames(*of or [COLLINS]), frame, None))[..., ::-1])
    image.resize((round(scale * image.width), round(scale * image.height))).save(path, exif=exif_of(**details))
    return path


def found(library, *names, **query):
    return sorted((moment.file.name, moment.name) for moment in library.find(Query(names, **query)))


def files(library, **query):
    return [name for name, _ in found(library, **query)]


def film(path, live_photo, *of):
    plain = clip_of(path.with_name(".plain.mp4"), *of)
    tags = {"com.apple.quicktime.content.identifier": live_photo}
    return remux(plain, path, options={"movflags": "use_metadata_tags"}, **tags)


def test_a_live_photos_film_adds_only_the_people_whom_its_still_lacks(add, library, films):
    a, b, c = (str(uuid4()).upper() for _ in range(3))
    photo(films / "IMG_1.JPG", live_photo=a), film(films / "renamed.MOV", a, COLLINS, HOPPER)
    photo(films / "IMG_2.JPG", frame=3, live_photo=b), film(films / "IMG_2.MOV", c, COLLINS)
    assert exiftool("-s3", "-MediaGroupUUID", "-Apple:ContentIdentifier", films / "IMG_1.JPG").split()[0] == a
    add(films)
    assert files(library) == ["IMG_1.JPG", "IMG_2.JPG", "IMG_2.MOV"]
    eileen, grace = library.find(Query(recording=library.catalogue.recording_at(films / "renamed.MOV")))[:2]
    roster = Roster(library.store)
    roster.name_moment(eileen.id, "Eileen"), roster.name_moment(grace.id, "Grace")
    assert found(library) == [*((f"IMG_{n}", "Eileen") for n in ("1.JPG", "2.JPG", "2.MOV")), ("renamed.MOV", "Grace")]
    assert files(library, without=["Eileen"]) == []
    assert found(library, "Eileen", "Grace") == [("renamed.MOV", "Eileen"), ("renamed.MOV", "Grace")]


def test_copies_that_were_retagged_turned_or_resized_count_once(add, library, films):
    original = photo(films / "z.jpg", **TAKEN)
    photo(films / "z retagged.jpg", **TAKEN, ImageUniqueID="1"), photo(films / "small.png", scale=1.5, **TAKEN)
    small = Image.open(original).resize((300, 300), Image.Resampling.LANCZOS)
    small.save(films / "IMG-20201018-WA0007.jpg")
    small.rotate(90).save(films / "turned.jpg", exif=exif_of(6))
    add(films)
    assert (files(library), files(library, since=1.6e9)) == (["z retagged.jpg"], [])
    library.remove([original, films / "z retagged.jpg"])
    assert files(library) == ["small.png"]


@pytest.mark.parametrize("is_named", [True, False])
def test_no_copy_takes_the_place_of_an_ignored_face(add, library, films, is_named):
    photo(films / "a.jpg", **TAKEN), photo(films / "small.jpg", scale=1.5, **TAKEN), photo(films / "b.jpg", frame=3)
    add(films)
    face = next(moment for moment in library.find(Query()) if moment.file.name == "a.jpg")
    if is_named:
        Roster(library.store).name_moment(face.id, "Eileen")
    sort(library, "hide", moments=face.id)
    (other,) = library.find(Query())
    assert files(library, group=other.group) == ["b.jpg"]
    sort(library, "restore", moments=face.id)
    assert files(library) == ["a.jpg", "b.jpg"]


def test_a_resized_video_counts_once_and_another_take_does_not(add, library, films):
    take = list(islice(frames(COLLINS), FPS + 2))
    write_clip(films / "a.mp4", [cv2.resize(each, None, fx=1.5, fy=1.5) for each in take[:FPS]], FPS)
    write_clip(films / "small.mkv", take[:FPS], FPS), write_clip(films / "other.mp4", take[2:], FPS)
    add(films)
    assert files(library) == ["a.mp4", "other.mp4"]


def test_no_frame_of_a_burst_is_hidden(add, library, films):
    """On a tripod the frames differ only in their noise."""
    still = np.asarray(Image.open(photo(films / "1.png")))
    for number in 2, 3, 4:
        noisy = Image.fromarray(
            (still + np.random.default_rng(number).integers(2, size=still.shape)).clip(0, 255).astype("u1")
        )
        dated = exif_of(**TAKEN, SubsecTimeOriginal=str(number))
        noisy.resize((400, 400) if number == 4 else noisy.size).save(films / f"{number}.png", exif=dated)
    (films / "1.png").unlink()
    photo(films / "5 moved.png", frame=1, scale=1.5), photo(films / "small copy.png", scale=1.2)
    add(films)
    assert files(library) == ["2.png", "3.png", "4.png", "5 moved.png"]


def test_an_answer_about_a_copy_holds_when_its_original_comes_and_goes(add, library, films, tmp_path):
    add(photo(films / "small.jpg", scale=1.2))
    (roster := Roster(library.store)).name_moment(1, "Eileen")
    add(original := photo(films / "large.jpg"))
    assert found(library) == [("large.jpg", "Eileen")]
    roster.export(tmp_path / "all.zip")
    with Store(tmp_path / "other") as other:
        Roster(other).import_(tmp_path / "all.zip")
        with Roster(other).library() as imported:
            assert found(imported) == found(library)
    original.unlink()
    assert found(library) == [("small.jpg", "Eileen")]


def test_forgetting_erases_the_thumbnails_that_show_somebody_and_their_copies_stay_folded(add, library, films):
    photo(films / "large.jpg", COLLINS, HOPPER), photo(films / "small.jpg", COLLINS, HOPPER, scale=1.5)
    add(films)
    thumbnail = library.database.value("SELECT thumbnail FROM shots")[300:600]
    (roster := Roster(library.store)).name_moment(library.find(Query())[0].id, "Eileen")
    assert thumbnail in on_disk(library.store.folder)
    roster.forget(roster.named("Eileen"))
    assert thumbnail not in on_disk(library.store.folder)
    add(films)
    assert found(library) == [("large.jpg", None)]


@pytest.mark.parametrize("originals", ["originals", "Masters"])
def test_previews_and_a_photo_librarys_thumbnails_are_passed_over(tmp_path, originals):
    kept = ["GX010001.MP4", f"Photos.photoslibrary/{originals}/A/1.heic", "resources/1.jpeg"]
    for name in *kept, "GL010001.LRV", "GX010001.THM", "Photos.photoslibrary/resources/derivatives/A/1.jpeg":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert list(find_files(tmp_path, print)) == [tmp_path / name for name in kept]
