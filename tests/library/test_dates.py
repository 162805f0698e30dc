import json
import os
import shutil
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from PIL import Image

from app.errors import UsageError
from app.library.adding import Addition
from app.library.dates import date_in_name
from app.library.periods import period, typed_date
from app.outputs.moments import moment_record
from tests.library.shelf import ANN, Shelf, seen, track
from tests.library.tagged import exif_of, exiftool, tag, video
from tests.media.footage import encode, numbered

CHANGED = 1.6e9  # 2020-09-13T12:26:40Z


@pytest.fixture(autouse=True)
def move_to(monkeypatch):
    """The machine begins at eight hours behind UTC."""

    def move_to(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    move_to("PST8")
    yield move_to
    monkeypatch.undo()
    time.tzset()


@pytest.fixture
def dated(shelf):
    """Adds a file, with no scan, and gives its local date and where that comes from."""

    def dated(path):
        Addition(shelf.library).survey([path], lambda share: None)
        (entry,) = (entry for entry in shelf.library.catalogue.entries() if entry.path == path)
        return entry.local_date.isoformat(timespec="seconds"), entry.dated_by

    return dated


def photo(path, number=0, **details):
    Image.fromarray(numbered(number)).save(path, exif=exif_of(**details))
    os.utime(path, (CHANGED, CHANGED))
    return path


def scanned(shelf, path, view=None):
    """Adds a photo as if Ann's face had been found in it."""
    Addition(shelf.library).survey([path], lambda share: None)
    (part,) = shelf.library.catalogue.waiting({path})
    shelf.library.catalogue.tick_off(part, 0)
    shelf.library.tracks.add(part.recording, [track(view or seen(ANN), end=0)])
    return path


@pytest.mark.parametrize(
    ("details", "date"),
    [
        ({"DateTimeOriginal": "2019:07:14 14:00:00", "OffsetTimeOriginal": "+02:00"}, "2019-07-14T14:00:00+02:00"),
        ({"DateTimeOriginal": "1962:01:02 03:04:05", "OffsetTimeOriginal": "   :  "}, "1962-01-02T03:04:05-08:00"),
        ({"DateTimeOriginal": "2019:07:14 14:00:00", "OffsetTimeOriginal": "Paris"}, "2019-07-14T14:00:00-08:00"),
        (
            {"DateTimeOriginal": "0000:00:00 00:00:00", "DateTimeDigitized": "2004:05:06 07:08:09"},
            "2004-05-06T07:08:09-08:00",
        ),
    ],
)
def test_a_photo_is_dated_by_its_exif(dated, tmp_path, details, date):
    assert dated(photo(tmp_path / "IMG_20010203_040506.jpg", **details)) == (date, "tags")


def test_a_file_that_says_nothing_is_dated_by_its_last_change_and_marked(dated, tmp_path):
    path = photo(tmp_path / "a.jpg", DateTimeOriginal="    :  :     :  :  ")
    assert dated(path) == ("2020-09-13T04:26:40-08:00", "file")


@pytest.mark.parametrize("ending", ["jpg", "png", "tif", "webp"])
def test_a_date_only_in_xmp(dated, tmp_path, ending):
    path = tag(photo(tmp_path / f"a.{ending}"), "-XMP-photoshop:DateCreated=1974:08")
    assert dated(path) == ("1974-08-01T00:00:00-08:00", "tags")


@pytest.mark.parametrize("sidecar", ["a.jpg.xmp", "a.xmp"])
def test_a_sidecar_that_comes_later_puts_the_photos_own_date_right(dated, tmp_path, sidecar):
    path = photo(tmp_path / "a.jpg", DateTimeOriginal="2019:07:14 14:00:00", OffsetTimeOriginal="+02:00")
    tag(tmp_path / sidecar, "-XMP:DateTimeOriginal=2019:07:14 14:00:00")
    assert dated(path) == ("2019-07-14T14:00:00+02:00", "tags")
    tag(tmp_path / sidecar, "-XMP:DateTimeOriginal=1981:02:03 04:05:06+05:30")
    assert dated(path) == ("1981-02-03T04:05:06+05:30", "tags")


@pytest.mark.parametrize(
    ("name", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("Screenshot_20190101-101010_Maps.jpg", "Screenshot_20190101-101010_Maps.jpg.supplement.json"),
    ],
)
def test_google_takeout(dated, tmp_path, name, sidecar):
    said = {"creationTime": {"timestamp": "1258549448"}, "photoTakenTime": {"timestamp": "1258375918"}}
    (tmp_path / sidecar).write_text(json.dumps(said))
    assert dated(photo(tmp_path / name)) == ("2009-11-16T04:51:58-08:00", "tags")


def test_broken_sidecars_cost_nothing_else(shelf, dated, tmp_path):
    (tmp_path / "a.jpg.json").write_text('{"photoTakenTime": []}'), (tmp_path / "a.xmp").write_text("<x:xmp")
    path = photo(tmp_path / "a.jpg", DateTimeOriginal="2019:07:14 14:00:00")
    (addition := Addition(shelf.library)).survey([path], lambda share: None)
    assert "a.xmp cannot be read" in addition.problems[path]
    assert dated(path) == ("2019-07-14T14:00:00-08:00", "tags")


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("IMG-20201018-WA0007.jpg", "2020-10-18T00:00:00"),
        ("VID_20190714_151234.mp4", "2019-07-14T15:12:34"),
        ("IMG20190714151234.jpg", "2019-07-14T15:12:34"),
        ("WhatsApp Image 2019-07-14 at 15.12.34.jpeg", "2019-07-14T15:12:34"),
        ("PXL_20210101_031234567.mp4", "2020-12-31T19:12:34-08:00"),
        ("1987-06-21 wedding.avi", "1987-06-21T00:00:00"),
        *((name, None) for name in ("20191314.jpg", "20991231.jpg", "1020190714.jpg", "a20190714f.jpg")),
    ],
)
def test_dates_in_names(name, date):
    found = date_in_name(Path(name))
    assert (found and found.isoformat()) == date


