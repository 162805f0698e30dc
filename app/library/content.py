"""Digests that tell one recording from another."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from app.errors import FamiliarError
from app.library.places import FLIP_ACROSS, FLIP_DOWN, TRANSPOSE
from app.media.files.photos import LONGEST_SIDE, MAX_PHOTO_PIXELS
from app.media.files.raw import is_raw
from app.media.source import SourceOptions

if TYPE_CHECKING:
    from PIL.Image import Image

_BLOCK, _BLOCKS = 2**18, 128
SAMPLED_WHOLE = _BLOCK * _BLOCKS  # bytes
THUMBNAIL = 32  # pixels across and down
_BLANK = 32  # grey levels between its darkest and its lightest

_BY_EXIF = {2: FLIP_ACROSS, 3: FLIP_ACROSS | FLIP_DOWN, 4: FLIP_DOWN}
_BY_EXIF |= {5: TRANSPOSE, 6: TRANSPOSE | FLIP_ACROSS, 7: TRANSPOSE | FLIP_ACROSS | FLIP_DOWN, 8: TRANSPOSE | FLIP_DOWN}


@dataclass(frozen=True)
class Content:
    """What a file shows, whatever its name and its tags."""

    digest: str
    orientation: int = 0  # how its tags turn it upright
    size: tuple[int, int] = (0, 0)  # before that
    frames: int | None = None
    last_frame: float | None = None  # seconds into the video
    thumbnail: bytes = b""  # grey and upright. A video has one from each of three places.


def sample_of(path: Path) -> str:
    """A quick digest of a file's bytes. Of a large file it reads only some blocks, or a moved disk would take hours."""
    size = path.stat().st_size
    digest = hashlib.sha256(b"%d " % size)
    last = max(size, SAMPLED_WHOLE) - _BLOCK
    with path.open("rb") as file:
        for block in range(_BLOCKS):
            file.seek(block * last // (_BLOCKS - 1))
            digest.update(file.read(_BLOCK))
    return digest.hexdigest()


def photo_content(path: Path) -> Content:
    """Call `is_still` first, which sets Pillow up."""
    from PIL import ExifTags, Image

    with path.open("rb") as file, suppress(Exception):  # Each decoder has its own exceptions. The scan will tell.
        if not is_raw(file):
            image = Image.open(file)
            size, orientation = image.size, 0
            if size[0] * size[1] > MAX_PHOTO_PIXELS or max(size) > LONGEST_SIDE:
                raise Image.DecompressionBombError
            _, box = image.draft(None, (512, 512)) or (None, None)  # which reads a large JPEG several times as fast
            digest = hashlib.sha256(repr((size, image.getpalette())).encode() + image.tobytes())
            with suppress(Exception):
                orientation = _BY_EXIF[image.getexif()[ExifTags.Base.Orientation]]
            return Content(digest.hexdigest(), orientation, size, thumbnail=_thumbnail(image, orientation, box))
    return _all_bytes(path)


def video_content(path: Path) -> Content:
    """It reads every frame's bytes, and decodes few."""
    import av

    from app.media.files.containers import open_file, packets_of, start_time, video_stream
    from app.media.files.video_picture import Geometry

    with suppress(av.FFmpegError), open_file(path) as container:
        stream = video_stream(container, str(path))
        digest, frames, last, first = hashlib.sha256(), 0, 0.0, None
        for packet in packets_of(container, stream):
            time = float((packet.pts or packet.dts or 0) * (packet.time_base or 0)) - start_time(stream)
            digest.update(b"%.3f " % time + bytes(packet))
            frames, last = frames + 1, max(last, time)
            with suppress(av.FFmpegError):
                first = first or next(iter(stream.decode(packet)), None)
        if first := first or next(iter(stream.decode(None)), None):
            turn = Geometry.of(first, float(stream.sample_aspect_ratio or 1))
            orientation = TRANSPOSE * turn.transpose | FLIP_ACROSS * turn.flip_across | FLIP_DOWN * turn.flip_down
            size = round(first.width * turn.pixel_aspect), first.height
            thumbnails = _video_thumbnails(path, last)
            return Content(digest.hexdigest(), orientation, size, frames, last, thumbnails)
    return _all_bytes(path)


def _video_thumbnails(path: Path, last: float) -> bytes:
    """Empty if the video cannot be read at those places."""
    from PIL import Image

    from app.media.sources.video_file import VideoFile

    with suppress(FamiliarError, RuntimeError), ThreadPoolExecutor() as pool:
        frames = pool.map(
            VideoFile("", SourceOptions(), path).frame_at, (round(last * at, 1) for at in (0.2, 0.5, 0.8))
        )
        return b"".join(_thumbnail(Image.fromarray(frame.picture.bgr[..., ::-1]), 0) for frame in frames)
    return b""


def _thumbnail(image: "Image", orientation: int, box: tuple[float, float, float, float] | None = None) -> bytes:
    """Of the part in `box`. Empty for a blank picture, which tells no shot from another."""
    from PIL.Image import Resampling

    grey = np.asarray(image.convert("L").resize((THUMBNAIL, THUMBNAIL), Resampling.BILINEAR, box))
    grey = grey.T if orientation & TRANSPOSE else grey
    upright = grey[:: -1 if orientation & FLIP_DOWN else 1, :: -1 if orientation & FLIP_ACROSS else 1]
    return upright.tobytes() if np.ptp(grey) > _BLANK else b""


def _all_bytes(path: Path) -> Content:
    """For a file that cannot be read to its end as pictures."""
    with path.open("rb") as file:
        return Content(hashlib.file_digest(file, "sha256").hexdigest())
