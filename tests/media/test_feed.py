import queue
import threading
import time

import pytest

from app.errors import FamiliarError
from app.media.frame import ArrayPicture, Frame, SourceEnded
from app.media.sources.opening import Feed, Source, SourceOptions, open_sources
from tests.media.footage import encode, events, frames_of, number_of, numbered, play


class Puppet(Source):
    """A live source that the test drives frame by frame."""

    def __init__(self, name, **options):
        super().__init__(name, SourceOptions(**options))
        self._orders = queue.Queue()

    def give(self, *indices):
        for index in indices:
            self._orders.put(index)
        self._orders.join()

    def end(self, error=None):
        self._orders.put(error)

    def frames(self, playback):
        while isinstance(order := self._orders.get(), int):
            yield Frame(self.name, order, order / 30, ArrayPicture(numbered(order)))
            self._orders.task_done()
        self._orders.task_done()
        if order:
            raise order


def labels(items):
    return [(item.source, None if isinstance(item, SourceEnded) else item.index) for item in items]


def feed_of(*paths, **options):
    return Feed(open_sources([str(path) for path in paths], SourceOptions(**options)))


def test_files_replay_whole_and_in_order_for_a_slow_reader(tmp_path):
    with feed_of(encode(tmp_path / "b.mp4", 20), encode(tmp_path / "a.mkv", 2)) as feed:
        time.sleep(0.2)
        seen = labels(events(feed))
        assert feed.next(60) is None
    assert seen == [*(("b.mp4", index) for index in [*range(20), None]), ("a.mkv", 0), ("a.mkv", 1), ("a.mkv", None)]
    assert feed.dropped == 0


def test_a_file_is_read_only_a_little_ahead_and_its_thread_ends_with_the_feed(tmp_path):
    before = set(threading.enumerate())
    with feed_of(encode(tmp_path / "a.mp4", 120)) as feed:
        time.sleep(0.3)
        resumed = time.monotonic()
        frames = [feed.next(10) for _ in range(50)]
    assert sum(frame.received < resumed for frame in frames) <= 34
    assert set(threading.enumerate()) <= before


def test_live_sources_give_their_newest_frame_in_turn():
    busy, quiet = Puppet("busy"), Puppet("quiet")
    with Feed([busy, quiet]) as feed:
        assert feed.next(0.01) is None
        busy.give(0)
        quiet.give(0)
        busy.give(1, 2)
        assert labels([feed.next(0)]) == [("busy", 2)]
        busy.give(3)
        assert labels([feed.next(0), feed.next(0)]) == [("quiet", 0), ("busy", 3)]
        busy.give(4)
        busy.end()
        quiet.end()
        assert [label for label in labels(events(feed)) if label[0] == "busy"] == [("busy", 4), ("busy", None)]
    assert feed.dropped == 2


def test_a_file_does_not_starve_a_camera(tmp_path):
    camera = Puppet("camera")
    with Feed([*open_sources([str(encode(tmp_path / "a.mp4"))], SourceOptions()), camera]) as feed:
        assert feed.next(10).source == "a.mp4"
        camera.give(0)
        assert "camera" in [feed.next(10).source, feed.next(10).source]
        camera.end()


def test_realtime_files_play_together_and_no_frame_is_early(tmp_path):
    paths = [encode(tmp_path / name, 24) for name in ("a.mp4", "b.mp4")]
    with feed_of(*paths, realtime=True, start=0.2) as feed:
        frames = []
        for frame in frames_of(feed):
            assert frame.received <= time.monotonic()
            frames.append(frame)
    assert len(frames) + feed.dropped == 36
    assert {frame.source for frame in frames[:-2]} == {"a.mp4", "b.mp4"}
    first, *_, last = (frame for frame in frames if frame.source == "a.mp4")
    assert last.received - first.received == pytest.approx(last.time - first.time)
    assert all(number_of(frame.picture.luma) == frame.index for frame in frames)


