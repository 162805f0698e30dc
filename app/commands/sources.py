"""The options that say what to play and how."""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any

from app.commands import options
from app.errors import UsageError
from app.media.sources.opening import Source, SourceOptions, open_sources, refuse_idle_options

_EACH_ITS_OWN = "rotate", "aspect", "source_ca"


def add_source_options(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("sources")
    add = group.add_argument
    add(
        "--source",
        action="append",
        metavar="[NAME=]WHERE",
        help="a camera's number (default: 0), file, folder, URL or -",
    )
    add("--realtime", action="store_true", help="play files at their own pace, as live sources")
    add("--start", type=options.moment, metavar="TIME", help="as in 90, 12:34 or 1:02:03")
    add("--end", type=options.moment, metavar="TIME", help="stop at this time within the source")
    add("--sample-fps", type=float, metavar="N", help="look at only N frames a second")
    add("--size", type=_size, metavar="WxH", help="to ask of a camera")
    add("--rate", type=float, metavar="FPS", help="to ask of a camera")
    add("--mirror", action="store_true", help="flip the picture, as a mirror does")
    add_camera_options(group)
    return group


def add_camera_options(group: "argparse._ActionsContainer") -> None:
    """Those without which some cameras are of no use, to any command."""
    own = partial(group.add_argument, action="append")
    own("--rotate", type=_named(_degrees), metavar="[NAME=]DEGREES", help="turn the picture clockwise: 90, 180 or 270")
    own("--aspect", type=_named(_ratio), metavar="[NAME=]W:H", help="stretch a squeezed picture, as to 4:3 or 16:9")
    own("--source-ca", type=_named(options.path), metavar="[NAME=]FILE", help="your own authority's certificate")
    group.add_argument(
        "--verify-tls",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="check a stream's certificate before its password is sent (default: yes)",
    )
    group.add_argument("--timeout", type=float, metavar="SECONDS", help="how long it may be silent (default: 10)")


def shared_options(given: argparse.Namespace) -> SourceOptions:
    """Those that the command has, and that hold for every source."""
    names = [field.name for field in fields(SourceOptions) if field.name not in _EACH_ITS_OWN]
    return SourceOptions(**{name: getattr(given, name) for name in names if name in given})


def open_given(given: argparse.Namespace, specs: Sequence[str]) -> list[Source]:
    return with_own_options(given, open_sources(specs, shared_options(given)))


def with_own_options(given: argparse.Namespace, sources: list[Source]) -> list[Source]:
    for option in _EACH_ITS_OWN:
        for source, value in share_out(option, getattr(given, option) or [], sources).items():
            source.options = replace(source.options, **{option: value})
    refuse_idle_options(sources)
    return sources


def share_out(option: str, values: list[tuple[str | None, Any]], sources: list[Source]) -> dict[Source, Any]:
    """Values without a name are one for all, or one for each in turn. A value with a name goes before them."""
    flag, unnamed = "--" + option.replace("_", "-"), [value for name, value in values if name is None]
    if len(unnamed) not in (0, 1, len(sources)):
        raise UsageError(f"{flag} is given {len(unnamed)} times. Say which source each is for, as in {flag} NAME=...")
    shares = dict(zip(sources, unnamed * len(sources), strict=False))
    for name, value in (each for each in values if each[0] is not None):
        meant = [each for each in sources if each.name in (name, f"camera {name}") or each.name.startswith(f"{name}/")]
        if not meant:
            names = ", ".join(source.name for source in sources)
            raise UsageError(f"{flag} names a source that is not there. The sources are: {names}.")
        shares |= dict.fromkeys(meant, value)
    return shares


def _named(read: Callable[[str], Any]) -> Callable[[str], tuple[str | None, Any]]:
    def read_with_name(text: str) -> tuple[str | None, Any]:
        name, equals, value = text.rpartition("=")
        return name.strip() if equals else None, read(value.strip())

    return read_with_name


def _size(text: str) -> tuple[int, ...]:
    return options.whole_numbers(text, 2, "1280x720")


def _degrees(text: str) -> int:
    if not re.fullmatch(r"[+-]?(0|90|180|270|360)°?", text):
        raise argparse.ArgumentTypeError("write 90, 180 or 270, for so many degrees clockwise")
    return int(text.removesuffix("°")) % 360


def _ratio(text: str) -> float:
    try:
        width, height = (*re.split(r"[:/xX×]", text, maxsplit=1), "1")[:2]
        return float(width) / float(height)
    except (ValueError, ZeroDivisionError):
        raise argparse.ArgumentTypeError("write the true width and height, as in 4:3 or 16:9") from None
