import re

import pytest
from fastapi import FastAPI

from app.errors import FamiliarError, UsageError
from app.web import internal, public
from app.web.guard import LARGEST_JSON, LARGEST_UPLOAD
from app.web.server import WebServer
from tests.web.household import HOPPER, household, photo

TOKEN = "open-sesame"


def every_route():
    site = FastAPI()
    site.include_router(public.router)
    site.include_router(internal.router)
    paths = site.openapi()["paths"]
    return [("GET", "/openapi.json")] + [(verb, re.sub("{.*?}", "1", path)) for path in paths for verb in paths[path]]


def statuses(home, headers):
    found = set()
    for method, path in every_route():
        with home.client.stream(method, path, headers=headers) as answer:
            found.add(answer.status_code)
    return found


@pytest.fixture
def locked(tmp_path, reader):
    with household(tmp_path, reader, token=TOKEN) as home:
        yield home


def test_every_route_needs_the_token_where_one_is_set(locked):
    locked.enrol("Grace", HOPPER)
    assert locked.client.get("/internal/references/1").headers["content-type"] == "image/jpeg"
    for wrong in "", "Bearer", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer é".encode():
        assert statuses(locked, {"Authorization": wrong}) == {401}
    assert locked.names() == ["Grace"]


def test_with_the_token_the_machine_may_go_by_any_name(locked):
    headers = {"Host": "familiar.example", "Origin": "https://familiar.example"}
    assert locked.client.get("/api/people", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_no_route_answers_another_site(home, headers):
    assert statuses(home, headers) == {403}


def test_loopback_goes_by_its_usual_names(home):
    for host in "localhost", "localhost:8000", "127.0.0.1:8000", "[::1]:8000":
        assert home.client.get("/api/people", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_only_the_pages_own_files_are_served(home):
    assert home.client.get("/static/main.js").headers["content-type"].startswith("text/javascript")
    for path in "/static/%2e%2e/guard.py", "/static/..%2fguard.py", "/static/%00":
        assert home.client.get(path).status_code == 404


@pytest.mark.parametrize("chunked", [False, True])
def test_an_upload_over_the_limit_is_refused_and_one_under_it_is_taken(home, chunked):
    def enrol(size):
        files = {"photo": photo(HOPPER).ljust(size, b"\0")}
        form = home.client.build_request("POST", "/api/people", data={"name": "Grace"}, files=files)
        body, kind = form.read(), {"Content-Type": form.headers["Content-Type"]}
        return home.client.post("/api/people", content=iter([body]) if chunked else body, headers=kind)

    refused = enrol(LARGEST_UPLOAD + 1)
    assert (refused.status_code, refused.json()["detail"]) == (413, "That is more than 32 MB. Scale the photo down.")
    assert home.names() == []
    assert enrol(LARGEST_UPLOAD - 1000).status_code == 200


def test_json_has_a_smaller_limit(home):
    assert home.client.patch("/api/people/1", json={"name": "a" * LARGEST_JSON}).status_code == 413


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_no_address_but_loopback_is_opened_without_a_token(home, monkeypatch, host):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it was about to listen"))
    with pytest.raises(UsageError, match="FAMILIAR_TOKEN"):
        WebServer(home.loop, host, 0, None)


def test_a_port_in_use_and_an_unsendable_token_are_explained(home):
    with pytest.raises(FamiliarError, match="Choose another port"):
        WebServer(home.loop, "127.0.0.1", home.client.base_url.port, None)
    with pytest.raises(UsageError, match="ASCII"):
        WebServer(home.loop, "127.0.0.1", 0, "sésame")
