import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.outputs import fonts, right_to_left
from app.outputs.canvas import AMBER, BACKGROUND, PEOPLE, WHITE, colour_of
from app.outputs.drawing import annotate, colours_in_view
from app.outputs.text import render
from app.visits.results import Sighting
from tests.material import font
from tests.outputs.examples import GREY, count_of, grey_frame

BOX = (200, 200, 100, 120)


def drawn(name=None, box=BOX, size=(640, 480), **fields):
    return annotate(grey_frame(*size), [Sighting(1, box, name, 0.93, person=1, **fields)])


def test_it_draws_on_a_copy_and_leaves_the_face_clear():
    frame = grey_frame()
    picture = annotate(frame, [Sighting(1, BOX, "Ann", 0.93, person=1)])
    assert (frame.picture.bgr == GREY).all()
    assert tuple(picture[260, 200]) == tuple(picture[260, 299]) == colour_of(1)
    assert (picture[205:315, 205:295] == GREY).all()


def test_a_suggestion_has_none_of_the_persons_colour():
    picture = drawn(suggestion="Ann")
    assert (count_of(colour_of(1), picture), bool(count_of(AMBER, picture))) == (0, True)


def test_each_reason_is_shown():
    assert len({drawn(reason=reason).tobytes() for reason in (None, "small", "dark", "turned", "no match")}) == 5
    assert len({drawn(suggestion="Ann", reason=reason).tobytes() for reason in ("dark", "no match", "picture")}) == 2


def test_the_colours_are_far_apart_to_the_eye():
    (lab,) = cv2.cvtColor(np.array([[*PEOPLE, AMBER, WHITE]], np.float32) / 255, cv2.COLOR_BGR2Lab)
    assert min(np.linalg.norm(one - other) for one, other in combinations(lab, 2)) > 30


@given(st.lists(st.integers(1, 500), min_size=1, max_size=len(PEOPLE), unique=True))
def test_people_in_view_never_share_a_colour_and_the_first_keeps_their_own(people):
    colours = colours_in_view(Sighting(track, BOX, "A", 1, person=person) for track, person in enumerate(people))
    assert (len(set(colours.values())), colours[people[0]]) == (len(people), colour_of(people[0]))


@pytest.mark.parametrize("name", ["Ann", "W" * 200])
@pytest.mark.parametrize("corner", [(-30, -30), (600, -30), (-30, 440), (600, 440)])
def test_the_whole_label_is_inside_the_picture(name, corner):
    assert count_of(BACKGROUND, drawn(name, (*corner, 100, 120))) == count_of(BACKGROUND, drawn(name))


def test_the_labels_of_neighbours_do_not_cover_each_other():
    pair = [Sighting(1, (200, 200, 50, 60), "Annabel Lee", 0.9), Sighting(2, (260, 200, 50, 60), "Bob", 0.9)]
    apart = sum(count_of(BACKGROUND, annotate(grey_frame(), [face])) for face in pair)
    assert count_of(BACKGROUND, annotate(grey_frame(), pair)) == apart


@pytest.mark.parametrize("size", [(160, 120), (1280, 720), (3840, 2160)])
def test_labels_grow_with_the_picture(size):
    rows = (drawn("Ann", (20, 20, 50, 50), size) == BACKGROUND).all(axis=-1).any(axis=1).sum()
    assert max(16, size[1] / 30) <= rows <= size[1] / 6


@pytest.mark.parametrize("name", ["山田太郎", "김민수", "Ελένη", "Nguyễn", "محمد", "שרה", "कमल", "สมชาย"])
def test_every_script_has_its_own_letters(name):
    font("NotoSans-Regular", "fonts-noto-core fonts-noto-cjk")
    font("NotoSansCJK-Regular", "fonts-noto-cjk")
    letters = {render(letter, 20, 100).tobytes() for letter in name}
    assert len(letters) == len(set(name))
    assert render("\U0010fffd", 20, 100).tobytes() not in letters


def test_decomposed_accents_are_drawn_as_composed_ones():
    assert np.array_equal(render(unicodedata.normalize("NFD", "Nguyễn"), 20, 200), render("Nguyễn", 20, 200))


def test_hebrew_starts_at_the_right():
    font("NotoSansHebrew-Regular", "fonts-noto-core")
    # The first letter, lamed, is the only one that rises above the others.
    ink = render("להה", 40, 200) > 128
    top_row = ink[ink.any(axis=1)][0]
    assert np.flatnonzero(top_row).min() > ink.shape[1] / 2


def test_arabic_is_joined_and_reversed_without_a_shaping_library():
    names = [unicodedata.name(letter).removeprefix("ARABIC LETTER ") for letter in right_to_left.as_drawn("سارة")]
    assert names == ["TEH MARBUTA", "REH", "ALEF FINAL FORM", "SEEN INITIAL FORM"]


def test_a_machine_without_fonts_still_draws_names_and_says_once_what_to_install(monkeypatch, caplog):
    fonts._ask_for.cache_clear()
    monkeypatch.setattr(fonts, "_installed", dict)
    monkeypatch.setattr("app.outputs.text.font_for", fonts.font_for.__wrapped__)
    assert len({render(letter, 20, 100).tobytes() for letter in "Abc"}) == 3
    assert not caplog.messages
    for name in "山田 93%", "山田 94%", "สมชาย":
        render(name, 20, 200)
    assert [message.split()[-1] for message in caplog.messages] == ["fonts-noto-cjk", "fonts-noto-core"]


@given(
    st.text(st.characters(), max_size=30),
    st.tuples(st.integers(-200, 400), st.integers(-200, 400), st.integers(0, 500), st.integers(0, 500)),
    st.tuples(st.integers(1, 300), st.integers(1, 300)),
)
def test_any_text_box_and_size_can_be_drawn(text, box, size):
    assert drawn(text, box, size).shape == drawn(None, box, size, suggestion=text).shape == (size[1], size[0], 3)


def test_threads_draw_the_same_as_one():
    names = [f"Zoë 山田 {number}" for number in range(60)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda name: render(name, 17, 300), names))
    assert all(np.array_equal(ink, render(name, 17, 300)) for name, ink in zip(names, together, strict=True))
