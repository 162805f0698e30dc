"""The page tells the truth when it cannot see."""

import re
import threading

from playwright.sync_api import expect

from app.faces.networks import DLIB, SFACE
from app.store.store import Store
from tests.web.household import HOPPER, Camera, household
from tests.web.page.steps import go, hurry, press, show


def test_every_camera_has_its_tile_and_the_header_is_green_only_while_all_work(tmp_path, reader, page):
    door, hall = Camera("door"), Camera("hall")
    door.plugged_in = hall.plugged_in = False
    state, tiles = page.locator("#state"), page.get_by_role("figure")
    with household(tmp_path, reader, [door, hall]) as home:
        show(page, home)
        expect(tiles).to_contain_text(["door is not plugged in", "hall is not plugged in"])
        expect(state).to_have_text("No picture from 2 cameras")
        expect(state).to_have_class("bad")
        expect(page.get_by_text("there is no telling")).to_be_visible()

        door.plugged_in = True
        expect(page.get_by_text("There is no picture from hall.")).to_be_visible()
        hurry(page)
        expect(state).to_have_text("hall is down")
        expect(state).not_to_have_class("good")
        expect(tiles.last).to_contain_text("Down since today")
        go(page, "Why")
        expect(page.get_by_text("There is no picture from hall.")).to_be_visible()
        expect(page.get_by_role("heading", name="Nobody on the cameras that work")).to_be_visible()
        go(page, "Live")

        hall.plugged_in = True
        expect(page.get_by_text("Nobody just now.")).to_be_visible()
        hurry(page)
        expect(state).to_have_class("good")
        home.loop.call(lambda _: setattr(home.loop, "paused", True))
        expect(tiles).to_contain_text(["Paused", "Paused"])


def test_an_outage_is_dated_from_its_start_over_restarts_until_the_camera_is_back(tmp_path, reader, page):
    def unplugged():
        camera = Camera()
        camera.plugged_in = False
        return camera

    def down_since(home):
        show(page, home)
        expect(page.get_by_role("figure")).to_contain_text("Down since")
        return home.get("/internal/overview")["cameras"][0]["since"]

    with household(tmp_path, reader, [unplugged()]) as home:
        began = down_since(home)
    with household(tmp_path, reader, [door := unplugged()]) as home:
        assert down_since(home) == began
        door.plugged_in = True
        expect(page.get_by_text("Nobody just now.")).to_be_visible()
    with household(tmp_path, reader, [unplugged()]) as home:
        assert down_since(home) > began


def test_a_frozen_loop_a_frozen_process_and_one_that_has_gone_show_nobody_in_view(tmp_path, reader, camera, page):
    state, faces = page.locator("#state"), page.locator(".mark, .present li")

    def expect_blind(text):
        hurry(page)
        expect(state).to_have_text(text)
        expect(faces).to_have_count(0)
        expect(page.get_by_role("alert")).to_contain_text("Familiar does not answer")
        expect(page.locator("main")).not_to_contain_text("Nobody")

    def expect_seeing():
        expect(faces).to_have_count(2)
        expect(state).to_have_text(re.compile(r"\d+ fps"))
        expect(page.get_by_role("alert")).to_have_count(0)

    camera.showing = (HOPPER,)
    with household(tmp_path, reader, [camera]) as home:
        show(page, home)
        expect_seeing()
        thaw = threading.Event()
        threading.Thread(target=home.loop.call, args=[lambda _: thaw.wait(60)]).start()
        expect_blind("Not responding")
        thaw.set()
        expect_seeing()

        held = []
        page.route("**/internal/**", lambda route: held.append(route))
        expect_blind("Not responding")
        page.unroute_all()
        expect_seeing()

        page.route("**/overview", lambda route: route.fulfill(status=503, json={"detail": "The store is full."}))
        hurry(page)
        expect(state).to_have_text("Not working")
        expect(page.get_by_role("alert")).to_contain_text("The store is full.")
        page.unroute_all()
    expect_blind("Not connected")


def test_settings_name_the_network_and_offer_the_move_to_a_better_one(tmp_path, reader, page):
    for network in SFACE, DLIB:
        with Store(folder := tmp_path / f"on {network.name}", lambda network=network: network):
            pass
        with household(folder, reader) as home:
            show(page, home, "settings")
            expect(page.get_by_text(f"Faces are compared by {network.title}.")).to_be_visible()
            expect(page.get_by_role("button", name="Move to")).to_have_count(int(network is DLIB))
    press(page, "Move to SFace…")
    expect(page.locator("pre")).to_have_text(re.compile(r"familiar models use sface --store ['\"].*on dlib['\"]"))
