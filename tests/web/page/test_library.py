"""The Library screen and its routes, with made-up tracks in real files."""

import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from app.library.catalogue import Stamp
from app.library.library import Library
from app.store.store import Store
from tests.library.shelf import ANN, BOB, CY, DI, seen, track
from tests.material import COLLINS
from tests.media.footage import encode, numbered
from tests.web.household import household, photo
from tests.web.page.steps import go, name_card, notice, press, show, stock

SECONDS = 60


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    """Each frame shows its number, two to a second."""
    folder = tmp_path_factory.mktemp("films")
    plain = encode(folder / "plain.mp4", 2 * SECONDS, fps=2, sound="aac")
    return {"plain": plain, "old": encode(folder / "<b>old.avi", 2 * SECONDS, "mpeg4", fps=2, sound="mp2")}


def stock_film(folder, path):
    stock(folder, path, track(seen(DI, 0.2), 2, 5), track(seen(ANN, 0.9), 40, 45), track(seen(DI, 0.2), 50, 55))


def showing(page, first, last):
    """Waits until it plays a frame of these seconds, as told by the number in the picture, at the right time."""
    page.wait_for_function(
        """([first, last]) => {
          const [video, canvas] = [document.querySelector("video"), new OffscreenCanvas(10, 10).getContext("2d")];
          if (!video || video.readyState < 2 || video.seeking) return false;
          canvas.drawImage(video, 0, 0, 10, 10);
          const bits = [...Array(10).keys()].map((bit) => (canvas.getImageData(bit, 9, 1, 1).data[1] > 128) << bit);
          const shown = bits.reduce((a, b) => a + b) / 2;
          return first <= shown && shown <= last && Math.abs(shown - video.currentTime) < 0.7;
        }""",
        arg=[first, last],
    )


@pytest.mark.parametrize(("film", "route"), [("plain", "video"), ("old", "converted")])
@pytest.mark.every_browser
def test_a_moment_plays_from_its_start_and_the_timeline_jumps(tmp_path, reader, films, page, film, route):
    stock_film(tmp_path, films[film])
    with household(tmp_path / "store", reader) as home:
        show(page, home, "library/person/1")
        with page.expect_response(lambda answer: f"/{route}" in answer.url and answer.ok):
            page.get_by_role("button", name=films[film].name).click()
        showing(page, 40, 50)
        press(page, "Group 1, 0:02 to 0:05")
        showing(page, 2, 12)
        press(page, "Group 1, 0:50 to 0:55")
        showing(page, 50, 60)
        assert page.locator("video").evaluate("video => video.webkitAudioDecodedByteCount ?? video.mozHasAudio")
        assert page.locator("video").evaluate("video => video.src").startswith("blob:") == (route == "converted")
        press(page, "Close")


def test_a_paused_conversion_holds_no_connection_and_plays_on_past_the_seam(tmp_path, reader, page):
    """Noise makes the rest of the film larger than the buffers between server and page."""
    noise = np.random.default_rng(0).integers(0, 256, (7, 384, 640, 3), np.uint8)
    frames = [np.vstack([noise[number % 7], numbered(number, (640, 480))[384:]]) for number in range(4 * SECONDS)]
    stock_film(tmp_path, encode(tmp_path / "long.avi", frames, "mpeg4", fps=2, sound="mp2"))
    with household(tmp_path / "store", reader) as home:
        show(page, home, "library/group/1")
        page.get_by_role("button", name="long.avi").first.click()
        showing(page, 2, 12)
        video = page.locator("video")
        with page.expect_event("requestfailed", lambda request: "/converted" in request.url):
            video.evaluate("video => video.pause()")
        seam = video.evaluate("video => video.buffered.end(0)")
        video.evaluate("video => { video.playbackRate = 8; video.play(); }")
        page.wait_for_function("seam => document.querySelector('video').currentTime > seam + 2", arg=seam)
        video.evaluate("video => video.pause()")
        showing(page, seam, 2 * SECONDS)
        assert video.evaluate("video => video.buffered.length") == 1


def test_naming_a_group_and_not_this_person_with_undo(tmp_path, reader, films, page):
    stock_film(tmp_path, films["plain"])
    with household(tmp_path / "store", reader) as home:
        show(page, home)
        go(page, "Library")
        cast = page.locator(".cast strong")
        expect(cast).to_have_text(["Ann", "Group 1"])
        cast.last.click()
        expect(page.locator(".moments img")).to_have_count(2)
        page.get_by_label("Who is this?").fill("<i>Bob")
        press(page, "Save")
        expect(cast).to_have_text(["<i>Bob", "Ann"])
        cast.last.click()
        page.get_by_role("button", name="plain.mp4").click()
        press(page, "Not Ann")
        press(page, "That really is Ann")
        expect(page.get_by_role("heading", name="No moments")).to_be_visible()
        press(notice(page), "Undo")
        page.get_by_role("button", name="plain.mp4").click()
        name_card(page.get_by_role("dialog"), "Cy")
        expect(notice(page)).to_contain_text("That is Cy.")
        assert [moment["name"] for moment in home.get("/api/moments")] == ["<i>Bob", "Cy", "<i>Bob"]


def test_a_photo_is_shown_with_its_faces_and_a_file_that_has_gone_says_so(tmp_path, reader, page):
    (path := tmp_path / "a.jpg").write_bytes(COLLINS.read_bytes())
    stock(tmp_path, path, track(seen(ANN), end=0), track(seen(BOB), end=0, x=200))
    with household(tmp_path / "store", reader) as home:
        show(page, home, "library/person/1")
        page.get_by_role("button", name="a.jpg").click()
        expect(page.locator(".photo .mark")).to_have_text(["Ann", "Group 2"])
        press(page, "Close")
        path.write_text("Something else")
        page.get_by_role("button", name="a.jpg").click()
        expect(page.get_by_role("dialog")).to_contain_text("has been moved or changed")
        assert home.client.get("/internal/library/recordings/1/video").status_code == 404


