import av
import cv2
import numpy as np
import pytest

from app.errors import FamiliarError
from app.library.moments import Moment
from app.media.playback import Playback
from app.outputs.film import reel_of, write_film
from tests.clips import read_clip
from tests.media.footage import SIZE, encode, number_of, numbered, times_in


def moment(file, start=0, end=0, missing=False):
    return Moment(file, start, end, "Ann", None, (0, 0, 9, 9), 0, missing, 1, 1)


def film(path, *moments, margin=0):
    reel = reel_of(moments, margin)
    write_film(path, reel, reel.frames(Playback()))
    return path


def beeps(path):
    """When each begins for a player that ignores the sound's timestamps, and how long the sound lasts."""
    with av.open(path) as container:
        samples = np.concatenate([block.to_ndarray()[0] for block in container.decode(audio=0)])
    loud = np.flatnonzero(abs(samples) > 0.15) / 48000
    return loud[np.diff(loud, prepend=-1) > 0.2].tolist(), len(samples) / 48000


def test_files_of_other_sizes_rates_and_sounds_are_joined_with_the_sound_in_step(tmp_path):
    larger = [numbered(number, (2 * SIZE[0], 2 * SIZE[1])) for number in range(100, 110)]
    first = encode(tmp_path / "first.mp4", 40, fps=10, sound="aac", beep_at=3.2)
    silent = encode(tmp_path / "silent.mkv", 24, fps=2)
    last = encode(tmp_path / "last.avi", larger, "mjpeg", fps=5, layout="yuvj420p", sound="pcm_mulaw", beep_at=1.5)
    cv2.imwrite(str(tmp_path / "photo.png"), numbered(200))
    moments = moment(first, 0, 0.3), moment(first, 3, 3.5), moment(silent, 0, 12), moment(tmp_path / "photo.png")
    out = film(tmp_path / "out.mp4", *moments, moment(last, 1, 2))
    frames = read_clip(out)
    assert {frame.shape[1::-1] for frame in frames} == {SIZE}
    assert list(map(number_of, frames)) == [0, 1, 2, *range(30, 35), *range(24), *[200] * 50, *range(105, 110)]
    assert times_in(out)[-5:] == pytest.approx([14.8, 15, 15.2, 15.4, 15.6], abs=0.002)
    heard, length = beeps(out)
    assert (heard, length) == (pytest.approx([0.5, 15.3], abs=0.03), pytest.approx(15.8, abs=0.05))


def test_moments_that_overlap_are_shown_once_and_margins_end_with_the_file(tmp_path):
    video = encode(tmp_path / "in.mp4", 20, fps=10)
    out = film(
        tmp_path / "out.mkv", moment(video, 0.1, 0.5), moment(video, 0.3, 0.6), moment(video, 1.8, 2), margin=0.2
    )
    assert list(map(number_of, read_clip(out))) == [*range(8), *range(16, 20)]
    with av.open(out) as container:
        assert not container.streams.audio


def test_files_that_are_gone_or_spoilt_are_named_and_left_out(tmp_path, caplog):
    (tmp_path / "spoilt.mp4").write_bytes(b"spoilt")
    lost = moment(tmp_path / "gone.mp4", 0, 1, missing=True), moment(tmp_path / "spoilt.mp4", 0, 1)
    out = film(tmp_path / "out.mp4", *lost, moment(encode(tmp_path / "in.mp4", 3), 0, 0.1))
    assert list(map(number_of, read_clip(out))) == [0, 1, 2]
    assert ("gone.mp4" in caplog.text, "spoilt.mp4" in caplog.text) == (True, True)
    with pytest.raises(FamiliarError, match="None of the files"):
        reel_of(lost)
