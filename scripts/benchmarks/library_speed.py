"""How fast `library add` is beside replaying the same files, and how large its index is.

Run it on an idle machine. With no videos it makes some from the demo portraits. Start-up is counted on both sides.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from speed.children import run

CLIPS = (640, 480, 1, 60), (640, 480, 2, 30), (1280, 720, 2, 40), (1920, 1080, 1, 20)  # size, faces and seconds


def timed(*arguments: object) -> float:
    began = time.perf_counter()
    run("-m", "app", *arguments)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="*", type=Path, metavar="VIDEO")
    videos = parser.parse_args().videos
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "store")
        for number, clip in enumerate([] if videos else CLIPS):
            videos.append(Path(scratch, f"{number}.mp4"))
            run("-m", "speed.clips", videos[-1], *clip)
        replaying = sum(timed("--source", video, "--headless", "--store", store) for video in videos)
        adding = timed("library", "add", *videos, "--store", store)
        again = timed("library", "add", *videos, "--store", store)
        files = json.loads(run("-m", "app", "library", "list", "--json", "--store", store))
        hours, megabytes = sum(file["duration"] for file in files) / 3600, (store / "library.db").stat().st_size / 1e6
    print(f"replaying each file: {replaying:.1f} s")
    print(f"adding them:         {adding:.1f} s, {replaying / adding:.2f} times as fast")
    print(f"adding them again:   {again:.1f} s")
    print(f"the index:           {megabytes:.2f} MB, {megabytes / hours:.1f} MB an hour")


if __name__ == "__main__":
    main()
