"""The app in a process of its own, with a real mosquitto and the stand-in for Frigate."""

import json
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from app.commands.main import main
from tests.broker import Broker
from tests.commands.household import start
from tests.home.frigate.stand_in import HEIGHT, WIDTH, frigate
from tests.material import COLLINS
from tests.media.servers import free_port, web_camera
from tests.outputs.waiting import wait_for
from tests.stage import EILEEN, GRACE, picture

ROOT = "familiar/home"
LEFT, RIGHT = [330, 130, 470, 470], [480, 130, 620, 470]  # two people's boxes, each inside the other's crop


def frame(left=None, right=None):
    return picture(*((who, x, 0.6) for who, x in ((left, 400), (right, 550)) if who is not None), size=(WIDTH, HEIGHT))


@contextmanager
def following(folder, url, *arguments):
    assert main(["enroll", "Eileen", str(COLLINS), "--store", str(folder / "store")]) == 0
    with Broker(folder) as broker, broker.listen() as messages, broker.client() as client:
        options = "--frigate", url, "--mqtt", f"{broker.url}/home", "--store", folder / "store", *arguments
        with start(*options, module="app.webcam", stdout=subprocess.DEVNULL, text=True) as process:
            try:
                yield (app := App(messages, client))
            finally:
                process.terminate()
            app.said = process.stderr.read()
    assert (process.returncode, "Traceback" in app.said) == (0, False), app.said


class App:
    def __init__(self, messages, client):
        self.messages, self.publish = messages, client.publish
        self.wait_for_state("status", b"online")

    def tell(self, *payloads):
        for payload in payloads:
            self.publish("frigate/events", payload)

    def wait_for_state(self, topic, payload):
        wait_for(lambda: self.payloads(topic)[-1:] == [payload], f"{topic} to be {payload}", seconds=90)

    def payloads(self, topic):
        return [message.payload for message in self.messages if message.topic == f"{ROOT}/{topic}"]

    def events(self, camera, kind, count=0, leaf="event"):
        """Waits until there are so many."""

        def found():
            records = map(json.loads, self.payloads(f"camera/{camera}/{leaf}"))
            return [record for record in records if record["event_type"] == kind]

        wait_for(lambda: len(found()) >= count, f"{count} of {kind} at {camera}", seconds=60)
        return found()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """The tests share it, and each has a camera of its own."""
    options = "--mqtt-snapshots", "--mqtt-commands", "--alert-cooldown", 0
    with frigate() as stand_in, following(tmp_path_factory.mktemp("home"), stand_in.url, *options) as app:
        app.wait_for_state("camera/porch/status", b"online")
        yield SimpleNamespace(app=app, frigate=stand_in, say=stand_in.message)


def labels(running, event):
    return [label for each, label in running.frigate.labels if each == event]


@pytest.mark.usefixtures("default_models")
def test_side_by_side_the_enrolled_person_gets_her_name_and_the_stranger_none_but_an_alert(running):
    app, say, both = running.app, running.say, frame(EILEEN, GRACE)
    app.tell(say("new", "hers", both, LEFT), say("new", "theirs", both, RIGHT), b"not JSON")
    wait_for(lambda: labels(running, "hers"), seconds=60)
    app.tell(say("update", "hers", sub_label=["Eileen", 0.9]), say("end", "hers"), say("end", "theirs"))
    assert {event["name"] for event in app.events("porch", "left", 2)} == {"Eileen", None}
    assert (labels(running, "hers"), labels(running, "theirs")) == (["Eileen"], [])
    assert (len(app.events("porch", "arrived")), running.frigate.fetched.count("hers")) == (2, 1)
    (alert,) = app.events("porch", "stranger", 1, leaf="alert")
    assert (alert["reason"], alert["group"], bool(alert["picture"])) == ("no match", 1, True)


def test_somebody_who_looks_away_does_not_get_the_name_of_the_face_beside_them(running):
    app, say = running.app, running.say
    app.tell(say("new", "back", frame(EILEEN), RIGHT, camera="side"))
    wait_for(lambda: "back" in running.frigate.fetched)
    app.tell(say("end", "back", frame(EILEEN, GRACE), RIGHT))
    assert [event["name"] for event in app.events("side", "left", 1)] == [None]
    assert labels(running, "back") == []


@pytest.mark.usefixtures("default_models")
def test_a_name_is_taken_back_when_the_event_turns_to_a_stranger_and_another_programs_label_stays(running):
    app, say = running.app, running.say
    app.tell(say("new", "swap", frame(EILEEN), LEFT, camera="gate"))
    wait_for(lambda: labels(running, "swap"), seconds=60)
    app.tell(say("end", "swap", frame(GRACE), LEFT, sub_label=["Eileen", 0.9]))
    app.events("gate", "left", 2)
    app.tell(say("end", "taken", frame(EILEEN), LEFT, camera="gate", sub_label=["Mum", 1]))
    assert [event["name"] for event in app.events("gate", "left", 3)] == ["Eileen", None, "Eileen"]
    assert (labels(running, "swap"), labels(running, "taken")) == (["Eileen", ""], [])


def test_a_slow_answer_holds_up_no_other_event_and_a_paused_camera_is_not_looked_at(running):
    app, say = running.app, running.say
    app.publish(f"{ROOT}/camera/yard/paused/set", "ON")
    app.wait_for_state("camera/yard/paused", b"ON")
    for event, camera in ("private", "yard"), ("slow", "shed"), ("quick", "drive"):
        app.tell(say("end", event, frame(EILEEN), LEFT, camera=camera))
    app.events("drive", "left", 1)
    assert (labels(running, "quick"), labels(running, "slow")) == (["Eileen"], [])
    running.frigate.released.set()
    assert app.events("shed", "left", 1)[0]["name"] == "Eileen"
    assert "private" not in running.frigate.fetched


def test_when_frigate_stops_its_visits_end_and_its_cameras_are_offline(running):
    app = running.app
    app.tell(running.say("new", "cut", frame(EILEEN), LEFT, camera="hall"))
    app.events("hall", "recognized", 1)
    app.publish("frigate/available", "offline")
    app.wait_for_state("camera/hall/status", b"offline")
    assert len(app.events("hall", "left")) == 1
    app.publish("frigate/available", "online")
    app.wait_for_state("camera/hall/status", b"online")


def test_an_absent_frigate_is_reported_once_stalls_no_camera_and_is_found_later(tmp_path):
    port = free_port()
    with web_camera() as camera:
        own = "--source", f"door=http://{camera}/video", "--sample-fps", 2, "--headless", "--frigate-topic", "nvr"
        with following(tmp_path, f"http://127.0.0.1:{port}", *own) as app:
            app.wait_for_state("camera/door/status", b"online")
            with frigate(port=port):
                app.publish("nvr/available", "online")
                app.wait_for_state("camera/porch/status", b"online")
    assert (app.said.count("cannot be reached"), app.said.count("answers again")) == (1, 1)
