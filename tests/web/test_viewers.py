"""Viewers who stop reading. What they cost in frames a second is for scripts/benchmarks/time_viewers.py."""

import gc
import json
import socket
import tracemalloc
import weakref
from contextlib import contextmanager

import numpy as np

from app.media.files.photos import decode_jpeg
from app.media.frame import ArrayPicture, Frame
from app.visits.results import Event, Result, Visit
from app.web import pictures
from app.web.events import BACKLOG
from tests.web.household import TOKEN


@contextmanager
def stalled(home, path, times=1):
    """It asks, and reads no more than the first byte of the answer."""
    with socket.socket() as viewer:
        viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        viewer.settimeout(30)
        viewer.connect(("127.0.0.1", home.client.base_url.port))
        viewer.sendall(
            f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode() * times
        )
        viewer.recv(1)
        yield viewer


def look(home, after=-1):
    line, _, jpegs = home.client.get("/internal/pictures", params={"after": after}).content.partition(b"\n")
    return json.loads(line), jpegs


def growth(work):
    """Bytes that `work` leaves behind."""
    tracemalloc.start()
    try:
        work()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_a_stalled_viewer_holds_up_nobody_and_keeps_no_pictures(home, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_RATE", 1000)
    monkeypatch.setattr(pictures, "CORE_SHARE", 1)
    noise = np.random.default_rng(0).integers(0, 256, (540, 960, 3), np.uint8)
    frames = weakref.WeakValueDictionary()

    def show(count=60):
        for index in range(count):
            frames[index] = frame = Frame("door", index, index, ArrayPicture(noise))
            home.loop.call(lambda _, frame=frame: home.server.write(Result(frame)))
            assert len(look(home)[1]) > 250_000

    show(1)
    with stalled(home, "/internal/pictures", times=200):
        assert growth(show) < 4_000_000  # of 15 MB or more that were sent its way
        assert len(frames) <= 2


def test_a_stalled_listener_is_let_go_while_another_gets_every_event(home):
    event = Event("arrived", Visit("1", "x" * 20_000, None, 0, 0), 0)
    with stalled(home, "/api/events") as listener, home.events() as events:

        def announce():
            for _ in range(3 * BACKLOG):
                home.loop.call(lambda _: home.server.write(Result(None, events=(event,))))
                assert next(events)["visit"] == "1"

        announce()
        assert growth(announce) < 1_000_000  # of 15 MB

        # Its stream ends, so that it knows of the gap.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1_000_000)
        with listener.makefile("rb") as rest:
            assert b"0\r\n" in rest


def test_a_viewer_gets_the_newest_picture_of_each_source_and_none_twice(home):
    def show(source, grey):
        home.server.write(Result(Frame(source, 0, 0, ArrayPicture(np.full((1080, 1920, 3), grey, np.uint8)))))

    show("door", 50)
    show("hall", 50)
    first, _ = look(home)
    assert [(camera["source"], camera["size"]) for camera in first["cameras"]] == [
        ("door", [1920, 1080]),
        ("hall", [1920, 1080]),
    ]
    show("hall", 100)
    show("hall", 200)
    second, jpeg = look(home, first["serial"])
    assert [camera["length"] for camera in second["cameras"]] == [0, len(jpeg)]
    assert np.array_equal(decode_jpeg(jpeg), np.full((540, 960, 3), 200))
