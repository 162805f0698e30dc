"""The window on macOS and Windows, with a stand-in for OpenCV that gives the codes that its source has for each."""

import locale
import sys
from unittest.mock import MagicMock

import pytest

from app.window import display
from app.window.dialog import edited
from app.window.keys import DOWN, LEFT, RIGHT, UP


@pytest.fixture
def opencv(monkeypatch):
    monkeypatch.setattr(display, "cv2", opencv := MagicMock(error=RuntimeError))
    return opencv


@pytest.fixture
def window_on(monkeypatch, opencv):
    def window(system, code_page="utf-8"):
        monkeypatch.setattr(sys, "platform", system)
        monkeypatch.setattr(locale, "getencoding", lambda: code_page)
        monkeypatch.setattr(display, "_USES_X11", False)
        return display.Display()

    return window


def typed(window, opencv, *codes):
    opencv.waitKeyEx.side_effect = [*codes, -1]
    return window.poll()[0]


def in_the_field(keys):
    text = ""
    for key in keys:
        text = edited(text, key)
    return text


def test_macos_sends_each_keys_own_character(window_on, opencv):
    window, backspace, f1, delete, pad_enter = window_on("darwin"), 0x7F, 0xF704, 0xF728, 3
    assert in_the_field(typed(window, opencv, *map(ord, "Zoë Янx"), backspace, f1, delete, 0xF702)) == "Zoë Ян"
    assert typed(window, opencv, 0xF700, 0xF701, 0xF702, 0xF703, pad_enter) == UP + DOWN + LEFT + RIGHT + "\r"


@pytest.mark.parametrize(
    ("code_page", "name"), [("cp1252", "Zoë Šimek"), ("cp1251", "Ян"), ("cp932", "ソラ"), ("utf-8", "Łucja")]
)
def test_windows_sends_the_bytes_of_its_code_page_which_may_come_in_separate_polls(window_on, opencv, code_page, name):
    window, f1, delete = window_on("win32", code_page), 0x70 << 16, 0x2E << 16
    codes = [*f"{name}x\b".encode(code_page), f1, delete]
    assert in_the_field("".join(typed(window, opencv, code) for code in codes)) == name
    assert typed(window, opencv, *(key << 16 for key in (0x26, 0x28, 0x25, 0x27))) == UP + DOWN + LEFT + RIGHT


@pytest.mark.parametrize(("system", "closed"), [("darwin", False), ("win32", True)])
def test_a_window_that_is_no_longer_visible_is_only_minimised_on_macos(window_on, opencv, system, closed):
    window = window_on(system)
    opencv.getWindowProperty.side_effect = [1, 0]
    assert [window.was_closed(), window.was_closed()] == [False, closed]
