"""Choosing a face, and naming, confirming or rejecting it."""

import unicodedata
from collections.abc import Sequence

from app.errors import FamiliarError
from app.outputs.window.controls import Controls
from app.runtime.results import Sighting

ENTER = "\r\n"
ESCAPE = "\x1b"
BACKSPACE = "\b\x7f"  # macOS sends the second


class Teacher:
    """Acts on the faces that are on the screen, which may be a frame older than recognition's."""

    def __init__(self, controls: Controls) -> None:
        self.faces: Sequence[Sighting] = ()
        self.typed: str | None = None  # the name so far, while one is being typed
        self._controls = controls
        self._track: int | None = None

    @property
    def chosen(self) -> Sighting | None:
        return next((face for face in self.faces if face.track == self._track), None)

    def choose_next(self) -> None:
        tracks = [face.track for face in sorted(self.faces, key=lambda face: face.box)]
        if tracks:
            self._track = tracks[(tracks.index(self._track) + 1) % len(tracks) if self._track in tracks else 0]

    def choose_at(self, x: int, y: int) -> None:
        """A click beside the faces drops the choice, unless a name is being typed for it."""
        hit = [face for face in self.faces if 0 <= x - face.box[0] < face.box[2] and 0 <= y - face.box[1] < face.box[3]]
        if hit:
            self._track = min(hit, key=_area).track
        elif self.typed is None:
            self._track = None

    def start_typing(self) -> None:
        if not self.faces:
            raise FamiliarError("There is no face to name.")
        self._track = (self.chosen or max(self.faces, key=lambda face: (face.name is None, _area(face)))).track
        self.typed = ""

    def type(self, key: str) -> str | None:
        """A refused name stays in the field, to be mended."""
        typed, message = self.typed or "", None
        if key in ENTER and typed.strip() and self._track is not None:
            message = self._controls.confirm(self._track, unicodedata.normalize("NFC", typed.strip()))
            self.typed = self._track = None
        elif key == ESCAPE:
            self.typed = self._track = None
        elif key in BACKSPACE:
            self.typed = typed[:-1]
        elif key.isprintable():
            self.typed = typed + key
        return message

    def confirm(self) -> str:
        face = self._meant([face for face in self.faces if face.suggestion and not face.name])
        return self._controls.confirm(face.track, _shown_name(face))

    def reject(self) -> str:
        return self._controls.reject(self._meant([]).track)

    def _meant(self, preferred: Sequence[Sighting]) -> Sighting:
        """Never a guess between faces, as a correction of the wrong one would teach a wrong name."""
        candidates = [self.chosen] if self.chosen else preferred or self.faces
        labelled = [face for face in candidates if _shown_name(face)]
        if not labelled:
            raise FamiliarError("No name is shown there. Press n to give one.")
        if len(labelled) > 1:
            raise FamiliarError("Which face? Choose one with Tab or a click, then press the key again.")
        return labelled[0]


def _shown_name(face: Sighting) -> str:
    return face.name or face.suggestion or ""


def _area(face: Sighting) -> int:
    return face.box[2] * face.box[3]
