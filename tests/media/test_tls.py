import itertools
import re
import subprocess

import pytest

from app.errors import FamiliarError
from app.media import certificates
from app.media.files.containers import open_container
from app.media.sources.opening import Feed, SourceOptions, open_sources
from tests.material import program
from tests.media.footage import encode, frames_of, number_of, play
from tests.media.servers import free_port, publishing, rtsp_server, self_signed, web_camera

PLAYLIST = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"


@pytest.fixture(autouse=True)
def _own_trust(tmp_path, monkeypatch):
    monkeypatch.setattr("app.media.certificates.folder", lambda: tmp_path / "certificates")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("tls") / "camera.pem")


@pytest.fixture(scope="module")
def segment(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("segment") / "a.ts", 5).read_bytes()


@pytest.fixture(scope="module")
def camera(certificate, segment):
    files = {**dict.fromkeys(["/a.m3u8", "/live"], PLAYLIST.format("a.ts").encode()), "/a.ts": segment}
    with web_camera(files, login="ann:s3cret", frames_each_time=10, tls=certificate) as address:
        yield f"https://ann:s3cret@{address}"


def test_an_unchecked_camera_plays_with_one_warning_however_often_it_reconnects(camera, caplog):
    with Feed(open_sources([f"{camera}/video"], SourceOptions(verify_tls=False))) as feed:
        first = number_of(next(frames_of(feed)).picture.luma)
        list(itertools.takewhile(lambda frame: number_of(frame.picture.luma) < first + 12, frames_of(feed)))
    assert caplog.text.count("is not checked") == 1


def test_an_unchecked_playlist_plays(camera):
    assert play(f"{camera}/a.m3u8", verify_tls=False)[-1].index == 4


@pytest.mark.parametrize("path", ["video", "a.m3u8", "live", "a.ts"])
def test_ones_own_certificate_can_be_trusted(camera, certificate, path, caplog, monkeypatch):
    assert play(f"{camera}/{path}", source_ca=certificate, end=0.05)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert play(f"{camera}/{path}", end=0.05)
    assert not caplog.messages


def refusal_of(url):
    with pytest.raises(FamiliarError) as raised:
        play(url)
    return str(raised.value)


def follow(refusal):
    host, port, fingerprint = re.search(r"app trust (.+):(\d+) (\w+)$", refusal).groups()
    certificates.trust(host, int(port), fingerprint)


@pytest.mark.parametrize("scheme", ["https", "rtsps", "rtmps"])
def test_by_default_a_self_signed_camera_gets_no_request_and_its_fingerprint_is_shown(certificate, scheme):
    asked = [program("openssl"), "x509", "-in", certificate, "-noout", "-fingerprint", "-sha256"]
    fingerprint = subprocess.check_output(asked, text=True).strip().partition("=")[2].replace(":", "").lower()
    with web_camera(login="ann:s3cret", tls=certificate, heard=(heard := [])) as address:
        refusal = refusal_of(f"{scheme}://ann:s3cret@{address}/video")
    assert re.search(rf"not trusted \(self.signed.* trust {address} {fingerprint}$", refusal)
    assert ("s3cret" in refusal, heard) == (False, [])


@pytest.mark.parametrize("path", ["video", "a.m3u8"])
def test_a_certificate_for_the_wrong_host_plays_once_trusted_and_no_other_does(tmp_path, segment, path, monkeypatch):
    own, other = (self_signed(tmp_path / name, "DNS:camera.invalid") for name in ("own.pem", "other.pem"))
    port, heard = free_port(), []
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    url = f"https://ann:s3cret@127.0.0.1:{port}/{path}"
    files = {"/a.m3u8": PLAYLIST.format("a.ts").encode(), "/a.ts": segment}
    with web_camera(files, login="ann:s3cret", tls=own, port=port, heard=heard):
        follow(refusal_of(url))
        assert play(url, end=0.1)
    assert {headers["Host"] for headers in heard} == {f"127.0.0.1:{port}"}
    with web_camera(files, login="ann:s3cret", tls=other, port=port, heard=(heard := [])):
        refusal = refusal_of(url)
        assert ("has changed" in refusal, heard) == (True, [])
        follow(refusal)
        assert play(url, end=0.1)


