"""Alerts with their pictures, the last person, the health of cameras, and commands. Against a real mosquitto."""

import json
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from app.home.mqtt import Mqtt
from app.home.mqtt.pictures import SLOTS
from app.media.files.photos import encode_jpeg
from app.media.sources.feed import SourceState
from app.runtime.engine import Engine, Options
from app.runtime.loop import Loop
from app.runtime.pauses import Pauses
from app.visits.results import Result, Shot
from tests.broker import Broker
from tests.cast import Household, face
from tests.home.mqtt.home import EVENT, LAST, SNAPSHOT, connected, events, retained_once, run_until
from tests.outputs.examples import happening

ALERT, HEALTH, PAUSED = (f"familiar/home/camera/door/{leaf}" for leaf in ("alert", "status", "paused"))
COMMAND = "familiar/home/command"


def alert(shade):
    (event,) = happening("stranger", visit=f"v{shade}", snapshot=encode_jpeg(plain(shade, 80))).events
    return replace(event, scene=Shot(plain(255 - shade, 160), (10, 10, 20, 20)))


def plain(shade, width):
    return np.full((80, width, 3), shade, np.uint8)


def test_strangers_who_come_at_once_each_get_their_own_picture_or_none(broker, people):
    shades = [10 * number for number in range(len(SLOTS) + 1)]
    with broker.listen() as messages, connected(broker, people) as mqtt:
        mqtt.write(Result(None, alerts=tuple(map(alert, shades))))
        run_until(mqtt, lambda: len(events(messages, ALERT)) == len(shades))
        retained, (*pictured, last) = broker.retained(), events(messages, ALERT)
        assert [message.topic for message in messages[-len(shades) :]] == [ALERT] * len(shades)
        for shade, record in zip(shades, pictured, strict=False):
            picture = cv2.imdecode(np.frombuffer(retained[record["picture"]], np.uint8), cv2.IMREAD_GRAYSCALE)
            assert picture[300, [100, -100]] == pytest.approx([shade, 255 - shade], abs=2)
            assert retained[record["face"]] == alert(shade).snapshot
        assert (last["picture"], last["face"], last["command"]) == (None, None, None)
        del people[1]
        retained_once(
            mqtt, broker, lambda retained: not any(topic.startswith("familiar/home/alert") for topic in retained)
        )


def test_without_snapshots_an_alert_has_no_picture(broker, people):
    with broker.listen() as messages, connected(broker, people, snapshots=False) as mqtt:
        mqtt.write(Result(None, alerts=(alert(0),)))
        assert run_until(mqtt, lambda: events(messages, ALERT))[0]["picture"] is None
    assert not any(message.payload.startswith(b"\xff\xd8") for message in messages)


def test_a_waiting_event_gets_the_names_of_now_even_if_two_people_have_swapped_theirs(tmp_path, people):
    broker = Broker(tmp_path)
    with connected(broker, people) as mqtt:
        (event,) = happening("stranger").events
        mqtt.write(Result(None, events=(replace(event, visit=replace(event.visit, suggestion="Bob", suggested=2)),)))
        people.update({1: "Bob", 2: "Ann"})
        mqtt.write(happening("recognized", "Ann", "v2"))
        with broker, broker.listen() as messages:
            run_until(mqtt, lambda: len(events(messages)) == 2)
    assert [(event["name"], event["suggestion"]) for event in events(messages)] == [(None, "Ann"), ("Bob", None)]


def test_the_last_person_is_no_stranger_while_somebody_known_is_there_and_never_goes_back(broker, people):
    with broker.listen() as messages, connected(broker, people) as mqtt:
        for count, result in enumerate(
            [
                happening("recognized", "Ann", "ann", end=3.5),
                happening("stranger", visit="beside", end=4.5, snapshot=b"their face"),
                happening("left", "Ann", "ann", end=6.5),
                happening("recognized", "Bob", "bob", end=9.5),
                happening("left", visit="beside", end=8.5),
                happening("left", "Bob", "bob", end=9.5),
                happening("stranger", visit="late", end=7.5),
            ],
            start=1,
        ):
            mqtt.write(result)
            run_until(mqtt, lambda count=count: len(events(messages)) == count)
    shown = [(record["name"], record["date"][17:19]) for record in events(messages, LAST)]
    assert shown == [("Ann", "21"), (None, "24"), ("Bob", "27")]
    assert b"their face" in [message.payload for message in messages if message.topic == SNAPSHOT]


