"""The app in a process of its own, with a real mosquitto and the stand-in for Frigate."""

import json
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from app.commands.main import main
from app.home.frigate.errand import TRIES
from tests.broker import Broker
from tests.commands.household import start
from tests.home.frigate.stand_in import HEIGHT, VERSIONS, WIDTH, frigate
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


@pytest.fixture(params=VERSIONS)
def version(request, running, default_models):
    running.frigate.version = request.param
    yield request.param.replace(".", "")  # for the names of cameras and events
    running.frigate.version = VERSIONS[-1]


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
    assert (len(app.events("porch", "arrived")), running.frigate.fetched.count("hers")) == (2, 2)
    (alert,) = app.events("porch", "stranger", 1, leaf="alert")
    assert (alert["reason"], alert["group"], bool(alert["picture"])) == ("no match", 1, True)


def test_somebody_who_looks_away_does_not_get_the_name_of_a_face_beside_them_or_far_off(running, version):
    app, say = running.app, running.say
    for place, box in ("beside", RIGHT), ("far", [820, 130, 960, 470]):
        app.tell(say("end", place + version, frame(EILEEN), box, camera=f"side{version}"))
    app.tell(say("end", f"hers{version}", frame(EILEEN), LEFT, camera=f"front{version}"))
    app.tell(say("end", f"own{version}", frame(EILEEN, GRACE), RIGHT, camera=f"back{version}"))
    left = [app.events(camera + version, "left", 1)[0]["name"] for camera in ("front", "back")]
    assert (left, app.events(f"side{version}", "arrived")) == (["Eileen", None], [])
    assert [labels(running, event + version) for event in ("beside", "far", "own", "hers")] == [[], [], [], ["Eileen"]]


def test_a_snapshot_that_is_newer_than_its_box_names_nobody(running, version):
    app, say, event = running.app, running.say, f"moved{version}"
    told = say("new", event, frame(GRACE), LEFT, camera=f"path{version}")
    say("update", event, frame(EILEEN, GRACE), RIGHT)  # Frigate holds this back. Eileen stands where Grace stood.
    app.tell(told)
    wait_for(lambda: running.frigate.fetched.count(event) > 2 or labels(running, event), seconds=60)
    app.tell(say("end", event))
    assert ([each["name"] for each in app.events(f"path{version}", "left", 1)], labels(running, event)) == ([None], [])


def test_a_kept_snapshot_is_read_however_frigate_is_set_to_crop_and_scale_it(running, version):
    cameras = {f"small{version}": {"crop": False, "height": 360}, f"cut{version}": {"crop": True, "height": 300}}
    running.frigate.cameras.update(cameras)
    for camera in cameras:
        running.app.tell(running.say("end", camera, frame(GRACE, EILEEN), RIGHT, camera=camera))
    assert [running.app.events(camera, "left", 1)[0]["name"] for camera in cameras] == ["Eileen", "Eileen"]


def test_a_label_that_frigate_does_not_take_yet_is_written_at_a_later_message(running, version):
    app, say, refused = running.app, running.say, running.frigate.refused
    later = {f"update{version}": "update", f"end{version}": "end"}
    app.tell(*(say("new", event, frame(EILEEN), LEFT, camera=event, has_snapshot=False) for event in later))
    wait_for(lambda: all(refused.count(event) == TRIES or labels(running, event) for event in later), seconds=60)
    app.tell(*(say(kind, event, has_snapshot=True) for event, kind in later.items()))  # in the required zone
    wait_for(lambda: all(labels(running, event) == ["Eileen"] for event in later))
    app.tell(say("end", f"update{version}"))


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
