"""From one part of a file to its tracks."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from logging.handlers import BufferingHandler

from app.errors import FamiliarError
from app.faces.geometry import resize
from app.faces.reader import FaceReader
from app.library.catalogue import Part, Stamp
from app.library.collecting import Collector
from app.library.track import Track
from app.media.files.photos import decode_jpeg, encode_jpeg, read_photo
from app.media.playback import Playback
from app.media.read_ahead import read_ahead
from app.media.source import SourceOptions
from app.media.sources.video_file import VideoFile
from app.tracking.photo import photo_scene, read_faces
from app.tracking.scene import Scene
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

# Crops are most of the library's bytes. Smaller ones would make poor references for another network.
CROP, CROP_QUALITY = 176, 75  # pixels across at most; of the JPEG
LOOK_AHEAD = 2  # seconds for which faces are followed into the next part, to learn who they are


@dataclass(frozen=True)
class Scan:
    tracks: list[Track] | None  # None if the part has to be tried again
    reached: float = 0  # seconds into the video
    problem: str | None = None


def scan(reader: FaceReader, part: Part, reached: Callable[[float], None]) -> Scan:
    """`reached` is told at each frame how many seconds of the part are done."""
    collector = Collector(reader.network, until=part.end or math.inf)
    try:
        with _warnings() as warnings:
            for scene in _scenes(reader, part):
                collector.add(scene)
                reached(min(scene.time, collector.until) - part.start)
        tracks = list(map(with_small_crop, collector.finish()))
        found = Scan(tracks, collector.end, warnings[0].getMessage() if warnings else None)
    except FamiliarError as error:
        # Where the first part can be read and a later one cannot, trying again will not help.
        found = Scan([], problem=f"{part.path} is cut short or damaged.") if part.number else Scan(None, 0, str(error))
    if Stamp.of(part.path) != part.stamp:
        return Scan(None, problem=f"{part.path} changed or went away while it was being read. Add it again.")
    return found


def _scenes(reader: FaceReader, part: Part) -> Iterable[Scene]:
    if part.duration == 0:
        return [photo_scene(read_faces(reader, read_photo(part.path), str(part.path)))]
    video = VideoFile("", SourceOptions(start=part.start, end=part.end and part.end + LOOK_AHEAD), part.path)
    tracker = Tracker(reader, TrackNumbers(), FaceFilter(), prompt=False)
    return map(tracker.update, read_ahead(video.frames(Playback())))


def with_small_crop(track: Track) -> Track:
    view, pixels = track.clearest, decode_jpeg(track.clearest.crop)
    scale = min(1, CROP / len(pixels))
    landmarks = view.landmarks and replace(view.landmarks, points=(view.landmarks.points + 0.5) * scale - 0.5)
    crop = encode_jpeg(resize(pixels, scale), CROP_QUALITY)
    return replace(track, clearest=replace(view, crop=crop, landmarks=landmarks))


@contextmanager
def _warnings() -> Iterator[list[logging.LogRecord]]:
    """Damage that a file can be read past, or a crowd too large, is only logged, and is to be listed with the file."""
    log, handler = logging.getLogger("app"), BufferingHandler(capacity=1000)
    log.addHandler(handler)
    log.propagate = False
    try:
        yield handler.buffer
    finally:
        log.removeHandler(handler)
        log.propagate = True
