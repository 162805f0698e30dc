"""Choosing a face, and naming, confirming or rejecting it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from app.errors import FamiliarError, NotFoundError
from app.people.actions import Action
from app.people.profiles import Reference
from app.people.roster import Roster
from app.visits.results import Sighting
from app.window.controls import Controls
from app.window.dialog import Next, Question, Row
from app.window.said import Said


class Teacher:
    """Acts on the faces that are on the screen, which may be a frame older than recognition's."""

    def __init__(self, controls: Controls, said: Said) -> None:
        self.faces: Sequence[Sighting] = ()
        self._controls, self._said = controls, said
        self._track: int | None = None
        self._answers: dict[int | None, list[int]] = {}  # the ids of the actions about each track

    @property
    def chosen(self) -> Sighting | None:
        return next((face for face in self.faces if face.track == self._track), None)

    @property
    def foremost(self) -> Sighting | None:
        """The chosen face, or else the one that has been in view longest, named ones first."""
        return self.chosen or min(self.faces, key=lambda face: (face.name is None, face.track), default=None)

    @property
    def being_named(self) -> int:
        """The id of the chosen face's track."""
        return _track_id(self.chosen)

    def choose_next(self) -> None:
        tracks = [face.track for face in sorted(self.faces, key=lambda face: face.box)]
        if tracks:
            self._track = tracks[(tracks.index(self._track) + 1) % len(tracks) if self._track in tracks else 0]

    def choose_at(self, x: int, y: int) -> bool:
        """Whether there is a face."""
        hit = [face for face in self.faces if 0 <= x - face.box[0] < face.box[2] and 0 <= y - face.box[1] < face.box[3]]
        if hit:
            self._track = min(hit, key=_area).track
        return bool(hit)

    def choose_one_to_name(self) -> None:
        if not self.faces:
            raise FamiliarError("There is no face to name.")
        self._track = (self.chosen or max(self.faces, key=lambda face: (face.name is None, _area(face)))).track

    def drop_choice(self) -> None:
        self._track = None

    def name(self, track: int, name: str) -> Next:
        said = self._said.say(lambda roster: roster.confirm(track, name))
        self.drop_choice()
        return self._follow_up(track, *said, name)

    def confirm(self) -> Next:
        face = self._meant([face for face in self.faces if face.suggestion and not face.name])
        return self.name(_track_id(face), _shown_name(face))

    def reject(self) -> Next:
        face = self._meant([])
        track, shown = _track_id(face), _shown_name(face)
        return self._follow_up(track, *self._said.say(lambda roster: roster.reject(track, shown)), None)

    def as_answered(self, face: Sighting) -> Sighting:
        """A face of an earlier frame, with today's names and what has been said of it in this window."""
        return self._controls.ask(lambda roster: _as_answered(roster, face, self._answers.get(face.track_id, [])))

    def _follow_up(self, track: int, action: Action, sentence: str, right_name: str | None) -> Next:
        """If a wrong name came from references that may show this very face, offers to take them from that person."""
        self._answers.setdefault(track, []).append(action.id)
        say, ask = self._said.say, self._controls.ask
        if not (mistaken := ask(lambda roster: roster.mistaken_references(action.id))):
            return sentence
        owner, ids = mistaken[0].name, [reference.id for reference in mistaken]
        unused = [reference.id for reference in mistaken if not reference.in_use]
        return Question(
            f"Move it from {owner} to {right_name}?" if right_name else f"Take it away from {owner}?",
            f"{sentence} The wrong name probably came from this reference of {owner}.",
            ask(lambda roster: _rows(roster, mistaken)),
            lambda: say(lambda roster: roster.move_references(ids, right_name))[1],
            sentence,
            (f"that really is {owner}", lambda: say(lambda roster: roster.reaffirm(unused))[1] if unused else sentence),
        )

    def _meant(self, preferred: Sequence[Sighting]) -> Sighting:
        """Never a guess between faces, as an answer about the wrong one would teach a wrong name."""
        candidates = [self.chosen] if self.chosen else preferred or self.faces
        labelled = [face for face in candidates if _shown_name(face)]
        if not labelled:
            raise FamiliarError("No name is shown there. Press n to give one.")
        if len(labelled) > 1:
            raise FamiliarError("Which face? Choose one with Tab or a click, then press the key again.")
        return labelled[0]


def _as_answered(roster: Roster, face: Sighting, actions: Sequence[int]) -> Sighting:
    person, suggested = face.person, face.suggested
    for each in actions:
        with suppress(NotFoundError):  # Its person has been forgotten.
            if not (action := roster.action(each)).undone:
                person, suggested = action.person if action.kind == "confirm" else None, None
    name, suggestion = (roster.names().get(each or 0) for each in (person, suggested))
    reason = None if name else face.reason or "no match"
    return replace(face, name=name, person=person if name else None, suggestion=suggestion, reason=reason)


def _rows(roster: Roster, references: Sequence[Reference]) -> list[Row]:
    return [Row(each.person, roster.reference_crop(each.id), each.name) for each in references]


def _track_id(face: Sighting | None) -> int:
    if face is None or face.track_id is None:
        raise FamiliarError("That face has gone. Press Esc, and choose another.")
    return face.track_id


def _shown_name(face: Sighting) -> str:
    return face.name or face.suggestion or ""


def _area(face: Sighting) -> int:
    return face.box[2] * face.box[3]
