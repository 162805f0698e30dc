"""Repeat the experiment of Valko, Kveton, Huang and Ting (UAI 2010): does quantizing the graph cost accuracy?

Prints the tables of docs/methods.md, which gives the protocol, and plots them. Needs the extras `learn` and `plots`.
"""

import argparse
import copy
import re
import sys
import time
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from every_method import labelled_first
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.console import Console
from rich.progress import track
from sklearn.datasets import load_digits
from threadpoolctl import threadpool_limits

from app.errors import FamiliarError
from app.learn import DoublingKCenters, IncrementalKCenters, NaiveOnline, best_labels, hard_harmonic, similarity_graph
from app.learn.arrays import Floats, Integers

PROBLEMS = 10
LABELS_A_CLASS = 4
NARROWING = 0.03  # Of the paper's σ². At its full width every point is near every other, and accuracy is chance.
GROWTH = 1.5  # The paper's.
K = 200
SIZES = (25, 50, 100, K)
LENGTHS = (250, 500, 1000, 2000, 5000, 10_000)
LONGEST_NAIVE = 2000
TIMED_STEPS = 20
COLOURS = {"offline": "grey", "naive": "black", "incremental": "tab:blue", "doubling": "tab:orange"}

Learner = NaiveOnline | IncrementalKCenters | DoublingKCenters
Method = tuple[str, int | None]  # A name in COLOURS, and k where it has one.


@dataclass(frozen=True)
class Stream:
    labelled: list[tuple[Floats, int]]
    points: Floats  # (n, d) the unlabelled points, in order of arrival
    truth: Integers  # (n,)
    sigma: float

    def start(self, name: str, k: int | None) -> Learner:
        """A learner that has seen the labelled points."""
        learner: Learner
        if k is None:
            learner = NaiveOnline(sigma=self.sigma)
        elif name == "incremental":
            learner = IncrementalKCenters(k, sigma=self.sigma)
        else:
            learner = DoublingKCenters(k, sigma=self.sigma, growth=GROWTH)
        for point, label in self.labelled:
            learner.learn_one(point, label)
        return learner


@dataclass(frozen=True)
class Step:
    position: int
    right: bool
    seconds: float


@dataclass(frozen=True)
class Cost:
    length: int
    seconds: float
    peak_bytes: int


