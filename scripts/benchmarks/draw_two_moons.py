"""Draw what each method of app.learn makes of two moons with one label each. Needs the extras `learn` and `plots`."""

import argparse
from pathlib import Path

import numpy as np
from every_method import every_method, labelled_first
from matplotlib.figure import Figure
from sklearn.datasets import make_moons

COLOURS = {0: "tab:blue", 1: "tab:orange", None: "lightgrey"}


def draw() -> Figure:
    moons, classes = make_moons(300, noise=0.06, random_state=0)
    points, truth, labels = labelled_first(moons, classes, a_class=1, seed=0)
    figure = Figure(figsize=(12, 6.2), layout="constrained")
    methods = every_method(points, labels, sigma=0.1, k=80)
    for axes, (name, method) in zip(figure.subplots(3, 4).flat, methods.items(), strict=True):
        named = method()
        colours = [COLOURS[label] for label in named]
        axes.scatter(points[2:, 0], points[2:, 1], s=10, c=colours[2:])
        axes.scatter(points[:2, 0], points[:2, 1], s=260, c=colours[:2], marker="*", edgecolors="black")
        axes.set(title=f"{name}: {np.mean(named[2:] == truth[2:]):.0%}", xticks=[], yticks=[], aspect="equal")
    return figure


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="where to write it, such as two-moons.png")
    picture = parser.parse_args().picture
    draw().savefig(picture, dpi=90)
