"""Why a face has no name."""

from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from app.people.enrolment import choose_face
from tests.web.household import COLLINS, HOPPER, picture
from tests.web.page.steps import show


def test_a_no_about_somebody_who_is_no_longer_listed_is_passed_over(watched, camera, page, reader):
    watched.enrol("Eileen", COLLINS)
    view = replace(choose_face(reader, picture(HOPPER), None), track=99)
    grace = watched.ask(lambda roster: roster.confirm_views([view], "Grace")).person
    watched.ask(lambda roster: roster.reject_views([view], grace))
    assert watched.names() == ["Eileen"]
    camera.showing = (HOPPER,)
    show(page, watched, "why")
    expect(page.get_by_role("article")).to_contain_text("The nearest is Eileen")


@pytest.mark.parametrize(
    ("portrait", "words"),
    [(HOPPER // 12, "too dark"), (cv2.GaussianBlur(HOPPER, (0, 0), 11), "too blurred")],
    ids=["dark", "blurred"],
)
def test_a_poor_face_is_told_its_flaw(watched, camera, page, portrait, words):
    watched.enrol("Eileen", COLLINS)
    camera.showing = (portrait,)
    show(page, watched, "why")
    expect(page.get_by_role("article")).to_contain_text(words)


def test_a_face_that_is_like_two_people_shows_both(watched, camera, page):
    for name in "Ann", "Bea":
        watched.enrol(name, HOPPER, anyway=True)
    camera.showing = (HOPPER,)
    show(page, watched, "why")
    expect(page.get_by_role("article")).to_contain_text("It is like both")
    expect(page.locator(".chain li strong")).to_have_text(["Reference", "Reference", "This face"])
