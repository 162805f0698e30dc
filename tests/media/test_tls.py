import itertools

import pytest

from app.errors import FamiliarError
from app.media.sources.opening import Feed, SourceOptions, open_sources
from tests.media.footage import encode, frames_of, number_of, play
from tests.media.servers import self_signed, web_camera

PLAYLIST = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("tls") / "camera.pem")


@pytest.fixture(scope="module")
def segment(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("segment") / "a.ts", 5).read_bytes()


@pytest.fixture(scope="module")
def camera(certificate, segment):
    files = {"/a.m3u8": PLAYLIST.format("a.ts").encode(), "/a.ts": segment}
    with web_camera(files, login="ann:s3cret", frames_each_time=10, tls=certificate) as address:
        yield f"https://ann:s3cret@{address}"


def test_a_self_signed_camera_plays_with_one_warning_however_often_it_reconnects(camera, caplog):
    with Feed(open_sources([f"{camera}/video"], SourceOptions())) as feed:
        first = number_of(next(frames_of(feed)).picture.luma)
        list(itertools.takewhile(lambda frame: number_of(frame.picture.luma) < first + 12, frames_of(feed)))
    assert caplog.text.count("is not checked") == 1


def test_a_self_signed_playlist_plays(camera):
    assert play(f"{camera}/a.m3u8")[-1].index == 4


@pytest.mark.parametrize("path", ["video", "a.m3u8"])
def test_ones_own_certificate_can_be_trusted(camera, certificate, path, caplog, monkeypatch):
    assert play(f"{camera}/{path}", source_ca=certificate, end=0.05)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert play(f"{camera}/{path}", verify_tls=True, end=0.05)
    assert not caplog.messages


@pytest.mark.parametrize("scheme", ["https", "rtsps", "rtmps"])
def test_a_certificate_that_is_refused_is_named_as_the_cause(camera, scheme):
    with pytest.raises(FamiliarError, match=r"certificate is not trusted \(self.signed") as raised:
        play(f"{camera.replace('https', scheme)}/video", verify_tls=True)
    assert "s3cret" not in str(raised.value)


def test_a_trusted_certificate_of_another_host_is_refused(tmp_path):
    other = self_signed(tmp_path / "other.pem", "DNS:other.invalid")
    with web_camera(tls=other) as address, pytest.raises(FamiliarError, match=r"certificate.*mismatch"):
        play(f"https://{address}/video", source_ca=other)


def test_the_segments_of_a_playlist_are_checked_too_and_are_never_local_files(certificate, segment, tmp_path):
    (tmp_path / "a.ts").write_bytes(segment)
    with web_camera({"/a.ts": segment}, tls=self_signed(tmp_path / "other.pem")) as elsewhere:
        for named in f"https://{elsewhere}/a.ts", f"file:{tmp_path}/a.ts":
            playlist = web_camera({"/a.m3u8": PLAYLIST.format(named).encode()}, tls=certificate)
            with playlist as address, pytest.raises(FamiliarError, match="Cannot read"):
                play(f"https://{address}/a.m3u8", source_ca=certificate)


def test_a_file_that_holds_no_certificate_is_named(camera, certificate):
    with pytest.raises(FamiliarError, match=r"camera\.key holds no certificate"):
        play(f"{camera}/video", source_ca=certificate.with_suffix(".key"))
    with pytest.raises(FamiliarError, match=r"camera\.crt: No such file"):
        play(f"{camera}/video", source_ca=certificate.with_suffix(".crt"))
