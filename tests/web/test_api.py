import json
import re
import signal
import subprocess
import sys

import httpx
import pytest

from app.store.store import Store
from tests import cast
from tests.material import ROOT
from tests.outputs.waiting import running, wait_for
from tests.web.household import COLLINS, HOPPER, photo


def test_a_person_is_enrolled_recognised_renamed_and_forgotten(home):
    grace = home.enrol("Grace", HOPPER).json()
    assert grace == {"id": grace["id"], "name": "Grace", "references": 1, "added": True, "resembles": None}
    assert home.enrol("grace", HOPPER).json() == grace | {"added": False}

    stranger, known = home.recognize(COLLINS, HOPPER)
    assert (stranger["name"], stranger["reason"], known["name"], known["reason"]) == (None, "no match", "Grace", None)
    x, y, width, height = known["box"]
    assert 330 < x < x + width < 620
    assert 35 < y < y + height < 325

    address = f"/api/people/{grace['id']}"
    assert home.client.patch(address, json={"name": "Admiral"}).json()["name"] == "Admiral"
    assert home.recognize(HOPPER)[0]["name"] == "Admiral"
    assert home.enrol("Twin", HOPPER[:, ::-1]).json()["resembles"] == "Admiral"
    assert home.client.patch(address, json={"name": "TWIN"}).status_code == 409
    assert [home.client.delete(address).status_code for _ in range(2)] == [204, 404]
    assert home.names() == ["Twin"]


@pytest.mark.parametrize("name", ["<b>Ann</b>", "../x", "'; DROP TABLE people; --", "李 محمد"])
def test_an_odd_name_stays_a_name(home, tmp_path, name):
    assert home.enrol(name, HOPPER).json()["name"] == name
    assert home.names() == [name]
    assert {path.stem for path in tmp_path.rglob("*")} == {"store", "familiar", "graph"}


def test_what_cannot_be_enrolled_gets_its_reason_and_adds_nobody(home):
    text = home.client.post("/api/people", data={"name": "Ann"}, files={"photo": b"Dear Ann"})
    for answer, reason in [
        (text, "not a photo"),
        (home.enrol("Ann"), "No face"),
        (home.enrol("Ann", COLLINS, HOPPER), "Two faces"),
        (home.enrol(" ", HOPPER), "empty"),
        (home.enrol("Ann", HOPPER, face="nicest"), "'largest' or 'central'"),
    ]:
        assert answer.status_code == 422
        assert reason in answer.json()["detail"]
    assert home.names() == []


def test_several_photos_in_one_form_are_all_enrolled_or_none(home):
    def enrol(*photos):
        files = [("photo", (f"{number}.jpg", each)) for number, each in enumerate(photos, start=1)]
        return home.client.post("/api/people", data={"name": "Grace"}, files=files).json()

    assert enrol(photo(HOPPER), photo())["detail"].startswith("No photo was added, because of 2.jpg. No face")
    assert home.names() == []
    assert enrol(photo(HOPPER), photo(HOPPER[:, ::-1]))["references"] == 2


def test_a_request_that_is_put_together_wrongly_gets_the_cure_and_no_word_of_python(home):
    ann, name, jpeg = home.add("Ann", cast.face(1)), ("name", (None, "Bob")), ("photo", photo(HOPPER))
    for route, request, cure in [
        ("POST /api/people", {"files": [name, ("photo", (None, "ann.jpg"))]}, "Mind the @"),
        ("POST /api/people", {"files": [name, jpeg, ("photo", (None, "ann.jpg"))]}, "Mind the @"),
        ("POST /api/people", {"data": {"name": "Bob", "photo": "@ann.jpg"}}, "-F photo=@ann.jpg"),
        ("POST /api/people", {"json": {"name": "Bob", "photo": "ann.jpg"}}, "-F photo=@ann.jpg"),
        ("POST /api/people", {"files": [name, ("image", jpeg[1])]}, "no file called photo"),
        ("POST /api/people", {"files": [name, jpeg, ("photo2", jpeg[1])]}, "photo2 would be left out"),
        ("POST /api/people", {"files": [name, ("name", (None, "Cy")), jpeg]}, "more than one name"),
        ("POST /api/people", {"files": [("name", b"Bob"), jpeg]}, "--form-string"),
        ("POST /api/people", {"files": [jpeg]}, "name is missing"),
        ("POST /api/recognize", {"files": [jpeg, jpeg]}, "more than one photo"),
        ("POST /api/recognize", {"files": [("photo", (None, "ann.jpg"))]}, "Mind the @"),
        ("DELETE /api/people/Ann", {}, "must be its id"),
        (f"PATCH /api/people/{ann}", {"data": {"name": "Bob"}}, "Content-Type: application/json"),
        (
            f"PATCH /api/people/{ann}",
            {"content": "{name: Bob}", "headers": {"content-type": "application/json"}},
            "JSON",
        ),
        (f"PATCH /api/people/{ann}", {"json": {"name": 7}}, "must be text"),
        ("PUT /internal/retention", {"json": {"keep_history": -1, "keep_strangers": 1}}, "0 or more"),
    ]:
        answer = home.client.request(*route.split(), **request)
        assert (answer.status_code, cure in answer.json()["detail"]) == (422, True), answer.text
        assert not re.search(r"class|UploadFile|Input should|body\.", answer.text)
    assert home.names() == ["Ann"]


