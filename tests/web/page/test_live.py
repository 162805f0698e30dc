"""Naming and correcting the faces in view, and asking why."""

import pytest
from playwright.sync_api import expect

from app.media.frame import ArrayPicture, Frame
from app.visits.results import Result, Sighting
from tests.web.household import COLLINS, HOPPER, Camera, household, picture
from tests.web.page.steps import PHONE, go, hurry, name_card, notice, press, show, tab_to


def choose(page, name):
    page.locator(".present").get_by_role("button", name=name).click()
    return page.get_by_role("dialog")


@pytest.mark.every_browser
def test_a_returning_stranger_who_is_named_in_review_has_that_name_on_the_live_view(watched, camera, page):
    with watched.events() as events:
        for _ in range(2):
            camera.showing = (HOPPER,)
            assert next(events)["event_type"] == "arrived"
            camera.showing = ()
            assert [next(events)["event_type"] for _ in range(2)] == ["stranger", "left"]
    show(page, watched, "review")
    card = page.get_by_role("article")
    expect(card).to_contain_text("2 visits")
    expect(card.locator("img").first).not_to_have_js_property("naturalWidth", 0)
    name_card(card, "Grace")
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    camera.showing = (COLLINS, HOPPER)
    go(page, "Live")
    expect(page.locator(".mark.named")).to_have_text("Grace")
    expect(page.locator(".mark.unknown")).to_have_text("Unknown")
    frame, box = page.locator(".picture").bounding_box(), page.locator(".mark.named").bounding_box()
    assert 0.6 < (box["x"] + box["width"] / 2 - frame["x"]) / frame["width"] < 0.9

    page.locator(".mark.named").click(force=True)  # It never stands still.
    page.get_by_role("link", name="Why this name?").click()
    expect(page.locator(".chain li").first).to_contain_text("Reference")
    expect(page.locator(".chain li").last).to_contain_text("This face")

    go(page, "Why")
    expect(page.get_by_role("article").filter(has_text="Unknown")).to_contain_text("The nearest is Grace, but")
    camera.showing = ()
    expect(page.get_by_text("Nobody is in view")).to_be_visible()
    expect(page.get_by_role("article")).to_have_count(0)


def test_a_wrong_name_is_rejected_restored_and_replaced_by_keyboard_alone(watched, camera, page):
    watched.enrol("Ann", COLLINS)
    watched.enrol("Ann", HOPPER, anyway=True)
    camera.showing = (HOPPER,)
    show(page, watched)
    present = page.locator(".present strong")

    def enter(name):
        tab_to(page, page.get_by_role("button", name=name))
        page.keyboard.press("Enter")

    enter("Ann")
    enter("Not Ann")
    enter("Decide later")
    expect(present).to_have_text("Unknown")
    enter("Undo")
    expect(present).to_have_text("Ann")
    expect(page.get_by_role("button", name="Redo")).to_be_focused()
    enter("Dismiss")
    expect(page.locator(".present button")).to_be_focused()

    page.keyboard.press("Enter")
    tab_to(page, page.get_by_label("Somebody else’s name"))
    page.keyboard.type("Grace\n")
    expect(page.get_by_role("dialog")).to_contain_text("Is this really Ann?")
    enter("Move to Grace")
    expect(notice(page)).to_contain_text("went to Grace")
    expect(present).to_have_text("Grace")
    assert [(each["name"], each["references"]) for each in watched.get("/api/people")] == [("Ann", 1), ("Grace", 2)]


def test_a_mistaken_reference_is_shown_explained_and_can_be_removed_later(watched, camera, page):
    ann = watched.enrol("Ann", COLLINS).json()["id"]
    camera.showing = (HOPPER,)
    show(page, watched)
    name_card(choose(page, "Unknown"), "Ann")
    expect(page.get_by_role("dialog").last).to_contain_text("looks nothing like Ann")
    press(page, "It is Ann")
    camera.showing = ()
    expect(page.get_by_text("Nobody just now.")).to_be_visible()
    page.wait_for_timeout(1000)  # until her track has ended: a No on the same track only takes the Yes back

    camera.showing = (HOPPER,)
    press(choose(page, "Ann"), "Not Ann")
    expect(page.locator(".lineup img")).to_have_count(1)
    press(page, "Decide later")
    choose(page, "Unknown").get_by_role("link", name="Why no name?").click()
    expect(page.get_by_role("article")).to_contain_text("You said that this is not Ann.")

    show(page, watched, f"people/{ann}")
    page.get_by_role("button", name="Reference, not in use").click()
    press(page, "Remove")
    expect(page.get_by_role("button", name="Reference")).to_have_count(1)
    assert [face["name"] for face in watched.recognize(COLLINS, HOPPER)] == ["Ann", None]


def test_a_question_or_a_link_from_before_a_restart_does_not_reach_another_face(tmp_path, reader, page):
    cameras = Camera(), Camera()
    cameras[0].showing, cameras[1].showing = (COLLINS,), (HOPPER,)
    with household(tmp_path, reader, cameras[:1]) as before:
        show(page, before)
        dialog = choose(page, "Unknown")
    expect(page.locator(".mark")).to_have_count(0)
    with household(tmp_path, reader, cameras[1:], port=before.client.base_url.port) as after:
        expect(page.locator(".mark")).to_have_count(1)
        name_card(dialog, "Eileen")
        expect(dialog.get_by_role("alert")).to_contain_text("Familiar has been restarted")
        assert after.names() == []
        dialog.get_by_role("link", name="Why no name?").click()
        expect(page.get_by_text("That face is no longer in view.")).to_be_visible()


def test_yes_goes_to_the_person_who_was_shown_even_if_their_name_has_passed_to_another(watched, camera, page):
    grace, eileen = (watched.enrol(*each).json()["id"] for each in (("Ann", HOPPER), ("Eileen", COLLINS)))
    camera.showing = (HOPPER,)
    show(page, watched)
    dialog = choose(page, "Ann")
    watched.ask(lambda roster: (roster.rename(grace, "Grace"), roster.rename(eileen, "Ann")))
    hurry(page)
    press(dialog, "Yes, Ann")
    expect(notice(page)).to_contain_text("That is Grace.")


def test_on_a_phone_a_long_label_does_not_take_the_tap_that_is_meant_for_the_next_face(home, page):
    faces = (
        Sighting(1, (200, 90, 50, 50), None, 0, reason="no match", track_id=1),
        Sighting(2, (100, 140, 50, 50), "Maximiliana Wolfeschlegelsteinhausen", 1, track_id=2),
    )
    write = home.server.write
    home.server.write = lambda _: write(Result(Frame("door", 0, 0, ArrayPicture(picture())), faces))
    page.set_viewport_size(PHONE)
    show(page, home)
    label, box = page.locator(".named bdi").bounding_box(), page.locator(".mark.unknown").bounding_box()
    x, y = box["x"] + box["width"] / 2, label["y"] + label["height"] / 2
    assert box["y"] < y < box["y"] + box["height"]
    assert label["x"] < x < label["x"] + label["width"]
    page.mouse.click(x, y)
    expect(page.get_by_role("dialog").get_by_role("heading")).to_have_text("Who is this?")


def test_a_picture_is_called_one(home, page):
    faces = (Sighting(1, (200, 90, 50, 50), None, 1, "Ann", "picture", track_id=1),)
    write = home.server.write
    home.server.write = lambda _: write(Result(Frame("door", 0, 0, ArrayPicture(picture())), faces))
    show(page, home)
    expect(page.locator(".mark")).to_have_text("Ann? (a picture)")
    expect(page.locator(".present")).to_contain_text("A photo or a screen")
