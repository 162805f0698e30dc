import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from app.errors import FamiliarError
from app.media.files.photos import decode_jpeg, encode_jpeg, has_missing_part, is_photo, read_photo
from tests.material import HOPPER, ROOT
from tests.media.footage import difference

BGR = cv2.resize(cv2.imread(str(HOPPER)), (128, 150), interpolation=cv2.INTER_AREA)
RGB = BGR[..., ::-1].copy()
GREY = cv2.cvtColor(BGR, cv2.COLOR_BGR2GRAY)
# How a camera stores an upright scene under each EXIF orientation.
STORED = {
    1: RGB,
    2: RGB[:, ::-1],
    3: RGB[::-1, ::-1],
    4: RGB[::-1],
    5: RGB.transpose(1, 0, 2),
    6: np.rot90(RGB),
    7: RGB.transpose(1, 0, 2)[::-1, ::-1],
    8: np.rot90(RGB, -1),
}


def saved(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, quality=90, enc_params={"preset": "ultrafast"}, **options)
    else:
        image.save(file, kind, quality=95, speed=10, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_upright(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(Image.fromarray(STORED[orientation].copy()), kind, exif=exif.tobytes())
    assert difference(read_photo(data), BGR) < 5


@pytest.mark.parametrize("orientation", STORED)
def test_a_heic_with_an_exif_orientation_and_no_irot_box_comes_upright(orientation):
    exif = Image.Exif()
    exif[0x0112] = 1
    data = saved(Image.fromarray(STORED[orientation].copy()), "HEIF", exif=exif.tobytes())
    upright, turned = (struct.pack(">HHIH", 0x0112, 3, 1, value) for value in (1, orientation))
    assert (b"irot" in data, data.count(upright)) == (False, 1)
    assert difference(read_photo(data.replace(upright, turned)), BGR) < 5


@pytest.mark.parametrize("exif", [b"Exif\0\0garbage", b"Exif\0\0II*\0\xff\xff\xff\x7f"])
def test_broken_exif_does_not_cost_the_photo(exif):
    for kind in ("JPEG", "PNG", "WEBP"):
        assert difference(read_photo(saved(Image.fromarray(RGB), kind, exif=exif)), BGR) < 5


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "L"),
        ("JPEG", "CMYK"),
        ("PNG", "P"),
        ("PNG", "LA"),
        ("PNG", "RGBA"),
        ("TIFF", "CMYK"),
        ("TIFF", "LAB"),
        ("BMP", "RGB"),
        ("BMP", "P"),
        ("GIF", "P"),
        ("PPM", "L"),
    ],
)
def test_every_mode_looks_the_same(kind, mode):
    image = Image.fromarray(RGB)
    pixels = read_photo(saved(image.quantize() if mode == "P" else image.convert(mode), kind))
    assert (pixels.dtype, pixels.flags.c_contiguous) == (np.uint8, True)
    assert difference(pixels, cv2.merge([GREY] * 3) if mode in ("L", "LA") else BGR) < 5


@pytest.mark.parametrize("extension", [".png", ".tiff", ".pnm"])
@pytest.mark.parametrize("pixels", [GREY, BGR], ids=["grey", "colour"])
def test_sixteen_bits_are_scaled(extension, pixels):
    data = cv2.imencode(extension, pixels.astype(np.uint16) * 257)[1].tobytes()
    assert difference(read_photo(data), BGR if pixels is BGR else cv2.merge([GREY] * 3)) < 1


def test_floating_point_is_scaled():
    assert difference(read_photo(saved(Image.fromarray(GREY / np.float32(255)), "TIFF"))[..., 0], GREY) < 1


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF"])
def test_what_is_transparent_is_white(kind):
    cut_out = np.dstack([RGB, np.full_like(GREY, 255)])
    cut_out[:30] = 0
    pixels = read_photo(saved(Image.fromarray(cut_out), kind))
    assert pixels[:30].min() == 255
    assert difference(pixels[30:], BGR[30:]) < 6


@pytest.mark.parametrize("kind", ["GIF", "MPO", "TIFF"])
def test_the_first_of_several_pictures_is_read(kind):
    data = saved(Image.fromarray(RGB), kind, save_all=True, append_images=[Image.fromarray(255 - RGB)])
    assert difference(read_photo(data), BGR) < 6


@pytest.mark.parametrize("name", ["A.JPG", "no extension", "really-a-jpeg.png", "Zoë's 100% 写真.heic"])
def test_the_name_does_not_matter(tmp_path, name):
    (tmp_path / name).write_bytes(HOPPER.read_bytes())
    assert difference(read_photo(tmp_path / name), cv2.imread(str(HOPPER))) < 1


