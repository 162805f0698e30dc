"""`python -m app`, for a machine that may reach nothing but a package index."""

import importlib

from app.commands.process import run
from app.faces import model_files

from .environment import provide


def add_the_tests_copy(file: model_files.ModelFile) -> None:
    if file.name.endswith(".dat"):  # It has dlib's files alone.
        provide("dlib-files")
        importlib.invalidate_caches()


if __name__ == "__main__":
    model_files.last_resorts.append(add_the_tests_copy)
    run()
