"""Decoding a file on one core while another works on its frames."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from app.media.frame import Frame

_AHEAD = 4  # frames. More take more memory, and save little.


def read_ahead(frames: Generator[Frame, None, None]) -> Generator[Frame, None, None]:
    """The same frames, in the same order."""
    with closing(frames), ThreadPoolExecutor(1, "decoding") as pool:
        coming = deque(pool.submit(next, frames, None) for _ in range(_AHEAD))
        while frame := coming.popleft().result():
            coming.append(pool.submit(next, frames, None))
            yield frame
