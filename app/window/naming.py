"""Typing a face's name, with the known names to choose from."""

import unicodedata

from app.store.names import name_key
from app.window.controls import Controls
from app.window.dialog import Dialog, Next, Prompt, Question, edited
from app.window.keys import DOWN, ENTER, ESCAPE, TAB, UP
from app.window.people import everybody
from app.window.teaching import Teacher

_MOST_OFFERED = 4  # More would cover the face that is being named.


class NameEntry(Dialog):
    """Enter takes what the field shows and never a guess, so "Ann" can be enrolled beside "Anna"."""

    def __init__(self, controls: Controls, teacher: Teacher) -> None:
        self._controls, self._teacher = controls, teacher
        self._known = controls.ask(everybody)
        self._offered = self._known[:0]
        self._text = ""

    def prompt(self) -> Prompt:
        keys = [name_key(row.name) for row in self._offered]
        selected = keys.index(name_key(self._text)) if name_key(self._text) in keys else None
        meanings = {
            "Enter": "enrol a new person" if selected is None else "add to this person",
            "Tab": "complete" if self._offered else "or click: another face",
            "Esc": "cancel",
        }
        return Prompt("Who is this?", meanings, self._text, rows=self._offered, selected=selected)

    def press(self, key: str) -> Next:
        if key == ESCAPE:
            self._teacher.drop_choice()
            return ""
        if key in ENTER:
            return self._submit() if self._text.strip() else self
        if key in (TAB, DOWN, UP) and self._offered:
            selected, step = self.prompt().selected, -1 if key == UP else 1
            self.select((min(0, step) if selected is None else selected + step) % len(self._offered))
        elif key == TAB:
            self._teacher.choose_next()
        else:
            self._text = edited(self._text, key)
            self._complete()
        return self

    def select(self, row: int) -> None:
        self._text = self._offered[row].name

    def _complete(self) -> None:
        """By the start of any word of a name, with no regard to accents."""
        typed = _plain(self._text)
        matching = [row for row in self._known if typed and f" {typed}" in f" {_plain(row.name)}"]
        matching.sort(key=lambda row: (name_key(row.name) != name_key(self._text), _plain(row.name).find(typed) > 0))
        self._offered = matching[:_MOST_OFFERED]

    def _submit(self) -> Next:
        name, face, selected = self._text, self._teacher.being_named, self.prompt().selected
        if selected is None or not self._controls.ask(lambda roster: roster.looks_unlike(name, face)):
            return self._teacher.name(face, name)
        known = self._offered[selected]
        warning = f"This face looks nothing like {known.name}. Added by mistake, it would give strangers that name."
        return Question(f"Is it really {known.name}?", warning, [known], lambda: self._teacher.name(face, name), self)


def _plain(name: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFD", name_key(name)) if not unicodedata.combining(letter)
    )
