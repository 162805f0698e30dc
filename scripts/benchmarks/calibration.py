"""Plots how often two sets of faces are one person, against the probability that each network's likeness gives.

FAMILIES is a zip file of families that were not fitted on. Needs the extra `plots`.
"""

import argparse
from pathlib import Path

import numpy as np
from fit_network import draw_trials, weights_of
from labelled_faces import LabelledFaces, read_archive
from matplotlib.figure import Figure
from scipy.special import expit

from app.faces.likeness import compare_pairs
from app.faces.networks import BY_NAME

EDGES = np.array([-np.inf, -6, -4, -2, -1, 0, 1, 2, 4, 6, np.inf])  # of the bins, in log-odds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", type=Path, metavar="FAMILIES")
    parser.add_argument("picture", type=Path, help="the .png file to write")
    given = parser.parse_args()
    plot(read_archive(given.families, list(BY_NAME.values())), given.picture)


def plot(faces: dict[str, LabelledFaces], picture: Path) -> None:
    figure = Figure(figsize=(5.5, 5), layout="constrained")
    axes = figure.subplots()
    for network in BY_NAME.values():
        pools, kinds = draw_trials(network.likeness, faces[network.name], np.random.default_rng(0))
        odds, weights = compare_pairs(*map(network.likeness.signatures, pools)), weights_of(kinds)
        bins = np.digitize(odds, EDGES) - 1
        said, true = (
            np.bincount(bins, weights * each) / np.bincount(bins, weights) for each in (expit(odds), kinds == 0)
        )
        print(network.name, *(f"{a:.3f}:{b:.3f}" for a, b in zip(said, true, strict=True)))
        axes.plot(said, true.clip(1e-3, 1 - 1e-3), marker="o", label=network.title)
    axes.plot([1e-3, 1 - 1e-3], [1e-3, 1 - 1e-3], "k:", label="perfect")
    ticks = [0.001, 0.02, 0.2, 0.5, 0.8, 0.99, 0.999]
    axes.set(xscale="logit", yscale="logit", xlabel="probability given", ylabel="share that were one person")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_ticks(ticks, list(map(str, ticks)))
        axis.set_ticks([], minor=True)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main()