def read_letters(path: Path) -> tuple[Floats, Integers]:
    """(n, 16) features and (n,) classes, A being 0, from UCI's letter-recognition.data or a CSV of it with a header."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeError as error:
        raise FamiliarError(f"{path} is not UTF-8 text. Unpack it, or save it as CSV in UTF-8.") from error
    rows: list[list[float]] = []
    for number, line in enumerate(lines, start=1):
        row = " ".join(re.findall(r'[^\s,;|"]+', line)).upper()
        if re.fullmatch(r"[A-Z]( \d+(\.0*)?){16}", row):
            rows.append([ord(row[0]) - ord("A"), *map(float, row.split()[1:])])
        elif row and (rows or re.match(r"[A-Z] .*\b\d", row)):  # Only a title or a header may be passed over.
            raise FamiliarError(f"{path}, line {number}: expected a letter and 16 whole numbers, not {line[:80]!r}.")
    if not rows:
        raise FamiliarError(f"{path} has no row of a letter and 16 whole numbers. Give UCI's letter-recognition.data.")
    table = np.array(rows)
    letters = table[:, 0].astype(int)
    if (counts := np.bincount(letters, minlength=PROBLEMS + 1)[: PROBLEMS + 1]).min() <= LABELS_A_CLASS:
        raise FamiliarError(f"{path} has too few rows of {chr(ord('A') + counts.argmin())}. Give the whole data set.")
    return table[:, 1:], letters


def shuffled(points: Floats, truth: Integers, seed: int) -> Stream:
    points, truth, labels = labelled_first(points, truth, LABELS_A_CLASS, seed)
    labelled = [(point, label) for point, label in zip(points, labels, strict=True) if label is not None]
    sigma = np.sqrt(NARROWING * points.shape[1]) * points.std(axis=0).mean()
    return Stream(labelled, points[len(labelled) :], truth[len(labelled) :], sigma)


def two_class_problems(points: Floats, truth: Integers) -> list[Stream]:
    """Each of the first ten classes against the next."""
    pairs = [np.isin(truth, [first, (first + 1) % (truth.max() + 1)]) for first in range(PROBLEMS)]
    return [shuffled(points[pair], truth[pair], seed) for seed, pair in enumerate(pairs)]


def run_offline(stream: Stream, scored: set[int]) -> list[Step]:
    given, labels = zip(*stream.labelled, strict=True)
    graph = similarity_graph(np.vstack([stream.points, given]), stream.sigma)
    predicted = best_labels(hard_harmonic(graph, [None] * len(stream.points) + list(labels)), labels)
    return [Step(position, predicted[position] == stream.truth[position], np.nan) for position in sorted(scored)]


def run_online(learner: Learner, stream: Stream, scored: set[int]) -> list[Step]:
    steps = []
    for position, point in enumerate(stream.points):
        if position in scored:
            predicted, seconds = timed_step(learner, point)
            steps.append(Step(position, predicted == stream.truth[position], seconds))
        else:
            learner.learn_one(point)
    return steps


def timed_step(learner: Learner, point: Floats) -> tuple[int | None, float]:
    started = time.process_time()
    predicted = learner.predict_one(point)
    learner.learn_one(point)
    return predicted, time.process_time() - started


def run_problems(title: str, streams: list[Stream], most_scored: int) -> dict[Method, list[Step]]:
    online: list[Method] = [("naive", None), *((name, k) for name in ("incremental", "doubling") for k in SIZES)]
    results: dict[Method, list[Step]] = {method: [] for method in [("offline", None), *online]}
    for stream in track(streams, title, console=Console(stderr=True)):
        scored = set(np.linspace(len(stream.points) - 1, 0, most_scored).round().astype(int))
        results["offline", None] += run_offline(stream, scored)
        for method in online:
            results[method] += run_online(stream.start(*method), stream, scored)
    return results


def costs_along(learner: Learner, stream: Stream, longest: int) -> list[Cost]:
    """What a step costs after each of LENGTHS. The lengths take turns at being timed, so they share any disturbance."""
    snapshots = {}
    for length, point in enumerate(stream.points[:longest], start=1):
        learner.learn_one(point)
        if length in LENGTHS:
            snapshots[length] = copy.deepcopy(learner)
    probes = stream.points[-TIMED_STEPS:]
    seconds = np.mean([[timed_step(old, probe)[1] for old in snapshots.values()] for probe in probes], axis=0)
    return [Cost(n, seconds[i], peak_bytes(old, probes[0])) for i, (n, old) in enumerate(snapshots.items())]


def peak_bytes(learner: Learner, point: Floats) -> int:
    """The memory that a learner holds, plus the most that one step adds."""
    tracemalloc.start()
    timed_step(copy.deepcopy(learner), point)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def accuracy(steps: list[Step]) -> float:
    return 100 * sum(step.right for step in steps) / len(steps)


def milliseconds(steps: list[Step]) -> float:
    return 1000 * sum(step.seconds for step in steps) / len(steps)


def gap(steps: list[Step], naive: list[Step]) -> str:
    """Accuracy less the naive learner's on the same points, with its standard error."""
    differences = [100 * (int(step.right) - int(other.right)) for step, other in zip(steps, naive, strict=True)]
    return f"{np.mean(differences):+.1f} ± {np.std(differences) / np.sqrt(len(differences)):.1f}"


