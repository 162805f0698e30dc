"""Enrolling from photos, and looking after people."""

import pytest
from playwright.sync_api import expect

from tests.cast import face
from tests.web.household import COLLINS, HOPPER, photo
from tests.web.page.steps import go, hurry, notice, press, show, upload


def drop(page, *portraits):
    carry = """bytes => {
        const carried = new DataTransfer();
        carried.items.add(new File([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))], "party.jpg"));
        return carried;
    }"""
    carried = page.evaluate_handle(carry, photo(*portraits).decode("latin-1"))
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": carried})


def enrol_as(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Enrol")


@pytest.mark.every_browser
def test_the_user_picks_among_faces_is_asked_about_an_unlike_one_and_keeps_the_failures(home, page):
    show(page, home, "people")
    tray = page.locator("#uploads")
    drop(page, COLLINS, HOPPER)
    enrol_as(page, "unknown")
    expect(page.get_by_role("alert")).to_contain_text("Choose another name")
    enrol_as(page, "Grace")
    expect(tray.locator(".views img")).to_have_count(2)
    assert home.names() == []
    press(page, "Face 2")
    expect(tray).to_contain_text("Added to Grace.")
    assert [each["name"] for each in home.recognize(COLLINS, HOPPER)] == [None, "Grace"]

    page.get_by_role("link", name="Grace").click()
    expect(page.get_by_role("heading", name="Grace")).to_be_visible()
    upload(page, (), (COLLINS,), (COLLINS[:, ::-1],))
    go(page, "History")
    expect(tray.get_by_role("listitem")).to_contain_text(["No face was found", "nothing like Grace", "nothing like"])
    assert home.get("/api/people")[0]["references"] == 1
    press(tray, "Add anyway")
    expect(tray).to_contain_text("Added to Grace.")
    assert home.get("/api/people")[0]["references"] == 2

    page.reload()
    expect(tray.get_by_role("listitem")).to_contain_text(["No face was found", "the page was left first"])
    press(page, "Dismiss all failures")
    expect(tray).to_be_hidden()


def test_photos_that_wait_follow_a_rename_and_do_not_bring_back_a_forgotten_person(home, page):
    held, lines = [], page.locator("#uploads li")
    page.route("**/internal/photos", lambda route: held.append(route))

    def let_one_through(outcomes):
        while not held:
            page.wait_for_timeout(20)
        held.pop().continue_()
        expect(lines).to_contain_text(outcomes)

    show(page, home, "people")
    upload(page, (HOPPER,), (HOPPER[:, ::-1],), (HOPPER[20:, 20:],))
    enrol_as(page, "Grcae")
    let_one_through(["Added to Grcae"])
    (person,) = home.get("/api/people")
    home.client.patch(f"/api/people/{person['id']}", json={"name": "Grace"})
    let_one_through(["Added to Grcae", "Added to Grace"])
    home.client.delete(f"/api/people/{person['id']}")
    let_one_through(["Added", "Added", "has been forgotten or merged"])
    assert home.names() == []


@pytest.mark.every_browser
def test_people_are_renamed_merged_parted_again_and_forgotten(made_up, page):
    grace = made_up.add("Grace", face(1))
    made_up.add("Grace", face(1, 0.6))
    made_up.add("Eileen", face(2))
    made_up.file(face(1, 0.2), person=grace)
    show(page, made_up, f"people/{grace}")
    references = page.get_by_role("button", name="Reference")
    expect(page.get_by_text("Last seen")).to_be_visible()
    references.last.click()
    press(page, "Remove for good")
    expect(references).to_have_count(1)
    expect(references).to_be_focused()
    references.click()
    expect(page.get_by_role("dialog")).to_contain_text("Grace’s only reference")
    expect(page.get_by_role("button", name="Remove")).to_have_count(0)
    press(page, "Close")

    press(page, "Rename")
    page.keyboard.type("eileen\n")
    expect(page.get_by_role("alert")).to_contain_text("already called")
    page.get_by_label("Name", exact=True).fill("Amazing Grace")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Amazing Grace")).to_be_visible()

    press(page, "Merge")
    page.get_by_role("combobox").select_option(label="Eileen")
    press(page, "Merge")
    expect(references).to_have_count(2)
    assert made_up.names() == ["Eileen"]
    press(page, "Undo")
    expect(references).to_have_count(1)

    show(page, made_up, f"people/{grace}")
    press(page, "Forget")
    expect(page.get_by_role("dialog")).to_contain_text("1 reference, 0 learned views and 1 visit")
    press(page, "Forget")
    expect(notice(page)).to_contain_text("Amazing Grace is forgotten.")
    expect(page.locator(".people strong")).to_have_text(["Eileen"])


def test_forgetting_shows_the_groups_that_may_be_theirs_and_erases_those_ticked(made_up, page):
    ann = made_up.add("Ann", face(1))
    ticked, spared = (made_up.file(face(1, 0.92, towards=way)) for way in (5, 6))
    show(page, made_up, f"people/{ann}")
    press(page, "Forget")
    choices = page.get_by_role("checkbox", name="1 visit")
    expect(choices).to_have_count(2)
    expect(page.get_by_role("dialog").locator("img")).to_have_count(2)
    page.locator(f"[value=group-{ticked}]").check()
    press(page, "Forget")
    expect(notice(page)).to_contain_text("Ann is forgotten.")
    assert [group["id"] for group in made_up.groups()] == [spared]


def test_people_are_sorted_by_the_browser_s_language_and_found_without_their_accents(made_up, page, device):
    for number, name in enumerate(["Zoë", "Åsa", "Émile", "bob", "Søren"]):
        made_up.add(name, face(number))
    swedish = device(locale="sv-SE")
    for each in page, swedish:
        show(each, made_up, "people")
    expect(page.locator(".people strong")).to_have_text(["Åsa", "bob", "Émile", "Søren", "Zoë"])
    expect(swedish.locator(".people strong")).to_have_text(["bob", "Émile", "Søren", "Zoë", "Åsa"])
    for typed, found in ("ZOE", ["Zoë"]), (" soren", ["Søren"]), ("%", []), ("e\u0301mi", ["Émile"]):
        page.get_by_label("Find a person").fill(typed)
        expect(page.locator(".people strong")).to_have_text(found)
    page.get_by_role("link", name="Émile").click()
    expect(page.get_by_role("heading", name="Émile")).to_be_visible()
    made_up.ask(lambda roster: roster.forget(roster.named("Émile")))
    hurry(page)
    expect(notice(page)).to_contain_text("no longer")
