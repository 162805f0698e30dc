"""Replays, and the options of the loop."""

import csv

import numpy as np
import pytest

from app.store.store import Store
from tests.clips import read_clip
from tests.commands.household import FPS, clip_of, json_lines, names_in, on_disk
from tests.material import COLLINS, HOPPER
from tests.media.servers import web_camera


@pytest.fixture
def replay(familiar):
    def run(source, *options):
        ran = familiar("--source", source, "--headless", "--jsonl", "-", *options)
        assert ran.status == 0, ran.err
        return json_lines(ran.out)

    return run


def saved(folder):
    with Store(folder) as store:
        return len(store.graph.ids()), len(store.history.visits())


def test_a_replay_writes_what_the_contract_says_and_leaves_the_store_alone(familiar, watched, clip, tmp_path):
    before = on_disk(watched)
    outputs = "--jsonl", "faces.jsonl", "--visits", "visits.csv", "--output", "named.mp4", "--record", "raw.mkv"
    ran = familiar("--source", f"door={clip}", *outputs)
    assert (ran.status, ran.out) == (0, "")
    assert "no display" in ran.err
    assert "door    Eileen   0:00:00.0  0:00:01.8" in ran.err
    lines = json_lines((tmp_path / "faces.jsonl").read_text())
    assert [(line["source"], line["frame"], line["time"]) for line in lines] == [
        ("door", n, n / FPS) for n in range(10)
    ]
    assert {tuple(names_in(line)) for line in lines} == {("Eileen", None)}
    assert {face["track"] for line in lines for face in line["faces"]} == {1, 2}
    assert list(lines[0]["faces"][0]) == ["track", "box", "name", "confidence", "suggestion", "reason"]
    assert sorted(csv.reader((tmp_path / "visits.csv").read_text().splitlines()[1:])) == [
        ["door", "Eileen", "0.0", "1.8"],
        ["door", "unknown", "0.0", "1.8"],
    ]
    source, named, raw = (np.array(read_clip(path), int) for path in (clip, "named.mp4", "raw.mkv"))
    assert (abs(raw - source) > 80).mean() < 0.001 < (abs(named - source) > 80).mean()
    assert on_disk(watched) == before


def test_a_replay_is_the_same_each_time(replay, watched, clip):
    assert replay(clip) == replay(clip)


def test_with_nobody_enrolled_it_runs_and_says_how_to_enrol(familiar, store):
    ran = familiar("--source", COLLINS, "--headless", "--jsonl", "-")
    assert [names_in(line) for line in json_lines(ran.out)] == [[None]]
    assert "Press n" in ran.err
    assert not store.exists()


@pytest.mark.parametrize(
    "options",
    [["--learner", "plain", "--centroids", "5"], ["--learner", "nearest"], ["--detector", "dlib"], ["--realtime"]],
)
def test_every_learner_and_detector_names_eileen_alone(replay, watched, clip, options):
    before = on_disk(watched)
    assert names_in(replay(clip, "--end", "0.7", *options)[-1]) == ["Eileen", None]
    assert on_disk(watched) == before


def test_part_of_a_recording_keeps_its_frame_numbers(replay, enrolled, clip):
    lines = replay(clip, "--start", "0.4", "--end", "0:01.7", "--sample-fps", "2.5")
    assert [line["frame"] for line in lines] == [2, 4, 6, 8]


@pytest.mark.parametrize(
    ("options", "names"),
    [(["--region", "0,0,240,240"], ["Eileen"]), (["--min-face", "150"], []), (["--mirror"], [None, "Eileen"])],
)
def test_options_that_change_what_is_seen(replay, enrolled, clip, options, names):
    assert names_in(replay(clip, "--end", "0.3", *options)[-1]) == names


def test_no_learn_freezes_the_graph_but_keeps_visits(replay, watched, clip):
    nodes, _ = saved(watched)
    replay(clip, "--save", "--no-learn")
    assert saved(watched) == (nodes, 4)


@pytest.mark.parametrize(
    ("options", "saves"),
    [([], True), (["--no-save"], False), (["--gamma", "0.5"], False), (["--gamma", "0.5", "--save"], True)],
)
def test_a_stream_saves_unless_it_is_an_experiment(replay, enrolled, clip, options, saves):
    with web_camera({"/clip": clip.read_bytes()}) as host:
        replay(f"http://{host}/clip", "--end", "0.5", *options)
    assert [count > 0 for count in saved(enrolled)] == [saves, saves]


def test_several_files_play_in_order_each_into_its_own_video(replay, enrolled, tmp_path):
    (tmp_path / "day").mkdir()
    clip_of("day/1.mp4", COLLINS, seconds=0.4)
    clip_of("day/2.mp4", HOPPER, seconds=0.6)
    lines = replay("day", "--source", "hall=day/1.mp4", "--output", "out.mp4")
    seen = [(line["source"], face["track"], face["name"]) for line in lines for face in line["faces"]]
    assert seen == [("1.mp4", 1, "Eileen")] * 2 + [("2.mp4", 2, None)] * 3 + [("hall", 3, "Eileen")] * 2
    assert [len(read_clip(f"out-{name}.mp4")) for name in ("1", "2", "hall")] == [2, 3, 2]


def test_live_sources_run_together_into_one_graph_and_outlast_one_that_fails(familiar, enrolled, clip):
    with web_camera() as host:
        sources = "--source", f"door={clip}", "--source", f"hall={clip}", "--source", f"shed=http://{host}/gone"
        ran = familiar(*sources, "--realtime", "--end", "1.5", "--save", "--headless", "--jsonl", "-")
    order = [line["source"] for line in json_lines(ran.out)]
    assert (ran.status, set(order)) == (0, {"door", "hall"})
    assert "shed" in ran.err
    with Store(enrolled) as store:
        assert {visit.source for visit in store.history.visits()} == {"door", "hall"}
        assert store.graph.ids()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--centroids", "1"], "from 2 to 2000"),
        (["--learner", "nearest", "--gamma", "1"], "no use for gamma"),
        (["--strictness", "nan"], "from 0 to 1"),
        (["--start", "soon"], "not a time"),
        (["--region", "1,2,3"], "0,120,640,360"),
        (["--keep-strangers", "-1"], "0 or more"),
        (["--size", "640x480"], "only to cameras"),
        (["--web", "70000"], "port"),
        (["--show-graph"], "--headless"),
        (["--mqtt-snapshots"], "--mqtt URL"),
        (["--alert-cooldown", "0"], "--mqtt URL"),
        (["--frigate", "http://127.0.0.1:1"], "--mqtt URL"),
        (["--frigate-topic", "nvr"], "--frigate URL"),
        (["--frigate-topic", "nvr/#"], "topic_prefix"),
        (["--mqtt", "mqtt://127.0.0.1:1", "--alert-source", "dor"], "The sources are"),
        (["--visits", "-"], "needs a file"),
        (["--demo"], "--source"),
        (["--models", "missing"], "no folder"),
        (["--head"], "--head"),
    ],
)
def test_options_that_make_no_sense_are_wrong_usage(familiar, enrolled, clip, options, cause):
    assert familiar("--source", clip, "--headless", *options).refused(2, cause)


def test_the_demo_needs_nothing_and_names_one_of_two(familiar, store, tmp_path):
    ran = familiar("--demo", "--start", "2", "--end", "2.2", "--visits", "visits.csv")
    assert ran.status == 0
    assert len(read_clip("familiar-demo.mp4")) == 5
    with (tmp_path / "visits.csv").open() as file:
        assert sorted(row["name"] for row in csv.DictReader(file)) == ["Eileen Collins", "unknown"]
    assert not store.exists()
