"""Photos as people have them: any common format, mode and orientation."""

import io
import logging
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import cv2
import numpy as np

from app.errors import FamiliarError
from app.media.files.raw import is_raw
from app.media.frame import Pixels

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageCms import ImageCmsTransform

log = logging.getLogger(__name__)

MAX_PHOTO_PIXELS = 16384 * 12288  # what phones sell as 200 megapixels
LONGEST_SIDE = 65535  # JPEG's own limit. Pillow takes time and memory for each row, however short.
# Uploads come through here, and some of Pillow's other readers are little tested or start programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF")
_END_OF_JPEG = b"\xff\xd9"
_ORIENTATION = 0x0112  # EXIF's tag
_BROKEN_EXIF = SyntaxError, TypeError, ValueError, struct.error  # Editors leave it behind.
_HEIF_TURN = re.compile(rb"\0\0\0\x09(irot|imir)")  # the boxes that rotate and mirror, each after its length
_MISSING = 127, 130, 133  # BGR: a grey that stands for the lost part of a photo, and that no whole row of a face has
_LARGE_PREVIEW = 1000  # pixels along the long side
_STRIP = 128  # rows converted at a time, as each whole copy of a phone photo takes 200 MB


def is_photo(path: Path) -> bool:
    """From the header alone. A photo that is damaged or too large is one still, and read_photo says what is wrong."""
    from PIL import UnidentifiedImageError

    with _open_bytes(path) as file:
        try:
            _open_image(file)
        except Exception as error:
            return not isinstance(error, UnidentifiedImageError) or is_raw(file)
    return True


def is_still(path: Path) -> bool:
    """Whether it is a photo and nothing more. An animated GIF is a photo, and is better read as a video."""
    with _open_bytes(path) as file, suppress(Exception):
        if (image := _open_image(file)).format == "GIF":
            return not getattr(image, "is_animated", False)
    return is_photo(path)


def read_photo(photo: Path | bytes, *, true_colours: bool = False) -> Pixels:
    """The upright, full-size picture in BGR. The format is told from the content.

    `true_colours` converts from its colour profile to sRGB, which people notice and recognition can do without.
    """
    from PIL import Image, ImageOps, UnidentifiedImageError

    label = "The photo" if isinstance(photo, bytes) else str(photo)
    with _open_bytes(photo) as file:
        if not file.read(1):
            raise FamiliarError(f"{label} is empty. Copy or download it again.")
        try:
            image = _load_preview(file, label) if is_raw(file) else _load(file, label)
            with suppress(*_BROKEN_EXIF):
                _restore_orientation(image, file)
                ImageOps.exif_transpose(image, in_place=True)
            return _to_bgr(image, _to_srgb(image) if true_colours else None)
        except FamiliarError:
            raise
        except UnidentifiedImageError:
            raise FamiliarError(f"{label} is not a photo. Use JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF.") from None
        except Image.DecompressionBombError:
            raise FamiliarError(f"{label} has more than 200 megapixels. Crop it or scale it down.") from None
        except MemoryError:
            raise FamiliarError(f"{label} is too large for the free memory. Crop it or scale it down.") from None
        except Exception as error:  # Each decoder has its own exceptions for bad data.
            raise FamiliarError(f"{label} is damaged or incomplete ({error}). Copy or export it again.") from error


@contextmanager
def photo_header(path: Path) -> Iterator[tuple["Image", int, tuple[int, int]]]:
    """The photo with its pixels unread, its EXIF orientation, and its size before that."""
    with _open_bytes(path) as file:
        image, orientation = _open_image(file), 1
        size, is_turned = image.size, image.format == "TIFF"  # Pillow tells a TIFF's upright size.
        with suppress(*_BROKEN_EXIF):
            _restore_orientation(image, file)
            orientation = image.getexif().get(_ORIENTATION, 1)
        if orientation == 1 and image.info.get("original_orientation"):  # A HEIC's own boxes have turned it.
            orientation, is_turned = image.info["original_orientation"], True
        yield image, orientation, size[::-1] if is_turned and orientation in (5, 6, 7, 8) else size


def _load(file: BinaryIO, label: str) -> "Image":
    from PIL import Image

    image = _open_image(file)
    if image.width * image.height > MAX_PHOTO_PIXELS:
        raise Image.DecompressionBombError
    if max(image.size) > LONGEST_SIDE:
        size = f"{image.width} by {image.height} pixels"
        raise FamiliarError(f"{label} is {size}, and a side may have {LONGEST_SIDE} at most. Crop it or scale it down.")
    try:
        image.load()
    except OSError:
        if image.format not in ("JPEG", "MPO"):
            raise
        return _load_unfinished_jpeg(file, label)
    return image