def test_naming_a_group_or_a_moment_that_looks_nothing_like_the_person_asks_first(tmp_path, reader, films, page):
    stock_film(tmp_path, films["plain"])
    with household(tmp_path / "store", reader) as home:
        show(page, home, "library/group/1")
        page.get_by_label("Who is this?").fill("Ann")
        press(page, "Save")
        expect(page.get_by_role("dialog")).to_contain_text("looks nothing like Ann")
        press(page, "Back")
        page.get_by_role("button", name="plain.mp4").first.click()
        name_card(page.get_by_role("dialog"), "Ann")
        press(page, "Back")
        assert [moment["name"] for moment in home.get("/api/moments")] == [None, "Ann", None]
        press(page, "Save")
        press(page, "It is Ann")
        expect(notice(page)).to_contain_text("is Ann")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert home.get("/api/moments")[0]["name"] == "Ann"


def test_an_open_page_and_its_player_notice_a_disk_going_and_coming_back(tmp_path, reader, films, page):
    (disk := tmp_path / "disk").mkdir()
    stock_film(tmp_path, shutil.copy(films["plain"], disk / "a.mp4"))
    with household(tmp_path / "store", reader) as home:
        show(page, home, "library/person/1")
        page.get_by_role("button", name="a.mp4").click()
        showing(page, 40, 60)
        disk.rename(away := tmp_path / "away")
        expect(page.get_by_role("alert")).to_contain_text("not plugged in")
        expect(page.locator(".moments")).to_contain_text("missing")
        away.rename(disk)
        showing(page, 40, 60)
        expect(page.get_by_role("alert")).to_have_count(0)
        expect(page.locator(".moments")).not_to_contain_text("missing")


def test_the_player_follows_a_rename_a_merge_and_forgetting_on_another_device(tmp_path, reader, films, page):
    stock_film(tmp_path, films["plain"])
    with household(tmp_path / "store", reader) as home:
        show(page, home, "library/person/1")
        page.get_by_role("button", name="plain.mp4").click()
        lanes, typed = page.locator(".lanes > bdi"), page.get_by_role("dialog").get_by_label("Name")
        typed.fill("Half a na")
        home.ask(lambda roster: roster.rename(1, "Anna"))
        expect(lanes).to_have_text(["Anna", "Group 1"])
        expect(page.get_by_role("button", name="Not Anna")).to_be_visible()
        cy = home.add("Cy", seen(CY, 0))
        home.ask(lambda roster: roster.merge(1, cy))
        expect(lanes).to_have_text(["Cy", "Group 1"])
        expect(typed).to_have_value("Half a na")
        home.ask(lambda roster: roster.forget(cy))
        expect(lanes).to_have_text(["Group 1"])
        expect(page.get_by_role("dialog")).to_contain_text("no longer in the library")
        assert not re.search("Ann|Cy", page.locator("body").inner_text())
        press(page, "Close")
        expect(notice(page)).to_contain_text("merged or forgotten")


def test_an_empty_library_gives_its_command_and_a_filled_one_lists_its_troubles(tmp_path, reader, page):
    with household(tmp_path / "store", reader) as home:
        show(page, home, "library")
        expect(page.locator("pre")).to_have_text(f"familiar library add FOLDER --store '{tmp_path / 'store'}'")
    (path := tmp_path / "a.jpg").write_bytes(COLLINS.read_bytes())
    (broken := tmp_path / "<b>.jpg").write_text("No picture")
    stock(other := tmp_path / "other", path, track(seen(ANN), end=0))
    with Store(other / "store") as store, Library(store) as library:
        library.catalogue.put_unreadable(broken, Stamp.of(broken), "It is no photo.")
    with household(other / "store", reader) as home:
        show(page, home, "library")
        page.get_by_text("1 file is unreadable").click()
        path.unlink()
        expect(page.locator("summary")).to_have_text("1 file is unreadable and 1 file is missing")
        expect(page.locator(".troubles li")).to_have_text([f"{broken}It is no photo.", f"{path}missing"])


def test_the_api_finds_moments_and_gives_out_only_listed_files_behind_the_guard(tmp_path, reader, films):
    stock_film(tmp_path, films["plain"])
    with household(tmp_path / "store", reader) as home:
        (moment,) = home.get("/api/moments", name="ann", since="2000")
        assert moment.items() >= {"file": str(films["plain"]), "start": 40, "end": 45, "name": "Ann"}.items()
        assert [each["group"] for each in home.get("/api/moments", unknown=True)] == [1, 1]
        assert home.client.post("/api/moments", files={"photo": photo()}).status_code == 422
        assert home.client.post("/api/moments", files={"photo": COLLINS.read_bytes()}).json() == []
        failures = [home.client.get("/api/moments", params=query) for query in ({"name": "Zed"}, {"until": "May"})]
        assert [answer.status_code for answer in failures] == [404, 422]
        video = "/internal/library/recordings/1/video"
        assert home.client.get(video, headers={"Range": "bytes=0-9"}).content == films["plain"].read_bytes()[:10]
        assert home.client.get(video, headers={"Authorization": ""}).status_code == 401
        assert home.client.get(video.replace("1", "2")).status_code == 404
