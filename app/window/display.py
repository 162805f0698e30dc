"""A window of the operating system: pixels go in, characters and clicks come out."""

import ctypes
import os
import sys
import uuid
from contextlib import suppress
from pathlib import Path

import cv2

from app.media.frame import Pixels
from app.outputs.canvas import SURFACE
from app.window import x11
from app.window.keys import KeyCodes

_USES_X11 = sys.platform not in ("win32", "darwin")
_QT_PLUGIN = Path(cv2.__file__).parent / "qt" / "plugins" / "platforms" / "libqxcb.so"
_SMALL_LAPTOP = (1366, 768)  # assumed where the screen cannot be asked
_LARGEST_WINDOW = (1840, 1000)  # More pixels would cost frames; the user can still enlarge it.
_MOST_PIXELS = 1920 * 1080  # The same in full screen, where the toolkit enlarges it.
_BLANK_PICTURES = 30  # shown in vain before the window is opened again. Fewer would catch one that is merely slow.
_REOPENINGS = 2  # Some screens never give their pixels back as they were drawn.


def display_available() -> bool:
    """OpenCV aborts the process if it cannot open a window, so each cause of that is looked at first."""
    if not cv2.currentUIFramework():  # a headless build
        return False
    if _USES_X11:
        try:
            x11.Connection().close()
            if _QT_PLUGIN.exists():
                ctypes.CDLL(str(_QT_PLUGIN))  # It needs X libraries that a server may lack.
        except OSError:
            return False
    return True


class Display:
    """Use it on the main thread only, as macOS demands."""

    full_screen: bool
    _name: str  # by which OpenCV knows the window
    _size: tuple[int, ...]  # of the last canvas
    _x11: x11.Connection | None

    def __init__(self) -> None:
        if _QT_PLUGIN.exists():
            os.environ["QT_QPA_PLATFORM"] = "xcb"  # OpenCV's wheel has no other, and aborts if asked for "wayland".
        self._clicks: list[tuple[int, int]] = []
        self._codes = KeyCodes()
        self._reopenings_left = _REOPENINGS
        self._open()
        self._screen = self._x11.screen_size() if self._x11 else _SMALL_LAPTOP

    @property
    def room(self) -> tuple[int, int]:
        """The size of the largest canvas."""
        width, height = self._screen
        if self.full_screen:
            scale = min(1, (_MOST_PIXELS / (width * height)) ** 0.5)
            return round(width * scale), round(height * scale)
        # Leave room for the title bar and the desktop's panels.
        return min(width - 40, _LARGEST_WINDOW[0]), min(height - 90, _LARGEST_WINDOW[1])

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen
        mode = cv2.WINDOW_FULLSCREEN if self.full_screen else cv2.WINDOW_NORMAL
        cv2.setWindowProperty(self._name, cv2.WND_PROP_FULLSCREEN, mode)

    def show(self, canvas: Pixels) -> None:
        """It reaches the screen at the next `poll`."""
        if self._stays_blank():
            self.close()
            self._reopenings_left -= 1
            self._open()
        cv2.imshow(self._name, canvas)
        if canvas.shape[:2] != self._size and not self.full_screen:
            self._size = canvas.shape[:2]
            cv2.resizeWindow(self._name, canvas.shape[1], canvas.shape[0])

    def poll(self) -> tuple[str, list[tuple[int, int]]]:
        """What was typed, and where the canvas was clicked, since the last call."""
        typed = "".join(map(self._codes.character, iter(lambda: cv2.waitKeyEx(1), -1)))
        clicks, self._clicks = self._clicks, []
        return self._keyboard.typed() if self._keyboard else typed, clicks

    def was_closed(self) -> bool:
        if sys.platform == "darwin":  # The window has no close button there, and is not "visible" while minimised.
            return False
        try:
            visible = cv2.getWindowProperty(self._name, cv2.WND_PROP_VISIBLE) >= 1
        except cv2.error:  # OpenCV 5 has dropped its toolkit along with the last window.
            return True
        self._has_been_visible |= visible  # Some builds cannot tell, and always say no.
        return self._has_been_visible and not visible

    def close(self) -> None:
        if self._x11:
            self._x11.close()
        with suppress(cv2.error):  # The user may have closed it.
            cv2.destroyWindow(self._name)
            cv2.waitKey(1)

    def _open(self) -> None:
        self.full_screen = False
        self._name = f"Familiar {uuid.uuid4().hex}"
        self._size = ()
        self._has_been_visible = self._has_been_painted = False
        self._blank_looks = 0
        cv2.namedWindow(self._name, cv2.WINDOW_NORMAL | cv2.WINDOW_GUI_NORMAL)
        cv2.setMouseCallback(self._name, self._on_mouse)
        self._x11 = x11.Connection() if _USES_X11 else None
        self._keyboard = self._x11_keyboard()
        cv2.setWindowTitle(self._name, "Familiar")

    def _stays_blank(self) -> bool:
        """On a busy machine OpenCV's toolkit can miss that its window has appeared, and then never paints it."""
        if self._has_been_painted or not (self._keyboard and self._reopenings_left):
            return False
        painted = self._keyboard.shows(SURFACE)  # the colour of the bar, which is always there
        self._has_been_painted = bool(painted)
        self._blank_looks += painted is False
        return self._blank_looks > _BLANK_PICTURES

    def _x11_keyboard(self) -> x11.Connection | None:
        if self._x11 and cv2.currentUIFramework().startswith("QT"):
            for _ in range(50):  # until the server and the window manager have dealt with the new window
                cv2.waitKey(5)
                if self._x11.listen_to(self._name):
                    return self._x11
        return None

    def _on_mouse(self, event: int, x: int, y: int, *_: object) -> None:
        if event == cv2.EVENT_LBUTTONDOWN:
            self._clicks.append((x, y))
