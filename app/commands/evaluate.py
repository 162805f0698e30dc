"""Compare the three learners on clips or photo sequences of your own. Your store is not used."""

import argparse
import importlib.util
import json
from dataclasses import asdict
from pathlib import Path

from app.commands import options
from app.commands.console import progress, say, table
from app.commands.destinations import Destinations, add_overwrite
from app.commands.parser import Parser
from app.errors import UsageError
from app.evaluation.footage import PHOTO_FPS, find_footage
from app.evaluation.scoring import ROUNDS, Score, score
from app.evaluation.subjects import Subject, track_everybody
from app.evaluation.trials import SWEEPS, Trial, trials

STEM = "familiar-evaluation"


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("folder", type=options.path, metavar="FOLDER", help="holds a folder of clips or photos for each person")
    add("--sweep", choices=SWEEPS, help="try a range of this setting")
    add("--output", type=options.path, default=Path(), metavar="DIR", help=f"for {STEM}.json and .png (default: here)")
    add_overwrite(parser)
    add("--photo-fps", type=options.amount, default=PHOTO_FPS, metavar="FPS", help=f"default: {PHOTO_FPS}")
    options.add_strictness(parser)
    options.add_reader(parser)


def run(given: argparse.Namespace) -> None:
    if given.sweep == "strictness" and given.strictness is not None:
        raise UsageError("--sweep strictness tries every strictness. Leave out --strictness.")
    if given.photo_fps < 1:
        raise UsageError(f"--photo-fps must be 1 or more, not {given.photo_fps:g}.")
    planned = trials(given.sweep, options.learner_settings(given).strictness)
    footage = find_footage(given.folder, given.photo_fps)
    given.output.mkdir(parents=True, exist_ok=True)
    figures, plot = (Destinations(given).check(given.output / f"{STEM}.{kind}") for kind in ("json", "png"))
    reader = options.face_reader(given, options.new_network(given))
    with progress("Tracking", len(footage)) as done:
        subjects = track_everybody(footage, reader, done)
    scores: dict[Trial, Score] = {}
    with progress("Comparing", len(planned)) as done:
        for trial in planned:
            scores[trial] = score(reader.network, subjects, trial.settings)
            done(len(scores))
    print(_table(scores, given.sweep))
    _write(_record(subjects, scores, given.sweep, reader.detector.name), figures)
    _plot(scores, given.sweep, plot)


def _table(scores: dict[Trial, Score], sweep: str | None) -> str:
    rows = [
        [
            trial.settings.learner,
            *(["-" if trial.value is None else f"{trial.value:g}"] if sweep else []),
            *(f"{share:.3f}" for share in (result.recall, result.wrong, result.strangers)),
        ]
        for trial, result in scores.items()
    ]
    return table(["learner", *([sweep] if sweep else []), "recall", "wrong", "strangers"], rows)


def _record(subjects: list[Subject], scores: dict[Trial, Score], sweep: str | None, detector: str) -> object:
    return {
        "detector": detector,
        "rounds": ROUNDS,
        "sweep": sweep,
        "people": [{"name": each.name, "visits": len(each.visits), "reference": each.picture} for each in subjects],
        "results": [
            {"learner": trial.settings.learner, "settings": trial.in_effect(), **asdict(result)}
            for trial, result in scores.items()
        ],
    }


def _write(record: object, path: Path) -> None:
    path.write_text(json.dumps(record, indent=2) + "\n")
    say(f"The figures are in {path.resolve()}")


def _plot(scores: dict[Trial, Score], sweep: str | None, path: Path) -> None:
    if importlib.util.find_spec("matplotlib") is None:
        say('The plot needs the extra "plots". In the project\'s folder, run: pip install ".[plots]"')
        return
    from app.evaluation.plot import draw

    draw(scores, sweep, path)
    say(f"The plot is in {path.resolve()}")
