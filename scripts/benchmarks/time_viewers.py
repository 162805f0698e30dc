"""Print what viewers of the page cost in frames a second.

It plays a video file as fast as recognition allows, with no viewer and with ten by turns. Any other option goes to
`python -m app.webcam`, such as --store, --end or --detector.
"""

import argparse
import http.client
import json
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from os import environ

VIEWERS = 10
TOKEN = secrets.token_hex()
OVERVIEW_EVERY = 2  # seconds, as the page does
WARM_UP = 1  # seconds that are not counted, in which the viewers connect


def view(port: int) -> float:
    """Asks what the Live view asks, until the server goes. Returns how many pictures came a second."""
    serial, pictures, began, overview_due = -1, 0, time.monotonic(), 0.0
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as server:

        def get(path: str) -> bytes:
            server.request("GET", f"/internal/{path}", headers={"Authorization": f"Bearer {TOKEN}"})
            return server.getresponse().read()

        with suppress(OSError, http.client.HTTPException):
            while True:
                line, _, jpegs = get(f"pictures?after={serial}").partition(b"\n")
                serial, pictures = json.loads(line)["serial"], pictures + bool(jpegs)
                if time.monotonic() >= overview_due:
                    overview_due = time.monotonic() + OVERVIEW_EVERY
                    get("overview")
    return pictures / (time.monotonic() - began)


def play(options: list[str], viewers: int) -> tuple[float, float]:
    """Frames a second, and the pictures a second that the least served viewer got."""
    command = [sys.executable, "-m", "app.webcam", "--headless", "--web", "0", "--jsonl", "-", *options]
    environment = environ | {"FAMILIAR_TOKEN": TOKEN}
    with (
        tempfile.TemporaryFile("a+") as messages,
        ThreadPoolExecutor(VIEWERS) as pool,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages, env=environment) as app,
    ):
        assert app.stdout
        started = app.stdout.readline()
        messages.seek(0)
        said = messages.read()
        if not (started and (address := re.search(r"http://127\.0\.0\.1:(\d+)", said))):
            sys.exit(said)
        watching = [pool.submit(view, int(address[1])) for _ in range(viewers)]
        counted_from = time.monotonic() + WARM_UP
        frames = [now for _ in app.stdout if (now := time.monotonic()) > counted_from]
    if app.returncode or len(frames) < 2 or frames[-1] - frames[0] < WARM_UP:
        sys.exit("The run failed, or was over too soon to be timed. Give a longer video.")
    return (len(frames) - 1) / (frames[-1] - frames[0]), min((each.result() for each in watching), default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("video")
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=3, metavar="N", help="default: 3")
    given, others = parser.parse_known_args()
    ratios = []
    with tempfile.TemporaryDirectory() as store:
        options = ["--source", given.video, "--store", store, *others]
        for _ in range(given.rounds):
            (alone, _), (watched, pictures) = play(options, 0), play(options, VIEWERS)
            ratios.append(watched / alone)
            print(
                f"{alone:.1f} fps alone, {watched:.1f} with {VIEWERS} viewers at {pictures:.1f} pictures a second each"
            )
    print(f"Ratio: {statistics.median(ratios):.2f} (median; from {min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
