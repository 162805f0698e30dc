"""The three scripts that show the methods at work, run on little data."""

import importlib
import re
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from app.errors import FamiliarError
from tests.material import COLLINS, HOPPER, ROOT, shared

FEATURES = np.random.default_rng(0).integers(0, 16, (130, 16))
LETTERS = np.arange(130) % 26
ROWS = "".join(f"{chr(65 + letter)},{','.join(map(str, row))}\n" for letter, row in zip(LETTERS, FEATURES, strict=True))


@pytest.fixture
def script(monkeypatch):
    def load(name, *arguments):
        monkeypatch.syspath_prepend(ROOT / "scripts" / "benchmarks")
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return importlib.import_module(name)

    return load


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(ROWS, id="as UCI ships it"),
        pytest.param("\ufeff" + ROWS.replace("\n", "\r\n"), id="from Windows"),
        pytest.param(f"Letters\n\nlettr;x-box;y-box\n{ROWS.replace(',', ';')};;;\n", id="from a spreadsheet"),
        pytest.param(re.sub(r"(\w+)", r' "\1"', ROWS.lower()), id="quoted and padded"),
    ],
)
def test_letters_are_read_however_they_were_saved(script, tmp_path, text):
    (tmp_path / "letters").write_bytes(text.encode())
    features, letters = script("repeat_uai2010").read_letters(tmp_path / "letters")
    assert_array_equal(features, FEATURES)
    assert_array_equal(letters, LETTERS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no row of a letter"),
        (f"A,NaN,2\n{ROWS}".encode(), "line 1:"),
        (f"{ROWS}total,130\n".encode(), "line 131:"),
        (ROWS.replace("C", "Z").encode(), "too few rows of C"),
        (ROWS.encode("utf-16"), "not UTF-8"),
    ],
    ids=["empty", "bad first row", "stray last row", "missing letter", "UTF-16"],
)
def test_a_damaged_letters_file_is_refused_with_the_cause(script, tmp_path, content, cause):
    (tmp_path / "letters").write_bytes(content)
    with pytest.raises(FamiliarError, match=cause):
        script("repeat_uai2010").read_letters(tmp_path / "letters")


def test_a_small_version_of_the_experiment_prints_its_tables_and_plots(script, tmp_path, monkeypatch, capsys):
    experiment = script("repeat_uai2010", shared("data/uci/letter.csv"), "--scored=10", "--plot", tmp_path / "plot.png")
    for name, value in {"PROBLEMS": 1, "K": 40, "SIZES": (40,), "LENGTHS": (100, 400)}.items():
        monkeypatch.setattr(experiment, name, value)
    experiment.main()
    accuracies, costs = (
        [line.split() for line in part.splitlines()[1:]] for part in capsys.readouterr().out.split("\n\n")
    )
    assert [row[0] for row in accuracies] == ["offline", "naive", "incremental", "doubling"]
    assert all(float(row[7]) >= 90 for row in accuracies)
    megabytes = {(name, int(length)): float(peak) for name, length, _, peak in costs}
    assert megabytes["naive", 400] > 5 * megabytes["naive", 100]
    assert megabytes["incremental", 400] < 1.3 * megabytes["incremental", 100]
    assert Image.open(tmp_path / "plot.png").format == "PNG"


def test_in_the_two_moons_picture_every_method_beats_the_labels_alone(script):
    supervised, *others = (int(axes.get_title().split()[-1][:-1]) for axes in script("draw_two_moons").draw().axes)
    assert len(others) == 11
    assert min(others) > supervised


@pytest.mark.usefixtures("default_models")
def test_every_method_tells_the_two_portraits_apart(script, tmp_path, capsys):
    folders = [tmp_path / "collins", tmp_path / "hopper"]
    for folder, portrait in zip(folders, [COLLINS, HOPPER], strict=True):
        folder.mkdir()
        for angle in (-8, -3, 3, 8):
            Image.open(portrait).rotate(angle).save(folder / f"{angle}.jpg")
    Image.new("RGB", (200, 200)).save(folders[0] / "dark.png")
    script("compare_methods", *folders).main()
    printed = capsys.readouterr()
    assert "dark.png: no face found" in printed.err
    assert printed.out.startswith("4 and 4 faces")
    assert [line.split()[-3] for line in printed.out.splitlines()[2:]] == ["100.0"] * 12
