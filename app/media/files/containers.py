"""Opening FFmpeg's containers safely, and reading what their headers say."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2  # noqa: F401  OpenCV's windows hang if PyAV is loaded first.

# isort: split
import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from app.errors import FamiliarError, UsageError
from app.media.files.photos import LONGEST_SIDE, unreadable
from app.media.source import MAX_FRAME_PIXELS
from app.media.times import parse_time

DECODER_LIMITS = {"max_pixels": str(MAX_FRAME_PIXELS)}  # FFmpeg refuses a larger frame before it takes any memory.
_TEXT_CODECS = {"ansi", "bintext", "xbin", "idf"}  # FFmpeg will play a text file as a video.


def open_container(
    address: str, protocols: str, timeout: float | None, options: dict[str, str], **more: Any
) -> InputContainer:
    """Whatever the content refers to, as a playlist does, FFmpeg uses no protocol but those listed."""
    options = options | DECODER_LIMITS | {"protocol_whitelist": protocols}
    container: InputContainer = av.open(
        address, "r", options=options, timeout=timeout, metadata_errors="replace", **more
    )
    return container


def open_file(path: Path, **options: str) -> InputContainer:
    try:
        return open_container(f"file:{path}", protocols="file", timeout=None, options=options)
    except av.FFmpegError as error:
        if not os.access(path, os.R_OK):
            raise unreadable(path, error.strerror) from error
        raise FamiliarError(
            f"{path} is not a video or a photo, or is too damaged to open ({error.strerror}). "
            "If it is a recording, copy it again once it has finished."
        ) from error


def packets_of(container: InputContainer, *streams: Stream) -> "Iterator[av.Packet[Any]]":
    """Those that hold data."""
    # PyAV may raise this after the last packet, if a track began midway, as a DVD's subtitles do.
    with suppress(IndexError):
        yield from (packet for packet in container.demux(streams) if packet.size)


def video_stream(container: InputContainer, label: str) -> VideoStream:
    """The largest moving picture, which leaves out cover art and previews."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context is not None
        and stream.codec_context.name not in _TEXT_CODECS
        and not stream.disposition & Disposition.attached_pic
    ]
    if not streams:
        raise FamiliarError(f"{label} has no video that can be decoded. Use H.264, HEVC, VP9, AV1 or MJPEG.")
    largest = max(streams, key=pixel_count)
    if max(largest.codec_context.width, largest.codec_context.height) > LONGEST_SIDE:
        raise FamiliarError(f"{label} has a side of more than {LONGEST_SIDE} pixels. Crop it or scale it down.")
    return largest


def pixel_count(stream: VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def sound_stream(container: InputContainer) -> AudioStream | None:
    """The first that can be decoded. Phones add a spatial track that cannot."""
    usable = (
        stream
        for stream in container.streams.audio
        if stream.codec_context is not None and stream.codec_context.sample_rate
    )
    return next(usable, None)


def is_bare(stream: VideoStream) -> bool:
    """A bitstream or a series of JPEGs with no container. It has no times, though FFmpeg makes some up."""
    layout = stream.container.format
    return Flags.no_timestamps in Flags(layout.flags) or layout.name.endswith(("mpjpeg", "_pipe", "image2"))


def frame_rate(stream: VideoStream) -> float | None:
    """Some headers give the clock's tick in place of a rate, and those of interlaced video the fields'."""
    if is_bare(stream) and stream.codec_context.framerate:
        return float(stream.codec_context.framerate)
    rates = [float(rate) for rate in (stream.average_rate, stream.guessed_rate) if rate and rate < 1000]
    return min(rates, default=None)


def declared_duration(stream: VideoStream) -> float | None:
    """Seconds from the first frame to the end of the last, if the container says."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    # Matroska gives the time of the end: for each track in a tag, or else for the longest.
    container = stream.container
    end = (container.duration or 0) / av.time_base if isinstance(container, InputContainer) else 0
    with suppress(UsageError):
        end = parse_time(stream.metadata.get("DURATION", ""))
    return end - start_time(stream) if end > start_time(stream) else None


def start_time(stream: VideoStream) -> float:
    """Where the container's clock stands at the first frame."""
    return float((stream.start_time or 0) * (stream.time_base or 0))
