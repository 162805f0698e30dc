"""Answers do what they say, and tell what they changed."""

from dataclasses import replace

from playwright.sync_api import expect

from tests.cast import face
from tests.web.household import pictured
from tests.web.page.steps import name_card, notice, press, show


def names(page):
    return page.locator("tbody .who > span:last-child > :first-child")


def test_a_wrong_face_is_taken_out_of_a_group_before_it_is_named(made_up, page):
    (_,) = {made_up.file(face(7, distance, way)) for way, distance in enumerate([0, 0.2, 0.5])}
    show(page, made_up, "review")
    page.get_by_label("This face belongs here").first.uncheck()
    expect(page.get_by_role("button", name="Ignore")).to_be_hidden()  # It would go for the unticked face too.
    name_card(page.get_by_role("article"), "Cy")
    expect(notice(page)).to_contain_text("Cy gained 2 visits.")
    expect(page.get_by_role("article")).to_contain_text("1 visit")
    expect(page.get_by_label("This face belongs here")).to_be_hidden()
    assert [visit["name"] for visit in made_up.visits()] == [None, "Cy", "Cy"]
    press(page, "Undo")
    expect(notice(page)).to_contain_text("Cy lost 2 visits.")
    expect(page.get_by_role("article")).to_contain_text("3 visits")


def test_history_shows_the_face_that_was_seen_and_corrects_a_visit_with_or_without_one(made_up, page):
    ann = made_up.add("Ann", face(1))
    made_up.file(face(1, 0.2), person=ann)
    made_up.add("Ann", face(7))
    for way in range(2):
        made_up.file(face(7, 0.2, way), person=ann)
    show(page, made_up, f"history?person={ann}")
    expect(page.locator("tbody img[src*=group-faces]")).to_have_count(2)

    show(page, made_up, "history?find=n")
    page.get_by_role("button", name="Correct").last.click()
    expect(page.get_by_role("dialog")).to_contain_text("No face is kept of this visit")
    press(page, "Not Ann")
    expect(notice(page)).to_contain_text("That visit is not Ann. Ann lost 1 visit.")
    page.get_by_role("button", name="Correct").first.click()
    name_card(page.get_by_role("dialog"), "Nina")
    expect(page.get_by_role("dialog")).to_contain_text("Is this really Ann?")
    press(page, "Move to Nina")
    expect(notice(page)).to_contain_text("Ann lost 1 visit. Nina gained 1 visit.")
    expect(names(page)).to_have_text(["Nina", "Nina", "Unknown"])


def test_removing_somebody_elses_photo_says_which_visits_went_with_it(made_up, page):
    greg = made_up.add("Greg", face(1))
    made_up.add("Greg", face(7))
    for way in range(3):
        made_up.file(face(7, 0.2, way), person=greg)
    show(page, made_up, f"people/{greg}")
    page.get_by_role("button", name="Reference").last.click()
    press(page, "Remove for good")
    expect(notice(page)).to_contain_text("Removed. Greg lost 3 visits.")
    assert [group["visits"] for group in made_up.groups()] == [3]


def test_that_really_is_her_puts_a_reference_back_in_use(made_up, page):
    cy = made_up.ask(lambda roster: roster.confirm_views([replace(pictured(face(7)), track=99)], "Cy")).person
    made_up.file(face(7, 0.5), person=cy)
    show(page, made_up, f"history?person={cy}")
    page.get_by_role("button", name="Correct").click()
    press(page, "Not Cy")
    expect(page.get_by_role("dialog")).to_contain_text("Familiar has stopped using it for Cy.")
    press(page, "That really is Cy")
    expect(notice(page)).to_contain_text("That is Cy.")
    assert all(each["in_use"] for each in made_up.get(f"/internal/people/{cy}")["references"])
    assert [visit["name"] for visit in made_up.visits()] == [None]
