"""Options from the command line, and from a TOML file for those that it leaves out."""

import argparse
import difflib
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from app.errors import FamiliarError, UsageError
from app.media.sources.urls import redact, scheme_of

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_ADDRESS = re.compile(r"://.*", re.DOTALL)
_WINDOWS_PATHS = "Put a Windows path in single quotes, as in 'C:\\Videos'."


def path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    if scheme_of(text):  # As a path it would be shown, with any password in it.
        raise argparse.ArgumentTypeError("it must be a file or a folder. Only --source takes an address")
    return Path(os.path.expanduser(text))  # noqa: PTH111  Path's own raises on ~nobody.


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # An abbreviation would stop working when an option is added.
        self.add_argument("--debug", action="store_true", help="show a traceback with any error")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:].rstrip('.')}. See `{self.prog} --help`.")

    def add_config(self) -> None:
        self.add_argument("--config", type=path, metavar="FILE", help="read any of these options from a TOML file")

    def flag_of(self, option: str) -> str:
        """What the user types to set this field."""
        flags = (action.option_strings[0] for action in self._actions if action.dest == option)
        return next(flags, option)

    def parse(self, arguments: list[str]) -> argparse.Namespace:
        with _without_passwords(arguments):
            if self._subparsers or "--" in arguments:  # parse_intermixed_args mishandles both
                given = self.parse_args(arguments)
            else:
                given = self.parse_intermixed_args(arguments)
        if config := getattr(given, "config", None):
            typed = {self._option_string_actions.get(argument.partition("=")[0]) for argument in arguments}
            for key, value in _read_config(config).items():
                try:
                    self._apply(key, value, given, typed)
                except UsageError as error:
                    raise UsageError(f"{config}, key {key}: {error}") from None
        return given

    def _apply(self, key: str, value: object, given: argparse.Namespace, typed: set[argparse.Action | None]) -> None:
        options, flag = self._option_string_actions, "--" + key.replace("_", "-")
        if isinstance(value, dict):
            raise UsageError("The file has no sections. Put each option at the top, as NAME = VALUE.")
        if flag not in options or key in ("config", "help", "debug"):
            close = difflib.get_close_matches(flag, options.keys() - {flag}, n=1)
            raise UsageError("There is no such option." + (f" Did you mean {close[0][2:]}?" if close else ""))
        action = options[flag]
        if action.nargs != "?" and (action.nargs == 0) != isinstance(value, bool):
            raise UsageError("Write true or false, with no quotes." if action.nargs == 0 else "It needs a value.")
        if isinstance(value, list) and not isinstance(action, argparse._AppendAction):
            raise UsageError("It takes one value, not a list.")
        if action in typed:
            return
        if isinstance(value, bool):
            opposite = [other for other in action.option_strings if other != flag]
            self.parse_args([flag] if value else opposite, given)
        else:
            arguments = [f"{flag}={_text(each)}" for each in (value if isinstance(value, list) else [value])]
            with _without_passwords(arguments):
                self.parse_args(arguments, given)


@contextmanager
def _without_passwords(arguments: list[str]) -> Iterator[None]:
    """argparse repeats what it refuses, bare or quoted."""
    try:
        yield
    except UsageError as error:
        message = str(error)
        for address in filter(None, map(_ADDRESS.search, arguments)):
            for shown in address[0], repr(address[0])[1:-1]:
                message = message.replace(shown, redact(address[0]))
        raise UsageError(message) from None


def _read_config(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise FamiliarError(f"Cannot read {path}: {error.strerror}. Check the path given to --config.") from error
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not in UTF-8. Save it again, and choose UTF-8 as its encoding.") from None
    except tomllib.TOMLDecodeError as error:
        cure = _WINDOWS_PATHS if re.search("scape|hex", str(error)) else 'Write NAME = "text", NAME = 5 or NAME = true.'
        raise UsageError(f"{path} is not valid TOML: {error}. {cure}") from None


def _text(value: object) -> str:
    """With each ${NAME} taken from the environment."""
    if isinstance(value, bool | list | dict):
        raise UsageError("Each value must be text or a number.")
    if re.search(r"[\x00-\x1f]", str(value)):
        raise UsageError(f"A backslash has made a control character. {_WINDOWS_PATHS}")
    try:
        return _VARIABLE.sub(lambda name: os.environ[name[1]], str(value))
    except KeyError as error:
        raise UsageError(f"The environment variable {error.args[0]} is not set. Set it first.") from None
