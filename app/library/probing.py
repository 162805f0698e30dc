"""What a file is: a video or photo or neither, its content, and its date."""

from pathlib import Path

from app.errors import FamiliarError
from app.library.catalogue import Probe
from app.library.content import photo_content, sample_of, video_content
from app.library.dates import date_in_tags
from app.media.files.containers import declared_duration, is_bare, open_file, video_stream
from app.media.files.photos import is_still, unreadable
from app.media.files.tags import read_tags

# A file with one of these endings is meant to be media, so the user is told if it is not. Others go by their content.
_ENDINGS = """3g2 3gp asf avi divx dv flv h264 h265 hevc m2t m2ts m4v mjpeg mjpg mkv mod mov mp4 mpeg mpg mts mxf ogv
    tod ts vob webm wmv avif bmp gif heic heif jpe jpeg jpg png ppm tif tiff webp"""
_PLAYLISTS = {"concat", "dash", "hls", "imf"}  # They would bring in files that the user has not added.
_LONGEST_FRAME = 10  # seconds


class NoMediaError(FamiliarError):
    """The file is no video or photo, and does not claim to be."""


def probe(path: Path) -> Probe:
    claims_to_be_media = path.suffix[1:].lower() in _ENDINGS.split()
    try:
        photo = is_still(path)
        duration = 0.0 if photo else _video_duration(path, claims_to_be_media)
    except FamiliarError as error:
        if claims_to_be_media:
            raise
        raise NoMediaError(f"{path} is not a video or a photo.") from error
    try:
        content, sample = photo_content(path) if photo else video_content(path), sample_of(path)
    except OSError as error:
        raise unreadable(path, error.strerror) from error
    if duration and content.last_frame is not None:
        duration = min(duration, content.last_frame + _LONGEST_FRAME)  # A header may claim anything.
    date = date_in_tags(path, read_tags(path))
    return Probe(content, date.timestamp() if date else None, duration, sample)


def _video_duration(path: Path, claims_to_be_media: bool) -> float | None:
    with open_file(path) as container:
        stream = video_stream(container, str(path))
        # FFmpeg takes much else for a bare stream of pictures, such as icons and drawings.
        if container.format.name in _PLAYLISTS or (is_bare(stream) and not claims_to_be_media):
            raise FamiliarError(f"{path} is a playlist or the like. Add the videos themselves.")
        return declared_duration(stream)
