"""Pausing one source of a running loop."""

from unittest.mock import Mock

import pytest

from app.media.sources.opening import Feed, SourceOptions, open_sources
from app.runtime.loop import Loop
from tests.commands.household import clip_of
from tests.material import COLLINS
from tests.stage import Stage


@pytest.mark.usefixtures("default_models")
def test_a_paused_source_gives_no_frame_to_any_output_and_its_visit_ends_at_once(tmp_path):
    clip = clip_of(tmp_path / "door.mp4", COLLINS, seconds=2)
    feed = Feed(open_sources([f"door={clip}"], SourceOptions()))
    taken = feed._take = Mock(wraps=feed._take)
    loop, story = Loop(Stage().engine, feed), []
    for result in loop.run():
        story += [result.frame.index] if result.frame else []
        story += [event.kind for event in result.events if event.kind != "arrived"]
        loop.pauses.set("door", 2 <= taken.call_count < 8)
    assert story == [0, "recognized", 1, "left", 8, "recognized", 9, "left"]
