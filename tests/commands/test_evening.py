"""An evening at the door, acted by the signers, as a real mosquitto hears it."""

import json
import subprocess
from contextlib import ExitStack
from functools import cache

import cv2
import numpy as np
import pytest

from app.faces.networks import BY_NAME
from app.faces.reader import FaceReader
from app.media.files.photos import read_photo
from tests.broker import Broker
from tests.clips import read_clip, write_clip
from tests.commands.household import start
from tests.home.mqtt.home import events
from tests.material import shared
from tests.media.servers import web_camera
from tests.outputs.waiting import wait_for
from tests.stage import at_night, views_of

FPS, SIDE = 3, 260
NOBODY = np.full((SIDE, SIDE, 3), 90, np.uint8)
PHOTOS = {"Ann": "grey/bird", "Bob": "orange/book", "postman": "pattern/eat", "stranger": "skull/yes"}
DOOR, GARDEN = (f"familiar/home/camera/{camera}" for camera in ("door", "garden"))


@cache
def take(clip):
    """Head and shoulders."""
    return [pixels[:SIDE, 190 : 190 + SIDE] for pixels in read_clip(shared(f"data/signers/{clip}.mkv"))[:: 30 // FPS]]


def visit(left, right=None, times=1):
    return [np.hstack(pair) for pair in zip(take(left), take(right) if right else [NOBODY] * 99, strict=False)] * times


def nobody(seconds):
    empty = np.hstack([NOBODY, NOBODY])
    return [empty if index % FPS == 0 and index < 8 * FPS else None for index in range(FPS * seconds)]


def evening():
    yield from visit("grey/milk") + nobody(8) + visit("grey/please", "orange/learn") + nobody(8)
    yield from visit("pattern/night", times=3) + nobody(8)
    yield from visit("orange/school", "skull/again", times=3) + nobody(130)  # The stranger first comes beside Bob,
    yield from visit("skull/brother") + nobody(130)  # looks in again,
    yield from visit("skull/help", times=3) + nobody(8)  # and then stays.
    for clip in "grey/sorry", "orange/walk":
        yield from (at_night(pixels, seed) for seed, pixels in enumerate(visit(clip, times=2)))
        yield from nobody(8)


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evening")
    write_clip(folder / "evening.mp4", evening(), FPS)
    write_clip(folder / "morning.mp4", visit("pattern/eat"), FPS)
    for name, clip in PHOTOS.items():
        cv2.imwrite(str(folder / f"{name}.png"), take(clip)[0])
    return folder


@pytest.mark.parametrize("network", BY_NAME)
def test_only_the_stranger_raises_an_alert_once_and_with_their_own_face(familiar, footage, store, monkeypatch, network):
    monkeypatch.setenv("FAMILIAR_NETWORK", network)
    monkeypatch.setattr("tests.media.servers.numbered", lambda _: NOBODY)
    for command in [
        *(("enroll", name, footage / f"{name}.png") for name in ("Ann", "Bob")),
        ("webcam", "--source", footage / "morning.mp4", "--headless", "--save"),
        ("unknown", "ignore", 1),
    ]:
        assert familiar(*command).status == 0

    def health(camera):
        return [message.payload for message in messages if message.topic == f"{camera}/status"][-1:]

    with Broker(store.parent) as broker, broker.listen() as messages, ExitStack() as garden:
        camera = garden.enter_context(web_camera(frames_each_time=5, then_stall=True))
        sources = "--source", f"door={footage / 'evening.mp4'}", "--source", f"garden=http://{camera}/video"
        options = "--headless", "--save", "--store", store, "--mqtt", f"{broker.url}/home", "--mqtt-snapshots"
        with start(*sources, *options, "--timeout", 300, stderr=subprocess.DEVNULL) as app:
            try:
                wait_for(lambda: health(GARDEN) == [b"online"], "the garden", seconds=120)
                garden.close()
                wait_for(lambda: health(GARDEN) == health(DOOR) == [b"offline"], "the evening's end", seconds=300)
                retained = broker.retained()
            finally:
                app.terminate()

    (alert,) = (json.loads(message.payload) for message in messages if message.topic.endswith("/alert"))
    assert (alert["source"], alert["reason"], alert["group"]) == ("door", "no match", 2)
    assert retained["familiar/home/status"] == b"online"
    reader = FaceReader.load(BY_NAME[network])
    cast = [views_of(reader, read_photo(footage / f"{name}.png"))[0] for name in PHOTOS]
    shown = views_of(reader, read_photo(retained[alert["face"]]))[:1]
    assert list(PHOTOS)[reader.network.odds(shown, cast).argmax()] == "stranger"

    visits = [event for event in events(messages, f"{DOOR}/event") if event["event_type"] == "left"]
    unknown = [(event["group"], event["ignored"]) for event in visits if event["reason"] == "no match"]
    assert unknown == [(1, True), (2, False), (2, False), (2, False)]
    assert sorted(event["name"] for event in visits[:3]) == ["Ann", "Ann", "Bob"]
    assert {event["name"] or event["reason"] for event in visits[-2:]} <= {"Ann", "Bob", "dark", "unsure"}
    last_seen = [record["date"] for record in events(messages, f"{DOOR}/last")]
    assert last_seen == sorted(last_seen)
