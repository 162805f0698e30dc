"""An hour of busy footage must end with the memory and speed that it had after five minutes."""

import argparse
import json
from itertools import islice
from pathlib import Path

import av

from soaks.common import FPS, LEEWAY, Outcome, add_photos, enrol, one_photo_each, passers_by, start, usage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_photos(parser)
    parser.add_argument("--people", type=int, default=100, help="who pass by; a fifth of them are enrolled")
    parser.add_argument("--round", type=int, default=300, metavar="SECONDS", help="after which the footage repeats")
    parser.add_argument("--rounds", type=int, default=12)


def run(given: argparse.Namespace, scratch: Path) -> Outcome:
    """The last fifth of each round is measured, so that the same pictures are compared."""
    photos, length = one_photo_each(given.photos, given.people), given.round * FPS
    enrol(photos[: given.people // 5], scratch / "store")
    _write_footage(photos, length, given.rounds, scratch / "hour.mkv")
    options = "--source", scratch / "hour.mkv", "--store", scratch / "store", "--save", "--headless", "--jsonl", "-"
    rounds, frames, faces, began = [], 0, 0, 0.0
    with start(*options) as process:
        assert process.stdout
        for frames, line in enumerate(process.stdout, start=1):
            faces += len(json.loads(line)["faces"])
            if frames % length == length * 4 // 5 - 1:
                began = usage(process.pid)[0]
            elif frames % length == length - 1:  # while the process is sure to be alive
                seconds, memory = usage(process.pid)
                rounds.append((round(1000 * (seconds - began) / (length / 5), 2), round(memory)))
    speeds, memories = zip(*rounds, strict=True)
    figures = {"frames": frames, "faces a frame": round(faces / frames, 2), "CPU ms a frame": speeds, "MB": memories}
    figures["store MB"] = round((scratch / "store" / "familiar.db").stat().st_size / 2**20, 1)
    whole = process.returncode == 0 and frames == length * given.rounds
    return figures, whole and all(each[-1] <= LEEWAY * each[0] for each in (speeds, memories))


def _write_footage(photos: list[Path], length: int, rounds: int, path: Path) -> None:
    """One round is encoded, and its packets are written again and again."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=FPS, options={"preset": "ultrafast", "crf": "22"})
        stream.codec_context.width, stream.codec_context.height = 640, 480
        frames = (av.VideoFrame.from_ndarray(pixels, "bgr24") for pixels in islice(passers_by(photos, 4), length))
        encoded = [packet for frame in frames for packet in stream.encode(frame)] + stream.encode()
        for index, original in enumerate(encoded * rounds):
            packet = av.Packet(bytes(original))
            packet.stream, packet.time_base, packet.is_keyframe = stream, original.time_base, original.is_keyframe
            packet.pts = packet.dts = index
            container.mux(packet)
