"""Against a real mosquitto."""

import json
import re
import subprocess
import sys
import time
import traceback
from contextlib import closing
from urllib.parse import quote

import pytest

from app.errors import FamiliarError, UsageError
from app.faces.networks import SFACE
from app.home.mqtt import Mqtt
from app.home.mqtt.link import QUEUED_EVENTS
from app.media import certificates
from app.store.store import Store
from tests.broker import Broker
from tests.home.mqtt.home import (
    ANN_IN_VIEW,
    BOB_IN_VIEW,
    EVENT,
    LAST,
    SNAPSHOT,
    STATUS,
    connected,
    events,
    mentions,
    retained_once,
    run_until,
)
from tests.material import ROOT
from tests.outputs.examples import happening
from tests.outputs.waiting import running, wait_for

PASSWORD = "s3cret/#@:%"


def test_discovery_describes_each_camera_and_person_whatever_their_names(broker):
    name = 'a/+/# {{ 1 }} "山田"'
    with connected(broker, {7: name}, sources=["door", "a/b", "a+b", "#", "玄関"]) as mqtt:
        retained = retained_once(mqtt, broker)
    configs = {topic: json.loads(payload) for topic, payload in retained.items() if topic.startswith("homeassistant")}
    kinds = [re.fullmatch(r"homeassistant/(\w+)/[\w-]+/[\w-]+/config", topic, re.ASCII)[1] for topic in configs]
    assert sorted(kinds) == ["binary_sensor"] * 6 + ["event"] * 10 + ["image"] * 29 + ["sensor"] * 10
    assert len({config["unique_id"] for config in configs.values()}) == len(configs)
    assert {each.get("availability_topic") or each["availability"][0]["topic"] for each in configs.values()} == {STATUS}
    person = configs["homeassistant/binary_sensor/familiar_home/person_7/config"]
    assert (person["name"], retained[person["state_topic"]]) == (f"{name} in view", b"OFF")
    visit = configs["homeassistant/event/familiar_home/door_visit/config"]
    assert (visit["state_topic"], visit["event_types"]) == (EVENT, ["arrived", "recognized", "stranger", "left"])


def test_a_strangers_event_follows_their_snapshot_and_is_not_retained(broker, people):
    with broker.listen() as messages:
        with connected(broker, people) as mqtt:
            mqtt.write(happening("arrived", snapshot=b"face"))
            run_until(mqtt, lambda: events(messages))
            assert LAST not in broker.retained()
            mqtt.write(happening("stranger"))
            mqtt.write(happening("left"))
        wait_for(lambda: messages[-1].payload == b"offline")
    assert [message.topic for message in messages if message.topic in (EVENT, SNAPSHOT)][:3] == [EVENT, SNAPSHOT, EVENT]
    visit = {"visit": "v1", "source": "door", "name": None, "date": "2023-11-14T22:13:20.000+00:00", "duration": 1.5}
    visit |= {"reason": None, "suggestion": None, "confidence": 0, "group": None, "ignored": False}
    assert events(messages) == [{"event_type": kind, **visit} for kind in ("arrived", "stranger", "left")]
    retained = broker.retained()
    assert (EVENT in retained, retained[SNAPSHOT], retained[STATUS]) == (False, b"face", b"offline")


def test_in_view_and_last_person_follow_answers_and_other_cameras(broker, people):
    def shows(ann, bob, last):
        retained = broker.retained()
        name = json.loads(retained.get(LAST, "{}")).get("name")
        return (retained.get(ANN_IN_VIEW), retained.get(BOB_IN_VIEW), name) == (ann, bob, last)

    with connected(broker, people) as mqtt:
        for result, expected in [
            (happening("recognized", "Ann"), (b"ON", b"OFF", "Ann")),
            (happening("recognized", "Bob"), (b"OFF", b"ON", "Bob")),
            (happening("recognized", "Bob", "v2", "posted"), (b"OFF", b"ON", "Bob")),
            (happening("left", None), (b"OFF", b"ON", None)),
            (happening("left", "Bob", "v2", "posted"), (b"OFF", b"OFF", None)),
        ]:
            mqtt.write(result)
            assert run_until(mqtt, lambda expected=expected: shows(*expected))
    assert "homeassistant/event/familiar_home/posted_visit/config" in broker.retained()


