"""Whatever is said, undone and scanned again in the library, each moment has the user's last word about it."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from app.errors import FamiliarError
from app.people import library_answers
from tests.library.shelf import ANN, BOB, CY, Shelf, seen

FACES = [ANN, ANN, ANN, BOB, CY, CY]  # one in each file
files, names = st.integers(0, len(FACES) - 1), st.sampled_from(["Ann", "Bob", "Cy"])


class Archive(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.shelf = Shelf(Path(self.folder.name))
        self.shelf.enrol("Ann", ANN)
        self.views = [seen(who, 0.3) for who in FACES]
        for file, view in enumerate(self.views):
            self.shelf.add(str(file), view)
        self.said = {}  # by action: the file, name and truth of each thing that it said

    def moments(self):
        return {int(moment.file.name): moment for moment in self.shelf.find()}

    @rule(chosen=st.sets(files, min_size=1), name=names)
    def confirm(self, chosen, name):
        action = library_answers.name_moment(self.shelf.library, [self.moments()[file].id for file in chosen], name)
        self.said[action.id] = [(file, name, True) for file in chosen]

    @rule(file=files)
    def reject(self, file):
        if (moment := self.moments()[file]).name:
            self.said[library_answers.reject_moment(self.shelf.library, moment.id).id] = [(file, moment.name, False)]

    @precondition(lambda self: self.said)
    @rule(pick=st.integers(0, 7))
    def undo_or_redo_any_one(self, pick):
        roster, action = self.shelf.roster, list(self.said)[pick % len(self.said)]
        with suppress(FamiliarError):
            (roster.redo if roster.action(action).undone else roster.undo)(action)

    @rule(file=files)
    def rescan(self, file):
        self.shelf.rescan(str(file), self.views[file])

    @invariant()
    def an_answer_holds_for_its_own_face_whatever_is_said_of_others(self):
        standing = (words for action, words in self.said.items() if not self.shelf.roster.action(action).undone)
        now = self.moments()
        for file, (name, is_them) in {file: word for words in standing for file, *word in words}.items():
            assert (now[file].name == name) == is_them

    def teardown(self):
        self.shelf.library.database.close()
        self.shelf.store.database.close()
        self.folder.cleanup()


TestArchive = Archive.TestCase
TestArchive.settings = settings(max_examples=25, stateful_step_count=10, deadline=None, phases=[Phase.generate])
