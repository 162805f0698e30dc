"""A clip of the demo portraits, as a camera would record it: FILE WIDTH HEIGHT FACES SECONDS."""

import io
import math
import sys
from collections.abc import Iterator
from fractions import Fraction

import av
import cv2
import numpy as np

from app.media.files.photos import read_photo
from app.media.frame import Pixels
from speed.children import ENROLLED, STRANGER

FPS = 30
CYCLE = 2  # seconds after which the movement repeats. Only one cycle is encoded, as that is slow.
NOISE = 3  # grey levels, standard deviation
BITS_A_PIXEL = 2  # each second: 4 Mbit/s at 1080p


def pictures(width: int, height: int, faces: int) -> Iterator[Pixels]:
    """One cycle. The portraits alternate in rows of four; each sways, tilts and comes nearer."""
    portraits = read_photo(ENROLLED)[:340, 60:400], read_photo(STRANGER)[:512]
    blotches = np.random.default_rng(0).integers(40, 200, (18, 32, 3), np.uint8)
    wall = np.asarray(cv2.resize(blotches, (width, height), interpolation=cv2.INTER_CUBIC), np.uint8)
    columns, rows = min(max(faces, 1), 4), math.ceil(max(faces, 1) / 4)
    side = 0.75 * min(width / columns, height / rows)
    for turn in np.linspace(0, math.tau, FPS * CYCLE, endpoint=False):
        picture = wall.copy()
        for face in range(faces):
            portrait, phase = portraits[face % 2], turn + face
            middle, scale = len(portrait) / 2, side / len(portrait) * (1 + 0.05 * math.cos(phase))
            place = np.array([(face % 4 + 0.5) * width / columns, (face // 4 + 0.5) * height / rows])
            matrix = cv2.getRotationMatrix2D((middle, middle), 7 * math.sin(phase + 1), scale)
            matrix[:, 2] += place - middle + side * np.array([0.12 * math.sin(phase), 0.03 * math.sin(2 * phase)])
            cv2.warpAffine(portrait, matrix, (width, height), picture, borderMode=cv2.BORDER_TRANSPARENT)
        yield picture


def encode_cycle(width: int, height: int, faces: int) -> io.BytesIO:
    random, encoded = np.random.default_rng(0), io.BytesIO()
    noise = random.normal(0, NOISE, (2 * height, width, 3)).round().astype(np.int8)
    with av.open(encoded, "w", format="mp4") as container:
        # Cameras use no B-frames, which --sample-fps could skip.
        stream = container.add_stream("libx264", rate=FPS, options={"preset": "veryfast", "bf": "0"})
        codec = stream.codec_context
        codec.width, codec.height, codec.bit_rate = width, height, BITS_A_PIXEL * width * height
        for picture, top in zip(pictures(width, height, faces), random.permutation(height), strict=False):
            noisy = np.asarray(cv2.add(picture, noise[top : top + height], dtype=cv2.CV_8U), np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(noisy, format="bgr24")))
        container.mux(stream.encode())
    encoded.seek(0)
    return encoded


def main(path: str, width: int, height: int, faces: int, seconds: int) -> None:
    with av.open(encode_cycle(width, height, faces), "r") as cycle, av.open(path, "w") as clip:
        source = cycle.streams.video[0]
        stream = clip.add_stream_from_template(source)
        packets = [(bytes(packet), packet.is_keyframe) for packet in cycle.demux(source) if packet.size]
        for index in range(seconds * FPS):
            data, is_keyframe = packets[index % len(packets)]
            packet = av.Packet(data)
            packet.stream, packet.is_keyframe, packet.time_base = stream, is_keyframe, Fraction(1, FPS)
            packet.pts, packet.dts, packet.duration = index, index, 1
            clip.mux(packet)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