def test_no_face_is_sent_unless_asked_for(broker, people):
    with connected(broker, people) as mqtt:
        mqtt.write(happening("stranger", snapshot=b"old face"))
    with broker.listen() as messages, connected(broker, people, snapshots=False) as mqtt:
        mqtt.write(happening("stranger", snapshot=b"new face"))
        retained_once(mqtt, broker, lambda retained: not any("snapshot" in topic for topic in retained))
        run_until(mqtt, lambda: events(messages))
    assert not any(b"new face" in message.payload for message in messages)


def test_renaming_and_forgetting_reach_every_retained_message(broker, people):
    with broker.listen() as messages, connected(broker, people) as mqtt:
        mqtt.write(happening("recognized", "Ann", snapshot=b"her face"))
        retained_once(mqtt, broker, lambda retained: len(mentions(retained, "Ann", "her face")) == 3)
        people[1] = "Zoe"
        retained_once(mqtt, broker, lambda retained: len(mentions(retained, "Zoe")) == 2)
        del people[1]
        mqtt.write(happening("left", "Ann", snapshot=b"her face"))
        run_until(mqtt, lambda: len(events(messages)) == 2)
    retained = broker.retained()
    assert (mentions(retained, "Ann", "Zoe", "her face"), ANN_IN_VIEW in retained) == ([], False)
    assert events(messages)[1]["name"] is None


def test_someone_forgotten_between_runs_is_cleared_and_others_are_left_alone(broker, people):
    for node in "home", "shed":
        with connected(broker, people, node) as mqtt:
            mqtt.write(happening("recognized", "Ann", snapshot=b"her face"))
            mqtt.write(happening("recognized", "Bob", "v2", "hall"))
    broker.publish("familiar/home/camera/attic/last", b"\xff not JSON")
    before = broker.retained()
    with connected(broker, {2: "Bob"}, sources=["garden"]) as mqtt:
        retained_once(mqtt, broker, lambda retained: all("shed" in t for t in mentions(retained, "Ann", "her", "JSON")))
    after = broker.retained()
    assert json.loads(after["familiar/home/camera/hall/last"])["name"] == "Bob"
    assert (ANN_IN_VIEW in after, after[BOB_IN_VIEW]) == (False, b"OFF")
    assert all(after[topic] == payload for topic, payload in before.items() if "shed" in topic)


def test_machines_get_their_own_topics_by_default(broker, people, monkeypatch):
    for host in "attic", "shed":
        monkeypatch.setattr("socket.gethostname", lambda host=host: host)
        with connected(broker, people, node=""):
            pass
    assert len([topic for topic in broker.retained() if re.fullmatch("familiar/[^/]+/status", topic)]) == 2


def test_a_restarted_broker_gets_the_state_and_the_newest_events(broker, people, caplog):
    with connected(broker, people) as mqtt:
        retained_once(mqtt, broker)
        broker.stop()
        run_until(mqtt, lambda: caplog.messages)
        for number in range(2 * QUEUED_EVENTS):
            mqtt.write(happening("left", "Bob", visit=str(number)))
        mqtt.write(happening("recognized", "Ann"))
        del people[2]
        broker.start()
        with broker.listen() as messages:
            run_until(mqtt, lambda: len(events(messages)) == QUEUED_EVENTS)
        retained = retained_once(mqtt, broker)
    assert [event["visit"] for event in events(messages)] == [*map(str, range(501, 1000)), "v1"]
    assert not any(b"Bob" in message.payload for message in messages)
    assert (retained[ANN_IN_VIEW], len(mentions(retained, "unique_id"))) == (b"ON", 31)


