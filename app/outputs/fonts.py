"""Which installed font has a character. Pillow draws with one font at a time, and has no fallback of its own."""

import logging
import os
import sys
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

from PIL import ImageFont

log = logging.getLogger(__name__)

# File names without their endings, best first, from Linux, macOS and Windows.
_EVERYDAY = ("NotoSans-Regular", "DejaVuSans", "LiberationSans-Regular", "Helvetica", "segoeui", "Arial")
_NOT_NAMED_AFTER_THEIR_SCRIPT = (
    *("NotoSansCJK-Regular", "NotoSansCJK-VF", "wqy-microhei", "DroidSansFallbackFull", "Hiragino Sans GB"),
    *("AppleSDGothicNeo", "msyh", "YuGothM", "malgun"),
    *("FreeSans", "Loma", "GeezaPro", "Thonburi", "Kohinoor", "Nirmala", "LeelawUI", "ebrima", "gadugi", "mmrtext"),
    *("NotoSansSymbols2-Regular", "Symbola", "unifont", "Arial Unicode", "seguisym"),
)
_PROBE_SIZE = 16
_NO_CHARACTER = "\U0010ffff"


@lru_cache(maxsize=64)
def load_font(path: Path | None, size: int) -> ImageFont.FreeTypeFont:
    """None is the font inside Pillow, which has little more than ASCII."""
    return ImageFont.truetype(path, size) if path else cast(ImageFont.FreeTypeFont, ImageFont.load_default(size))


@lru_cache(maxsize=4096)
def font_for(character: str) -> Path | None:
    """The best font that has the character. Trying every installed font would stall the picture, so few are."""
    installed = _installed()
    script = unicodedata.name(character, "unnamed").split()[0].lower()  # "THAI CHARACTER KO KAI"
    named = sorted((name for name in installed if script in name), key=_plainest_first)
    candidates = (installed.get(name.lower()) for name in (*_EVERYDAY, *named[:3], *_NOT_NAMED_AFTER_THEIR_SCRIPT))
    best = next((path for path in candidates if path and _has_character(path, character)), None)
    if not best and character.isalpha() and not _has_character(None, character):
        _ask_for("fonts-noto-cjk" if unicodedata.east_asian_width(character) in "WFH" else "fonts-noto-core")
    return best


@cache  # so that it is said once
def _ask_for(package: str) -> None:
    log.warning(
        "No installed font has the letters of a name, so they are drawn as boxes. Install Noto's fonts, "
        "and start again. On Debian or Ubuntu: sudo apt install %s",
        package,
    )


@lru_cache(maxsize=4096)
def _has_character(path: Path | None, character: str) -> bool:
    try:
        font = load_font(path, _PROBE_SIZE)
        return bytes(font.getmask(character)) != bytes(font.getmask(_NO_CHARACTER)) or character == " "
    except OSError:  # a damaged font, or one that comes in fixed sizes
        return False


def _plainest_first(name: str) -> tuple[bool, bool, int]:
    return "sans" not in name, "regular" not in name, len(name)


@cache
def _installed() -> dict[str, Path]:
    files = (path for folder in _folders() for path in sorted(folder.rglob("*.[ot]t[fc]")))
    return {path.stem.lower(): path for path in files}


def _folders() -> list[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111  Path.home() raises for a service's user who has none.
    if sys.platform == "win32":
        return [Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"), home / "AppData/Local/Microsoft/Windows/Fonts"]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    return [Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), home / ".local/share/fonts", home / ".fonts"]
