"""The page in a real browser, over the real loop."""

import csv
import functools
import http.server
import threading

from playwright.sync_api import expect

from tests import material
from tests.web.household import COLLINS, HOPPER, household, photo


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def tab_to(page, control):
    """By the Tab key alone."""
    expect(control).to_be_visible()
    for _ in range(30):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {control}")


def upload(page, *portraits):
    jpeg = {"name": "holiday.jpg", "mimeType": "image/jpeg", "buffer": photo(*portraits)}
    page.locator("input[type=file]").set_input_files(jpeg)


def drop(page, *portraits):
    carry = """bytes => {
        const carried = new DataTransfer();
        carried.items.add(new File([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))], "party.jpg"));
        return carried;
    }"""
    page.locator(".drop").dispatch_event(
        "drop", {"dataTransfer": page.evaluate_handle(carry, photo(*portraits).decode("latin-1"))}
    )


def visit(home, camera, portrait):
    with home.events() as events:
        camera.showing = (portrait,)
        assert next(events)["event_type"] == "arrived"
        camera.showing = ()
        assert [next(events)["event_type"] for _ in range(2)] == ["stranger", "left"]


def test_a_returning_stranger_who_is_named_in_review_has_that_name_on_the_live_view(watched, camera, page):
    for _ in range(2):
        visit(watched, camera, HOPPER)
    page.goto(f"{watched.server.url}/#review")
    card = page.get_by_role("article")
    expect(card).to_contain_text("2 visits")
    expect(card.locator("img").first).not_to_have_js_property("naturalWidth", 0)
    card.get_by_label("Name").fill("Grace")
    press(page, "Save")
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    camera.showing = (COLLINS, HOPPER)
    go(page, "Live")
    expect(page.locator(".mark.named")).to_have_text("Grace")
    expect(page.locator(".mark.unknown")).to_have_text("Unknown")
    picture, box = page.locator(".picture").bounding_box(), page.locator(".mark.named").bounding_box()
    assert 0.6 < (box["x"] + box["width"] / 2 - picture["x"]) / picture["width"] < 0.9

    page.locator(".mark.named").click(force=True)  # It never stands still.
    page.get_by_role("link", name="Why this name?").click()
    expect(page.locator(".chain li").first).to_contain_text("Reference")
    expect(page.locator(".chain li").last).to_contain_text("This face")


def test_a_wrong_name_is_rejected_restored_and_replaced_by_keyboard_alone(watched, camera, page):
    watched.enrol("Ann", HOPPER)
    camera.showing = (HOPPER,)
    page.goto(watched.server.url)
    present = page.locator(".present strong")

    def choose(name):
        tab_to(page, page.get_by_role("button", name=name))
        page.keyboard.press("Enter")

    choose("Ann")
    choose("Not Ann")
    expect(present).to_have_text("Unknown")
    choose("Undo")
    expect(present).to_have_text("Ann")
    choose("Ann")
    tab_to(page, page.get_by_label("Somebody else’s name"))
    page.keyboard.type("Grace\n")
    expect(present).to_have_text("Grace")
    assert watched.names() == ["Ann", "Grace"]


def test_people_are_enrolled_by_upload_then_renamed_merged_and_forgotten(home, page):
    page.goto(f"{home.server.url}/#people")
    upload(page, HOPPER)
    page.get_by_label("Name", exact=True).fill("Grace")
    press(page, "Enrol")
    expect(page.get_by_text("Added to Grace.")).to_be_visible()
    assert [face["name"] for face in home.recognize(COLLINS, HOPPER)] == [None, "Grace"]

    page.get_by_role("link", name="Grace").click()
    expect(page.get_by_role("heading", name="Grace")).to_be_visible()
    upload(page)
    expect(page.get_by_text("No face was found.")).to_be_visible()
    drop(page, HOPPER, HOPPER[:, ::-1])
    press(page, "Take the central face")
    references = page.get_by_role("button", name="Reference")
    expect(references).to_have_count(2)
    references.last.click()
    press(page, "Remove")
    expect(references).to_have_count(1)

    home.enrol("Eileen", COLLINS)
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
    assert home.names() == ["Eileen"]

    press(page, "Forget")
    press(page, "Forget")
    expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()
    assert home.names() == []


