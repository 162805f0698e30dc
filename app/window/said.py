"""What was said in this window. Its Undo takes back only that, and never an answer given on the page meanwhile."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from app.errors import FamiliarError, NotFoundError
from app.people.actions import Action
from app.people.roster import Roster
from app.people.tally import changes
from app.window.controls import Controls

T = TypeVar("T")


class Said:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._done: list[Action] = []
        self._undone: list[Action] = []
        self._revision = -1

    def say(self, answer: Callable[[Roster], Action]) -> tuple[Action, str]:
        """Gives an answer. Returns it with the words that tell of it."""
        action, changed = self._counting(answer)
        self._done.append(action)
        self._undone.clear()
        return action, action.sentence + changed

    def _counting(self, change: Callable[[Roster], T]) -> tuple[T, str]:
        before, result, after = self._controls.ask(lambda roster: (roster.tally(), change(roster), roster.tally()))
        return result, changes(before, after)

    def last(self) -> str:
        """What Undo would take back."""
        if self._done:
            self._controls.ask(self._catch_up)
        return self._done[-1].sentence if self._done else ""

    def undo(self) -> str:
        """Returns what is now true."""
        if not self.last():
            raise FamiliarError("Nothing that was said in this window is left to undo.")
        action = self._done.pop()
        now_true = "".join(self._counting(lambda roster: roster.undo(action.id)))
        self._undone.append(action)
        return now_true

    def redo(self) -> str:
        if not self._undone:
            raise FamiliarError("There is nothing to redo.")
        action = self._undone.pop()
        now_true = "".join(self._counting(lambda roster: roster.redo(action.id)))
        self._done.append(action)
        return now_true

    def _catch_up(self, roster: Roster) -> None:
        """The last action's person may have been renamed or forgotten since, or it may have been undone elsewhere."""
        revision, self._revision = self._revision, roster.revision
        while self._done and revision != self._revision:
            with suppress(NotFoundError):
                if not (action := roster.action(self._done.pop().id)).undone:
                    self._done.append(action)
                    return
