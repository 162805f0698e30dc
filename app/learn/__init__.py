"""Semi-supervised learning on graphs, for plain vectors. docs/methods.md describes each method.

Every command imports this package as it starts, so its modules import anything heavier than numpy where it is used.
"""

from app.learn.cuts import mincut
from app.learn.graphs import similarity_graph
from app.learn.harmonic import hard_harmonic, online_ssl_compute_solution, regularized_harmonic, soft_harmonic
from app.learn.inductive import LapRLS, LapSVM, MaxMarginGraphCuts, TransductiveSVM
from app.learn.kcenters import online_ssl_update_centroids
from app.learn.labels import best_labels
from app.learn.online import DoublingKCenters, IncrementalKCenters, NaiveOnline

__all__ = [
    "DoublingKCenters",
    "IncrementalKCenters",
    "LapRLS",
    "LapSVM",
    "MaxMarginGraphCuts",
    "NaiveOnline",
    "TransductiveSVM",
    "best_labels",
    "hard_harmonic",
    "mincut",
    "online_ssl_compute_solution",
    "online_ssl_update_centroids",
    "regularized_harmonic",
    "similarity_graph",
    "soft_harmonic",
]
