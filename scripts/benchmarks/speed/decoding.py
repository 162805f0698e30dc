"""Decoding alone, on FFmpeg's threads and with no conversion to colour: CLIP [SECONDS]."""

import math
import sys
from itertools import takewhile

import av

from speed.usage import Stopwatch


def main(clip: str, seconds: float) -> None:
    watch = Stopwatch()
    with watch, av.open(clip) as container:
        stream = container.streams.video[0]
        stream.codec_context.thread_type = "AUTO"
        end = float((stream.start_time or 0) * (stream.time_base or 0)) + seconds - 1e-4
        frames = sum(1 for _ in takewhile(lambda frame: (frame.time or 0) < end, container.decode(stream)))
    watch.report(frames=frames)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]) if sys.argv[2:] else math.inf)
