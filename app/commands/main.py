"""Finding the command, and turning whatever goes wrong into one message and an exit status."""

import errno
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from app import __version__
from app.commands.console import Messages, abandon, say
from app.commands.cures import worded
from app.commands.parser import Parser
from app.errors import FamiliarError, OptionError, UsageError

INTERRUPTED = 130  # the exit status, as shells have it
# Each has a module with `add_arguments` and `run`, which is imported only when it is wanted.
COMMANDS = {
    "webcam": "name the faces from a camera, a stream or a video (the default)",
    "enroll": "add people from photos, a camera or a video",
    "people": "list, rename, merge, forget, export and import people",
    "unknown": "see and settle the unknown faces that keep coming back",
    "undo": "take back the last answer",
    "history": "print who was seen when, as CSV",
    "identify": "name the faces in photos",
    "library": "scan videos and photos once, and name who is in them",
    "find": "list the moments in the library at which somebody is in view",
    "clip": "join a person's moments in the library into one film",
    "blur": "cover the faces in a video or a photo",
    "web": "serve the page and the HTTP API with no camera",
    "token": "print the token that the page and the HTTP API ask for",
    "evaluate": "measure the learners on clips of your own",
    "cameras": "list the cameras",
    "trust": "trust a camera's or Frigate's own certificate",
    "models": "fetch the model files, or move the store to another network",
    "doctor": "check this machine",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    _prepare_process()
    try:
        return _run([argument for argument in arguments if argument != "--debug"])
    except BrokenPipeError:  # The reader has all that it wanted.
        abandon(sys.stdout)
        return 0
    except KeyboardInterrupt:
        say("Stopped.")
        return INTERRUPTED
    except Exception as error:
        if "--debug" in arguments:
            raise
        say(_explain(error))
        _flush_results()
        return 2 if isinstance(error, UsageError) else 1


def command_in(arguments: Sequence[str]) -> str:
    return arguments[0] if arguments and not arguments[0].startswith("-") else "webcam"


def _run(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(
            "usage: familiar COMMAND [--help] | --version\n",
            *(f"  {name:10}{what}" for name, what in COMMANDS.items()),
            sep="\n",
        )
        return 0
    if "--version" in arguments[:2]:
        print(f"familiar {__version__}")
        return 0
    name = command_in(arguments)
    if name not in COMMANDS:
        raise UsageError(f"That is not a command. The commands are: {', '.join(COMMANDS)}.")
    command = _load(name)
    parser = Parser(prog=f"familiar {name}", description=command.__doc__)
    command.add_arguments(parser)
    try:
        status = command.run(parser.parse(arguments[1:] if arguments[:1] == [name] else arguments))
    except OptionError as error:
        raise UsageError(f"{parser.flag_of(error.option)} {error.complaint}") from error
    sys.stdout.flush()
    return int(status or 0)


def _load(name: str) -> ModuleType:
    # What imports make lives for ever. Searching it for garbage would slow the start, and now and then drop a frame.
    gc.disable()
    try:
        return importlib.import_module(f"app.commands.{name}")
    finally:
        gc.freeze()
        gc.enable()


def _prepare_process() -> None:
    # The matrices and pictures are small: more threads would only spin, and take the core that decodes.
    for variable in "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM":
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    logging.getLogger("app").handlers = [Messages()]
    logging.getLogger("app").setLevel(logging.INFO)


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        abandon(sys.stdout)


def _explain(error: Exception) -> str:
    if isinstance(error, FamiliarError):
        return worded(error)
    if isinstance(error, ImportError) and ("libGL" in str(error) or "libgthread" in str(error)):
        return "OpenCV needs libGL. On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0"
    if isinstance(error, ImportError) and "DLL load failed" in str(error):
        return "A library could not be loaded. Install the latest Microsoft Visual C++ Redistributable (x64)."
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}. Check the path and its permissions."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG):
        return f"Cannot write: {error.strerror}. Free some space, or write to another disk."
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use smaller pictures."
    return f"Familiar has a fault ({type(error).__name__}). Run it again with --debug, and report what that prints."
