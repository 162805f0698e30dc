import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from datetime import date
from decimal import Decimal
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from app import api
from app.api import Familiar, FamiliarError, Sighting
from app.people.roster import Roster
from app.store.store import Store
from tests.commands.household import FPS, clip_of, frames, on_disk
from tests.material import COLLINS, HOPPER, ROOT

MANUAL = (ROOT / "docs" / "python.md").read_text()


def test_the_manuals_example_names_ann(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(COLLINS, "ann.jpg")
    clip_of("door.mp4", COLLINS, HOPPER, seconds=0.4)
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    said = sorted(line.split(" (")[0] for line in capsys.readouterr().out.splitlines())
    assert said == ["0.0 Ann", "0.0 unknown", "0.2 Ann", "0.2 unknown"]


def test_the_manual_lists_all_that_is_public():
    assert set(re.findall(r"^### (\w+)", MANUAL, re.MULTILINE)) == set(api.__all__)
    calls = {name for name in vars(Familiar) if not name.startswith("_")}
    assert set(re.findall(r"^\| `(\w+)\(", MANUAL, re.MULTILINE)) == {"Familiar", *calls}
    assert all(f"`{field.name}`" in MANUAL for field in fields(Sighting))


@pytest.mark.parametrize("save", [False, True])
def test_what_is_learned_is_kept_only_when_asked(tmp_path, save):
    with Familiar(tmp_path, save=save) as familiar:
        familiar.enroll("Eileen", next(frames(HOPPER, COLLINS, HOPPER)), face="central")
        before, buffer = on_disk(tmp_path), next(frames(COLLINS))
        for index, frame in enumerate(islice(frames(COLLINS), 4)):
            buffer[:] = frame
            assert [(face.track, face.name) for face in familiar.process(buffer, index / FPS)] == [(1, "Eileen")]
        familiar.close()
    with Store(tmp_path) as store:
        assert [visit.name for visit in store.history.visits()] == ["Eileen"] * save
    assert (on_disk(tmp_path) != before) == save


@pytest.fixture(scope="module")
def familiar(tmp_path_factory):
    with Familiar(tmp_path_factory.mktemp("store")) as familiar:
        familiar.enroll("Eileen", COLLINS)
        yield familiar


def test_a_photo_may_be_a_path_or_a_view_of_an_array(familiar):
    assert [face.name for face in familiar.identify(str(HOPPER))] == [None]
    assert [face.name for face in familiar.identify(next(frames(COLLINS))[:, ::-1])] == ["Eileen"]


def test_live_cameras_need_no_times_and_have_their_own_tracks(familiar):
    frame = next(frames(COLLINS))
    door, hall = (familiar.process(frame, source=source)[0] for source in ("door", "hall"))
    assert (door.name, hall.name) == ("Eileen", "Eileen")
    assert door.track != hall.track


@pytest.mark.parametrize("picture", [None, np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), "u1")])
def test_a_picture_of_the_wrong_kind_is_explained(familiar, picture):
    with pytest.raises(FamiliarError, match="BGR"):
        familiar.process(picture)


def test_other_bad_input_is_explained(familiar):
    speck = np.zeros((1, 1, 3), np.uint8)
    assert familiar.process(speck) == familiar.identify(speck) == []
    with pytest.raises(FamiliarError, match="seconds"):
        familiar.process(speck, float("nan"))
    with pytest.raises(FamiliarError, match="No face"):
        familiar.enroll("Ann", speck)
    with pytest.raises(FamiliarError, match="central"):
        familiar.enroll("Ann", HOPPER, face="centre")


@pytest.mark.parametrize(("seconds", "source"), [(np.float32(0.5), Path("films/door.mp4")), (Decimal(1), np.int64(0))])
def test_numbers_and_paths_of_any_type_are_stored_plainly(tmp_path, seconds, source):
    with Familiar(tmp_path, save=True) as familiar:
        familiar.process(next(frames(COLLINS)), seconds, source=source)
    with Store(tmp_path) as store:
        assert [(visit.source, type(visit.start)) for visit in store.history.visits()] == [(str(source), float)]
        Roster(store).export(tmp_path / "all.zip")


def test_a_strangers_visits_in_a_quick_replay_follow_each_other_on_one_group(tmp_path):
    there, empty = next(frames(HOPPER)), np.zeros_like(next(frames(HOPPER)))
    with Familiar(tmp_path, save=True) as familiar:
        for second in range(27):
            familiar.process(there if second % 9 < 2 else empty, second)
    with Store(tmp_path) as store:
        third, second, first = store.history.visits()
        assert min(second.start - first.end, third.start - second.end) > 7.9
        assert [group.visits for group in store.groups.waiting()] == [3]


def test_a_wrong_type_a_second_thread_and_use_after_closing_are_explained(tmp_path):
    speck = np.zeros((1, 1, 3), np.uint8)
    with Familiar(tmp_path) as familiar, ThreadPoolExecutor(1) as other:
        for cause, call in {
            "`seconds`": lambda: familiar.process(speck, "1"),
            "`source`": lambda: familiar.process(speck, source=None),
            "`name`": lambda: familiar.enroll(7, speck),
            "`store`": lambda: Familiar(7),
            "thread that made it": lambda: other.submit(familiar.process, speck).result(),
            "Make one in each": lambda: other.submit(familiar.close).result(),
        }.items():
            with pytest.raises(FamiliarError, match=cause):
                call()
    for use in familiar.process, familiar.identify, lambda photo: familiar.enroll("Ann", photo):
        with pytest.raises(FamiliarError, match="closed"):
            use(speck)


@pytest.mark.usefixtures("default_models")
def test_find_searches_the_library_by_name_date_and_photo(tmp_path):
    shutil.copytree(ROOT / "tests" / "library" / "format-1", tmp_path / "store")
    with Familiar(tmp_path / "store") as familiar:
        assert [moment.file.name for moment in familiar.find("Grace")] == ["both.mp4", "hopper.jpg"]
        assert [moment.end for moment in familiar.find("Grace", until=date(2019, 7, 31))] == [2]
        assert familiar.find(photo=COLLINS) == familiar.find(unknown=True, since="2019") != []
        assert familiar.find(without="Grace") == familiar.find(without=["Grace"]) == []
        with pytest.raises(FamiliarError, match="must be text"):
            familiar.find(["Grace"])


def test_a_face_unlike_the_persons_others_is_enrolled_only_anyway(tmp_path):
    with Familiar(tmp_path) as familiar:
        familiar.enroll("Eileen", COLLINS)
        with pytest.raises(FamiliarError, match="nothing like Eileen"):
            familiar.enroll("Eileen", HOPPER)
        assert familiar.identify(HOPPER)[0].name is None
        familiar.enroll("Eileen", HOPPER, anyway=True)
        assert familiar.identify(HOPPER)[0].name == "Eileen"
