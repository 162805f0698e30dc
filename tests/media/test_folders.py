import os

import pytest

from app.media.files.folders import find_files


def test_a_folder_gives_its_files_and_explains_the_rest(tmp_path):
    names = ["b/2.jpg", "b/1.jpg", "a.png", "notes.txt", ".DS_Store", "b/._1.jpg", "b/Thumbs.db", "__MACOSX/x.jpg"]
    for name in [*names, ".git/x.jpg", "litter/desktop.ini"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "empty").mkdir()
    for link, target in {"b/up": "..", "self": "self", "broken": "gone", "c": "b"}.items():
        (tmp_path / link).symlink_to(target)
    os.mkfifo(tmp_path / "pipe")
    reasons = {}
    found = find_files(tmp_path, lambda path, reason: reasons.update({str(path.relative_to(tmp_path)): reason}))
    assert [str(path.relative_to(tmp_path)) for path in found] == [
        *("a.png", "b/1.jpg", "b/2.jpg", "c/1.jpg", "c/2.jpg", "notes.txt")
    ]
    expected = {"b/up": "contains it", "c/up": "contains it", "self": "link", "broken": "link", "pipe": "regular"}
    expected |= {"empty": "empty", "litter": "empty"}
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[name] for name, words in expected.items())


def test_a_folder_that_cannot_be_listed_is_reported(tmp_path):
    reasons = []
    assert not list(find_files(tmp_path / "gone", lambda path, reason: reasons.append(reason)))
    assert reasons == ["the folder cannot be read (No such file or directory)"]


@pytest.mark.parametrize(
    "name",
    [
        *("#recycle", "#Recycle", "#snapshot", "@eaDir", "@Recycle", "@Recently-Snapshot", ".@__thumb", "~snapshot"),
        *("$RECYCLE.BIN", "$Recycle.Bin", "RECYCLER", "System Volume Information", "lost+found", ".Trash-1000"),
    ],
)
def test_a_systems_own_folder_is_passed_over_at_any_depth(tmp_path, name):
    for path in (f"{name}/Ann/1.jpg", f"Ann/{name}/1.jpg", "Ann/1.jpg"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    assert list(find_files(tmp_path, pytest.fail)) == [tmp_path / "Ann/1.jpg"]
    assert list(find_files(tmp_path / name, pytest.fail)) == [tmp_path / name / "Ann/1.jpg"]  # if asked for by name


def test_names_that_only_look_like_a_systems_are_kept(tmp_path):
    names = sorted(["#1 fan.jpg", "@ann.jpg", "$am.jpg", "Recycle.jpg", "Icon", "lost and found.jpg"])
    for name in names:
        (tmp_path / name).touch()
    assert [path.name for path in find_files(tmp_path, pytest.fail)] == names
