"""Who raises an alert, with made-up faces that another program reports to a real engine."""

from dataclasses import replace

import numpy as np
import pytest

from app.media.frame import ArrayPicture
from app.runtime.engine import Engine, Options
from app.tracking.scene import TrackedFace
from app.visits.alerts import COOLDOWN, AlertRules
from app.visits.reports import Report
from tests.cast import Household, face

EPOCH = 1_800_000_000


@pytest.fixture(autouse=True)
def _calendar(monkeypatch):
    monkeypatch.setattr("time.time", lambda: EPOCH)


class Door:
    def __init__(self, save=True, **rules):
        self.engine = Engine(Household().store, None, Options(save=save, alerts=AlertRules(**rules)))
        self.events = []

    def show(self, view, start, end, source="door", key=None, picture=None):
        """The name, with the visit left open."""
        tracked = view and TrackedFace(1, (400, 200, 100, 100), view)
        named = self.engine.follow(Report(key or f"{start}", source, start, end, EPOCH, tracked, picture))
        return named and named[0]

    def alerts(self):
        result = self.engine.idle()
        self.events += result.events
        return result.alerts

    def visit(self, view, start, source="door"):
        self.show(view, start, start + 2, source)
        self.engine.end_report(f"{start}")
        return self.alerts()


@pytest.mark.parametrize("save", [True, False])
def test_each_visitor_has_a_cooldown_over_all_cameras_which_each_return_starts_again(save):
    door, step = Door(save), 0.9 * COOLDOWN
    visits = [(8, 0, "door"), (9, 60, "door"), (8, step, "garden"), (8, 2 * step, "door"), (8, 4 * step, "door")]
    alerts = [door.visit(face(who, 0.3, towards), *rest) for towards, (who, *rest) in enumerate(visits)]
    assert list(map(len, alerts)) == [1, 1, 0, 0, 1]
    assert [each[0].visit.group for each in alerts if each] == ([1, 2, 1] if save else [None] * 3)


def test_a_poor_look_and_another_camera_neither_alert_nor_start_a_cooldown():
    door = Door(sources=["door"])
    assert not door.visit(replace(face(8), quality=0.35, flaw="dark"), 0)
    assert not door.visit(face(8), 10, "street")
    assert door.visit(face(8), 20)
    assert [event.visit.reason for event in door.events if event.kind == "stranger"] == ["dark", "no match", "no match"]


@pytest.mark.parametrize(("view", "reasons"), [(face(8), ["dark"]), (face(1, 0.85), [])])
def test_somebody_who_stays_in_the_dark_raises_an_alert_with_a_picture_unless_they_may_be_enrolled(view, reasons):
    door, picture = Door(), ArrayPicture(np.zeros((480, 640, 3), np.uint8))
    for second in 0, 4:
        door.show(replace(view, quality=0.7, flaw="dark"), 0, second, picture=picture)
    door.engine.end_report("0")
    assert [alert.visit.reason for alert in door.alerts() if alert.scene and alert.snapshot] == reasons


def test_two_who_look_alike_but_come_together_raise_an_alert_each():
    door = Door()
    for end in 0, 6:
        door.show(face(8), 0, end, key="one")
        door.show(face(8, 0.3), 0, end, key="other")
    assert [alert.visit.group for alert in door.alerts()] == [1, 2]


def test_an_ignored_visitor_is_a_stranger_who_raises_no_alert_until_that_is_undone():
    door = Door(cooldown=0)
    (alert,) = door.visit(face(8), 0)
    door.engine.roster.ignore_group(alert.visit.group)
    assert not door.visit(face(8, 0.4), 100)
    assert (door.events[-2].kind, door.events[-2].visit.ignored, door.events[-2].visit.group) == ("stranger", True, 1)
    door.engine.roster.undo()
    assert door.visit(face(8, 0.4), 200)


def test_an_alert_has_a_suggestion_and_the_face_and_scene_of_its_best_look():
    door, views = Door(), [replace(face(1, 0.9), quality=quality) for quality in (0.86, 0.89, 0.87)]
    for second, view in enumerate(views):
        door.show(view, 0, second, picture=ArrayPicture(np.full((1080, 1920, 3), second, np.uint8)))
    assert not door.alerts()
    door.show(None, 0, 5)
    (alert,) = door.alerts()
    assert (alert.snapshot, alert.visit.suggestion, alert.visit.reason) == (views[1].crop, "Ann", "no match")
    assert (alert.scene.bgr.shape, alert.scene.bgr.max(), alert.scene.box) == ((540, 960, 3), 1, (200, 100, 50, 50))


def test_a_reported_visit_keeps_its_name_through_a_poor_look_but_not_through_another_persons_face():
    door = Door()
    views = None, face(1), replace(face(9), quality=0.3), face(1, 0.9), face(2), face(8)
    assert [door.show(view, 0, second) for second, view in enumerate(views)] == [None, *["Ann"] * 3, "Bob", None]
    door.engine.end_report("0")
    door.alerts()
    left = [(event.visit.name, event.visit.start, event.visit.end) for event in door.events if event.kind == "left"]
    assert left == [("Ann", 0, 3), ("Bob", 4, 4), (None, 5, 5)]