def test_an_rtsps_camera_plays_once_trusted(tmp_path):
    own = self_signed(tmp_path / "own.pem", "DNS:camera.invalid")
    recording = encode(tmp_path / "a.mp4", 300, options={"tune": "zerolatency", "x264-params": "keyint=10"})
    with rtsp_server(tmp_path, "ann", "s3cret", tls=own) as address, publishing(recording, f"rtsps://{address}/door"):
        follow(refusal_of(url := f"rtsps://ann:s3cret@{address}/door"))
        assert play(url, end=0.6)


def test_ones_own_authority_holds_where_ffmpeg_reads_no_file_of_them_as_on_windows(
    camera, certificate, tmp_path, monkeypatch
):
    def without_the_file(url, protocols, timeout, options, **more):
        return open_container(url, protocols, timeout, {k: v for k, v in options.items() if k != "ca_file"}, **more)

    monkeypatch.setattr("app.media.sources.network_stream.open_container", without_the_file)
    assert play(f"{camera}/video", source_ca=certificate, end=0.05)
    with pytest.raises(FamiliarError, match="not trusted"):
        play(f"{camera}/video", source_ca=self_signed(tmp_path / "other.pem"))


def test_a_redirect_to_another_server_is_checked_too(camera, certificate, tmp_path):
    with web_camera(tls=self_signed(tmp_path / "other.pem"), heard=(heard := [])) as elsewhere:
        with pytest.raises(FamiliarError, match="Cannot read"):
            play(f"{camera}/to/https://{elsewhere}/video", source_ca=certificate)
        assert not heard
    with web_camera(tls=certificate, heard=heard) as elsewhere:
        assert play(f"{camera}/to/https://{elsewhere}/video", source_ca=certificate, end=0.05)
    assert [headers["Authorization"] for headers in heard] == [None]


def test_a_camera_that_is_off_or_has_no_tls_is_explained():
    assert "Connection refused" in refusal_of(f"rtsps://127.0.0.1:{free_port()}/a")
    assert "malformed" in refusal_of("rtsps://127.0.0.1:99999/a")
    with web_camera() as address:
        assert "does not speak TLS" in refusal_of(f"https://{address}/video")


def test_a_trusted_certificate_of_another_host_is_refused(tmp_path):
    other = self_signed(tmp_path / "other.pem", "DNS:other.invalid")
    with web_camera(tls=other) as address, pytest.raises(FamiliarError, match=r"certificate.*mismatch"):
        play(f"https://{address}/video", source_ca=other)


@pytest.mark.parametrize("path", ["/a.m3u8", "/live"])
def test_the_segments_of_a_playlist_are_checked_too_and_are_never_local_files(certificate, segment, tmp_path, path):
    (tmp_path / "a.ts").write_bytes(segment)
    with web_camera({"/a.ts": segment}, tls=self_signed(tmp_path / "other.pem")) as elsewhere:
        for named in f"https://{elsewhere}/a.ts", f"file:{tmp_path}/a.ts":
            playlist = web_camera({path: PLAYLIST.format(named).encode()}, tls=certificate)
            with playlist as address, pytest.raises(FamiliarError, match="Cannot read"):
                play(f"https://{address}{path}", source_ca=certificate)


def test_a_file_that_holds_no_certificate_is_named(camera, certificate):
    with pytest.raises(FamiliarError, match=r"camera\.key holds no certificate"):
        play(f"{camera}/video", source_ca=certificate.with_suffix(".key"))
    with pytest.raises(FamiliarError, match=r"camera\.crt: No such file"):
        play(f"{camera}/video", source_ca=certificate.with_suffix(".crt"))
