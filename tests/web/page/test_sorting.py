"""Searching the library and sorting many faces at once, on a phone and by keyboard."""

from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

from app.faces.photo_search import find_faces
from app.media.files.photos import encode_jpeg, read_photo
from tests.library.shelf import ANN, BOB, CY, DI, blend, seen, track
from tests.material import COLLINS
from tests.web.household import household
from tests.web.page.steps import PHONE, go, name_card, notice, press, show, stock, stock_all, tab_to
from tests.web.page.test_phone import too_small


@pytest.fixture
def album(tmp_path, reader, page):
    """Serves photos to a phone. Each is a file's name with its faces."""
    page.set_viewport_size(PHONE)

    @contextmanager
    def serve(photos):
        (folder := tmp_path / "photos").mkdir()
        for seed, name in enumerate(photos):
            noise = np.random.default_rng(seed).integers(256, size=(100, 400, 3), dtype=np.uint8)
            (folder / name).write_bytes(encode_jpeg(noise))
        tracks = ([track(view, end=0, x=100 * n) for n, view in enumerate(views)] for views in photos.values())
        stock_all(tmp_path, dict(zip(map(folder.joinpath, photos), tracks, strict=True)))
        with household(tmp_path / "store", reader) as home:
            yield home

    return serve


def names(home):
    return [moment["name"] for moment in sorted(home.get("/api/moments"), key=lambda moment: moment["id"])]


def tick(page, what):
    return page.get_by_label(f"Choose {what}", exact=True)


def fits(page):
    return not too_small(page) and page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_groups_are_merged_named_and_ignored_at_once_and_brought_back(album, page):
    with album({"a.jpg": [seen(BOB)], "b.jpg": [seen(CY)], "c.jpg": [seen(DI)], "d.jpg": [seen(9)]}) as home:
        show(page, home, "library")
        cast = page.locator(".cast strong")
        tick(page, "group 1").click()
        tick(page, "group 2").click()
        assert fits(page)
        press(page, "Merge")
        expect(cast).to_have_count(3)
        tick(page, "group 1").click()
        tick(page, "group 3").click()
        name_card(page.locator(".choice"), "Bob")
        expect(cast).to_have_text(["Bob", "Group 4"])
        assert names(home) == ["Bob", "Bob", "Bob", None]
        press(notice(page), "Undo")
        expect(cast).to_have_count(3)
        tick(page, "group 4").click()
        press(page, "All")
        press(page, "Not a face")
        expect(cast).to_have_count(0)
        press(notice(page), "Dismiss")
        page.get_by_role("link", name="Ignored").click()
        tick(page, "moment 3").click()
        press(page, "Bring back")
        expect(page.locator(".tile")).to_have_count(3)
        assert [moment["id"] for moment in home.get("/api/moments")] == [3]
        go(page, "Recent actions")
        expect(page.locator(".actions li").first).to_contain_text("Those faces are back.")
        page.wait_for_function("() => document.querySelector('.actions img')?.naturalWidth")


@pytest.mark.every_browser
def test_moments_are_chosen_and_named_by_keyboard_alone(album, page):
    with album({f"{n}.jpg": [seen(n + 1)] for n in range(1, 7)}) as home:
        show(page, home, "library/all")
        tab_to(page, tick(page, "moment 6"))
        for key in "Space", "ArrowDown", "ArrowRight", "Space", "Enter":
            page.keyboard.press(key)
        page.keyboard.type("Bob\n")
        expect(notice(page)).to_contain_text("Bob")
        assert names(home) == [None, "Bob", None, None, None, "Bob"]
        tick(page, "moment 5").click()
        tick(page, "moment 3").click(modifiers=["Shift"])
        expect(page.locator(".choice")).to_contain_text("3 chosen")


def test_a_wrong_face_is_taken_out_of_a_group_before_it_is_named(album, page):
    faces = seen(BOB, 0.3), seen(BOB, 0.85, quality=0.4), seen(BOB, 0.3)
    with album({f"{n}.jpg": [view] for n, view in enumerate(faces)}) as home:
        show(page, home, "library/group/1")
        tick(page, "moment 2").click()
        expect(page.locator(".choice")).to_contain_text("2 of 3")
        assert fits(page)
        page.get_by_label("Who is this?").fill("Bob")
        press(page, "Save")
        expect(notice(page)).to_contain_text("Bob")
        assert names(home) == ["Bob", None, "Bob"]


