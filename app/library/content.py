"""Digests that tell one recording from another."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from app.library.places import FLIP_ACROSS, FLIP_DOWN, TRANSPOSE
from app.media.files.photos import LONGEST_SIDE, MAX_PHOTO_PIXELS
from app.media.files.raw import is_raw

_BLOCK, _BLOCKS = 2**18, 128
SAMPLED_WHOLE = _BLOCK * _BLOCKS  # bytes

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
            image.draft(None, (512, 512))  # which reads a large JPEG several times as fast
            digest = hashlib.sha256(repr((size, image.getpalette())).encode() + image.tobytes())
            with suppress(Exception):
                orientation = _BY_EXIF[image.getexif()[ExifTags.Base.Orientation]]
            return Content(digest.hexdigest(), orientation, size)
    return _all_bytes(path)


def video_content(path: Path) -> Content:
    """It reads every frame's bytes, and decodes only the first."""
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
            return Content(digest.hexdigest(), orientation, size, frames, last)
    return _all_bytes(path)


def _all_bytes(path: Path) -> Content:
    """For a file that cannot be read to its end as pictures."""
    with path.open("rb") as file:
        return Content(hashlib.file_digest(file, "sha256").hexdigest())
