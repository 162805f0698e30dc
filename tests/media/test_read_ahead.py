import pytest

from app.errors import FamiliarError
from app.media.frame import Frame
from app.media.read_ahead import read_ahead


def frames(count, log, then=None):
    try:
        yield from (Frame("", index, index, None) for index in range(count))
        if then:
            raise then
    finally:
        log.append("closed")


@pytest.mark.parametrize("count", [0, 1, 50])
def test_every_frame_comes_in_order(count):
    assert [frame.index for frame in read_ahead(frames(count, []))] == list(range(count))


def test_an_error_comes_after_the_frames_before_it():
    seen = []
    with pytest.raises(FamiliarError, match="cut short"):
        seen.extend(frame.index for frame in read_ahead(frames(6, [], FamiliarError("It is cut short."))))
    assert seen == list(range(6))


def test_the_file_is_closed_when_the_reader_stops_early():
    ahead = read_ahead(frames(50, log := []))
    next(ahead)
    ahead.close()
    assert log == ["closed"]
