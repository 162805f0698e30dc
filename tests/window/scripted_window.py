"""A program that shows a scene in the real window, and logs what the window asks of its controls.

Run as: python -m tests.window.scripted_window SCENE LOG
"""

import itertools
import json
import sys
import time
from collections import Counter
from pathlib import Path
from unittest.mock import Mock

import cv2

from app.errors import FamiliarError
from app.people.profiles import Profile
from app.visits.results import Result, Sighting, Status
from app.window import Window
from tests.outputs.examples import graph, grey_frame

ANN = Sighting(1, (40, 100, 160, 180), "Ann", 0.9, person=1, track_id=1)
LARGE_STRANGER = Sighting(2, (260, 120, 120, 140), None, 0.0, reason="no match", track_id=2)
SMALL_STRANGER = Sighting(3, (480, 140, 60, 70), None, 0.0, reason="small", track_id=3)
PEOPLE = [Profile(number, name, 1, None, 0, None) for number, name in enumerate(["Ann", "Anton", "Antonia"], 1)]


class LoggedControls:
    def __init__(self, log):
        self.running = True
        self._paused = False
        self._log = log

    def note(self, *call):
        with self._log.open("a") as file:
            print(json.dumps(call), file=file)
        return Mock(sentence="Done.", undone=False, person=1)

    @property
    def paused(self):
        return self._paused

    @paused.setter
    def paused(self, value):
        self._paused = value
        self.note("paused", value)

    def stop(self):
        self.running = False

    def status(self):
        return Status(fps=30.0, frame_age=0.0, people=1, centroids=20, saving=True)

    def paused_sources(self):
        return frozenset()

    def sightings(self, source):
        return ANN, LARGE_STRANGER, SMALL_STRANGER

    def graph_summary(self, track):
        return graph(20)

    def ask(self, question):
        roster = Mock(revision=0, confirm=self.confirm, reject=lambda track, shown: self.note("reject", track))
        roster.undo = lambda action: self.note("undo").sentence
        roster.action.return_value = Mock(sentence="Done.", undone=False)
        roster.tally.return_value = Counter()
        roster.profiles.return_value = PEOPLE
        roster.mistaken_references.return_value, roster.looks_unlike.return_value = [], False
        return question(roster)

    def confirm(self, track, name):
        if name == "refused":
            raise FamiliarError("That name cannot be used.")
        return self.note("confirm", track, name)


def never_paint_the_first_window():
    show, names = cv2.imshow, {}

    def imshow(name, canvas):
        show(name, canvas if names.setdefault(name, len(names)) else canvas * 0)

    cv2.imshow = imshow


def main(scene, log):
    controls = LoggedControls(Path(log))
    if scene == "blank":
        never_paint_the_first_window()
    results = [Result(grey_frame(), (ANN, LARGE_STRANGER, SMALL_STRANGER))]
    if scene == "large":
        results.append(
            Result(grey_frame(3840, 2160, "hall"), (Sighting(4, (1600, 800, 600, 700), "Bob", 0.8, person=2),))
        )
    window = Window(controls, show_graph=False, pause_to_type=scene == "file")
    for result in itertools.cycle(results):
        # The faces leave at a sign from the test.
        empty = Result(result.frame) if Path("leave").exists() else result
        window.write(Result(None) if controls.paused else empty)
        if not controls.running:
            break
        time.sleep(1 / 30)
    window.write(results[0])
    window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
