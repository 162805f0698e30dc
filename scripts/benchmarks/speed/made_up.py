"""Made-up faces for the default network, for timing what does not depend on real ones."""

import numpy as np

from app.faces.likeness import unit
from app.faces.networks import SFACE
from app.faces.view import View
from app.learn.arrays import Floats

NETWORK = SFACE
UNWHITENING = np.linalg.inv(NETWORK.likeness.whitening)


def directions(random: np.random.Generator, number: int) -> Floats:
    """(number, dimensions) of about unit length."""
    return random.normal(0, NETWORK.dimensions**-0.5, (number, NETWORK.dimensions))


def views(faces: Floats, track: int | None = None, crop: bytes = b"") -> list[View]:
    """Views that the likeness takes to these (n, dimensions) directions."""
    mean, rays = NETWORK.likeness.mean, unit(faces @ UNWHITENING)
    reaches = np.sqrt((rays @ mean) ** 2 + 1 - mean @ mean) - rays @ mean  # from the mean face to the unit sphere
    embeddings = (NETWORK.length or 1) * (mean + reaches[:, None] * rays)
    return [View(embedding, 0, 1, crop, track=track) for embedding in embeddings.astype(np.float32)]
