import av
import cv2
import numpy as np
import pytest
from PIL import Image

from app.errors import FamiliarError
from app.library.moments import Moment
from app.media.files.photos import is_still
from app.media.playback import Playback
from app.outputs.film import reel_of, write_film
from tests.clips import read_clip
from tests.media.footage import SIZE, encode, number_of, numbered, numbers, play, times_in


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
    first = encode(tmp_path / "first.mp4", 50, fps=10, sound="aac", beep_at=3.3)
    silent = encode(tmp_path / "silent.mkv", 24, fps=2)
    last = encode(tmp_path / "last.avi", larger, "mjpeg", fps=5, layout="yuvj420p", sound="pcm_mulaw", beep_at=1.5)
    cv2.imwrite(str(tmp_path / "photo.png"), numbered(200))
    moments = moment(first, 0, 1), moment(first, 3.1, 4.1), moment(silent, 0, 12), moment(tmp_path / "photo.png")
    out = film(tmp_path / "out.mp4", *moments, moment(last, 1, 2))
    frames = read_clip(out)
    assert {frame.shape[1::-1] for frame in frames} == {(2 * SIZE[0], 2 * SIZE[1])}
    assert list(map(number_of, frames)) == [*range(10), *range(31, 41), *range(24), *[200] * 50, *range(105, 110)]
    assert times_in(out)[-5:] == pytest.approx([16, 16.2, 16.4, 16.6, 16.8], abs=0.002)
    heard, length = beeps(out)
    assert (heard, length) == (pytest.approx([1.2, 16.5], abs=0.03), pytest.approx(17, abs=0.05))


def test_moments_that_overlap_are_shown_once_and_margins_end_with_the_file(tmp_path):
    video = encode(tmp_path / "in.mp4", 60, fps=10)
    out = film(tmp_path / "out.mkv", moment(video, 0.1, 0.5), moment(video, 0.3, 1), moment(video, 5, 6), margin=0.2)
    assert list(map(number_of, read_clip(out))) == [*range(12), *range(48, 60)]
    with av.open(out) as container:
        assert not container.streams.audio


def test_files_that_are_gone_or_spoilt_are_named_and_left_out(tmp_path, caplog):
    (tmp_path / "spoilt.mp4").write_bytes(b"spoilt")
    lost = moment(tmp_path / "gone.mp4", 0, 1, missing=True), moment(tmp_path / "spoilt.mp4", 0, 1)
    out = film(tmp_path / "out.mp4", *lost, moment(encode(tmp_path / "in.mp4", 3, fps=3), 0, 1))
    assert list(map(number_of, read_clip(out))) == [0, 1, 2]
    assert ("gone.mp4" in caplog.text, "spoilt.mp4" in caplog.text) == (True, True)
    with pytest.raises(FamiliarError, match="None of the files"):
        reel_of(lost)


def test_near_moments_are_joined_and_no_piece_is_under_a_second(tmp_path):
    video, short = encode(tmp_path / "in.mp4", 130, fps=10), encode(tmp_path / "short.mp4", 4, fps=10)
    spans = (0, 0.1), (3, 3.2), (4.5, 4.7), (8, 8.2), (12.8, 13)
    out = film(tmp_path / "out.mp4", *(moment(video, *span) for span in spans), moment(short, 0.1, 0.2))
    pieces = range(10), range(30, 47), range(76, 86), range(120, 130), range(4), [3] * 15
    assert list(map(number_of, read_clip(out))) == [number for piece in pieces for number in piece]
    assert times_in(out)[-1] == pytest.approx(5.66, abs=0.002)


@pytest.mark.parametrize("name", ["out.mp4", "out.mov", "out.mkv"])
def test_each_file_is_a_chapter(tmp_path, name):
    party, walk = encode(tmp_path / "Zoë's party.mp4", 60, fps=10, sound="aac"), encode(tmp_path / "caf\udce9.mkv", 60)
    with av.open(film(tmp_path / name, moment(party, 0, 1), moment(party, 4, 6), moment(walk, 0, 1.5))) as container:
        chapters = [(c["metadata"]["title"], c["start"] * c["time_base"]) for c in container.chapters()]
    assert chapters == [("Zoë's party", 0), ("caf?", 3)]


@pytest.mark.parametrize(("seconds", "size"), [(1, (1920, 1080)), (9, (1440, 1080))])
def test_a_small_video_does_not_shrink_large_photos(tmp_path, seconds, size):
    cv2.imwrite(str(tmp_path / "photo.jpg"), numbered(1, (4000, 3000)))
    video = encode(tmp_path / "small.mp4", seconds, fps=1)
    assert reel_of([moment(tmp_path / "photo.jpg"), moment(video, 0, seconds)]).size == size
    assert reel_of([moment(video, 0, seconds)]).size == SIZE


def test_an_animated_gif_is_a_video_whatever_its_name(tmp_path):
    first, *rest = (Image.fromarray(numbered(number)[..., ::-1]) for number in range(30))
    first.save(tmp_path / "moving", "GIF", save_all=True, append_images=rest, duration=100)
    first.save(tmp_path / "still.gif")
    assert (is_still(tmp_path / "moving"), is_still(tmp_path / "still.gif")) == (False, True)
    assert numbers(play(tmp_path / "moving")) == list(range(30))
    out = film(tmp_path / "out.mp4", moment(tmp_path / "moving", 2, 3))
    assert list(map(number_of, read_clip(out))) == list(range(20, 30))
