"""When somebody was last here, in a browser whose time zone is not the server's."""

from datetime import datetime
from zoneinfo import ZoneInfo

import cv2
import pytest
from playwright.sync_api import expect

from app.media.files.photos import encode_jpeg
from tests.cast import face
from tests.web.household import HOPPER, picture
from tests.web.page.steps import download, go, hurry, press, show


def at(text, zone="Europe/Berlin", fold=0):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone), fold=fold).timestamp()


@pytest.fixture
def diary(made_up):
    """It keeps everything, whatever today's date is."""
    made_up.ask(lambda roster: roster.set_retention(100_000, 100_000))
    return made_up


def column(page, number):
    return page.locator(f"tbody td:nth-child({number})")


def test_a_visit_across_midnight_is_on_both_days_with_its_dates(diary, page):
    ann = diary.add("Ann", face(1))
    diary.file(face(1, 0.1), at("2025-06-10 23:50"), 20 * 60, ann)
    diary.file(face(1, 0.1), at("2025-06-12 00:00"), 60, ann)
    show(page, diary, "history?day=2025-06-10")
    for day in "10", "11":
        expect(page.locator("caption")).to_have_text(f"1 visit on {day} Jun 2025")
        expect(page.locator("tbody td")).to_have_text(
            ["Ann", "door", "10 Jun, 23:50", "11 Jun, 00:10", "20 min", "Correct"]
        )
        press(page, "Next day")
    expect(column(page, 3)).to_have_text(["00:00"])


def test_days_of_23_and_25_hours_hold_their_own_visits_and_the_csv_agrees(diary, page):
    ann = diary.add("Ann", face(1))
    starts = [
        at(f"2025-{text}") for text in ("03-30 01:50", "03-30 23:30", "03-31 00:30", "10-26 00:10", "10-26 23:30")
    ]
    for start in *starts, at("2025-10-26 02:30"), at("2025-10-26 02:30", fold=1):
        diary.file(face(1, 0.1), start, 20 * 60, ann)
    show(page, diary, "history?day=2025-03-30")
    expect(column(page, 3)).to_have_text(["23:30", "01:50"])
    expect(column(page, 4)).to_have_text(["23:50", "03:10"])
    expect(column(page, 5)).to_have_text(["20 min", "20 min"])

    page.get_by_label("Day", exact=True).fill("2025-10-26")
    expect(column(page, 3)).to_have_text(["23:30", "02:30 CET", "02:30 CEST", "00:10"])
    expect(page.locator(".ticks small")).to_have_text(["00:00", "06:00", "12:00", "18:00"])
    lefts = page.locator(".lane i").evaluate_all("bars => bars.map((bar) => parseFloat(bar.style.left))")
    assert lefts == pytest.approx([100 * hours / 25 for hours in (24.5, 3.5, 2.5, 1 / 6)], abs=0.01)

    expect(page.get_by_text("Times are in Europe/Berlin")).to_be_visible()
    name, rows = download(page)
    assert name == "familiar-history-Europe-Berlin.csv"
    assert (rows[0]["start"], rows[0]["end"]) == ("2025-03-30T01:50:00+01:00", "2025-03-30T03:10:00+02:00")
    assert [row["start"] for row in rows[4:6]] == ["2025-10-26T02:30:00+02:00", "2025-10-26T02:30:00+01:00"]


def test_a_page_that_is_left_open_moves_on_at_its_own_midnight(diary, device):
    zone = "Asia/Kolkata"  # Browsers report it by an old name, which not every system knows.
    diary.file(face(9), at("2025-06-10 23:00", zone))
    page = device(timezone_id=zone)
    page.clock.set_fixed_time(at("2025-06-10 23:59", zone))
    show(page, diary, "history")
    expect(column(page, 3)).to_have_text(["23:00"])
    assert download(page)[1][0]["start"] == "2025-06-10T23:00:00+05:30"
    page.clock.set_fixed_time(at("2025-06-11 00:01", zone))
    hurry(page)
    expect(page.get_by_label("Day", exact=True)).to_have_value("2025-06-11")
    press(page, "Go to 10 Jun 2025")
    expect(column(page, 3)).to_have_text(["23:00"])


def test_a_search_tells_when_she_was_last_here_and_the_place_survives_back_and_a_reload(diary, page):
    zoe = diary.add("Zoë", face(1))
    for day in range(1, 31):
        diary.file(face(1, 0.1), at(f"2025-06-{day:02} 08:00"), 60, zoe)
    group = diary.file(face(9), at("2025-06-03 09:00"))
    show(page, diary, "history")
    page.get_by_label("Day", exact=True).fill("2025-06-03")
    unknown = page.get_by_role("link", name="Unknown")
    expect(unknown.locator("img")).not_to_have_js_property("naturalWidth", 0)
    unknown.click()
    expect(page.get_by_role("article")).to_contain_text(f"Group {group} ")
    page.go_back()
    expect(column(page, 1)).to_have_text(["Unknown", "Zoë"])

    page.get_by_label("Find a person").fill("zoe")
    expect(page.locator(".people")).to_contain_text("Last seen 30 Jun 2025, 08:01")
    expect(column(page, 1)).to_have_count(30)
    page.evaluate("scrollTo(0, 700)")
    go(page, "People")
    expect(page.get_by_role("heading", name="People")).to_be_in_viewport()
    for coming_back in page.go_back, page.reload:
        coming_back()
        expect(page.get_by_label("Find a person")).to_have_value("zoe")
        expect(page.locator("html")).to_have_js_property("scrollTop", 700)
    page.get_by_label("Find a person").fill("")
    expect(page.get_by_label("Day", exact=True)).to_have_value("2025-06-03")


@pytest.mark.every_browser
def test_a_date_can_be_typed_while_the_page_refreshes(diary, device):
    diary.file(face(9), at("2026-12-26 12:00"))
    page = device(locale="en-US", timezone_id="Europe/Berlin")
    show(page, diary, "history?day=2025-03-04")
    picker = page.get_by_label("Day", exact=True)
    expect(picker).to_have_value("2025-03-04")
    picker.focus()
    for digit in "12262026":
        with page.expect_response("**/visits?*"):
            page.keyboard.press(digit)
            hurry(page)
    expect(picker).to_have_value("2026-12-26")
    expect(page.locator("caption")).to_have_text("1 visit on Dec 26, 2026")


def test_all_visits_of_ann_are_not_joannas(diary, page):
    ann, joanna = diary.add("Ann", face(1)), diary.add("Joanna", face(2))
    diary.file(face(1, 0.1), person=ann)
    diary.file(face(2, 0.1), person=joanna)
    show(page, diary, f"people/{ann}")
    page.get_by_role("link", name="All visits").click()
    expect(column(page, 1)).to_have_text(["Ann"])
    expect(page.locator(".people strong")).to_have_text(["Ann"])


def test_a_visit_with_no_face_says_why(home, page):
    tiny = cv2.resize(picture(HOPPER), None, fx=0.16, fy=0.16, interpolation=cv2.INTER_AREA)
    home.client.post("/api/recognize", data={"camera": "bell"}, files={"photo": encode_jpeg(tiny, 95)})
    show(page, home, "history?find=unknown")
    expect(column(page, 1)).to_contain_text(["too small or unclear to keep"])
    home.ask(lambda roster: roster.set_retention(keep_strangers=0))
    expect(column(page, 1)).to_contain_text(["The face is not kept"])
