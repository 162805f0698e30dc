"""Files with the tags that cameras and other programs give them."""

import json
import struct
import subprocess

import av
from PIL import ExifTags, Image

from tests.material import program
from tests.media.footage import encode


def exiftool(*arguments):
    command = [program("exiftool"), "-quiet", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def tag(path, *assignments):
    exiftool("-overwrite_original", *assignments, path)
    return path


def tags_of(*paths):
    return json.loads(exiftool("-json", "-struct", "-xmp:all", *paths))


def exif_of(orientation=1, live_photo=None, **details):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    if live_photo:  # Apple's note, with one text
        text = live_photo.encode() + b"\0"
        details["MakerNote"] = b"Apple iOS\0\0\1MM" + struct.pack(">HHHIII", 1, 0x11, 2, len(text), 32, 0) + text
    exif.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base[name]: value for name, value in details.items()})
    return exif.tobytes()


def remux(source, target, change=bytes, options=None, **tags):
    """`change` is given the bytes of each frame."""
    with av.open(source) as plain, av.open(target, "w", container_options=options) as tagged:
        tagged.metadata.update(tags)
        stream = tagged.add_stream_from_template(plain.streams.video[0])
        for old in filter(lambda packet: packet.size, plain.demux(video=0)):
            new = av.Packet(change(bytes(old)))
            new.pts, new.dts, new.duration, new.time_base = old.pts, old.dts, old.duration, old.time_base
            new.is_keyframe, new.stream = old.is_keyframe, stream
            tagged.mux(new)
    return target


def video(path, change=bytes, **tags):
    plain = encode(path.with_name(f".plain{path.suffix}"), 4)
    return remux(plain, path, change, **tags)