def _load_unfinished_jpeg(file: BinaryIO, label: str) -> "Image":
    """Some phones leave out only the end marker. The rows that are missing are those that depend on what follows."""
    file.seek(0)
    data = file.read().removesuffix(_END_OF_JPEG[:1])
    image, other = (_open_image(io.BytesIO(data + filler + _END_OF_JPEG)) for filler in (b"", b"\x55" * 64))
    changed = (np.asarray(image) != np.asarray(other)).reshape(image.height, -1).any(axis=1)
    if not changed.any():
        return image
    rows = int(changed.argmax())
    if not rows or image.info.get("progressive"):  # A progressive one lacks detail everywhere.
        raise OSError("it is cut short")
    log.warning("%s is cut short. The first %d%% of it was read.", label, 100 * rows // image.height)
    image = image.convert("RGB")
    image.paste(_MISSING[::-1], (0, rows, image.width, image.height))
    return image


def _load_preview(file: BinaryIO, label: str) -> "Image":
    """Of a RAW file, if a large one comes first in it."""
    with suppress(Exception):
        if max((image := _load(file, label)).size) >= _LARGE_PREVIEW:
            return image
    raise FamiliarError(f"{label} is a camera's RAW file, which Familiar does not read. Export it as a JPEG.")


def has_missing_part(bgr: Pixels) -> bool:
    """Whether this piece of a photo reaches into the part that its file had lost."""
    missing = (bgr == _MISSING).all(axis=-1)
    return bool(missing.all(axis=0).any() or missing.all(axis=1).any())


def unreadable(path: Path, reason: str | None) -> FamiliarError:
    return FamiliarError(f"Cannot read {path}: {reason}. Check the path and its permissions.")


def _open_bytes(photo: Path | bytes) -> BinaryIO:
    if isinstance(photo, bytes):
        return io.BytesIO(photo)
    try:
        if photo.is_dir():
            raise FamiliarError(f"{photo} is a folder. Name a photo in it.")
        return photo.open("rb")
    except OSError as error:
        raise unreadable(photo, error.strerror) from error


def _open_image(file: BinaryIO) -> "Image":
    """Reads the header alone."""
    from PIL import Image, UnidentifiedImageError

    Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS
    warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, or a size that gets our own message
    try:
        return Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError:
        _register_heif()
        return Image.open(file, formats=["HEIF"])


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener()


def _restore_orientation(image: "Image", file: BinaryIO) -> None:
    """pillow-heif drops a HEIC's EXIF orientation, taking for granted that the file's own boxes say the same."""
    if orientation := image.info.get("original_orientation"):
        file.seek(0)
        if not _HEIF_TURN.search(file.read()):
            image.getexif()[_ORIENTATION] = orientation


def _to_srgb(image: "Image") -> "ImageCmsTransform | None":
    """None if the photo has no colour profile, or one that is broken or does not fit it."""
    from PIL import ImageCms

    with suppress(KeyError, TypeError, OSError, ImageCms.PyCMSError):
        profile = ImageCms.ImageCmsProfile(io.BytesIO(image.info["icc_profile"]))
        mode = {"CMYK": "CMYK", "L": "L"}.get(image.mode, "RGB")
        return ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), mode, "RGB")
    return None


def _to_bgr(image: "Image", colours: "ImageCmsTransform | None") -> Pixels:
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(_to_eight_bits(image))
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _STRIP):
        strip = image.crop((0, top, image.width, min(top + _STRIP, image.height)))
        if strip.has_transparency_data:
            strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
        if colours:
            strip = colours.apply(strip.convert(colours.input_mode))
        cv2.cvtColor(np.asarray(strip.convert("RGB")), cv2.COLOR_RGB2BGR, dst=pixels[top : top + _STRIP])
    return pixels


def _to_eight_bits(grey: "Image") -> Pixels:
    """Pillow's own conversion clips at 255, which turns a 16-bit scan white."""
    values = np.nan_to_num(np.asarray(grey, np.float32))
    peak = float(values.max())
    # Only 16-bit modes declare their white. For the others, take the first usual one that fits.
    whites = (65535,) if grey.mode.startswith("I;16") else (1, 255, 65535, peak)
    white = next(white for white in whites if peak <= white)
    return np.asarray(cv2.convertScaleAbs(values.clip(0), alpha=255 / white), np.uint8)


def encode_jpeg(pixels: Pixels, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def decode_jpeg(data: bytes) -> Pixels:
    """For what encode_jpeg made. A picture from outside goes through read_photo, which limits its size."""
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None
    if pixels is None:
        raise FamiliarError("A stored picture is damaged. Restore the store from a backup or an export.")
    return np.asarray(pixels, np.uint8)
