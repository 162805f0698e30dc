import shlex

import pytest

from tests.media.servers import self_signed, web_camera


@pytest.fixture(autouse=True)
def _own_trust(tmp_path, monkeypatch):
    monkeypatch.setattr("app.media.certificates.folder", lambda: tmp_path / "certificates")


def test_the_step_in_the_refusal_trusts_a_camera_until_it_is_removed(familiar, tmp_path):
    with web_camera(login="ann:s3cret", tls=self_signed(tmp_path / "own.pem", "DNS:camera.invalid")) as address:
        watch = "--source", f"https://ann:s3cret@{address}/video", "--end", "0.1", "--headless", "--no-save"
        refused = familiar(*watch)
        step = shlex.split(refused.err.rpartition("python -m app ")[2])
        assert (refused.status, familiar(*step).status, familiar(*watch).status) == (1, 0, 0)
        assert familiar("trust").out.split() == ["address", "fingerprint", *step[1:]]
        assert familiar("trust", address, "--remove").status == 0
        assert (familiar(*watch).status, familiar(*watch, "--no-verify-tls").status) == (1, 0)


def test_mistakes_are_refused(familiar):
    assert familiar("trust", "camera:322", "abc").refused(2, "64 hexadecimal")
    assert familiar("trust", "camera:322").refused(2, "fingerprint")
    assert familiar("trust", "camera:322", "--remove").refused(1, "No certificate")
    ran = familiar("trust", "rtsps://ann:s3cret@camera:322/a", "0" * 64)
    assert (ran.status, "s3cret" in ran.err) == (2, False)
