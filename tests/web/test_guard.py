import re

import pytest
from fastapi import FastAPI

from app.errors import FamiliarError
from app.web import internal, public
from app.web.guard import LARGEST_JSON, LARGEST_UPLOAD
from app.web.server import WebServer
from tests.web.household import HOPPER, TOKEN, household, photo


def every_route():
    site = FastAPI()
    site.include_router(public.router)
    site.include_router(internal.router)
    paths = site.openapi()["paths"]
    undescribed = [("GET", "/openapi.json"), ("PUT", "/internal/session"), ("GET", "/internal/api/people")]
    return undescribed + [(verb, re.sub("{.*?}", "1", path)) for path in paths for verb in paths[path]]


def statuses(home, headers):
    found = set()
    for method, path in every_route():
        with home.client.stream(method, path, headers=headers) as answer:
            found.add(answer.status_code)
    return found


def test_every_route_needs_the_token(home):
    home.enrol("Grace", HOPPER)
    assert home.client.get("/internal/references/1").headers["content-type"] == "image/jpeg"
    for wrong in "", "Bearer", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer é".encode():
        assert statuses(home, {"Authorization": wrong}) == {401}
    assert home.names() == ["Grace"]


def test_with_the_token_the_machine_may_go_by_any_name(home):
    headers = {"Host": "familiar.example", "Origin": "https://familiar.example"}
    assert home.client.get("/api/people", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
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


def test_a_cookie_opens_only_the_server_whose_token_it_was_given_for(home, tmp_path, reader):
    cookie = home.client.put("/internal/session").headers["set-cookie"].partition(";")[0]
    assert TOKEN not in cookie
    assert home.client.get("/internal/people", headers={"Authorization": "", "Cookie": cookie}).status_code == 200
    for wrong in cookie[:-1], cookie.partition("=")[0] + "=", "é".encode():
        assert statuses(home, {"Authorization": "", "Cookie": wrong}) == {401}
    with household(tmp_path / "other", reader, token="another") as other:
        assert statuses(other, {"Authorization": "", "Cookie": cookie}) == {401}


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


def test_a_port_in_use_is_explained(home):
    with pytest.raises(FamiliarError, match="Choose another port"):
        WebServer(home.loop, "127.0.0.1", home.client.base_url.port, TOKEN)
