import av
import pytest

from app.outputs.playable import Conversion
from tests.clips import read_clip
from tests.media.footage import beep_time, encode, number_of, times_in


@pytest.mark.parametrize("sound", ["libmp3lame", "pcm_s16le"])
def test_a_conversion_begins_at_its_start_comes_in_pieces_and_has_aac_in_step(tmp_path, sound):
    chunks = list(Conversion(encode(tmp_path / "in.mkv", 50, fps=10, sound=sound, beep_at=3.5), 2.5).chunks())
    (out := tmp_path / "out.mp4").write_bytes(b"".join(chunks))
    assert len(chunks) > 3
    assert list(map(number_of, read_clip(out))) == list(range(25, 50))
    assert (times_in(out)[10], beep_time(out)) == pytest.approx((1, 1), abs=0.05)
    with av.open(out) as container:
        assert container.streams.audio[0].codec_context.name == "aac"