def print_tables(results: dict[str, dict[Method, list[Step]]], costs: dict[str, list[Cost]]) -> None:
    print(
        f"{'method':12}{'k':>5}"
        + "".join(f"{title + ' %':>12}{'less naive':>13}{'ms a step':>12}" for title in results)
    )
    for name, k in results["letters"]:
        runs = [(by_method[name, k], by_method["naive", None]) for by_method in results.values()]
        cells = "".join(f"{accuracy(run):12.1f}{gap(run, naive):>13}{milliseconds(run):12.1f}" for run, naive in runs)
        print(f"{name:12}{k or '-':>5}{cells.replace('nan', '  -')}")
    print(f"\n{f'k = {K}':12}{'points':>8}{'ms a step':>12}{'peak MB':>12}")
    for name, along in costs.items():
        for cost in along:
            print(f"{name:12}{cost.length:8}{1000 * cost.seconds:12.1f}{cost.peak_bytes / 1e6:12.2f}")


def plot(results: dict[str, dict[Method, list[Step]]], costs: dict[str, list[Cost]]) -> Figure:
    figure = Figure(figsize=(13, 6.5), layout="constrained")
    by_k, by_length = figure.subplots(2, 4)
    for column, (title, runs) in enumerate(results.items()):
        plot_against_k(by_k[column], {method: accuracy(steps) for method, steps in runs.items()})
        by_k[column].set(title=title, ylabel="accuracy, %")
        plot_against_k(by_k[column + 2], {method: milliseconds(steps) for method, steps in runs.items()})
        by_k[column + 2].set(title=title, ylabel="CPU ms a step", yscale="log")
        for (name, k), steps in runs.items():
            if k in (None, K):
                fifths = np.array_split(sorted((step.position, 100 * step.right) for step in steps), 5)
                by_length[column].plot(*np.transpose([part.mean(axis=0) for part in fifths]), "o-", color=COLOURS[name])
        by_length[column].set(title=f"{title}, k = {K}", xlabel="points seen", ylabel="accuracy, %")
    for name, along in costs.items():
        lengths = [cost.length for cost in along]
        by_length[2].loglog(lengths, [1000 * cost.seconds for cost in along], "o-", color=COLOURS[name])
        by_length[3].loglog(lengths, [cost.peak_bytes / 1e6 for cost in along], "o-", color=COLOURS[name])
    for axes, unit in zip(by_length[2:], ["CPU ms a step", "peak MB"], strict=True):
        axes.set(title=f"one long stream, k = {K}", xlabel="points seen", ylabel=unit)
    figure.legend(*by_k[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(COLOURS))
    return figure


def plot_against_k(axes: Axes, values: dict[Method, float]) -> None:
    for name, colour in COLOURS.items():
        if (name, None) in values:
            axes.plot(SIZES, [values[name, None]] * len(SIZES), "--", color=colour, label=name)
        else:
            axes.plot(SIZES, [values[name, k] for k in SIZES], "o-", color=colour, label=name)
    axes.set(xscale="log", xlabel="k")
    axes.set_xticks(SIZES, map(str, SIZES))
    axes.set_xticks([], minor=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("letters", type=Path, help="UCI's letter-recognition.data, or a CSV of it")
    parser.add_argument("--plot", type=Path, default=Path("uai2010.png"), help="the picture (default: %(default)s)")
    parser.add_argument("--scored", type=int, default=150, help="points to score a problem (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.scored < 1:
        parser.error("--scored must be 1 or more")
    features, letters = read_letters(arguments.letters)
    long_stream = shuffled(features, letters // 13, seed=0)  # A to M against N to Z
    with threadpool_limits(1):
        results = {
            "letters": run_problems("letters", two_class_problems(features, letters), arguments.scored),
            "digits": run_problems("digits", two_class_problems(*load_digits(return_X_y=True)), arguments.scored),
        }
        costs = {
            name: costs_along(long_stream.start(name, k), long_stream, max(LENGTHS) if k else LONGEST_NAIVE)
            for name, k in [("naive", None), ("incremental", K), ("doubling", K)]
        }
    print_tables(results, costs)
    plot(results, costs).savefig(arguments.plot, dpi=90)


if __name__ == "__main__":
    try:
        main()
    except (FamiliarError, OSError) as error:
        sys.exit(str(error))