@pytest.mark.parametrize(
    ("name", "tags", "date"),
    [
        ("a.mp4", {"creation_time": "2019-07-14T12:00:00Z"}, ("2019-07-14T04:00:00-08:00", "tags")),
        ("a.mkv", {"DATE_RECORDED": "2019-07-14T14:00:00+0200"}, ("2019-07-14T14:00:00+02:00", "tags")),
        ("VID_20190714_151234.mp4", {"creation_time": "2019-07-14T06:13:00Z"}, ("2019-07-14T15:12:34+09:00", "tags")),
        ("VID_20190714_151234.mkv", {"date": "last summer"}, ("2019-07-14T15:12:34-08:00", "name")),
        ("VID-20201018-WA0007.mp4", {"creation_time": "1970-01-01T00:00:09Z"}, ("2020-10-18T00:00:00-08:00", "name")),
    ],
)
def test_a_video_is_dated_by_its_tags_or_its_name(dated, tmp_path, name, tags, date):
    assert dated(video(tmp_path / name, **tags)) == date


@pytest.mark.parametrize(
    ("assignment", "date"),
    [
        ("-AllDates=1987:06:21 15:30:00", "1987-06-21T15:30:00-08:00"),
        ("-XMP:DateTimeOriginal=1987:06:21 15:30:00+02:00", "1987-06-21T15:30:00+02:00"),
        ("-UserData:DateTimeOriginal=1987:06:21 15:30:00+02:00", "1987-06-21T15:30:00+02:00"),
        ("-Keys:CreationDate=1987:06:21 15:30:00+02:00", "1987-06-21T15:30:00+02:00"),
        ("-QuickTime:CreateDate=1965:07:14 20:00:00", "1965-07-14T12:00:00-08:00"),
        ("-QuickTime:CreateDate=1953:07:13 20:00:00", "2019-07-14T12:00:00-08:00"),  # as if counted from 1970
    ],
)
def test_an_mp4_that_exiftool_has_dated(dated, tmp_path, assignment, date):
    os.utime(path := tag(video(tmp_path / "a.mp4", creation_time="2020-09-13T12:00:00Z"), assignment), (CHANGED,) * 2)
    assert dated(path) == (date, "tags")


def test_avchd(dated, tmp_path):
    message = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM\2" + bytes.fromhex("1812201207 1914151234")
    marker, unit = b"\0\0\1\x65", b"\0\0\0\1\6\5%c%s\x80" % (len(message), message)
    path = video(tmp_path / "00001.m2ts", lambda frame: frame.replace(marker, unit + marker))
    assert exiftool("-s3", "-DateTimeOriginal", path) == "2012:07:14 15:12:34+09:00\n"
    assert dated(path) == ("2012-07-14T15:12:34+09:00", "tags")


