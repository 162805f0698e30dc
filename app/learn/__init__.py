"""Semi-supervised learning on graphs, for plain vectors. docs/methods.md describes each method."""

from app.learn.graphs import similarity_graph
from app.learn.harmonic import hard_harmonic, online_ssl_compute_solution, regularized_harmonic, soft_harmonic
from app.learn.kcenters import online_ssl_update_centroids
from app.learn.labels import best_labels

__all__ = [
    "best_labels",
    "hard_harmonic",
    "online_ssl_compute_solution",
    "online_ssl_update_centroids",
    "regularized_harmonic",
    "similarity_graph",
    "soft_harmonic",
]
