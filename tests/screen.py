"""A private X display, with a keyboard, a mouse and screenshots.

Needs Debian's xvfb, xdotool, openbox and x11-apps.
"""

import os
import struct
import subprocess
from contextlib import ExitStack, contextmanager

import numpy as np

from tests.material import program
from tests.outputs.waiting import running, wait_for


class Screen:
    """Start the program under test with `env`. The methods act on its window, and wait for that to open."""

    def __init__(self, display):
        self.env = {**os.environ, "DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "LC_ALL": "C.UTF-8"}
        self.env.pop("WAYLAND_DISPLAY", None)

    def windows(self):
        return self._xdotool("search", "--onlyvisible", "--name", "^Familiar$", check=False).split()

    def window(self):
        return wait_for(self.windows, "the window")[0]

    def press(self, *keys):
        """X's key names, such as "n", "Return" or "space"."""
        self._focus()
        self._xdotool("key", "--delay", "60", *keys)

    def type(self, text, delay_ms=60):
        self._focus()
        self._xdotool("type", "--delay", str(delay_ms), "--", text)

    def click(self, x, y):
        self._xdotool("mousemove", "--window", self.window(), str(x), str(y), "click", "1")

    def close_window(self):
        """As the cross in its title bar does."""
        self.press("alt+F4")

    def screenshot(self):
        """(height, width, 3) BGR pixels of the window."""
        dump = wait_for(self._dump, "a screenshot")
        header = struct.unpack(">25I", dump[:100])
        width, height, row_bytes = header[4], header[5], header[12]
        rows = np.frombuffer(dump[-height * row_bytes :], np.uint8).reshape(height, row_bytes)
        step = header[11] // 8
        return rows[:, : width * step].reshape(height, width, step)[..., :3].copy()

    def _dump(self):
        """None if the window changed its size meanwhile."""
        done = subprocess.run(
            [program("xwd"), "-silent", "-id", self.window()], env=self.env, check=False, capture_output=True
        )
        return None if done.returncode else done.stdout

    def _focus(self):
        self._xdotool("windowactivate", "--sync", self.window())

    def _xdotool(self, *arguments, check=True):
        command = [program("xdotool"), *arguments]
        return subprocess.run(command, env=self.env, check=check, capture_output=True, text=True, timeout=30).stdout


@contextmanager
def virtual_screen(width=1600, height=1000):
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp"]
    with ExitStack() as stack:
        # Without -noreset the server restarts whenever its last client leaves, and turns the next one away.
        server = stack.enter_context(running([*command, "-noreset"], stdout=subprocess.PIPE, text=True))
        screen = Screen(f":{int(server.stdout.readline())}")
        stack.enter_context(running([program("openbox"), "--sm-disable"], env=screen.env, stdout=subprocess.DEVNULL))
        wait_for(lambda: screen._xdotool("get_num_desktops", check=False), "the window manager")
        yield screen