def test_only_a_photo_with_a_camera_name_feeds_events_history_and_review(home):
    home.enrol("Eileen", COLLINS)
    with home.events() as stream:
        home.recognize(COLLINS, HOPPER)
        assert home.visits() == home.groups() == []
        home.recognize(COLLINS, HOPPER, camera="bell")
        events = [next(stream) for _ in range(6)]

    stories = {
        tuple((event["event_type"], event["name"]) for event in events if event["visit"] == visit["id"])
        for visit in home.visits()
    }
    assert stories == {
        (("arrived", None), ("recognized", "Eileen"), ("left", "Eileen")),
        (("arrived", None), ("stranger", None), ("left", None)),
    }
    assert {each["source"] for each in events + home.visits()} == {"bell"}
    home.recognize(HOPPER, camera="bell")
    assert [group["visits"] for group in home.groups()] == [2]
    assert home.loop.call(lambda engine: engine.gallery.centroids) == []


def test_an_answer_to_a_name_that_is_no_longer_shown_bars_nobody(watched, camera):
    watched.enrol("Grace", HOPPER)
    watched.recognize(COLLINS, camera="bell")
    camera.showing = (HOPPER,)
    (face,) = wait_for(lambda: [face for face in watched.in_view() if face["name"]])
    group, ann = watched.groups()[0]["id"], watched.add("Ann", cast.face(1))
    for address in f"tracks/{face['id']}", f"groups/{group}":
        assert (
            "has changed" in watched.client.post(f"/internal/{address}/reject", json={"person": ann}).json()["detail"]
        )
    assert watched.recognize(HOPPER)[0]["name"] == "Grace"


def test_a_learned_view_is_shown_explained_and_removed(watched, camera):
    person = watched.enrol("Grace", HOPPER).json()["id"]
    camera.showing = (HOPPER,)
    view = wait_for(lambda: watched.get(f"/internal/people/{person}")["learned"])[0]
    address = f"/internal/learned/{view['id']}"
    assert watched.client.get(address).content.startswith(b"\xff\xd8")
    (why,) = watched.get(f"{address}/why")["faces"]
    assert (why["name"], why["steps"][0]["kind"], why["steps"][-1]["id"]) == ("Grace", "reference", view["id"])
    watched.client.delete(address).raise_for_status()
    assert watched.client.get(address).status_code == 404


def test_shorter_retention_erases_at_once(home):
    home.recognize(HOPPER, camera="bell")
    home.client.put("/internal/retention", json={"keep_history": 7, "keep_strangers": 0})
    assert (len(home.visits()), len(home.groups())) == (1, 0)
    home.client.put("/internal/retention", json={"keep_history": 0, "keep_strangers": 0})
    assert home.visits() == []


def test_health_tells_a_running_camera_from_none(home, watched):
    assert home.get("/api/health") == {"fps": 0, "frame_age": None, "saving": True}
    wait_for(lambda: (health := watched.get("/api/health"))["fps"] > 0 and health["frame_age"] is not None)


def test_a_face_that_is_plainly_somebody_else_is_refused_with_all_its_request_unless_it_is_meant(home):
    home.enrol("Grace", HOPPER)
    files = [("photo", ("her.jpg", photo(HOPPER[:, ::-1]))), ("photo", ("wrong.jpg", photo(COLLINS)))]
    refused = home.client.post("/api/people", data={"name": "Grace"}, files=files)
    assert (refused.status_code, refused.json()["code"]) == (422, "unlike")
    assert re.search(r"wrong\.jpg.*anyway", refused.json()["detail"])
    assert home.get("/api/people")[0]["references"] == 1
    assert home.enrol("Grace", COLLINS, anyway=True).json()["references"] == 2


def test_the_manual_lists_exactly_the_public_routes(home):
    paths = home.get("/openapi.json")["paths"]
    described = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert described == set(re.findall(r"`([A-Z]+ /api/\S+)`", (ROOT / "docs" / "http-api.md").read_text("utf-8")))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_the_command_serves_a_store_and_ends_in_good_order_with_a_listener_connected(tmp_path):
    command = [sys.executable, "-m", "app", "web", "--port", "0", "--store", tmp_path]
    with running(command, stderr=subprocess.PIPE, text=True) as process:
        link = next(found for line in process.stderr if (found := re.search(r"(http://\S+)/#\?token=(\w+)", line)))
        with (
            httpx.Client(
                base_url=link[1], headers={"Authorization": f"Bearer {link[2]}"}, timeout=30, trust_env=False
            ) as client,
            client.stream("GET", "/api/events") as sent,
        ):
            client.post("/api/recognize", data={"camera": "bell"}, files={"photo": photo(HOPPER)}).raise_for_status()
            process.send_signal(signal.SIGTERM)
            events = [json.loads(line[5:]) for line in sent.iter_lines() if line.startswith("data:")]
        assert (process.wait(30), process.stderr.read()) == (0, "")
    assert [event["event_type"] for event in events] == ["arrived", "stranger", "left"]
    with Store(tmp_path) as store:
        assert [visit.source for visit in store.history.visits()] == ["bell"]
