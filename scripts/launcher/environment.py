"""The checkout's one virtual environment, filled as each part is first needed. Only the standard library is at hand."""

import ctypes
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]
LOCK = ROOT / "requirements.lock"
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
OLDEST, NEWEST = (3, 11), (3, 14)  # the Pythons for which every locked package has a wheel

_WITH_WINDOWS, _HEADLESS = "opencv-python", "opencv-python-headless"
_ANNOUNCEMENTS = {
    "app": "Installing Familiar's packages in .venv, which takes about a minute, once",
    "plots": "Adding matplotlib to .venv, for the plot",
    "dlib-files": "dlib's model files are in no folder and cannot be downloaded, "
    "so adding the tests' copy of them (face_recognition_models) to .venv",
    "tests": "Adding the test and development packages to .venv, which takes a minute or two, once",
}


def run_module(module: str, arguments: "list[str]", parts: "list[str]") -> NoReturn:
    """Becomes `python -m MODULE ARGUMENTS` in the environment, with those parts of it installed."""
    if not PYTHON.exists() and not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(
            "Familiar needs Python {}.{} to {}.{}, and this is {}.{}. ".format(*OLDEST, *NEWEST, *sys.version_info)
            + "Install one of those, and start it as in: python{}.{} {}".format(*NEWEST, sys.argv[0])
        )
    for part in parts:
        provide(part)
    # -P, since an app.py in the caller's folder would be imported in place of this project.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if sys.platform == "win32":  # It has no true exec. The console sends Ctrl-C to the child as well.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    if sys.platform == "darwin":  # OpenCV and PyAV each bring FFmpeg's camera classes, which Familiar never uses.
        os.environ.setdefault("OBJC_DEBUG_DUPLICATE_CLASSES", "NO")  # It is read only as a process starts.
    os.execv(PYTHON, command)


def provide(part: str) -> None:
    """Installs the part, unless it is there as the lock has it."""
    opencv = _WITH_WINDOWS if _has_desktop_libraries() else _HEADLESS
    pins = LOCK.read_bytes().replace(f"{_WITH_WINDOWS}==".encode(), f"{opencv}==".encode())
    wanted = b"# " + os.fsencode(ROOT) + b"\n" + pins  # The environment points at the checkout, which may move.
    stamp = ENVIRONMENT / f"familiar-{part}"  # what was installed; empty while an install is under way
    installed = stamp.read_bytes() if stamp.exists() and PYTHON.exists() else None
    if installed == wanted:
        return
    print(f"{_ANNOUNCEMENTS[part]} ...", end="", file=sys.stderr, flush=True)
    try:
        if not PYTHON.exists():
            venv.create(ENVIRONMENT, clear=True, symlinks=sys.platform != "win32")
        stamp.write_bytes(b"")
        _install(part, opencv, pins, afresh=installed == b"")
        stamp.write_bytes(wanted)
    except KeyboardInterrupt:
        print("\nInterrupted. The next start installs again.", file=sys.stderr)
        sys.exit(130)
    except (OSError, subprocess.SubprocessError) as error:
        sys.exit(f"\n{error}\nCould not set up {ENVIRONMENT}. See docs/install.md. The next start tries again.")
    print(" done.", file=sys.stderr)


def _has_desktop_libraries() -> bool:
    """Without them OpenCV's usual wheel cannot even be imported."""
    try:
        for name in ("libGL.so.1", "libgthread-2.0.so.0", "libxcb.so.1") if sys.platform == "linux" else ():
            ctypes.CDLL(name)
    except OSError:
        return False
    return True


def _install(part: str, opencv: str, pins: bytes, afresh: bool) -> None:
    if part == "app":
        _run("ensurepip", "--default-pip")
        # The two wheels hold the same files, so the other has to go first.
        _run("pip", "uninstall", "--yes", _HEADLESS if opencv == _WITH_WINDOWS else _WITH_WINDOWS)
    constraints = ENVIRONMENT / "familiar-pins.txt"
    constraints.write_bytes(pins)
    _run(
        *("pip", "install", "--constraint", str(constraints)),
        *(requirement.replace(_WITH_WINDOWS, opencv) for requirement in _requirements(part)),
        # Better a quick refusal than an hour of compiling. The exception holds only data.
        *("--only-binary", ":all:", "--no-binary", "face-recognition-models"),
        *(["--force-reinstall"] if afresh else []),  # pip takes a package that it had half unpacked for a whole one.
    )
    if part == "app":
        _run("pip", "install", "--no-deps", "--editable", str(ROOT))


def _requirements(part: str) -> "list[str]":
    import tomllib  # An older Python has to get as far as the message that it is too old.

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    extras, groups = settings["project"]["optional-dependencies"], settings["dependency-groups"]
    return {
        "app": [*settings["project"]["dependencies"], *extras["web"], *extras["mqtt"]],
        "plots": [*extras["plots"]],
        "dlib-files": [*groups["dlib-files"]],
        "tests": [*extras["learn"], *extras["plots"], *groups["dlib-files"], *groups["test"], *groups["lint"]],
    }[part]


def _run(*arguments: str) -> None:
    """Adds dots to the line of progress, and keeps what the module prints for a failure."""
    command = [str(PYTHON), "-P", "-m", *arguments]
    # Standard input and output are left to the app, which may be in a pipeline.
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        printed = None
        while printed is None:
            try:
                printed, _ = child.communicate(timeout=3)
            except subprocess.TimeoutExpired:
                print(".", end="", file=sys.stderr, flush=True)
    if child.returncode:
        raise subprocess.SubprocessError(printed.decode(errors="replace").strip())