@pytest.mark.every_browser
def test_is_this_ann_shows_the_likeliest_first_and_each_grid_reaches_further(album, page):
    older, sister, nearer = (seen(ANN, distance, towards) for distance, towards in ((1.22, 1), (1.2, 2), (1.18, 3)))
    faces = older, sister, nearer, blend(older, seen(DI, 0), 0.815)
    with album({f"{n}.jpg": [view] for n, view in enumerate(faces)}) as home:
        show(page, home, "library/person/1")
        page.get_by_role("link", name="Is this Ann? 3 to check").click()
        expect(page.locator(".tile small[title]")).to_have_text(["2.jpg", "1.jpg", "0.jpg"])
        page.locator(".tile label").nth(1).click()
        assert fits(page)
        press(page, "Yes, Ann")
        expect(notice(page)).to_contain_text("Ann")
        assert names(home)[:3] == ["Ann", None, "Ann"]
        expect(page.locator(".tile small[title]")).to_have_text(["3.jpg"])
        press(page, "None")
        press(page, "None is Ann")
        expect(page.get_by_role("heading", name="Nothing is left to check")).to_be_visible()
        press(notice(page), "Undo")
        expect(page.locator(".tile small[title]")).to_have_text(["3.jpg"])


def test_a_search_by_name_company_and_period_is_in_the_address(album, page):
    with album({"a.jpg": [seen(ANN), seen(BOB)], "b.jpg": [seen(ANN)], "c.jpg": [seen(ANN)]}) as home:
        for recording, date in (1, "2019-07-14"), (2, "2021"):
            home.client.post(f"/internal/library/recordings/{recording}/date", json={"date": date}).raise_for_status()
        home.add("Zoë", seen(BOB, 0))
        show(page, home, "library")
        page.get_by_role("searchbox").fill("zoe")
        expect(page.locator(".cast strong")).to_have_text(["Zoë"])
        page.get_by_role("searchbox").fill("2019")
        page.get_by_role("link", name="All moments of 2019").click()
        expect(page.locator(".tile strong")).to_have_text(["Ann", "Zoë"])

        go(page, "People")
        page.get_by_role("link", name="Ann").click()
        page.get_by_role("link", name="In the library").click()
        years, days = page.locator(".moments h2"), page.locator(".tile strong")
        expect(years).to_have_count(3)
        page.get_by_label("With", exact=True).select_option(label="Zoë")
        expect(days).to_have_text(["14 Jul 2019"])
        assert fits(page)
        press(page, "With Zoë: remove")
        page.get_by_label("Without", exact=True).select_option(label="Zoë")
        expect(years).to_have_count(2)
        for typed, shown in ("May", "is not a date"), ("2021", "1 Jan 2021"):
            page.get_by_label("To", exact=True).fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator("main")).to_contain_text(shown)
        page.get_by_role("link", name="References and visits").click()
        expect(page.get_by_role("heading", name="References")).to_be_visible()
        page.go_back()
        expect(years).to_have_text(["2021"])
        assert len(home.get("/api/moments", name="Ann", without="Zoë")) == 2


def test_a_date_that_is_only_the_last_change_says_so_and_can_be_set_for_the_folder(album, page):
    with album({"a.jpg": [seen(ANN)], "b.jpg": [seen(ANN)]}) as home:
        show(page, home, "library/person/1")
        expect(page.locator(".tile").first).to_contain_text("Changed")
        page.get_by_role("button", name="a.jpg").click()
        page.get_by_role("button", name="Set the date").click()
        page.get_by_label("Date", exact=True).fill("1965-06")
        page.get_by_label("For every file").check()
        press(page, "Save")
        expect(page.locator(".tile strong")).to_have_text(["1 Jun 1965"] * 2)


@pytest.mark.parametrize("by", ["finger", "keyboard"])
def test_a_missed_face_is_marked_and_named(tmp_path, reader, device, by):
    page = device(viewport=PHONE, has_touch=True)
    stock(tmp_path, COLLINS)
    (face,) = find_faces(reader.detector, picture := read_photo(COLLINS))
    with household(tmp_path / "store", reader) as home:
        show(page, home, "library/faceless")
        page.get_by_role("button", name=COLLINS.name).click()
        press(page, "Mark a missed face")
        sheet, box = page.locator(".sheet").bounding_box(), face.box
        if by == "finger":
            scale, touch = sheet["width"] / picture.shape[1], page.context.new_cdp_session(page)
            corners = [
                {"x": sheet["x"] + scale * (box.x + n * box.width), "y": sheet["y"] + scale * (box.y + n * box.height)}
                for n in (0, 1)
            ]
            for kind, points in ("Start", corners[:1]), ("Move", corners[1:]), ("End", []):
                touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
            assert fits(page)
            press(page, "Add this face")
        else:
            for key in ["ArrowLeft"] * 40 + ["Shift+ArrowDown", "Enter"]:
                page.keyboard.press(key)
        expect(page.get_by_role("dialog").get_by_label("Name")).to_be_focused()
        page.keyboard.type("Eileen\n")
        expect(notice(page)).to_contain_text("Eileen")
        (moment,) = home.get("/api/moments", name="Eileen")
        assert moment["box"][0] == pytest.approx(box.x if by == "finger" else 0, abs=5)
