"""The checkout's one virtual environment, made when it is first needed. Only the standard library is at hand here."""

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
STAMP = ENVIRONMENT / "familiar-installed"  # what was installed; empty while an install is under way


def run_module(*arguments: str) -> NoReturn:
    """Become `python -m ARGUMENTS` in the environment."""
    try:
        _bring_up_to_date()
    except KeyboardInterrupt:
        print("Interrupted. The next start installs again.", file=sys.stderr)
        sys.exit(130)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not set up {ENVIRONMENT}: {error}\nSee docs/install.md. The next start tries again.")
    # -P, since an app.py in the caller's folder would be imported in place of this project.
    command = [str(PYTHON), "-P", "-m", *arguments]
    if sys.platform == "win32":  # It has no true exec. The console sends Ctrl-C to the child as well.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def _bring_up_to_date() -> None:
    wanted = os.fsencode(ROOT) + b"\n" + LOCK.read_bytes()  # The environment points at the checkout, which may move.
    installed = STAMP.read_bytes() if STAMP.exists() and PYTHON.exists() else None
    if installed == wanted:
        return
    if not PYTHON.exists():
        if sys.version_info < (3, 11):  # noqa: UP036  Any Python may be the one that starts this.
            sys.exit(f"Familiar needs Python 3.11 or later, and this is {sys.version.split()[0]}. Use a newer one.")
        venv.create(ENVIRONMENT, clear=True, symlinks=sys.platform != "win32")
    print(f"Installing Familiar's packages in {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    STAMP.write_bytes(b"")
    _install("ensurepip")
    _install(
        *("pip", "install", "--no-deps", "--requirement", str(LOCK), "--editable", str(ROOT)),
        # Better a quick refusal than an hour of compiling. The exception holds only data.
        *("--only-binary", ":all:", "--no-binary", "face-recognition-models"),
        # pip takes a package that it had half unpacked for a whole one.
        *(["--force-reinstall"] if installed == b"" else []),
    )
    STAMP.write_bytes(wanted)


def _install(*arguments: str) -> None:
    """Standard input and output are left to the app, which may be in a pipeline."""
    subprocess.run([str(PYTHON), "-P", "-m", *arguments], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)
