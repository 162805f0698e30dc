"""Frigate's address, its logins and its messages."""

import json
import traceback

import numpy as np
import pytest

from app.errors import FamiliarError, NotFoundError, UsageError
from app.home.frigate.client import Client, NoAccessError
from app.home.frigate.messages import read_message
from app.media import certificates
from app.media.files.photos import read_photo
from tests.home.frigate.stand_in import LOGINS, VERSIONS, Frigate, frigate
from tests.media.servers import free_port, self_signed

FRAME, BOX = np.zeros((480, 960, 3), np.uint8), [100, 50, 200, 300]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_snapshot_of_an_open_event_has_its_full_size_whatever_the_settings(version):
    with frigate(version=version) as stand_in:
        stand_in.cameras["porch"] = {"crop": True, "height": 120}
        stand_in.message("new", "1.0-a", FRAME, BOX)
        sizes = [read_photo(Client(stand_in.url).snapshot("1.0-a", crop)).shape[:2] for crop in (False, True)]
    assert sizes == [(480, 960), (300, 300)]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_label_fits_what_frigate_takes_and_an_unknown_event_is_not_found(version):
    with frigate(version=version) as stand_in:
        stand_in.message("new", "1.0-a", FRAME, BOX)
        client = Client(f" {stand_in.url}/api/ ")
        for name, confidence in ("山" * 120, 0), ("Ann", np.float32(1.001)), ("", 0):
            client.label("1.0-a", name, confidence)
        with pytest.raises(NotFoundError):
            client.label("2.0-b", "Ann", 1)
    assert [label for _, label in stand_in.labels] == ["山" * 100, "Ann", ""]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_login_over_tls_is_renewed_when_its_token_has_expired(tmp_path, monkeypatch, version):
    certificate = self_signed(tmp_path / "frigate.pem")
    monkeypatch.setenv("FAMILIAR_FRIGATE_PASSWORD", LOGINS["admin"])
    with frigate(session=1, certificate=certificate, version=version) as stand_in:
        client = Client(stand_in.url.replace("://", "://admin@"), certificate)
        for stand_in.session in 1, 2:
            assert list(client.cameras()) == ["porch", "yard"]


@pytest.mark.filterwarnings("error")
def test_each_new_certificate_is_refused_with_the_step_that_trusts_it_while_the_app_runs(tmp_path):
    port = free_port()
    client = Client(f"https://127.0.0.1:{port}")
    for container, words in enumerate(["is not trusted", "has changed"]):
        with frigate(certificate=self_signed(tmp_path / f"{container}.pem", "DNS:elsewhere"), port=port):
            with pytest.raises(NoAccessError, match=words) as refusal:
                client.cameras()
            certificates.trust("127.0.0.1", port, str(refusal.value).partition(f" trust 127.0.0.1:{port} ")[2])
            assert list(client.cameras()) == ["porch", "yard"]


def test_an_authority_vouches_only_for_the_host_that_the_certificate_names(tmp_path):
    certificate = self_signed(tmp_path / "other.pem", "DNS:elsewhere")
    with frigate(certificate=certificate) as stand_in, pytest.raises(NoAccessError, match="not trusted"):
        Client(stand_in.url, certificate).cameras()


@pytest.mark.parametrize(
    ("login", "token", "words"),
    [
        ("", "", "wants a login"),
        ("", "admin.0", "expired"),
        ("admin:s3cret@", "", "refused"),
        ("", "viewer.1", "admin"),
    ],
)
def test_each_refusal_names_its_cause_and_no_secret(monkeypatch, login, token, words):
    monkeypatch.setenv("FAMILIAR_FRIGATE_TOKEN", token)
    with frigate(session=1) as stand_in, pytest.raises(FamiliarError, match=words) as caught:
        Client(stand_in.url.replace("://", f"://{login}")).label("1.0-a", "Ann", 1)
    assert not any(secret in str(caught.value) for secret in ("s3cret", "admin.0", "viewer.1"))


@pytest.mark.parametrize(
    "form",
    [
        "me:{}@host",
        "rtsp://me:{}@host",
        "http://me:{}",
        "http://me:1/{}@host",
        "http://me:1#{}@host",
        "http://:{}@host",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(form):
    url = form.format("s3cret")
    with pytest.raises(UsageError) as caught:
        Client(url)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


def changed(**fields):
    message = json.loads(Frigate().message("new", "1.0-a", FRAME, BOX))
    return json.dumps(message | {"after": message["after"] | fields}).encode()


def test_only_real_people_are_followed():
    assert read_message(changed(label="car")) is read_message(changed(false_positive=True)) is None
    assert [read_message(changed(sub_label=label)).sub_label for label in (None, "Ann", ["Ann", 0.9])] == [
        None,
        "Ann",
        "Ann",
    ]


@pytest.mark.parametrize(
    "payload",
    [
        *(b"", b"\xff", b"[]", b'{"after": 3}'),
        *(changed(id=event) for event in ("..", "a/b", "a?b", 7)),
        *(changed(camera=camera) for camera in ("", "\ud800", None)),
        *(changed(box=box) for box in ([1, 2], [5, 5, 5, 5], "abcd")),
        *(changed(start_time=start) for start in (None, "now", float("nan"), 10**400)),
    ],
    ids=lambda _: "",
)
def test_what_is_not_frigates_message_is_refused(payload):
    with pytest.raises(ValueError):  # noqa: PT011
        read_message(payload)
