import json
import sys
import weakref

import cv2
import numpy as np
import pytest

from app.commands.main import main
from app.evaluation.footage import PhotoSequence, find_footage
from app.evaluation.subjects import track_everybody
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from tests.clips import write_clip
from tests.material import COLLINS, HOPPER


def swaying(portrait, frames):
    pixels = cv2.resize(cv2.imread(str(portrait))[:340, 60:400], (256, 256))
    return [np.roll(pixels, 2 * index, axis=1) for index in range(frames)]


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """Six seconds each: a clip of Eileen, and photos of Grace."""
    folder = tmp_path_factory.mktemp("footage")
    for name in "Eileen", "Grace":
        (folder / name).mkdir()
    write_clip(folder / "Eileen" / "door.mp4", swaying(COLLINS, 30), fps=5)
    for index, pixels in enumerate(swaying(HOPPER, 30)):
        cv2.imwrite(str(folder / "Grace" / f"{index}.jpg"), pixels)
    (folder / "Grace" / "notes.txt").write_text("Taken at the desk.")
    return folder


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return lambda *arguments: (main(["evaluate", *map(str, arguments)]), *capsys.readouterr())


def test_it_prints_a_table_and_writes_only_the_figures_and_the_plot(evaluate, footage, tmp_path):
    status, table, messages = evaluate(footage)
    assert status == 0
    rows = [line.split() for line in table.splitlines()]
    assert [row[0] for row in rows] == ["learner", "graph", "plain", "nearest"]
    assert rows[1] == ["graph", "1.000", "0.000", "0.000"]
    assert messages.count("notes.txt") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["familiar-evaluation.json", "familiar-evaluation.png"]
    assert cv2.imread("familiar-evaluation.png").std() > 0
    record = json.loads((tmp_path / "familiar-evaluation.json").read_text())
    # Of three visits, the one that gave the reference is not scored.
    assert [(person["name"], person["visits"]) for person in record["people"]] == [("Eileen", 2), ("Grace", 2)]
    assert record["results"][0]["enrolled_frames"] == 20 * record["rounds"]
    status, _, messages = evaluate(footage)
    assert (status, "--overwrite" in messages) == (2, True)


def test_a_sweep_without_matplotlib_still_gives_its_figures(evaluate, footage, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, table, messages = evaluate(footage, "--sweep", "k", "--strictness", 0.6, "--output", "out")
    assert status == 0
    assert '".[plots]"' in messages
    assert table.splitlines()[-1].split()[:2] == ["nearest", "-"]
    results = json.loads((tmp_path / "out" / "familiar-evaluation.json").read_text())["results"]
    assert {result["settings"]["strictness"] for result in results} == {0.6}
    assert {25, 800} < {result["settings"].get("centroids") for result in results}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing"], 1, "is not a folder"),
        (["."], 1, "two people or more"),
        ([".", "--strictness", "2"], 2, "from 0 to 1"),
        ([".", "--sweep", "strictness", "--strictness", "1"], 2, "Leave out --strictness"),
        ([".", "--photo-fps", "0"], 2, "1 or more"),
    ],
)
def test_bad_input_gets_a_message(evaluate, arguments, status, message):
    given, _, messages = evaluate(*arguments)
    assert given == status
    assert message in messages


def test_footage_with_no_face_is_refused(evaluate, tmp_path):
    for name in "Ann", "Bob":
        (tmp_path / name).mkdir()
        write_clip(tmp_path / name / "wall.mp4", np.zeros((3, 64, 64, 3), np.uint8))
    status, _, messages = evaluate(".")
    assert status == 1
    assert "No picture of Ann" in messages
    assert "Add clear footage" in messages


def test_photos_play_in_the_order_of_their_numbers(footage):
    photos = find_footage(footage)["Grace"][-1]
    assert [frame.source for frame in photos.frames()] == [f"{index}.jpg" for index in range(30)]


def test_frames_are_not_kept(footage, monkeypatch):
    pictures, alive, frames = [], [], PhotoSequence.frames

    def watched(sequence):
        for frame in frames(sequence):
            pictures.append(weakref.ref(frame.picture.bgr))
            alive.append(sum(picture() is not None for picture in pictures))
            yield frame

    monkeypatch.setattr(PhotoSequence, "frames", watched)
    track_everybody(find_footage(footage), FaceReader.load(default_network()))
    assert len(alive) >= 30
    assert max(alive) <= 3