def test_a_dead_camera_goes_offline_after_its_last_events_and_alone(broker, people):
    cameras = {"door": SourceState("connecting"), "hall": SourceState("up")}
    with broker.listen() as messages, connected(broker, people, sources=cameras) as mqtt:
        retained_once(mqtt, broker, lambda retained: retained.get(HEALTH) == b"connecting")
        cameras["door"] = SourceState("up")
        mqtt.write(happening("arrived"))
        cameras["door"] = SourceState("down")
        run_until(mqtt, lambda: events(messages))
        mqtt.write(happening("left"))
        run_until(mqtt, lambda: messages[-1].payload == b"offline")
        retained = broker.retained()
    story = [
        message.payload if message.topic == HEALTH else "event"
        for message in messages
        if message.topic in (HEALTH, EVENT)
    ]
    assert story == [b"connecting", b"online", "event", "event", b"offline"]
    assert retained["familiar/home/camera/hall/status"] == b"online"
    configs = [json.loads(payload) for topic, payload in retained.items() if "/door_" in topic]
    assert [config["name"] for config in configs if {"topic": HEALTH} not in config.get("availability", ())] == [
        "Health"
    ]
    with connected(broker, people, sources=["door"]) as mqtt:
        retained_once(mqtt, broker, lambda retained: retained["familiar/home/camera/hall/status"] == b"offline")


@pytest.fixture
def loop():
    """Its store has two unknown groups."""
    store = Household().store
    engine = Engine(store, None, Options())
    for who in 8, 9:
        engine.roster.admit(f"visit {who}", [face(who)], "door", who, who)
    return Loop(engine, None, pauses=Pauses(store))


def commanded(broker, loop, allowed=True):
    cameras = {"door": SourceState("up")}
    return closing(Mqtt(f"{broker.url}/home", lambda: cameras, loop.names, commanded=loop if allowed else None))


def test_a_visitor_is_named_or_ignored_and_a_bad_command_is_answered(broker, loop):
    bad = [b"\xff", b"[" * 5000, b"[]", {"action": "forget"}, {"action": "name", "group": 1, "name": 7}]
    bad += [{"action": "ignore", "group": group} for group in (None, True, 1.5, 99, 10**30, "²")]
    good = [{"action": "name", "group": "1", "name": " Zoë ", "id": "mine"}, {"action": "ignore", "group": 2}]
    with broker.listen() as messages, commanded(broker, loop) as mqtt:
        retained_once(mqtt, broker)
        with broker.client() as client:
            for command in bad + good:
                client.publish(COMMAND, command if isinstance(command, bytes) else json.dumps(command))
            run_until(mqtt, lambda: len(events(messages, f"{COMMAND}/result")) == len(bad + good))
    answers = events(messages, f"{COMMAND}/result")
    assert [answer["ok"] for answer in answers] == [False] * len(bad) + [True, True]
    assert (answers[-2]["id"], "Zoë" in answers[-2]["message"]) == ("mine", True)
    assert (loop.names()[3], loop.ask(lambda roster: roster.visitor([face(9)])).ignored) == ("Zoë", True)


def test_a_visitor_who_looks_nothing_like_the_person_gets_their_name_only_on_insisting(broker, loop):
    command = {"action": "name", "group": 1, "name": "Ann"}
    with broker.listen() as messages, commanded(broker, loop) as mqtt:
        retained_once(mqtt, broker)
        for each in command, command | {"anyway": True}:
            broker.publish(COMMAND, json.dumps(each), retain=False)
        run_until(mqtt, lambda: len(events(messages, f"{COMMAND}/result")) == 2)
    refused, accepted = events(messages, f"{COMMAND}/result")
    assert (refused["ok"], "looks nothing like Ann" in refused["message"], accepted["ok"]) == (False, True, True)


@pytest.mark.parametrize("allowed", [False, True])
def test_commands_are_off_unless_asked_for_and_a_retained_one_is_never_obeyed(broker, loop, allowed):
    commands = {COMMAND: json.dumps({"action": "ignore", "group": 1}), f"{PAUSED}/set": "ON"}
    for topic, payload in commands.items():
        broker.publish(topic, payload)
    with commanded(broker, loop, allowed) as mqtt:
        retained = retained_once(mqtt, broker)
        for topic, payload in {} if allowed else commands.items():
            broker.publish(topic, payload, retain=False)
        broker.publish("familiar/home/status", "offline")  # Once this is put right, the commands have been heard.
        retained_once(mqtt, broker)
    assert any("/switch/" in topic for topic in retained) == allowed
    assert (loop.pauses.sources, len(loop.ask(lambda roster: roster.groups()))) == (set(), 2)


def test_a_pause_shows_in_its_switch_and_outlasts_the_run(broker, loop):
    with commanded(broker, loop) as mqtt:
        assert retained_once(mqtt, broker)[PAUSED] == b"OFF"
        for topic, payload in ("familiar/home/camera/nowhere/paused", "ON"), (PAUSED, "maybe"), (PAUSED, "ON"):
            broker.publish(f"{topic}/set", payload, retain=False)
        retained_once(mqtt, broker, lambda retained: retained[PAUSED] == b"ON")
    assert Pauses(loop.engine.store).sources == {"door"}
