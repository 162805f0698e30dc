"""Reaching the page: by token, through a proxy, on a phone, and not from another site."""

import functools
import http.server
import re
import socket
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

from tests import material
from tests.media.servers import free_port
from tests.outputs.waiting import running, wait_for
from tests.web.household import COLLINS, HOPPER, TOKEN, household, photo
from tests.web.page.steps import PHONE, download, go, notice, press, show


@contextmanager
def tls_proxy(folder, home):
    """nginx, with the very `location` that the manual gives. Yields its address and its certificate."""
    nginx, certificate, port = material.program("nginx"), folder / "proxy.crt", free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", folder / "proxy.key", "-out", certificate]
    subprocess.run([material.program("openssl"), *request.split(), *files], check=True, capture_output=True)
    location = re.search(r"```nginx\n(.*?)```", (material.ROOT / "docs" / "web.md").read_text("utf-8"), re.DOTALL)[1]
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} server {{"
        f"listen 127.0.0.1:{port} ssl; ssl_certificate proxy.crt; ssl_certificate_key proxy.key;\n"
        f"{location.replace('http://127.0.0.1:8000', home.server.url)} }} }}"
    )

    def accepts():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with running([nginx, "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]):
        wait_for(accepts, "nginx")
        yield f"https://127.0.0.1:{port}/familiar/", certificate


def test_behind_a_tls_proxy_the_page_signs_in_works_and_signs_out(tmp_path, reader, camera, device):
    page = device(ignore_https_errors=True)
    camera.showing = (HOPPER,)
    with household(tmp_path / "store", reader, [camera]) as home, tls_proxy(tmp_path, home) as (url, signed):
        page.goto(f"{url}#people")
        token = page.get_by_label("Token")
        expect(token).to_be_focused()
        for guess in "guess", "ope\u0144":
            token.fill(guess)
            press(page, "Sign in")
            expect(page.get_by_role("alert")).to_have_text("That is not the token.")
        token.fill(f" {TOKEN} ")
        press(page, "Sign in")
        expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()
        expect(page.get_by_text("That is not the token.")).to_have_count(0)

        assert [(each["path"], each["secure"]) for each in page.context.cookies()] == [("/familiar/internal", True)]

        # By default nginx would refuse it, as it would any phone's photo.
        large = photo(HOPPER) + bytes(2_000_000)
        page.locator("input[type=file]").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": large})
        page.get_by_label("Name", exact=True).fill("Grace")
        press(page, "Enrol")
        expect(page.locator(".people img")).to_have_count(1)
        go(page, "Live")
        page.locator(".present").get_by_role("button", name="Grace").click()
        press(page, "Yes, Grace")
        expect(notice(page)).to_contain_text("That is Grace.")

        trust = ssl.create_default_context(cafile=signed)
        with (
            httpx.Client(
                base_url=url, headers=home.client.headers, verify=trust, timeout=30, trust_env=False
            ) as client,
            replace(home, client=client).events() as events,
        ):
            camera.showing = ()
            assert "left" in (event["event_type"] for event in events)

        go(page, "Settings")
        press(page, "Sign out")
        expect(token).to_be_visible()
        assert page.context.cookies() == []
        assert "Grace" not in page.content()


@pytest.mark.every_browser
def test_the_link_signs_in_for_months_whatever_becomes_of_what_scripts_stored(tmp_path, reader, page):
    with household(tmp_path, reader, token="a+b&c=#%41") as home:
        page.goto(home.server.url)
        expect(page.get_by_label("Token")).to_be_visible()
        page.goto(home.server.link)
        expect(page.get_by_text("There is no camera")).to_be_visible()
        assert "token" not in page.url
        page.evaluate("localStorage.clear(), sessionStorage.clear()")  # as Safari does after seven days
        with page.expect_response("**/session") as renewal:
            page.reload()
        expect(page.get_by_text("There is no camera")).to_be_visible()
        assert renewal.value.status == 204
        (cookie,) = page.context.cookies()
        assert cookie["httpOnly"]
        assert cookie["expires"] > time.time() + 365 * 24 * 3600


def test_a_browser_that_an_earlier_version_signed_in_stays_so(home, page):
    page.goto(home.server.url)
    page.evaluate("token => localStorage.setItem('familiar-token', token)", TOKEN)
    page.reload()
    expect(page.get_by_text("There is no camera")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


def test_names_stay_text_and_every_view_fits_a_phone(watched, camera, page):
    markup, formula = "<b>Ann</b>" + "W" * 60, "=1+1 ../x"
    watched.recognize(HOPPER, camera="<b>bell</b>")
    person = watched.ask(lambda roster: roster.name_group(roster.groups()[0].id, markup)).person
    watched.enrol(formula, COLLINS)
    watched.recognize(COLLINS, camera="<b>bell</b>")
    camera.showing = (HOPPER,)
    page.set_viewport_size(PHONE)
    asked = []
    page.on("request", note := lambda request: asked.append(request.url.removeprefix("blob:")))

    for view in "live", "why", "people", f"people/{person}", "actions", "history?find=ann":
        show(page, watched, view)
        expect(page).to_have_title(f"{re.match('[a-z]+', view)[0].title()} · Familiar")
        expect(page.locator("main")).to_contain_text(markup, use_inner_text=True)
        assert page.locator("b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], view
    page.remove_listener("request", note)
    assert all(url.startswith((watched.server.url, "data:")) for url in asked)
    assert {row["name"] for row in download(page)[1] if row["source"] == "<b>bell</b>"} == {markup, f"'{formula}"}


def test_an_address_that_is_mistyped_or_outdated_shows_no_raw_error(home, page):
    for address, shown in [
        ("people/ann", "Nobody is enrolled yet"),
        ("review/x", "no longer kept"),
        (f"review/{10**30}", "no longer kept"),
        ("why/tracks/-1", "Nothing to explain"),
        ("history?day=2025-13-45&rows=-3", "No visits on this day"),
        ("actions?rows=1.5", "Nothing here yet"),
        ("//nowhere", "There is no camera"),
    ]:
        show(page, home, address)
        expect(page.get_by_text(shown)).to_be_visible()
        assert not re.search(r"must be|--|\bfamiliar ", page.locator("body").inner_text())


def test_another_site_in_the_same_browser_neither_sees_a_face_nor_changes_anything(home, page):
    home.enrol("Grace", HOPPER)
    face = f"{home.server.url}/internal/references/{home.get('/internal/people')[0]['portrait']}"
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=material.COLLINS.parent)
    attempt = """async ([site, face]) => {
        const body = new FormData();
        body.append("name", "Intruder");
        body.append("photo", await (await fetch("eileen-collins.jpg")).blob());
        const worked = (promise) => promise.then(() => true, () => false);
        await worked(fetch(`${site}/people`, { method: "POST", body, mode: "no-cors" }));
        const picture = (src) => worked(Object.assign(new Image(), { src }).decode());
        return [await picture("eileen-collins.jpg"), await picture(face), await worked(fetch(`${site}/people`))];
    }"""
    show(page, home)
    expect(page.get_by_text("There is no camera")).to_be_visible()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        assert "cookie" not in page.goto(f"http://127.0.0.1:{other.server_port}/").request.all_headers()
        outcomes = page.evaluate(attempt, [f"{home.server.url}/internal/api", face])
        other.shutdown()
    assert outcomes == [True, False, False]
    assert home.names() == ["Grace"]
