"""Names in and out, and dates, through the commands. ExifTool writes and reads the tags."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import Image, ImageOps

from tests.commands.household import frames
from tests.commands.test_library import FORMAT_1, names
from tests.commands.test_library_keeping import add
from tests.library.tagged import exif_of, tag, tags_of
from tests.material import COLLINS, HOPPER

pytestmark = pytest.mark.usefixtures("default_models")

T = Image.Transpose
STORED_BY = [
    None,
    T.FLIP_LEFT_RIGHT,
    T.ROTATE_180,
    T.FLIP_TOP_BOTTOM,
    T.TRANSPOSE,
    T.ROTATE_90,
    T.TRANSVERSE,
    T.ROTATE_270,
]
SIZE = 720, 480
FACES = {"Eileen": (86, 79, 154, 161), "Grace": (295, 60, 415, 200)}  # left, top, right and bottom, when upright


def stored(image, orientation):
    return image.transpose(STORED_BY[orientation - 1]) if orientation > 1 else image


def photo(path, orientation=1):
    """The two faces lie off both middle lines, so that a wrong turn or flip misses them."""
    wall = Image.new("RGB", SIZE, (60, 60, 60 + orientation))
    wall.paste(Image.fromarray(next(frames(COLLINS, HOPPER))[..., ::-1]))
    stored(wall, orientation).save(path, exif=exif_of(orientation))
    assert ImageOps.exif_transpose(Image.open(path)).size == SIZE
    return path


def area(face, orientation=1):
    """The centre and size of a face's box on the stored picture, found by turning a picture of the box."""
    mask = Image.new("1", SIZE)
    mask.paste(1, FACES[face])
    (left, top, right, bottom), (width, height) = (mask := stored(mask, orientation)).getbbox(), mask.size
    return (left + right) / 2 / width, (top + bottom) / 2 / height, (right - left) / width, (bottom - top) / height


def mwg(*regions, size=SIZE):
    """Each region is a name and an area."""
    listed = (
        f"{{Name={name},Type=Face,Area={{X={x},Y={y},W={w},H={h},Unit=normalized}}}}" for name, (x, y, w, h) in regions
    )
    return f"-RegionInfo={{AppliedToDimensions={{W={size[0]},H={size[1]},Unit=pixel}},RegionList=[{','.join(listed)}]}}"


def microsoft(name, area):
    x, y, w, h = area
    return f"-RegionInfoMP={{Regions=[{{PersonDisplayName={name},Rectangle={x - w / 2}|, {y - h / 2}|, {w}|, {h}}}]}}"


def regions_in(tags):
    listed = tags["RegionInfo"].get("RegionList", [])
    return [(region["Name"], tuple(region["Area"][side] for side in "XYWH")) for region in listed]


def test_both_forms_are_read_in_all_eight_orientations_as_one_action(familiar, tmp_path):
    for turn in range(1, 9):
        path, size = photo(tmp_path / f"{turn}.jpg", turn), SIZE[::-1] if turn > 4 else SIZE
        target = [path, tmp_path / f"{turn}.jpg.xmp", tmp_path / f"{turn}.xmp"][turn % 3]
        tag(target, mwg((f"Zoë {turn}", area("Eileen", turn)), size=size), microsoft(f"G{turn}", area("Grace", turn)))
    assert "named faces in 8 photos" in add(familiar, ".")
    assert "named faces" not in add(familiar, ".")
    assert familiar("library", "import-tags").err.startswith("Named 16 faces.")
    found = {moment["name"]: (moment["file"][-5], moment["box"][0] < 240) for moment in familiar("find", "--json").json}
    assert found == {f"{name}{n}": (str(n), name != "G") for n in range(1, 9) for name in ("Zoë ", "G")}
    assert "answered for already: 16." in familiar("library", "import-tags").err
    familiar("undo")
    assert (set(names(familiar)), familiar("people", "list", "--json").json) == ({None}, [])


def test_sidecars_are_written_in_all_eight_orientations_and_confirm_nothing(familiar, tmp_path):
    paths = [photo(tmp_path / f"{turn}.jpg", turn) for turn in range(1, 9)]
    paths += [photo(tmp_path / f"6.{ending}", 6) for ending in ("png", "tif", "heic", "avif")]
    before, name = [path.read_bytes() for path in paths], '<Zoë & "Eileen">'
    add(familiar, "."), familiar("enroll", name, COLLINS)
    assert familiar("library", "export-tags").err == "Wrote 12 sidecars.\n"
    for path, tags in zip(paths, tags_of(*(f"{path}.xmp" for path in paths)), strict=True):
        turn, size = int(path.stem), tags["RegionInfo"]["AppliedToDimensions"]
        assert (tags["PersonInImage"], (size["W"], size["H"])) == ([name], SIZE[::-1] if turn > 4 else SIZE), path
        assert regions_in(tags) == [(name, pytest.approx(area("Eileen", turn), abs=0.03))], path
    assert [path.read_bytes() for path in paths] == before
    assert familiar("library", "export-tags").err == "Wrote 0 sidecars.\n"

    # ExifTool writes the sidecar anew, and copies the regions into the photo, with nothing that is Familiar's own.
    tag(tmp_path / "1.jpg.xmp", "-Rating=5")
    assert "named faces" not in add(familiar, ".")
    assert familiar("library", "import-tags").err == "No new name was found.\n"
    tag(shutil.copy(paths[5], "sent.jpg"), "-tagsFromFile", "6.jpg.xmp", "-RegionInfo")
    add(familiar, "sent.jpg", "--store", "other"), familiar("library", "import-tags", "--store", "other")
    assert names(familiar, "--store", "other") == [name, None]


