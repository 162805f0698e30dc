"""Starting the processes that are measured."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import IO, Any

BENCHMARKS, ROOT = Path(__file__).resolve().parents[1], Path(__file__).resolve().parents[3]
PORTRAITS = ROOT / "app" / "portraits"
ENROLLED, STRANGER = PORTRAITS / "eileen-collins.jpg", PORTRAITS / "grace-hopper.jpg"

Figures = dict[str, Any]


def start(*arguments: object, python: str = sys.executable, **streams: Any) -> "subprocess.Popen[bytes]":
    paths = os.pathsep.join(map(str, (BENCHMARKS, ROOT)))
    command = [python, *map(str, arguments)]
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": paths}, stdout=subprocess.PIPE, **streams)


def run(*arguments: object, python: str = sys.executable, stdin: IO[bytes] | None = None) -> bytes:
    """What it printed. If it fails, the script ends with its message."""
    with start(*arguments, python=python, stdin=stdin, stderr=subprocess.PIPE) as child:
        output, messages = child.communicate()
    if child.returncode:
        sys.exit(messages.decode(errors="replace").strip() or f"{python} ended with status {child.returncode}.")
    return output


def measure(module: str, *arguments: object, **options: Any) -> Figures:
    """The report of one of this package's modules."""
    return dict(json.loads(run("-m", f"speed.{module}", *arguments, **options)))


def enrol(store: Path, name: str, photo: Path) -> None:
    run("-m", "app.enroll", name, photo, "--face", "largest", "--store", store)
