"""Answering cards, and taking answers back."""

import time

import pytest
from playwright.sync_api import expect

from tests.cast import face
from tests.web.page.steps import go, hurry, name_card, notice, press, show


def card(page, group):
    return page.get_by_role("article").filter(has_text=f"Group {group} ·")


@pytest.mark.every_browser
def test_a_suggestion_is_rejected_ignored_and_confirmed_with_undo_between(made_up, page):
    grace, group = made_up.add("Grace", face(1)), made_up.file(face(9))
    made_up.loop.call(
        lambda engine: engine.store.groups.hint(group, grace) or engine.store.groups.suggest(group, grace)
    )
    show(page, made_up, "review")
    question = page.get_by_role("article").get_by_role("heading")
    expect(question).to_have_text("Is this Grace?")
    for answer, outcome in ("No", ["Who is this?"]), ("Ignore", []):
        press(page, answer)
        expect(question).to_have_text(outcome)
        assert page.evaluate("document.activeElement !== document.body")
        press(page, "Undo")
        expect(question).to_have_text("Is this Grace?")
    press(page, "Yes")
    expect(question).to_have_count(0)
    assert [each["name"] for each in made_up.visits()] == ["Grace"]


def test_undo_on_one_device_takes_back_its_own_answer_and_says_so_beforehand(made_up, page, device):
    first, second, third = (made_up.file(face(person)) for person in (7, 8, 9))
    phone = device()
    for each in page, phone:
        show(each, made_up, "review")
    press(card(page, third), "Ignore")
    name_card(card(page, first), "Ann")
    expect(notice(page)).to_contain_text("Ann will no longer be listed")
    notice(page).hover()  # It stays for as long as the pointer is on it.
    name_card(card(phone, second), "Bob")
    expect(notice(phone)).to_contain_text("is Bob")

    press(page, "Undo")
    expect(card(page, first)).to_be_visible()
    assert made_up.names() == ["Bob"]
    press(page, "Redo")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert made_up.names() == ["Ann", "Bob"]

    go(phone, "Recent actions")
    expect(phone.locator(".actions strong")).to_contain_text(["is Bob", "is Ann", "is ignored"])
    phone.get_by_label("Show").select_option("Ignored visitors")
    expect(phone.locator(".actions img")).to_have_count(1)
    phone.locator(".actions button").press("Enter")
    expect(phone.locator(".actions button")).to_have_text("Redo")
    expect(phone.locator(".actions button")).to_be_focused()
    assert (made_up.names(), [group["id"] for group in made_up.groups()]) == (["Ann", "Bob"], [third])


def test_all_of_seventy_cards_can_be_reached_newest_first_too_and_new_ones_move_none(made_up, page):
    began = time.time() - 9000
    groups = [made_up.file(face(10 + number), began + 60 * number) for number in range(70)]
    made_up.file(face(10, 0.1), began + 30)
    show(page, made_up, "review")
    cards = page.get_by_role("article")
    expect(cards).to_have_count(70)
    expect(cards.first).to_contain_text("2 visits")
    page.get_by_label("Order").select_option("Newest first")
    expect(cards.last).to_contain_text("2 visits")
    page.reload()
    expect(cards.first).to_contain_text(f"Group {groups[-1]} ")

    newest = made_up.file(face(99), time.time() - 10)
    hurry(page)
    expect(cards.last).to_contain_text(f"Group {newest} ")
    press(page, "Sort in new groups")
    expect(cards.first).to_contain_text(f"Group {newest} ")


def test_a_card_stays_with_its_text_while_it_is_typed_in(made_up, page):
    ann, typed_in, other = made_up.add("Ann", face(1)), made_up.file(face(8)), made_up.file(face(9))
    show(page, made_up, "review")
    field = card(page, typed_in).get_by_label("Name")
    field.press_sequentially("Gra")
    made_up.loop.call(lambda engine: engine.store.groups.suggest(typed_in, ann))
    hurry(page)
    expect(card(page, typed_in)).to_contain_text("Is this Ann?")

    made_up.ask(lambda roster: [roster.ignore_group(group) for group in (typed_in, other)])
    hurry(page)
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.get_by_text("answered elsewhere")).to_be_visible()
    expect(field).to_have_value("Gra")
    expect(field).to_be_focused()
    press(page, "Close")
    expect(page.get_by_text("Nothing to review")).to_be_visible()


def test_with_no_history_kept_a_card_counts_no_visits_and_the_dialog_says_what_stays(made_up, page):
    made_up.file(face(9))
    show(page, made_up, "history")
    press(page, "Keep for…")
    expect(page.get_by_role("dialog")).to_contain_text("each face of which you said “not this person”")
    page.get_by_label("Days to keep visits").fill("0")
    press(page, "Save")
    expect(page.get_by_text("Visits are not kept.")).to_be_visible()
    go(page, "Review")
    expect(page.get_by_role("article")).to_contain_text("Who is this?")
    expect(page.get_by_role("article")).not_to_contain_text("visit")


def test_undo_is_one_key_away_among_many_groups_and_keeps_its_button_after_a_failure(made_up, page):
    first, *_ = (made_up.file(face(10 + number)) for number in range(12))
    show(page, made_up, "review")
    card(page, first).get_by_label("Name").press_sequentially("Ann\n")
    expect(notice(page)).to_contain_text("Ctrl+Z")
    page.route("**/undo", lambda route: route.abort(), times=1)
    page.keyboard.press("Control+z")
    expect(notice(page)).to_contain_text("does not answer")
    expect(notice(page).get_by_role("button", name="Undo")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(card(page, first)).to_be_visible()
    assert made_up.names() == []
    page.keyboard.press("Control+Shift+z")
    expect(card(page, first)).to_have_count(0)

    typed = page.get_by_label("Name").first
    typed.press_sequentially("Bob")
    page.keyboard.press("Control+z")
    expect(typed).not_to_have_value("Bob")
    assert made_up.names() == ["Ann"]


def test_an_undo_that_would_be_refused_is_not_offered(made_up, page):
    ann, bob = made_up.add("Ann", face(1)), made_up.add("Bob", face(2))
    made_up.ask(lambda roster: roster.merge(ann, bob))
    show(page, made_up, "actions")
    undo = page.locator(".actions").get_by_role("button")
    expect(undo).to_have_count(1)
    made_up.add("Ann", face(3))
    expect(undo).to_have_count(0)
    expect(page.locator(".actions small").last).to_contain_text("Ann")


def test_naming_a_group_that_looks_nothing_like_the_person_asks_first(made_up, page):
    made_up.add("Ann", face(1))
    made_up.file(face(9))
    show(page, made_up, "review")
    name_card(page.get_by_role("article"), "Ann")
    expect(page.get_by_role("dialog")).to_contain_text("looks nothing like Ann")
    expect(page.get_by_role("dialog").locator("img")).not_to_have_js_property("naturalWidth", 0)
    press(page, "Back")
    assert len(made_up.groups()) == 1
    press(page, "Save")
    press(page, "It is Ann")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert [each["name"] for each in made_up.visits()] == ["Ann"]
