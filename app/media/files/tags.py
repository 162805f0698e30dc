"""What a photo or video says of itself, and what the sidecars beside it say."""

import io
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import UUID

from app.media.files.camcorders import avchd_date, dv_date, quicktime_date
from app.media.files.photos import is_still, photo_header
from app.media.files.xmp import Xmp

_APPLE_NOTE, _LIVE_PHOTO = b"Apple iOS\0\0\1MM", 0x11  # how a maker's note begins; its tag that the film has too
_TAKEOUT_NAME = re.compile(r"(.*?)(?:-edited)?(\(\d+\))?(\.[^.]*)?\Z", re.DOTALL)
_TAKEOUT_LONGEST = 46  # characters, before the number of a namesake and ".json"
_LARGEST_SIDECAR = 2**26  # bytes


@dataclass
class Tags:
    """Dates are text in any form, the most reliable first. One that ends in Z does not tell the local time."""

    taken: list[str] = field(default_factory=list)
    created: list[str] = field(default_factory=list)  # which may be when it was scanned or converted
    xmp: Xmp = field(default_factory=Xmp)
    live_photo: str | None = None  # what a Live Photo's still and its film have in common
    orientation: int = 1  # of a photo, as EXIF numbers it
    size: tuple[int, int] | None = None  # of a photo, before that


def read_tags(path: Path) -> Tags:
    """The file's own. Tags come broken in every way, so it gives what it could read."""
    tags = Tags()
    with suppress(Exception):
        (_read_photo if is_still(path) else _read_video)(path, tags)
    return tags


def _read_photo(path: Path, tags: Tags) -> None:
    from PIL.ExifTags import IFD, Base
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    with photo_header(path) as (image, tags.orientation, tags.size):
        with suppress(ValueError):
            tags.xmp = Xmp(bytes(image.info.get("xmp") or b"").rstrip(b"\0"))
        exif = image.getexif().get_ifd(IFD.Exif)
    for dates, date, fraction, zone in (
        (tags.taken, Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal),
        (tags.created, Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized),
    ):
        date_text, fraction_text, zone_text = (str(exif.get(tag, "")).strip("\0 :") for tag in (date, fraction, zone))
        dates += [f"{date_text}.{fraction_text or 0}{zone_text.replace('Z', '+00:00')}", date_text]
    if (note := exif.get(Base.MakerNote, b"")).startswith(_APPLE_NOTE):
        apple, file = ImageFileDirectory_v2(prefix=b"MM"), io.BytesIO(note)
        file.seek(len(_APPLE_NOTE))
        apple.load(file)
        tags.live_photo = _as_id(apple.get(_LIVE_PHOTO))


def _read_video(path: Path, tags: Tags) -> None:
    from app.media.files.containers import open_file, packets_of, video_stream

    with open_file(path, export_xmp="1", export_all="1") as container:
        stream = video_stream(container, str(path))
        said = {key.lower(): value for key, value in (stream.metadata | container.metadata).items()}
        with suppress(ValueError):
            tags.xmp = Xmp(said.get("xmp", "").rstrip("\0").encode())
        tags.live_photo = _as_id(said.get("com.apple.quicktime.content.identifier"))
        tags.taken = [said.get(tag, "") for tag in ("com.apple.quicktime.creationdate", "date_recorded")]
        # "date" is ExifTool's DateTimeOriginal, but other programs put the mere year of a release there.
        made = quicktime_date(path) if "mov" in container.format.name else ""
        tags.created = [made or said.get("creation_time", ""), said.get("date", "")]
        tags.created.sort(key=lambda date: date.endswith("Z") + 2 * date.isdigit())
        if read := {"h264": avchd_date, "dvvideo": dv_date}.get(stream.codec_context.name):
            tags.taken.append(read(bytes(next(packets_of(container, stream)))))


def _as_id(tag: object) -> str | None:
    """Only a real UUID will do, since two shots may well have the same rubbish."""
    with suppress(ValueError):
        return uuid.hex if (uuid := UUID(str(tag))).int else None
    return None


def xmp_sidecars(path: Path) -> list[Path]:
    """Those that may be there. Familiar writes the first."""
    return [path.with_name(f"{name}.{ending}") for name in (path.name, path.stem) for ending in ("xmp", "XMP")]


def takeout_sidecars(path: Path) -> list[Path]:
    """Google Takeout cuts long names short, and describes a(1).jpg in a.jpg(1).json."""
    stem, number, ending = next(_TAKEOUT_NAME.finditer(path.name)).groups("")
    return [
        path.with_name(f"{(name + kind)[:_TAKEOUT_LONGEST]}{namesake}.json")
        for name, namesake in dict.fromkeys([(path.name, ""), (stem + ending, number)])
        for kind in (".supplemental-metadata", "")
    ]


def read_sidecar(path: Path) -> bytes:
    """Empty if there is none."""
    if not path.exists():
        return b""
    if not path.is_file() or path.stat().st_size > _LARGEST_SIDECAR:
        raise ValueError("it is too large, or is no file")
    return path.read_bytes()


def takeout_date(sidecar: bytes) -> str:
    """Empty if it is another program's JSON. Raises ValueError if it is none."""
    said = json.loads(sidecar)
    with suppress(ValueError, LookupError, TypeError, OverflowError):
        seconds = int(said["photoTakenTime"]["timestamp"])
        return f"{datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%SZ}"
    return ""
