"""Keys as characters, also those that are no letters."""

import codecs
import locale
import sys

ENTER = "\r\n"
ESCAPE = "\x1b"
TAB = "\t"
BACKSPACE = "\b\x7f"  # macOS sends the second
UP, DOWN, LEFT, RIGHT = "\uf700\uf701\uf702\uf703"  # as macOS has them; none is printable

X11_ARROWS = {0xFF52: UP, 0xFF54: DOWN, 0xFF51: LEFT, 0xFF53: RIGHT}
_WINDOWS_ARROWS = {0x260000: UP, 0x280000: DOWN, 0x250000: LEFT, 0x270000: RIGHT}
_MACOS_KEYS = {ord(key): key for key in (UP, DOWN, LEFT, RIGHT)} | {3: "\r"}  # 3 is the number pad's Enter


class KeyCodes:
    """The characters for what OpenCV's `waitKeyEx` returns, which differs between systems."""

    def __init__(self) -> None:
        self._named = {"win32": _WINDOWS_ARROWS, "darwin": _MACOS_KEYS}.get(sys.platform, X11_ARROWS)
        # Windows sends the bytes of its code page one by one, and a letter may take several.
        self._bytes = codecs.getincrementaldecoder(locale.getencoding())("ignore") if sys.platform == "win32" else None

    def character(self, code: int) -> str:
        if code in self._named:
            return self._named[code]
        if self._bytes and 0 <= code < 256:
            return self._bytes.decode(bytes([code]))
        return chr(code) if 0 <= code < 0xD800 else ""  # Higher codes are Shift and the like.