def test_a_suggestion_is_rejected_ignored_and_confirmed_with_undo_between(home, page):
    home.recognize(HOPPER, camera="bell")
    person = home.enrol("Grace", COLLINS).json()["id"]
    home.loop.call(lambda r: r.store.groups.suggest(r.store.groups.waiting()[0].id, person))
    page.goto(f"{home.server.url}/#review")
    question = page.get_by_role("article").get_by_role("heading")
    expect(question).to_have_text("Is this Grace?")
    for answer, outcome in ("No", ["Who is this?"]), ("Ignore", []):
        press(page, answer)
        expect(question).to_have_text(outcome)
        press(page, "Undo")
        expect(question).to_have_text("Is this Grace?")
    press(page, "Yes")
    expect(question).to_have_count(0)
    assert [each["name"] for each in home.visits()] == ["Grace"]


def test_names_stay_text_and_every_view_fits_a_phone(watched, camera, page):
    markup, formula = "<b>Ann</b>" + "W" * 60, "=1+1 ../x"
    person = watched.enrol(markup, HOPPER).json()["id"]
    watched.enrol(formula, COLLINS)
    watched.recognize(COLLINS, HOPPER, camera="<b>bell</b>")
    camera.showing = (HOPPER,)
    page.set_viewport_size({"width": 360, "height": 640})
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix("blob:")))

    for view in "live", "why", "people", f"people/{person}", "history":
        page.goto(f"{watched.server.url}/#{view}")
        expect(page).to_have_title(f"{view.split('/')[0].title()} · Familiar")
        expect(page.locator("main")).to_contain_text(markup, use_inner_text=True)
        assert page.locator("b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
    assert all(url.startswith(watched.server.url) for url in asked)

    with page.expect_download() as download:
        press(page, "Download CSV")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert {row["name"] for row in rows if row["source"] == "<b>bell</b>"} == {markup, f"'{formula}"}


def test_the_page_asks_for_the_token_and_tells_when_the_server_has_gone(tmp_path, reader, camera, page):
    with household(tmp_path, reader, [camera], token="open-sesame") as home:
        home.enrol("Grace", HOPPER)
        camera.showing = (HOPPER,)
        page.goto(home.server.url)
        token = page.get_by_label("Token")
        expect(token).to_be_focused()
        page.keyboard.type("guess\n")
        expect(page.get_by_text("That is not the token.")).to_be_visible()
        token.fill("open-sesame")
        press(page, "Sign in")
        expect(page.locator(".mark")).to_have_text("Grace")
    expect(page.get_by_text("Not connected")).to_be_visible()
    expect(page.locator(".mark")).to_have_count(0)


def test_another_site_in_the_same_browser_neither_sees_a_face_nor_changes_anything(home, page):
    home.enrol("Grace", HOPPER)
    face = f"{home.server.url}/internal/references/{home.get('/internal/people')[0]['portrait']}"
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=material.COLLINS.parent)
    attempt = """async ([site, face]) => {
        const body = new FormData();
        body.append("name", "Intruder");
        body.append("photo", await (await fetch("eileen-collins.jpg")).blob());
        const worked = (promise) => promise.then(() => true, () => false);
        await worked(fetch(`${site}/api/people`, { method: "POST", body, mode: "no-cors" }));
        const picture = (src) => worked(Object.assign(new Image(), { src }).decode());
        return [await picture("eileen-collins.jpg"), await picture(face), await worked(fetch(`${site}/api/people`))];
    }"""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        outcomes = page.evaluate(attempt, [home.server.url, face])
        other.shutdown()
    assert outcomes == [True, False, False]
    assert home.names() == ["Grace"]
