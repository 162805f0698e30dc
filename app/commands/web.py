"""Serve the page and the HTTP API with no camera."""

import argparse
import time
from collections.abc import Iterator

from app.commands import home, options, serving
from app.commands.parser import Parser
from app.errors import UsageError
from app.faces.reader import FaceReader
from app.naming.gallery import Gallery
from app.outputs.output import Output
from app.runtime.engine import SAVE_EVERY, Engine, Options
from app.runtime.loop import Loop
from app.store.store import Store
from app.visits.results import Result


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in other devices that have the token")
    parser.add_config()
    options.add_store(parser)
    options.add_reader(parser)
    options.add_strictness(parser)
    home.add_options(parser)
    options.add_retention(parser)


def run(given: argparse.Namespace) -> None:
    if not 0 <= given.port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {given.port}.")
    home.check_options(given, [])
    settings, reader = options.learner_settings(given), options.face_reader(given, options.store_network(given))
    with Store(options.store_folder(given), lambda: reader.network) as store:
        options.set_retention(given, store)
        engine = Engine(store, reader, Options(settings, learn=False, save=True, alerts=home.alert_rules(given)))
        loop = Loop(engine, feed=None, pauses=home.pauses(given, store))
        serving.drive(loop, _open_outputs(given, loop, reader))


def _open_outputs(given: argparse.Namespace, loop: Loop, reader: FaceReader) -> Iterator[Output]:
    yield from home.open_outputs(given, loop, reader)
    yield serving.open_web(loop, given.host, given.port)
    yield _GraphFollower(loop.engine.gallery)


class _GraphFollower:
    """Another run may be learning into the same store."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery, self._ids, self._due = gallery, gallery.store.graph.ids(), 0.0

    def write(self, result: Result) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + SAVE_EVERY
            if (centroids := self._gallery.store.graph.ids()) != self._ids:
                self._ids = centroids
                self._gallery.load_graph()

    def close(self) -> None:
        pass
