"""Name the faces from cameras, streams or video files, and learn them better by watching."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path

from app.commands import home, liveness, options, serving
from app.commands.console import say
from app.commands.cures import worded
from app.commands.destinations import Destinations, add_overwrite
from app.commands.parser import Parser
from app.commands.report import Report
from app.commands.sources import add_source_options, open_given
from app.errors import UsageError
from app.faces.geometry import Rect
from app.media.sources.opening import Feed, Source
from app.naming.settings import Settings
from app.outputs.jsonl import JsonLines
from app.outputs.output import Output
from app.outputs.visits import VisitTable
from app.runtime.engine import Engine, Options
from app.runtime.loop import Loop
from app.store.database import CannotWriteError
from app.store.store import Store
from app.tracking.tracker import FaceFilter
from app.visits.announcing import STRANGER_WAIT


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--demo", action="store_true", help="try it on a clip of two portraits; needs no camera")
    parser.add_config()
    options.add_store(parser)
    options.add_reader(parser)
    options.add_learner(parser)
    parser.add_argument("--no-learn", action="store_true", help="freeze the graph")
    parser.add_argument(
        "--save",
        action=argparse.BooleanOptionalAction,
        help="keep the graph, visits and unknown faces (default: for cameras and streams, with the default learner)",
    )

    liveness.add_option(watching := add_source_options(parser))
    add = watching.add_argument
    add("--region", type=_region, metavar="X,Y,W,H", help="only faces whose centre is in this box, in pixels")
    add("--min-face", type=options.amount, metavar="PIXELS", help="only faces at least this large")

    outputs = parser.add_argument_group("outputs")
    add = outputs.add_argument
    add("--headless", action="store_true", help="no window")
    add("--show-graph", action="store_true", help="open the window's graph panel")
    add("--jsonl", type=options.path, metavar="FILE|-", help="a line of JSON for each frame")
    add("--output", type=options.path, action="append", metavar="VIDEO", help="the video with names, as H.264")
    add("--record", type=options.path, action="append", metavar="VIDEO", help="the video as it came")
    add("--visits", type=options.path, metavar="CSV", help="who appears when")
    add_overwrite(outputs)
    add("--web", type=serving.web_address, metavar="[HOST:]PORT", help="serve the page and the HTTP API")
    add(
        "--stranger-wait", type=options.amount, default=STRANGER_WAIT, metavar="SECONDS", help="before a stranger event"
    )
    home.add_options(parser)
    options.add_retention(parser)


def run(given: argparse.Namespace) -> None:
    settings = options.learner_settings(given)
    windowed = _can_show_window(given)
    destinations = Destinations(given)  # with the user's store, before the demo brings its own
    with ExitStack() as stack:
        if given.demo:
            from app.commands.demo import prepare_demo

            sources = stack.enter_context(prepare_demo(given, windowed))
        else:
            sources = open_given(given, given.source or ([] if given.frigate else ["0"]))
        home.check_options(given, [source.name for source in sources])
        checked = liveness.chosen_sources(given, sources)
        videos = _choose_files(given, sources, destinations)
        save = _saves(given, sources, settings)
        takes_answers = windowed or given.web or given.mqtt_commands
        store = stack.enter_context(_open_store(given, may_write=bool(save or takes_answers)))
        reader = options.face_reader(given, store.network)
        engine = Engine(store, reader, _engine_options(given, settings, save and bool(store.folder)))
        for name, check in liveness.load(given, sources, checked).items():
            engine.check_liveness(name, check)
        for name in (source.name for source in sources if not source.live):
            engine.replays(name)
        if not engine.names():
            say("Nobody is enrolled yet. Press n in the window, or run `python -m app.enroll NAME PHOTO`.")
        feed = Feed(sources, wait=bool(given.web or given.mqtt))
        live = {source.name for source in sources if source.live}
        loop = Loop(engine, feed, live, home.pauses(given, store), endless=bool(given.frigate))
        outputs = _open_outputs(given, loop, feed, sources, videos, windowed)
        serving.drive(loop, chain(home.open_outputs(given, loop, reader), outputs))


def _choose_files(
    given: argparse.Namespace, sources: list[Source], destinations: Destinations
) -> dict[str, dict[Source, Path]]:
    """Settles --jsonl and --visits, and returns each source's file for --output and --record."""
    piped = 0 if "-" in (given.source or ()) else None  # Standard input may be a file.
    destinations.reserve([piped, *(source.path for source in sources)], "being read")
    unattended = given.demo or given.frigate or not all(source.is_file for source in sources)
    check = partial(destinations.check, renumber=bool(unattended))
    videos = {}
    for option in "output", "record":
        if wanted := getattr(given, option):
            from app.outputs.encoder import FORMATS
            from app.outputs.videos import video_paths

            videos[option] = {source: check(path, FORMATS) for source, path in video_paths(wanted, sources).items()}
    if given.jsonl not in (None, Path("-")):
        given.jsonl = check(given.jsonl)
    given.visits = given.visits and check(given.visits)
    return videos


def _engine_options(given: argparse.Namespace, settings: Settings, save: bool) -> Options:
    face_filter = FaceFilter(given.region, given.min_face)
    return Options(settings, not given.no_learn, save, face_filter, given.stranger_wait, home.alert_rules(given))


def _open_outputs(
    given: argparse.Namespace,
    loop: Loop,
    feed: Feed,
    sources: list[Source],
    videos: dict[str, dict[Source, Path]],
    windowed: bool,
) -> Iterator[Output]:
    if given.web:
        yield serving.open_web(loop, *given.web)
    for option, paths in videos.items():
        from app.outputs.videos import Videos

        yield Videos(paths, raw=option == "record")
    yield Report(sources, feed, VisitTable(given.visits, loop.names))
    yield liveness.FirstPicture(say)
    if windowed:
        from app.window import Window

        yield (window := Window(loop, given.show_graph, pause_to_type=all(source.is_file for source in sources)))
        yield liveness.FirstPicture(window.say)
    if given.jsonl:
        yield JsonLines(None if given.jsonl == Path("-") else given.jsonl)


def _region(text: str) -> Rect:
    region = Rect(*options.whole_numbers(text, 4, "0,120,640,360"))
    if not region.area:
        raise argparse.ArgumentTypeError("its width and height must be above 0")
    return region


def _can_show_window(given: argparse.Namespace) -> bool:
    if given.headless or (given.frigate and not given.source and not given.demo):
        if given.show_graph:
            raise UsageError("--show-graph is part of the window, which needs a source. Leave out --headless.")
        return False
    from app.window import display_available

    if not (available := display_available()):
        say("There is no display, so there will be no window. --web, --output and --jsonl need none.")
    return available


def _saves(given: argparse.Namespace, sources: list[Source], settings: Settings) -> bool:
    """An experiment never changes the household's graph."""
    if given.save is not None or any(source.is_file for source in sources):
        return bool(given.save)
    if settings != Settings():
        say("With these learner settings nothing but your answers is saved. Add --save to keep the rest.")
    return settings == Settings()


def _open_store(given: argparse.Namespace, may_write: bool) -> Store:
    store = None
    try:
        store = options.open_store(given) if may_write else options.existing_store(given)
        options.set_retention(given, store)
    except CannotWriteError as error:
        say(f"Not saving, but recognition carries on. {worded(error)}")
    return store or Store(None, lambda: options.new_network(given))
