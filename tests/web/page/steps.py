"""What a user does in the page."""

import csv

from playwright.sync_api import expect

from app.library.catalogue import Stamp
from app.library.probing import probe
from tests.library.shelf import ANN, Shelf
from tests.web.household import TOKEN, photo

LAPTOP, PHONE = {"width": 1000, "height": 700}, {"width": 360, "height": 640}


def show(page, home, address=""):
    """Signed in, as by the link."""
    page.goto(f"{home.server.url}/#{address}{'&' if '?' in address else '?'}token={TOKEN}")


def go(page, view):
    page.get_by_role("banner").get_by_role("link", name=view).click()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).last.click()


def hurry(page):
    """The page would look for news by itself within two seconds."""
    page.evaluate("dispatchEvent(new Event('changed'))")


def notice(page):
    return page.locator("#notice")


def tab_to(page, control):
    """By the Tab key alone."""
    expect(control).to_be_visible()
    for _ in range(30):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {control}")


def upload(page, *photos):
    """Each photo is a tuple of portraits."""
    files = [{"name": f"{n}.jpg", "mimeType": "image/jpeg", "buffer": photo(*each)} for n, each in enumerate(photos, 1)]
    page.locator("input[type=file]").set_input_files(files)


def name_card(card, name):
    card.get_by_label("Name").fill(name)
    press(card, "Save")


def download(page):
    """The file's name and its rows."""
    with page.expect_download() as downloading:
        press(page, "Download CSV")
    file = downloading.value
    return file.suggested_filename, list(csv.DictReader(file.path().read_text("utf-8-sig").splitlines()))


def stock(folder, path, *tracks):
    """A library of one real file with made-up tracks, as if it had been scanned, and Ann enrolled."""
    stock_all(folder, {path: tracks})


def stock_all(folder, files):
    shelf = Shelf(folder / "store")
    with shelf.store, shelf.library as library:
        for path, tracks in files.items():
            library.catalogue.put(path, Stamp.of(path), probe(path))
            (part, *_) = library.catalogue.waiting({path})
            library.catalogue.tick_off(part, 0)
            library.tracks.add(part.recording, tracks)
        shelf.enrol("Ann", ANN)
