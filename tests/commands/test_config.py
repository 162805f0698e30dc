import configparser
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from app.commands import webcam
from app.commands.parser import Parser
from tests.commands.household import json_lines, names_in
from tests.material import ROOT, program

UNIT, EXAMPLE = ROOT / "deploy" / "familiar.service", ROOT / "deploy" / "familiar.toml"


def parse(*arguments):
    parser = Parser()
    webcam.add_arguments(parser)
    return vars(parser.parse(list(map(str, arguments)))) | {"config": None}


def test_a_file_runs_as_its_options_would(familiar, enrolled, clip, monkeypatch):
    monkeypatch.setenv("CLIP", str(clip))
    Path("a.toml").write_text('source = ["door=${CLIP}"]\nheadless = true\nsample_fps = 1\njsonl = "-"\n')
    lines = json_lines(familiar("--config", "a.toml").out)
    assert [(line["source"], names_in(line)) for line in lines] == [("door", ["Eileen", None])] * 2


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_every_kind_of_value_also_as_windows_saves_it(tmp_path, encoding, newline):
    text = "source = 0\nstore = 'C:\\Zoë\\new'\nsave = false\nmirror = false\nno-learn = true\nend = 01:02:03\nweb = 80"
    (tmp_path / "a.toml").write_text(text, encoding, newline=newline)
    typed = "--source", "0", "--store", "C:\\Zoë\\new", "--no-save", "--no-learn", "--end", "1:02:03", "--web", "80"
    assert parse("--config", tmp_path / "a.toml") == parse(*typed)


def test_the_command_line_wins(tmp_path):
    (tmp_path / "a.toml").write_text('source = ["0", "1"]\nsave = true\nmin-face = 50\nrate = 5')
    given = parse("--source=2", "--config", tmp_path / "a.toml", "--no-save", "--min-face", "60")
    assert given == parse("--source", "2", "--no-save", "--min-face", "60", "--rate", "5")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"headless = true\nstore = home", ["line 2"]),
        (b"sorce = 0", ["key sorce", "Did you mean source?"]),
        (b'headless = "yes"', ["key headless", "true or false"]),
        (b"store = true", ["key store", "needs a value"]),
        (b"size = [640, 480]", ["key size", "one value"]),
        (b'centroids = "many"', ["key centroids", "many"]),
        (b'start = "soon"', ["key start", "not a time"]),
        (b"[familiar]\nheadless = true", ["key familiar", "no sections"]),
        (b'mqtt = "mqtt://ann:${NOT_SET}@host"', ["key mqtt", "NOT_SET is not set"]),
        (b'store = "C:\\Users"', ["line 1", "single quotes"]),
        (b'store = "C:\\temp"', ["key store", "single quotes"]),
        ("headless = true".encode("utf-16"), ["UTF-8"]),
    ],
)
def test_a_mistake_names_its_line_or_key(familiar, content, words):
    Path("a.toml").write_bytes(content)
    assert familiar("--config", "a.toml").refused(2, "a.toml", *words)


def test_a_missing_file_is_named(familiar):
    assert familiar("--config", "a.toml").refused(1, "a.toml", "--config")


def test_systemd_accepts_the_unit(tmp_path):
    installed = UNIT.read_text().replace("/opt/familiar/bin/python", sys.executable)
    (tmp_path / UNIT.name).write_text(installed)
    command = [program("systemd-analyze"), "verify", "--man=no", "--recursive-errors=no", tmp_path / UNIT.name]
    verified = subprocess.run(command, capture_output=True, text=True)
    assert (verified.returncode, verified.stdout + verified.stderr) == (0, "")


def test_the_units_command_reads_the_example_file(monkeypatch):
    monkeypatch.setenv("DOOR_PASSWORD", "p@ss word")
    unit = configparser.ConfigParser(strict=False)
    unit.read(UNIT)
    _, _, module, *arguments = shlex.split(re.sub(r"/etc/\S+toml", str(EXAMPLE), unit["Service"]["ExecStart"]))
    given = parse(*arguments)
    assert (module, given["store"], given["headless"]) == ("app.webcam", Path("/var/lib/familiar"), True)
    assert ":p@ss word@" in given["source"][0]