def test_a_killed_run_is_offline_and_a_late_will_is_put_right(broker, people):
    code = (
        "import sys, time; from app.home.mqtt import Mqtt; from app.visits.results import Result\n"
        "mqtt = Mqtt(sys.argv[1], dict, dict)\n"
        "while True: mqtt.write(Result(None)); time.sleep(0.02)"
    )
    with running([sys.executable, "-c", code, f"{broker.url}/home"], cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: broker.retained().get(STATUS) == b"online")
        broker.publish(STATUS, b"offline")
        wait_for(lambda: broker.retained()[STATUS] == b"online")
        process.kill()
    assert wait_for(lambda: broker.retained()[STATUS] == b"offline")


@pytest.mark.parametrize("in_url", [True, False])
def test_a_login_over_tls(tmp_path, people, monkeypatch, in_url):
    monkeypatch.setenv("FAMILIAR_MQTT_PASSWORD", "wrong" if in_url else PASSWORD)
    login = f"me:{quote(PASSWORD, safe='')}@" if in_url else "me@"
    with Broker(tmp_path, ("me", PASSWORD), tls=True) as broker, connected(broker, people, login=login) as mqtt:
        assert retained_once(mqtt, broker)[ANN_IN_VIEW] == b"OFF"


def test_a_refused_login_is_reported_once_without_the_password(tmp_path, people, caplog):
    with Broker(tmp_path, ("me", "other")) as broker, connected(broker, people, login="me:s3cret@") as mqtt:
        run_until(mqtt, lambda: caplog.messages)
        time.sleep(1.5)  # past the second try
    [message] = caplog.messages
    assert ("refused the login" in message, "s3cret" in message) == (True, False)


def test_an_unknown_certificate_is_refused_with_the_step_that_trusts_it(tmp_path, caplog):
    with Broker(tmp_path, tls=True) as broker:
        with closing(Mqtt(f"{broker.url}/home", dict, dict)) as mqtt:
            refusal = run_until(mqtt, lambda: caplog.messages)[0]
            assert ("is not trusted" in refusal, broker.retained()) == (True, {})
        certificates.trust("127.0.0.1", broker.port, refusal.split()[-1])
        with closing(Mqtt(f"{broker.url}/home", dict, dict)) as mqtt:
            assert retained_once(mqtt, broker)


def test_a_new_host_name_leaves_no_forgotten_name_behind(broker, people, monkeypatch):
    store = Store(None, lambda: SFACE)
    for host, names in ("container-1", people), ("container-2", {2: "Bob"}):
        monkeypatch.setattr("socket.gethostname", host.__str__)
        with closing(Mqtt(broker.url, dict, names.copy, store=store)) as mqtt:
            retained_once(mqtt, broker, lambda kept, names=names: len(mentions(kept, "Ann", "Bob")) == len(names))
    assert not mentions(broker.retained(), "Ann", "container-2")


def test_a_broker_that_starts_later_is_joined(tmp_path, people, caplog):
    broker = Broker(tmp_path)
    with connected(broker, people) as mqtt:
        assert "cannot be reached" in run_until(mqtt, lambda: caplog.text)
        with broker:
            assert retained_once(mqtt, broker)[BOB_IN_VIEW] == b"OFF"


@pytest.mark.parametrize(
    "form",
    [
        "me:{}@host",
        "http://me:{}@host",
        "mqtt://me:{}",
        "mqtt://me:1/{}@host",
        "mqtt://me:1#{}@host",
        "mqtt://me:[{}]@",
        "mqtt://:{}@host",
        "mqtt://me:{}@a..b",
        "mqtt://me:{}@host/a+b",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(form):
    url = form.format("s3cret")
    with pytest.raises(UsageError) as caught:
        Mqtt(url, dict, dict)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(("scheme", "cure"), [("mqtts", "PEM"), ("mqtt", "mqtts://")])
def test_an_unusable_certificate_file_is_refused(tmp_path, scheme, cure):
    (tmp_path / "ca").write_text("no certificate")
    with pytest.raises(FamiliarError, match=cure):
        Mqtt(Broker(tmp_path).url.replace("mqtt", scheme), dict, dict, False, tmp_path / "ca")


def test_a_missing_library_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "paho.mqtt.client", None)
    with pytest.raises(FamiliarError, match="paho-mqtt"):
        Mqtt(Broker(tmp_path).url, dict, dict)