def test_a_48_megapixel_photo_keeps_its_size():
    pixels = read_photo(encode_jpeg(cv2.resize(BGR, (6000, 8000), interpolation=cv2.INTER_NEAREST)))
    assert pixels.shape == (8000, 6000, 3)
    assert difference(cv2.resize(pixels, (128, 150)), BGR) < 3


@pytest.mark.parametrize("side", [14500, 60000])
def test_a_huge_photo_is_refused_within_little_memory(side):
    small = saved(Image.new("RGB", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    data = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    script = """
import resource, sys, PIL.Image
from app.media.files.photos import read_photo
PIL.Image.init()
cap = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + 100_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
read_photo(sys.stdin.buffer.read())
"""
    result = subprocess.run([sys.executable, "-c", script], input=data, cwd=ROOT, capture_output=True, timeout=60)
    assert b"FamiliarError: The photo has more than 200 megapixels" in result.stderr


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"hello", "not a photo"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n", "not a photo"),
        (saved(Image.fromarray(RGB), "TGA"), "not a photo"),
        (HOPPER.read_bytes()[:300], "damaged"),
        (saved(Image.fromarray(RGB), "JPEG", progressive=True)[:3000], "damaged"),
    ],
    ids=["empty", "text", "postscript", "targa", "cut", "progressive"],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, content, words):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(FamiliarError, match=rf"a\.jpg is.*{words.removeprefix('is ')}"):
        read_photo(tmp_path / "a.jpg")


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(FamiliarError, match="No such file"):
        read_photo(tmp_path / "a.jpg")
    with pytest.raises(FamiliarError, match="is a folder"):
        read_photo(tmp_path)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "HEIF", "AVIF"])
def test_a_cut_file_is_never_read_as_another_picture(kind):
    data = saved(Image.fromarray(RGB), kind)
    whole = read_photo(data)

    @given(st.integers(0, len(data)))
    def check(length):
        try:
            pixels = read_photo(data[:length])
        except FamiliarError:
            return
        there = (pixels != pixels[:, :1]).any(axis=(1, 2))  # Rows that are missing have one colour.
        assert difference(pixels[there], whole[there]) < 1

    check()


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}], ids=str)
@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(mode, options, caplog):
    data = saved(Image.fromarray(RGB).convert(mode), "JPEG", **options)
    for unfinished in data[:-1], data[:-2], data[:-2] + bytes(500):
        assert difference(read_photo(unfinished), read_photo(data)) == 0
    assert not caplog.messages


@pytest.mark.parametrize(("orientation", "kept"), [(1, np.s_[:50]), (6, np.s_[:, -40:])])
def test_a_jpeg_that_is_cut_short_gives_what_is_there_and_marks_the_rest(orientation, kept, caplog):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(Image.fromarray(STORED[orientation].copy()), "JPEG", exif=exif.tobytes())
    pixels = read_photo(data[: len(data) * 2 // 3])
    assert difference(pixels[kept], BGR[kept]) < 5
    assert (has_missing_part(pixels[kept]), has_missing_part(pixels)) == (False, True)
    assert "cut short" in caplog.text


def raw_file(preview_size, tags):
    """A TIFF whose first picture is a preview, as most RAW formats are."""
    return saved(Image.fromarray(RGB).resize(preview_size), "TIFF", tiffinfo=tags)


@pytest.mark.parametrize(
    "content",
    [
        raw_file((160, 120), {254: 1, 50706: b"\1\4\0\0"}),
        raw_file((160, 120), {254: 1, 330: 8}),
        raw_file((160, 120), {}).replace(struct.pack("<HHIH", 262, 3, 1, 2), struct.pack("<HHIH", 262, 3, 1, 32803)),
        b"\0\0\0\x18ftypcrx " + bytes(100),
        b"FUJIFILMCCD-RAW " + bytes(100),
        b"IIRO" + bytes(100),
    ],
    ids=["dng", "nef", "no preview", "cr3", "raf", "orf"],
)
def test_a_raw_file_is_called_so_and_not_read_as_its_thumbnail(tmp_path, content):
    (tmp_path / "a").write_bytes(content)
    assert is_photo(tmp_path / "a")
    with pytest.raises(FamiliarError, match=r"RAW.*Export it as a JPEG"):
        read_photo(content)


def test_a_raw_file_that_begins_with_a_large_preview_is_read():
    assert read_photo(raw_file((1024, 1200), {254: 1, 50706: b"\1\4\0\0"})).shape == (1200, 1024, 3)


def test_thumbnails_go_there_and_back():
    assert difference(decode_jpeg(encode_jpeg(BGR)), BGR) < 5
    assert len(encode_jpeg(BGR, quality=30)) < len(encode_jpeg(BGR))
    for data in (b"", b"hello"):
        with pytest.raises(FamiliarError, match="damaged"):
            decode_jpeg(data)