def test_all_else_in_a_sidecar_stays_while_our_names_follow_the_library(familiar, tmp_path, clip):
    others = "-Rating=4", "-Description=Zoë\n  & me", "-PersonInImage=Rex", microsoft("Rex", (0.8, 0.8, 0.1, 0.1))
    sidecar = tag(tmp_path / "a.jpg.xmp", mwg(("Grace", area("Grace"))), "-api", "Compact=Shorthand", *others)
    (theirs,) = tags_of(sidecar)
    add(familiar, photo(tmp_path / "a.jpg"), shutil.copy(clip, "b.mp4"))
    familiar("enroll", "Eileen", COLLINS), familiar("enroll", "Grace", HOPPER)
    (
        familiar("library", "export-tags"),
        familiar("people", "rename", "Eileen", "Ann"),
        familiar("library", "export-tags"),
    )
    still, film = tags_of(sidecar, "b.mp4.xmp")
    assert [name for name, _ in regions_in(still)] == ["Grace", "Ann"]
    assert (still["PersonInImage"], film["PersonInImage"]) == (["Rex", "Ann", "Grace"], ["Ann", "Grace"])
    assert "RegionInfo" not in film
    familiar("people", "forget", "Ann", "--yes"), familiar("people", "forget", "Grace", "--yes")
    familiar("library", "export-tags")
    assert tags_of(sidecar)[0] | {"Written": ""} == theirs | {"Written": ""}
    assert b"Ann" not in sidecar.read_bytes() + (tmp_path / "b.mp4.xmp").read_bytes()


def test_a_name_that_another_program_changed_in_our_region_is_an_answer(familiar, tmp_path):
    add(familiar, photo(tmp_path / "a.jpg")), familiar("enroll", "Eileen", COLLINS)
    familiar("library", "export-tags"), tag("a.jpg.xmp", "-RegionName=Her twin"), familiar("library", "import-tags")
    assert names(familiar) == ["Her twin", None]


def test_doubtful_tags_name_nobody(familiar, tmp_path):
    tag(photo(tmp_path / "a.jpg"), mwg(("Ann", area("Eileen")), ("Bob", area("Eileen")), ("Cy", (0.8, 0.8, 0.2, 0.2))))
    tag(tmp_path / "a.xmp", mwg(("Cropped since", area("Grace")), size=(1000, 1000)))
    tag(tmp_path / "a.jpg.xmp", mwg(("unknown", area("Grace"))))
    add(familiar, "a.jpg")
    said = familiar("library", "import-tags").err
    assert "a.jpg was passed over" in said
    assert said.endswith("No new name was found. Tags that lie on no face, or contradict each other: 4.\n")


def test_regions_that_say_they_were_measured_on_the_upright_picture_are_taken_so(familiar, tmp_path):
    tag(tmp_path / "a.jpg.xmp", mwg(("Grace", area("Grace"))))
    add(familiar, photo(tmp_path / "a.jpg", 6)), familiar("enroll", "Eileen", COLLINS)
    familiar("library", "import-tags"), familiar("library", "export-tags")
    assert names(familiar) == ["Eileen", "Grace"]
    assert regions_in(tags_of("a.jpg.xmp")[0])[1] == ("Eileen", pytest.approx(area("Eileen"), abs=0.03))


def test_a_sidecar_that_cannot_be_read_is_left_as_it_is(familiar, tmp_path):
    add(familiar, photo(tmp_path / "a.jpg"), photo(tmp_path / "b.jpg", 2)), familiar("enroll", "Eileen", COLLINS)
    (sidecar := tmp_path / "a.jpg.xmp").write_text("<x:xmpmeta> cut short")
    ran = familiar("library", "export-tags")
    assert (ran.status, sidecar.read_text()) == (1, "<x:xmpmeta> cut short")
    assert "Wrote 1 sidecar." in ran.err
    assert f"Cannot write {sidecar}" in ran.err
    familiar("library", "export-tags", "c.jpg").refused(1, "c.jpg is not in the library")


def test_a_guessed_date_is_marked_until_the_user_sets_one(familiar, tmp_path):
    add(familiar, photo(tmp_path / "a.jpg"))
    for listing in familiar("find"), familiar("library", "list"):
        assert ("?" in listing.out, "only the file's last change" in listing.err) == (True, True)
    familiar("library", "date", "June", ".").refused(2, "not a date")
    assert familiar("library", "date", "1965-06-21T15:30+02:00", ".").err.startswith("Dated 1 file 1965-06-21 15:30.")
    for record in familiar("find", "--json", "--until", "1965").json[0], familiar("library", "list", "--json").json[0]:
        assert (record["date"], record["dated_by"]) == ("1965-06-21T15:30:00+02:00", "user")
    assert "1965-06-21 " in familiar("find").out
    familiar("library", "date", "auto", "a.jpg")
    assert names(familiar, "--until", "1965") == []


def test_a_file_that_format_1_scanned_gets_its_true_date_with_no_new_scan(familiar, store, tmp_path):
    shutil.copytree(FORMAT_1, store)
    status = (path := photo(tmp_path / "a.jpg")).stat()
    with closing(sqlite3.connect(store / "library.db", isolation_level=None)) as old:
        here = bytes(path), status.st_size, status.st_mtime_ns
        old.execute("UPDATE files SET path = ?, size = ?, modified = ? WHERE recording = 2", here)
    tag(tmp_path / "a.xmp", "-DateTimeOriginal=1984:03:30 12:00:00-05:00")
    assert add(familiar, path) == "Scanned 0 files. Known already: 1.\n"
    first = familiar("find", "--json").json[0]
    assert (first["name"], first["date"], first["missing"]) == ("Grace", "1984-03-30T12:00:00-05:00", False)
