"""Pipes the photos and then the clip's frames to the dlib loop, which has no decoder: CLIP SECONDS PHOTO..."""

import sys
from pathlib import Path

from app.media.files.photos import read_photo
from app.media.frame import Frame, Pixels
from app.media.sources.opening import Feed, SourceOptions, open_sources


def send(bgr: Pixels) -> None:
    sys.stdout.buffer.write(b"%d %d\n" % bgr.shape[:2] + bgr[..., ::-1].tobytes())


def main(clip: str, seconds: str, *photos: str) -> None:
    for photo in photos:
        send(read_photo(Path(photo)))
    with Feed(open_sources([clip], SourceOptions(end=float(seconds)))) as feed:
        while not feed.finished:
            if isinstance(frame := feed.next(1), Frame):
                send(frame.picture.bgr)


if __name__ == "__main__":
    main(*sys.argv[1:])