@pytest.mark.parametrize("ending", ["dv", "avi"])
def test_dv(dated, tmp_path, ending):
    frames = [numbered(0, (720, 576))] * 2
    plain = encode(tmp_path / f"a.{ending}", frames, "dvvideo", fps=25)
    assert dated(plain)[1] == "file"
    data = bytearray(plain.read_bytes())
    for number in 3, 4, 5:  # the auxiliary blocks
        block = data.index(b"\x1f\x07\x00") + 80 * number
        data[block + 13 : block + 23] = data[block + 58 : block + 68] = bytes.fromhex("62ffe4f298 63ffb492d5")
    (path := tmp_path / f"tape.{ending}").write_bytes(data)
    if ending == "dv":
        assert exiftool("-s3", "-DateTimeOriginal", path) == "1998:12:24 15:12:34\n"
    assert dated(path) == ("1998-12-24T15:12:34-08:00", "tags")


def test_a_shot_keeps_its_own_local_time_wherever_it_is_looked_for(shelf, tmp_path, move_to):
    tokyo = photo(tmp_path / "a.jpg", 1, DateTimeOriginal="2023:01:01 09:00:00", OffsetTimeOriginal="+09:00")
    home = photo(tmp_path / "b.jpg", 2, DateTimeOriginal="2022:12:31 23:00:00")  # which was later in fact
    scanned(shelf, tokyo), scanned(shelf, home)
    for zone in "PST8", "NZST-12":
        move_to(zone)
        dates = [moment_record(moment)["date"] for moment in shelf.find()]
        assert dates == ["2022-12-31T23:00:00-08:00", "2023-01-01T09:00:00+09:00"]
        assert [moment.file for moment in shelf.find(since=period("2023", None)[0])] == [tokyo]
        assert [moment.file for moment in shelf.find(until=period(None, "2022")[1])] == [home]
    assert shelf.find()[1].date == datetime(2023, 1, 1, tzinfo=UTC).timestamp()


def test_a_date_before_1970_needs_no_local_time_of_the_system(shelf, tmp_path, monkeypatch):
    def as_on_windows(seconds, localtime=time.localtime):
        if seconds < 0:
            raise OSError(22, "Invalid argument")
        return localtime(seconds)

    monkeypatch.setattr(time, "localtime", as_on_windows)
    scanned(shelf, photo(tmp_path / "a.jpg", DateTimeOriginal="1965:07:14 12:00:00"))
    since, until = period("1965", "1965")
    assert [moment_record(each)["date"] for each in shelf.find(since=since, until=until)] == [
        "1965-07-14T12:00:00-08:00"
    ]


def test_the_users_date_outlasts_edits_removal_and_export_until_it_is_taken_back(shelf, dated, tmp_path):
    (tapes := tmp_path / "tapes").mkdir()
    path, other = photo(tapes / "a.jpg"), photo(tmp_path / "b.jpg", 1)
    dated(path), dated(other)
    assert shelf.library.set_date([tapes], typed_date("1987-6")) == 1
    said = "1987-06-01T00:00:00-08:00", "user"
    assert (dated(path), dated(other)[1]) == (said, "file")
    shelf.library.remove([path])
    assert dated(photo(path, orientation=6, DateTimeOriginal="2019:07:14 14:00:00")) == said

    shelf.roster.export(tmp_path / "all.zip")
    (elsewhere := Shelf(tmp_path / "elsewhere")).roster.import_(tmp_path / "all.zip")
    assert elsewhere.library.catalogue.entries() == shelf.library.catalogue.entries()
    shelf.library.set_date([path], None)
    assert dated(path) == ("2019-07-14T14:00:00-08:00", "tags")


def test_a_copy_that_has_lost_its_name_takes_no_date_from_the_shot(dated, tmp_path):
    said = dated(path := photo(tmp_path / "IMG-20201018-WA0007.jpg"))
    assert dated(Path(shutil.copy(path, tmp_path / "z.jpg"))) == said == ("2020-10-18T00:00:00-08:00", "name")


@pytest.mark.parametrize("text", ["", "87", "1987-13", "21/06/1987", "1987-06-21T25:00", "0001", "June"])
def test_a_typed_date_that_is_none_is_refused(text):
    with pytest.raises(UsageError):
        typed_date(text)
