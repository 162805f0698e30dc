"""The screen's size, the keyboard and what the window really shows, straight from the X server.

OpenCV's Linux build keeps only the last key between two polls, and reports it without its case or dead key.
A name typed that way loses letters, so the keys sent to our own window are read on a second connection.
"""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_long, c_uint, c_ulong, c_void_p
from functools import cache

from app.outputs.canvas import Colour
from app.window.keys import X11_ARROWS

_KEY_PRESS = 2
_KEY_PRESS_MASK = 1
_PLAIN_INPUT_STYLE = 0x0408  # XIMPreeditNothing | XIMStatusNothing
_WHOLE_PIXELS = 2  # ZPixmap
_Event = c_long * 24
# Xlib's own handler ends the process, and any window may close while we are searching for ours.
_IGNORE_ERROR = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda display, error: 0)


@cache
def _xlib() -> ctypes.CDLL:
    xlib = ctypes.CDLL("libX11.so.6")
    for function in (xlib.XOpenDisplay, xlib.XOpenIM, xlib.XCreateIC, xlib.XGetImage):
        function.restype = c_void_p
    xlib.XDefaultRootWindow.restype = c_ulong
    return xlib


class Connection:
    """Raises OSError if there is no Xlib, or no server behind DISPLAY."""

    def __init__(self) -> None:
        self._x = _xlib()
        self._display = c_void_p(self._x.XOpenDisplay(None))
        if not self._display:
            raise OSError("no X server")
        self._window = c_ulong()
        self._method = c_void_p()
        self._context = c_void_p()

    def screen_size(self) -> tuple[int, int]:
        screen = self._x.XDefaultScreen(self._display)
        return self._x.XDisplayWidth(self._display, screen), self._x.XDisplayHeight(self._display, screen)

    def listen_to(self, title: str) -> bool:
        """Whether the window with this title was found, and `typed` will give its keys."""
        self._x.XSetErrorHandler(_IGNORE_ERROR)
        window = self._find(c_ulong(self._x.XDefaultRootWindow(self._display)), title.encode())
        if window is None:
            return False
        self._window = window
        self._x.XSetLocaleModifiers(b"@im=none")  # Xlib's built-in method, which composes dead keys
        self._method = c_void_p(self._x.XOpenIM(self._display, None, None, None))
        if self._method:
            settings = b"inputStyle", c_long(_PLAIN_INPUT_STYLE), b"clientWindow", window, None
            self._context = c_void_p(self._x.XCreateIC(self._method, *settings))
        if self._context:
            self._x.XSelectInput(self._display, window, c_long(_KEY_PRESS_MASK))
            self._x.XSync(self._display, False)
        return bool(self._context)

    def typed(self) -> str:
        """The characters typed since the last call."""
        text, event, buffer = "", _Event(), ctypes.create_string_buffer(64)
        while self._x.XPending(self._display):
            self._x.XNextEvent(self._display, event)
            if not self._x.XFilterEvent(event, None) and c_int.from_buffer(event).value == _KEY_PRESS:
                key, status = c_ulong(), c_int()
                length = self._x.Xutf8LookupString(self._context, event, buffer, len(buffer), byref(key), byref(status))
                text += X11_ARROWS.get(key.value) or buffer.raw[:length].decode(errors="ignore")
        return text

    def shows(self, colour: Colour) -> bool | None:
        """Whether the colour is anywhere down the middle of the window that is listened to. None if off the screen."""
        root, width, height, unused = c_ulong(), c_uint(), c_uint(), byref(c_uint())
        answers = byref(root), unused, unused, byref(width), byref(height), unused, unused
        self._x.XGetGeometry(self._display, self._window, *answers)
        column = width.value // 2, 0, 1, height.value
        image = c_void_p(self._x.XGetImage(self._display, self._window, *column, c_ulong(0xFFFFFF), _WHOLE_PIXELS))
        if not image:
            return None
        seen = {self._x.XGetPixel(image, 0, y) & 0xFFFFFF for y in range(height.value)}
        self._x.XDestroyImage(image)
        return int.from_bytes(colour, "little") in seen

    def close(self) -> None:
        if self._method:
            self._x.XCloseIM(self._method)
        self._x.XCloseDisplay(self._display)

    def _find(self, window: c_ulong, title: bytes) -> c_ulong | None:
        name = c_char_p()
        self._x.XFetchName(self._display, window, byref(name))
        matches = name.value == title
        self._x.XFree(name)
        if matches:
            return window
        children, count = POINTER(c_ulong)(), c_uint()
        self._x.XQueryTree(self._display, window, byref(c_ulong()), byref(c_ulong()), byref(children), byref(count))
        inner = [c_ulong(children[index]) for index in range(count.value)]
        self._x.XFree(children)
        return next(filter(None, (self._find(child, title) for child in inner)), None)
