"""What the window asks the user. While a dialog is open it gets the keys, and the picture stands still."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from app.window.keys import BACKSPACE, ESCAPE


@dataclass(frozen=True)
class Row:
    """A person, or a photo of one."""

    person: int
    crop: bytes | None
    name: str
    remark: str = ""


@dataclass(frozen=True)
class Prompt:
    """A dialog as it is to be shown."""

    title: str
    keys: Mapping[str, str]
    typed: str | None = None  # the text so far, if it has a field
    text: str = ""
    rows: Sequence[Row] = ()
    selected: int | None = None


class Dialog(ABC):
    @abstractmethod
    def prompt(self) -> Prompt: ...

    @abstractmethod
    def press(self, key: str) -> "Next":
        """After a FamiliarError the dialog stays as it is, so that a refused name can be mended."""

    def select(self, row: int) -> None:  # noqa: B027  Not every dialog has rows to choose from.
        """A row was clicked."""


Next: TypeAlias = Dialog | str  # the dialog to go on with, or a message with which to end


@dataclass(frozen=True)
class Question(Dialog):
    """Answered by `y` and not by Enter, which may have been pressed twice on the way here."""

    title: str
    text: str
    rows: Sequence[Row]
    yes: Callable[[], Next]
    no: Next
    keep: tuple[str, Callable[[], Next]] | None = None  # a third answer, on `k`

    def prompt(self) -> Prompt:
        keys = {"y": "yes", "n": "no"} | ({"k": self.keep[0]} if self.keep else {})
        return Prompt(self.title, keys, text=self.text, rows=self.rows)

    def press(self, key: str) -> Next:
        if self.keep and key in "kK":
            return self.keep[1]()
        return self.yes() if key in "yY" else self.no if key in "nN" + ESCAPE else self


def edited(text: str, key: str) -> str:
    return text[:-1] if key in BACKSPACE else text + key if key.isprintable() else text
