"""From the places that the user names to sources that a Feed can play."""

import logging
import os
import re
import stat
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from app.errors import FamiliarError, OptionError, UsageError
from app.media.files.folders import find_files
from app.media.files.photos import is_still, unreadable
from app.media.source import Source, SourceOptions
from app.media.sources.cameras import Camera
from app.media.sources.feed import Feed, SourceState
from app.media.sources.still import Still
from app.media.sources.urls import redact, scheme_of
from app.media.times import parse_time

__all__ = [
    "Feed",
    "Source",
    "SourceOptions",
    "SourceState",
    "open_sources",
    "parse_time",
    "redact",
    "refuse_idle_options",
]

log = logging.getLogger(__name__)

_NAMED = re.compile(r"([^=/\\:@?]*)=(.*)", re.DOTALL)
_LONGEST_NAME = 200
# These go straight to FFmpeg: it spares loading Pillow, which would also take the last three for one photo.
_VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mts", ".mjpeg", ".mjpg", ".gif"}
_APPLIES_TO = {
    "start": "video files",
    "end": "moving pictures",
    "sample_fps": "moving pictures",
    "realtime": "files",
    "size": "cameras",
    "rate": "cameras",
    "timeout": "cameras, streams and pipes",
    "source_ca": "streams",
}


def open_sources(specs: Sequence[str], options: SourceOptions) -> list[Source]:
    """Each spec is a camera's number, a file, a folder of videos, a URL or `-`, with an optional `NAME=` before it.

    Files are checked now. Cameras, streams and pipes are opened by the Feed.
    """
    named = [_split_name(spec) for spec in specs]
    _refuse_repeats(named)
    groups = [(name, _open(where, options)) for name, where in named]
    _name_uniquely(groups)
    sources = [source for _, group in groups for source in group]
    refuse_idle_options(sources)
    return sources


def _split_name(spec: str) -> tuple[str | None, str]:
    match = _NAMED.fullmatch(spec)
    if not match or os.path.lexists(spec):
        return None, spec
    name = match[1].strip()
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise UsageError(f"A source's name needs 1 to {_LONGEST_NAME} printable characters, as in door=0.")
    return name, match[2]


def _refuse_repeats(named: list[tuple[str | None, str]]) -> None:
    names = [name for name, _ in named if name]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise UsageError(f"Two sources are named {repeated}. Give each its own name.")
    exclusive = [where for _, where in named if where == "-" or where.isdecimal()]
    if repeated := next((where for where in exclusive if exclusive.count(where) > 1), None):
        raise OptionError("source", f"{repeated} is given twice, and can be read only once.")


def _open(where: str, options: SourceOptions) -> list[Source]:
    if not where:
        raise OptionError("source", "is empty. Give a camera's number, a file, a folder, a URL or -.")
    if re.fullmatch(r"[0-9]{1,3}", where):
        return [Camera(f"camera {int(where)}", options, int(where))]
    if where == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise OptionError(
                "source", "- reads video from a pipe, and there is none. Put `PROGRAM |` before the command."
            )
        return [_pipe("stdin", options, None)]
    if scheme_of(where) == "file":
        from urllib.request import url2pathname

        return _open_path(Path(url2pathname(urlsplit(where).path)), options)
    if scheme_of(where):
        from app.media.sources.network_stream import NetworkStream

        return [NetworkStream(redact(where), options, where)]
    if not os.path.lexists(where) and re.search(r":.*@|\?.*=|://", where):  # It may hold a password.
        raise OptionError("source", "is no file, and as an address it must start like rtsp://HOST or http://HOST.")
    # The shell leaves the ~ of door=~/clip.mp4 alone.
    return _open_path(Path(os.path.expanduser(where)), options)  # noqa: PTH111  Path's own raises on ~nobody.


def _open_path(path: Path, options: SourceOptions) -> list[Source]:
    if device := re.fullmatch(r"/dev/video([0-9]{1,3})", os.path.realpath(path)):
        return _open(device[1], options)
    try:
        mode = path.stat().st_mode
    except OSError as error:
        raise unreadable(path, error.strerror) from error
    if stat.S_ISDIR(mode):
        return _videos_in(path, options)
    if stat.S_ISFIFO(mode):
        return [_pipe(path.name, options, path)]
    if not stat.S_ISREG(mode):
        raise FamiliarError(f"{path} is not a video, a photo or a camera.", "Name one of those.", code="not-a-source")
    return [_video(path.name, options, path) if _may_be_video(path) else Still(path.name, options, path)]


def _pipe(name: str, options: SourceOptions, path: Path | None) -> Source:
    from app.media.sources.streams import Pipe

    return Pipe(name, options, path)


def _video(name: str, options: SourceOptions, path: Path) -> Source:
    from app.media.sources.video_file import VideoFile

    return VideoFile(name, options, path)


def _may_be_video(path: Path) -> bool:
    return path.suffix.lower() in _VIDEO_SUFFIXES or not is_still(path)


def _videos_in(folder: Path, options: SourceOptions) -> list[Source]:
    videos: list[Source] = []
    for path in find_files(folder, lambda path, reason: log.warning("Skipped %s: %s.", path, reason)):
        try:
            if _may_be_video(path):  # Cameras keep thumbnails beside their recordings.
                videos.append(_video(path.relative_to(folder).as_posix(), options, path))
        except FamiliarError as error:
            log.warning("Skipped: %s", error)
    if not videos:
        raise FamiliarError(f"There is no video in {folder}.", "Name a folder that holds some.", code="no-videos")
    return videos


def _name_uniquely(groups: list[tuple[str | None, list[Source]]]) -> None:
    taken = {name for name, group in groups if name and len(group) == 1}
    for name, group in groups:
        if name and len(group) == 1:
            group[0].name = name
            continue
        for source in group:
            # A file name need not be valid Unicode, and a source's name goes into JSON and the store.
            stem = (f"{name}/{source.name}" if name else source.name).encode(errors="replace").decode()
            source.name, number = stem, 1
            while source.name in taken:
                number += 1
                source.name = f"{stem} ({number})"
            taken.add(source.name)


def refuse_idle_options(sources: list[Source]) -> None:
    for option, kinds in _APPLIES_TO.items():
        given = [source for source in sources if getattr(source.options, option) is not getattr(SourceOptions, option)]
        if given and not any(option in source.honours for source in given):
            raise OptionError(option, f"applies only to {kinds}. Leave it out.")
