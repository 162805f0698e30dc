"""Keys pressed at a real engine, with no screen."""

import itertools
import time
from dataclasses import replace
from unittest.mock import Mock

import pytest

from app.media.frame import ArrayPicture, Frame
from app.runtime.loop import Loop
from app.visits.results import Result
from app.window import Window, bars, overlays
from app.window.keys import DOWN
from tests.material import COLLINS, HOPPER
from tests.stage import EILEEN, GRACE, Stage, picture, reference


class User:
    """Sits before a paused picture of Eileen, who is enrolled, and Grace, who is not."""

    def __init__(self, monkeypatch):
        self.engine = Stage().engine
        self.roster = self.engine.roster
        self._display = Mock(room=(1300, 700), full_screen=False, **{"was_closed.return_value": False})
        self._display.poll.return_value = "", []
        self._message, self._rows = Mock(wraps=overlays.draw_message), Mock(wraps=overlays.draw_rows)
        self._bar = Mock(wraps=bars.status_bar)
        monkeypatch.setattr("app.window.output.Display", lambda: self._display)
        monkeypatch.setattr(overlays, "draw_message", self._message)
        monkeypatch.setattr(overlays, "draw_rows", self._rows)
        monkeypatch.setattr(bars, "status_bar", self._bar)
        monkeypatch.setattr(time, "monotonic", itertools.count(time.monotonic(), 0.1).__next__)
        loop = Loop(self.engine, None)
        self._window = Window(loop, show_graph=False)
        self._window.write(self.engine.process(Frame("door", 0, 0, ArrayPicture(picture((EILEEN, 160), (GRACE, 480))))))
        loop.paused = True

    def press(self, keys="", clicks=()):
        """Returns the message that is then on the screen."""
        self._display.poll.return_value = keys, clicks
        self._window.write(Result(None))
        self._display.poll.return_value = "", []
        for _ in range(3):
            self._window.write(Result(None))
        return self._message.call_args.args[1]

    def labels(self):
        return [face.name for face in sorted(self._window._teacher.faces, key=lambda face: face.box)]

    def listed(self):
        return [row.name for row in self._rows.call_args.args[1].rows]

    def to_undo(self):
        return self._bar.call_args.args[3]

    def people(self):
        return {person.name: person.references for person in self.roster.people()}


@pytest.fixture
def user(monkeypatch):
    return User(monkeypatch)


@pytest.mark.usefixtures("default_models")
def test_names_complete_from_any_word_without_accents_but_enter_takes_what_was_typed(user):
    user.roster.enrol("Anna Émile", reference(COLLINS))
    user.press("nem")
    assert user.listed() == ["Anna Émile"]
    user.press("\b\be")
    assert user.listed() == ["Eileen", "Anna Émile"]
    assert user.press("\bAnn\r") == "That is Ann."
    assert user.labels()[1] == "Ann"


@pytest.mark.usefixtures("default_models")
def test_a_face_that_looks_nothing_like_the_person_needs_a_yes(user):
    assert "looks nothing like Eileen" in user.press("nei\t\r\r")
    user.press("n")
    assert user.people() == {"Eileen": 1}
    assert user.press("\ry") == "That is Eileen."
    assert user.people() == {"Eileen": 2}
    assert user.press("\tnEileen\r") == "That is Eileen."


@pytest.mark.usefixtures("default_models")
def test_undo_takes_back_only_the_windows_own_and_says_what_is_now_true(user):
    user.press("nGrace\r")
    eileen = min(user.engine.sightings("door"), key=lambda face: face.box)
    on_the_page = user.roster.confirm(eileen.track_id, "Eileen")
    user.roster.rename(user.roster.named("Grace"), "Grace H")
    user.press()
    assert user.to_undo() == "That is Grace H."
    assert "Grace H was known from no other face, and is no longer listed" in user.press("u")
    assert "Nothing that was said in this window" in user.press("u")
    assert (user.labels(), user.roster.action(on_the_page.id).undone) == (["Eileen", None], False)
    user.press("r")
    assert user.labels() == ["Eileen", "Grace H"]


@pytest.mark.parametrize(
    ("choice", "name", "follow_up"), [("\t", "Eileen", "reference of Eileen"), ("\t\t", "Grace", "no longer listed")]
)
@pytest.mark.usefixtures("default_models")
def test_x_takes_effect_at_once_and_undo_gives_a_persons_only_reference_back(user, choice, name, follow_up):
    user.press("nGrace\r")
    assert follow_up in user.press(f"{choice}x")
    user.press("n" if name == "Eileen" else "")  # She keeps her photo.
    assert (name in user.labels(), user.to_undo()) == (False, f"That is not {name}.")
    user.press("u")
    assert (user.people(), user.labels()) == ({"Eileen": 1, "Grace": 1}, ["Eileen", "Grace"])


@pytest.mark.usefixtures("default_models")
def test_a_reference_that_gave_the_wrong_name_can_be_moved_to_the_right_one(user):
    user.roster.enrol("Eileen", reference(HOPPER))
    assert user.press() == ""
    assert "reference of Eileen" in user.press("\t\tnGrace\r")
    user.press("y")
    assert (user.people(), user.labels()) == ({"Eileen": 1, "Grace": 2}, ["Eileen", "Grace"])


@pytest.mark.usefixtures("default_models")
def test_k_puts_the_reference_that_a_no_has_overruled_back_in_use(user):
    real = user.roster.confirm_views([replace(reference(HOPPER), track=99)], "Grace").person
    user.engine.sync()
    user.press()
    assert user.labels() == ["Eileen", "Grace"]
    assert "reference of Grace" in user.press("\t\tx")
    assert not any(each.in_use for each in user.roster.references(real))
    assert user.press("k").startswith("That is Grace.")
    assert all(each.in_use for each in user.roster.references(real))
    assert user.labels() == ["Eileen", None]


@pytest.mark.usefixtures("default_models")
def test_people_are_listed_renamed_and_forgotten(user):
    user.press("nGrac\r")
    user.press("p")
    assert user.listed() == ["Eileen", "Grac"]
    assert "already called" in user.press(f"{DOWN}r\b\b\b\beileen\r")
    user.press("\b" * 6 + "Grace\r")
    assert user.listed() == ["Eileen", "Grace"]
    assert "erases Grace for good" in user.press("d\r")
    user.press("n")
    assert user.people() == {"Eileen": 1, "Grace": 1}
    user.press(clicks=[(320, 270)])
    assert user.press("dy") == "Eileen is forgotten."
    assert (user.people(), user.labels()) == ({"Grace": 1}, [None, "Grace"])


@pytest.mark.parametrize("key", "yx")
@pytest.mark.usefixtures("default_models")
def test_an_answer_never_guesses_between_two_names_or_acts_on_none(user, key):
    assert "Press n" in user.press(f"\t\t{key}")
    user.press("n \r\bGrace\r")
    revision = user.roster.revision
    assert "Which face?" in user.press(key)
    assert user.roster.revision == revision
