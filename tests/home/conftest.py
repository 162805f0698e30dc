import pytest

from app.media import certificates


@pytest.fixture(autouse=True)
def no_trusted_certificates(tmp_path, monkeypatch):
    monkeypatch.setattr(certificates, "folder", lambda: tmp_path / "settings" / "certificates")
