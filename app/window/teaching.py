"""Choosing a face, and naming, confirming or rejecting it."""

from collections.abc import Sequence

from app.errors import FamiliarError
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
        action = self._controls.ask(lambda roster: roster.confirm(track, name))
        self.drop_choice()
        return self._follow_up(action, name)

    def confirm(self) -> Next:
        face = self._meant([face for face in self.faces if face.suggestion and not face.name])
        return self.name(_track_id(face), _shown_name(face))

    def reject(self) -> Next:
        """One key must not cost anybody their only reference. That is taken back at once, and asked about."""
        face = self._meant([])
        action, photos = self._controls.ask(lambda roster: _reject_if_harmless(roster, face))
        if not photos:
            return self._follow_up(action, None)
        cost = f"{action.name} is known only from this very face, and would no longer be recognised."
        cure = f"If the name is misspelt, answer no and press p to rename {action.name}."
        return Question(f"Really not {action.name}?", f"{cost} {cure}", photos, lambda: self._said.insist(action), "")

    def _follow_up(self, action: Action, right_name: str | None) -> Next:
        """If a wrong name came from references that show this very face, offers to take them from that person."""
        sentence, ask = self._said.add(action), self._controls.ask
        if not (mistaken := ask(lambda roster: roster.mistaken_references(action.id))):
            return sentence
        owner, ids = mistaken[0].name, [reference.id for reference in mistaken]
        return Question(
            f"Move it from {owner} to {right_name}?" if right_name else f"Take it away from {owner}?",
            f"{sentence} The wrong name came from this very face, enrolled as {owner}.",
            ask(lambda roster: _rows(roster, mistaken)),
            lambda: self._said.add(ask(lambda roster: roster.move_references(ids, right_name))),
            sentence,
        )

    def _meant(self, preferred: Sequence[Sighting]) -> Sighting:
        """Never a guess between faces, as a correction of the wrong one would teach a wrong name."""
        candidates = [self.chosen] if self.chosen else preferred or self.faces
        labelled = [face for face in candidates if _shown_name(face)]
        if not labelled:
            raise FamiliarError("No name is shown there. Press n to give one.")
        if len(labelled) > 1:
            raise FamiliarError("Which face? Choose one with Tab or a click, then press the key again.")
        return labelled[0]


def _reject_if_harmless(roster: Roster, face: Sighting) -> tuple[Action, list[Row]]:
    """With the references that it would have cost, if those are all that the person has."""
    action = roster.reject(_track_id(face), _shown_name(face))
    if action.person in roster.names() and any(each.in_use for each in roster.references(action.person or 0)):
        return action, []
    roster.undo(action.id)
    return action, _rows(roster, roster.references(action.person or 0))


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
