"""Listing, renaming and forgetting people."""

import time

from app.errors import FamiliarError
from app.people.profiles import Profile
from app.people.roster import Roster
from app.window.controls import Controls
from app.window.dialog import Dialog, Next, Prompt, Question, Row, edited
from app.window.keys import DOWN, ENTER, ESCAPE, TAB, UP


def everybody(roster: Roster) -> list[Row]:
    return [
        Row(each.id, roster.reference_crop(each.portrait) if each.portrait else None, each.name, _remark(each))
        for each in roster.profiles()
    ]


def _remark(profile: Profile) -> str:
    counts = [(profile.references, "reference"), (profile.learned, "learned view")]
    facts = [f"{count:,} {thing}{'' if count == 1 else 's'}" for count, thing in counts]
    if profile.last_seen:
        facts.append(time.strftime("last seen %Y-%m-%d %H:%M", time.localtime(profile.last_seen)))
    return ", ".join(facts)


class PeopleList(Dialog):
    """It acts by people's ids, so a change made elsewhere meanwhile cannot turn it on somebody else."""

    def __init__(self, controls: Controls, person: int | None = None) -> None:
        self._controls = controls
        self._rows = controls.ask(everybody)
        if not self._rows:
            raise FamiliarError("Nobody is enrolled yet. Press n to name a face.")
        self._selected = next((index for index, row in enumerate(self._rows) if row.person == person), 0)

    def prompt(self) -> Prompt:
        keys = {"Up, Down": "or click: choose", "r": "rename", "d": "forget", "Esc": "back"}
        return Prompt(f"Person {self._selected + 1} of {len(self._rows):,}", keys, None, "", self._rows, self._selected)

    def press(self, key: str) -> Next:
        row = self._rows[self._selected]
        if key in (TAB, DOWN, UP):
            self.select((self._selected + (-1 if key == UP else 1)) % len(self._rows))
        elif key in "rR":
            return _Rename(self._controls, row)
        elif key in "dD":
            loss = self._controls.ask(lambda roster: roster.forgetting(row.person)).sentence
            return Question(f"Forget {row.name} for good?", loss, [row], lambda: self._forget(row), self)
        return "" if key in "pPqQ" + ESCAPE else self

    def select(self, row: int) -> None:
        self._selected = row

    def _forget(self, row: Row) -> Next:
        self._controls.ask(lambda roster: roster.forget(row.person))
        return f"{row.name} is forgotten."


class _Rename(Dialog):
    def __init__(self, controls: Controls, row: Row) -> None:
        self._controls, self._row, self._text = controls, row, row.name

    def prompt(self) -> Prompt:
        return Prompt("New name", {"Enter": "rename", "Esc": "cancel"}, self._text, rows=[self._row])

    def press(self, key: str) -> Next:
        if key in ENTER:
            self._controls.ask(lambda roster: roster.rename(self._row.person, self._text))
        elif key != ESCAPE:
            self._text = edited(self._text, key)
            return self
        return PeopleList(self._controls, self._row.person)
