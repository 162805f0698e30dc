"""The page under a finger, on a small screen."""

import itertools

import pytest
from playwright.sync_api import expect

from tests.cast import face
from tests.library.shelf import ANN, BOB, seen, track
from tests.material import COLLINS
from tests.media.footage import encode, numbered
from tests.web import household as people
from tests.web.household import household
from tests.web.page.steps import PHONE, name_card, notice, press, show, stock

LONG_NAME = "Maximiliana Wolfeschlegel"


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    return page


def overlap(one, other):
    return all(
        one[at] < other[at] + other[size] and other[at] < one[at] + one[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def too_small(page):
    """A link in a sentence is as high as its line, and a box or a bar as large as its face or its moment."""
    controls = page.locator(
        "button:not(.mark, .bar), select, input:not(.unseen, .tick), summary, .bars, a:not(p:not(.row) a)"
    )
    return controls.evaluate_all(
        """all => all.filter((each) => {
          const { width, height } = each.getBoundingClientRect();
          return width && Math.min(width, height) < 43.9;
        }).map((each) => each.outerHTML)"""
    )


def cut_off(names):
    assert names.count()
    return names.evaluate_all("all => all.filter((each) => each.scrollWidth > each.clientWidth + 1).length")


def test_every_control_is_44_pixels_each_way_and_the_notice_leaves_the_list_clear(watched, camera, phone):
    watched.recognize(people.COLLINS, camera="bell")
    camera.showing = (people.HOPPER,)
    show(phone, watched)
    phone.locator(".present button").click()
    assert not too_small(phone)
    name_card(phone.get_by_role("dialog"), "Grace")
    expect(notice(phone)).to_contain_text("That is Grace.")
    assert not overlap(notice(phone).bounding_box(), phone.locator(".live > section").bounding_box())
    assert not too_small(phone)
    press(phone, "Dismiss")
    for address, shown in [
        ("review", "Who is this?"),
        ("people", "1 reference"),
        ("people/1", "References"),
        ("why", "This face"),
        ("history", "bell"),
        ("actions", "That is Grace."),
        ("settings", "Sign out"),
    ]:
        show(phone, watched, address)
        expect(phone.locator("main")).to_contain_text(shown, use_inner_text=True)
        assert not too_small(phone), address


def test_history_begins_on_the_first_screen_and_breaks_no_name_in_mid_word(made_up, phone):
    made_up.ask(lambda roster: roster.set_retention(100_000, 100_000))
    for number, name in enumerate([*"ABCDEFGHIJKLMN", LONG_NAME]):
        made_up.file(face(number, 0.1), 1.75e9 + 60 * number, person=made_up.add(name, face(number)))
    show(phone, made_up, "history?day=2025-06-15")
    name = phone.locator("tbody strong").first
    expect(name).to_have_text(LONG_NAME)
    expect(phone.locator("tbody tr").nth(1)).to_be_in_viewport(ratio=1)
    assert name.evaluate("name => name.getClientRects().length") == 1
    assert not cut_off(phone.locator(".timeline bdi"))
    assert not too_small(phone)


def test_a_portrait_clip_fills_the_width_and_a_tap_near_a_short_bar_chooses_it(tmp_path, reader, phone):
    film = encode(tmp_path / "a.mp4", [numbered(number, (90, 160)) for number in range(600)], fps=1)
    stock(tmp_path, film, track(seen(ANN), 2, 3), track(seen(ANN), 400, 401), track(seen(BOB), 598, 599))
    with household(tmp_path / "store", reader) as home:
        home.ask(lambda roster: roster.rename(1, LONG_NAME))
        show(phone, home, "library")
        expect(phone.locator(".cast strong").first).to_have_text(LONG_NAME)
        assert not cut_off(phone.locator(".cast strong"))
        assert not too_small(phone)
        phone.get_by_role("link", name=LONG_NAME).click()
        phone.get_by_role("button", name="a.mp4").first.click()
        video = phone.locator("video")
        expect(video).to_have_js_property("videoWidth", 90)
        shown = video.bounding_box()
        assert shown["width"] > 0.85 * PHONE["width"]
        assert shown["height"] / shown["width"] == pytest.approx(16 / 9, abs=0.01)
        assert not too_small(phone)

        lane = phone.locator(".bars").first
        lane.click(position={"x": lane.bounding_box()["width"] * 2 / 3 - 20, "y": 3})
        expect(phone.locator(".caption")).to_contain_text("6:40 to 6:41")
        assert not cut_off(phone.locator(".lanes > bdi"))
        assert not too_small(phone)


@pytest.mark.every_browser
def test_the_names_in_a_group_photo_are_all_readable_and_none_lies_on_another(tmp_path, reader, phone):
    (path := tmp_path / "a.jpg").write_bytes(COLLINS.read_bytes())
    stock(tmp_path, path, *(track(seen(ANN + number), end=0, x=85 * number) for number in range(6)))
    with household(tmp_path / "store", reader) as home:
        home.ask(lambda roster: roster.rename(1, LONG_NAME))
        show(phone, home, "library/person/1")
        phone.get_by_role("button", name="a.jpg").click()
        expect(phone.locator(".photo .mark")).to_have_count(6)
        labels = [each.bounding_box() for each in phone.locator(".mark bdi:visible").all()]
        assert labels
        assert not any(overlap(*pair) for pair in itertools.combinations(labels, 2))
        expect(phone.locator(".chip")).to_have_text([LONG_NAME, *(f"Group {number}" for number in range(2, 7))])
        phone.locator(".chip").nth(1).click()
        expect(phone.locator(".caption")).to_have_text("Group 2")
        assert not too_small(phone)