@pytest.mark.parametrize("realtime", [False, True])
def test_a_paused_file_carries_on_where_it_was(tmp_path, realtime):
    with feed_of(encode(tmp_path / "a.mp4", 5, fps=5), realtime=realtime) as feed:
        first = feed.next(10)
        feed.pause(True)
        assert feed.next(0.5) is None
        feed.pause(False)
        assert [feed.next(10).index, feed.next(10).index] == [first.index + 1, first.index + 2]


def test_a_paused_camera_comes_back_with_the_present():
    camera = Puppet("camera")
    with Feed([camera]) as feed:
        feed.pause(True)
        camera.give(0, 1, 2)
        assert feed.next(0) is None
        feed.pause(False)
        assert (feed.next(0).index, feed.dropped) == (2, 0)
        camera.end()


def test_one_failure_is_logged_and_the_rest_play_on(tmp_path, caplog):
    paths = [encode(tmp_path / name, 3) for name in ("a.mp4", "b.mp4")]
    feed = feed_of(*paths)
    paths[0].unlink()
    with feed:
        assert [frame.source for frame in frames_of(feed)] == ["b.mp4"] * 3
    assert len(caplog.messages) == 1
    assert "No such file" in caplog.text


def test_when_all_fail_the_frames_come_first_and_each_cause_is_told_once(caplog):
    one, two = Puppet("one"), Puppet("two")
    seen = []
    with Feed([one, two]) as feed:
        one.give(0)
        one.end(FamiliarError("unplugged"))
        two.end(FamiliarError("burnt"))
        with pytest.raises(FamiliarError) as raised:
            seen.extend(events(feed))
    assert labels(seen) == [("one", 0), ("one", None)]
    assert sorted([*caplog.messages, str(raised.value)]) == ["burnt", "unplugged"]


def test_a_fault_on_a_thread_reaches_the_reader():
    faulty, healthy = Puppet("faulty"), Puppet("healthy")
    faulty.end(ZeroDivisionError())
    with Feed([faulty, healthy]) as feed:
        with pytest.raises(ZeroDivisionError):
            list(events(feed))
        healthy.end()


def test_a_source_that_blocks_for_ever_hangs_neither_reading_nor_closing():
    with (
        pytest.raises(FamiliarError, match=r"stuck sent no picture for 0\.1 s"),
        Feed([Puppet("stuck", timeout=0.1)]) as feed,
    ):
        feed.next(600)


def test_a_realtime_file_too_heavy_to_decode_skips_to_keyframes(tmp_path, monkeypatch):
    path = encode(tmp_path / "a.mp4", 150, fps=100)
    monkeypatch.setattr("app.media.files.packets._MOST_BEHIND", 0.1)
    monkeypatch.setattr(
        "app.media.files.packets.Backlog.__exit__", lambda self, *_: setattr(self, "_seconds", self._seconds + 0.03)
    )
    with feed_of(path, realtime=True) as feed:
        frames = list(frames_of(feed))
    assert len(frames) + feed.dropped < 75
    assert frames[-1].index >= 120
    whole = play(path)
    assert all((frame.picture.luma == whole[frame.index].picture.luma).all() for frame in frames)


def statuses(feed):
    return [state.status for state in feed.states().values()]


def test_each_source_has_a_state_of_its_own():
    one, two, error = Puppet("one"), Puppet("two"), FamiliarError("unplugged")
    with Feed([one, two]) as feed:
        assert statuses(feed) == ["connecting", "connecting"]
        one.give(0)
        assert statuses(feed) == ["up", "connecting"]
        two.end(error)
        one.end()
        list(events(feed))
        assert statuses(feed) == ["ended", "down"]
        assert feed.states()["two"].error is error


def test_waiting_does_not_keep_a_run_going_for_a_source_that_cannot_return():
    pipe = Puppet("pipe")
    pipe.end(FamiliarError("no video"))
    with Feed([pipe], wait=True) as feed, pytest.raises(FamiliarError, match="no video"):
        list(events(feed))
