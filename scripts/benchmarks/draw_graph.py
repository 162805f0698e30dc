"""Draw the graph that the default learner builds from footage: FOOTAGE PICTURE.

The footage is a folder as for `evaluate`. Of its first six people, four are enrolled.
"""

import random
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from app.evaluation.footage import find_footage
from app.evaluation.subjects import track_everybody
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.naming.settings import Settings
from app.people.enrolment import Enroller
from app.store.store import Store

SHOWN, ENROLLED = 6, 4


def watch(footage: Path) -> Gallery:
    subjects = track_everybody(
        dict(list(find_footage(footage).items())[:SHOWN]), FaceReader.load(default_network(), "yunet")
    )
    store = Store(None)
    for subject in subjects[:ENROLLED]:
        if subject.reference:
            Enroller(store).enrol(subject.name, subject.reference)
    gallery, visits = Gallery(store, Settings()), [scenes for subject in subjects for scenes in subject.visits]
    namer = Namer(gallery, learn=True)
    for scenes in random.Random(0).sample(visits, len(visits)):
        for scene in scenes:
            namer.name(scene)
    gallery.learner.survey()
    return gallery


def draw(gallery: Gallery) -> Figure:
    centroids, references = gallery.centroids, gallery.labels.references
    views = [*(each.view for each in centroids), *(each.view for each in references)]
    odds = gallery.network.odds(views, views)
    x, y = TSNE(metric="precomputed", init="random", random_state=0).fit_transform(np.sqrt(odds.max() - odds)).T
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.subplots()
    for track in {centroid.view.track for centroid in centroids}:
        rows = sorted((row for row, view in enumerate(views) if view.track == track), key=lambda row: views[row].date)
        axes.plot(x[rows], y[rows], color="0.8", linewidth=0.5, zorder=0)
    sizes = np.array([10 + 5 * centroid.multiplicity for centroid in centroids])
    for person, name in (*gallery.names.items(), (None, "unknown")):
        theirs = np.flatnonzero([centroid.owner == person for centroid in centroids])
        axes.scatter(x[theirs], y[theirs], s=sizes[theirs], c=f"C{person - 1}" if person else "0.55", label=name)
    colours, last = [f"C{reference.person - 1}" for reference in references], slice(len(centroids), None)
    axes.scatter(x[last], y[last], s=320, c=colours, marker="*", edgecolors="black", label="reference")
    axes.set_axis_off()
    figure.legend(loc="outside right center", frameon=False)
    return figure


if __name__ == "__main__":
    draw(watch(Path(sys.argv[1]))).savefig(sys.argv[2], dpi=100)
