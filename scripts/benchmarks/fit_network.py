"""Fits the likeness of each network, and writes its whole file in app/faces/likenesses.

FAMILIES is a zip file of faces from Families in the Wild (Robinson et al., Northeastern University), and SINGLES one of
the people who have a single photo in Labeled Faces in the Wild (deep-funneled; Huang et al., UMass Amherst).
docs/networks.md describes the method.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from labelled_faces import LabelledFaces, read_archive
from scipy.cluster.vq import kmeans2
from scipy.optimize import minimize

from app.faces.likeness import FOLDER, TRAITS, Likeness, compare_pairs, unit
from app.faces.networks import BY_NAME
from app.learn.arrays import Floats, Integers

CENTRES, FACES_A_PERSON, FEWEST_PEOPLE = 128, 3, 5  # so that no centre is anybody's face
SHORT = 0.1  # the share of clean faces whose embeddings count as short
SET_SIZES, DEGRADED, DRAWS = (1, 1, 1, 1, 2, 3, 5, 8), 0.4, 40  # faces; a share of the sets; trials for each person
# The household that the odds are for: of all the pairs that are compared, these shares are of each kind.
KINDS = {"same": 0.1, "relatives": 0.27, "unrelated": 0.63}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("families", type=Path, metavar="FAMILIES")
    parser.add_argument("singles", type=Path, metavar="SINGLES")
    parser.add_argument("--networks", nargs="+", choices=BY_NAME, default=list(BY_NAME))
    given = parser.parse_args()
    networks = [BY_NAME[name] for name in given.networks]
    families, singles = read_archive(given.families, networks), read_archive(given.singles, networks, degrade_every=3)
    for name in given.networks:
        save(fit(families[name], singles[name]), FOLDER / f"{name}.npz")


def save(likeness: Likeness, path: Path) -> None:
    arrays = {key: np.asarray(values, "f2" if np.ndim(values) == 2 else "f4") for key, values in vars(likeness).items()}
    np.savez(path, allow_pickle=False, **arrays)


def fit(families: LabelledFaces, singles: LabelledFaces) -> Likeness:
    """Each half of the families is judged in a space that was fitted without it, as a user's family will be."""
    rng, cosines, traits, kinds = np.random.default_rng(0), [], [], []
    halves = np.unique(families.faces["family"], return_inverse=True)[1] % 2
    others = np.unique(singles.faces["person"], return_inverse=True)[1] % 2
    for half in 0, 1:
        space = fit_space(families[halves != half], singles[others != half])
        pools, drawn = draw_trials(space, families[halves == half] + singles[others == half], rng)
        (these, their_traits), (those, other_traits) = map(space.traits, pools)
        cosines.append(np.vecdot(these, those))
        traits.append([their_traits, other_traits])
        kinds.append(drawn)
    space = fit_space(families, singles)
    return calibrate(space, np.concatenate(cosines), np.concatenate(traits, axis=1), np.concatenate(kinds))


def fit_space(families: LabelledFaces, singles: LabelledFaces) -> Likeness:
    """All but the calibration."""
    mean = np.mean([unit(each.embeddings[~each.faces["degraded"]]).mean(axis=0) for each in (families, singles)], 0)
    units, people = unit(families.embeddings), np.unique(families.faces["person"], return_inverse=True)[1]
    sums = np.zeros((people.max() + 1, units.shape[1]))
    np.add.at(sums, people, units)
    counts = np.bincount(people)[people, None]
    deviations = units - sums[people] / counts
    variances, axes = np.linalg.eigh(deviations.T @ deviations)
    # Directions are only shrunk. Stretching the others gains nothing on families, and makes strangers more alike.
    whitening = axes / np.sqrt(np.maximum(variances / variances.mean(), 1)) @ axes.T

    everybody = families + singles
    clean = everybody[np.random.default_rng(0).permutation(np.flatnonzero(~everybody.faces["degraded"]))]
    few = np.concatenate([rows[:FACES_A_PERSON] for rows in _rows_by(clean.faces["person"]).values()])
    centres, members = kmeans2(
        unit((unit(clean.embeddings[few]) - mean) @ whitening), CENTRES, 30, minit="points", seed=0
    )
    crowded = np.bincount(members, minlength=CENTRES) >= FACES_A_PERSON * FEWEST_PEOPLE

    # How like its person's other faces a short embedding is, by its length, as a share of what a long one is.
    lengths, several = np.linalg.norm(families.embeddings, axis=1), counts[:, 0] > 2
    whole = np.quantile(lengths[~families.faces["degraded"]], SHORT)
    own, rest = (unit((each - mean) @ whitening) for each in (units, (sums[people] - units) / (counts - 1).clip(1)))
    short = several & (lengths < whole)
    slope, at_whole = np.polyfit(lengths[short] - whole, np.vecdot(own, rest)[short], 1)
    blank = np.zeros(len(TRAITS))
    lengths = np.array([whole, max(0, slope / at_whole)])
    return Likeness(mean, whitening, centres[crowded], blank, blank, np.zeros(2), lengths)


def draw_trials(likeness: Likeness, faces: LabelledFaces, rng: np.random.Generator) -> tuple[Floats, Integers]:
    """A set of each family member's faces beside another of theirs, a relative's and an unrelated person's.

    Returns the (2, n, d + 3) pools of the pairs, and their (n,) places in KINDS.
    """
    labels = faces.faces
    qualities = np.minimum(labels["quality"], likeness.quality(np.linalg.norm(faces.embeddings, axis=1)))
    pools, people = likeness.pools(faces.embeddings, labels["turn"], qualities), _rows_by(labels["person"])
    families = {family: np.unique(labels["person"][rows]) for family, rows in _rows_by(labels["family"]).items()}
    members = [person for family, theirs in families.items() if family for person in theirs]

    def draw(person: str, but: Integers) -> Integers:
        rows = people[person][~np.isin(labels["photo"][people[person]], labels["photo"][but])]
        wanted = rows[labels["degraded"][rows] == (rng.random() < DEGRADED)]
        return rng.permutation(wanted)[: rng.choice(SET_SIZES)]

    pairs, kinds = [], []
    for person in np.repeat(members, DRAWS):
        family = labels["family"][people[person][0]]
        these, unrelated = (
            draw(person, people[person][:0]),
            rng.choice(families.get("", []) if rng.random() < 0.5 and "" in families else members),
        )
        for kind, other in enumerate([person, rng.choice(families[family]), unrelated]):
            fits = kind == 0 or (other != person if kind == 1 else other not in families[family])
            if fits and len(these) and len(those := draw(other, but=these)):
                pairs.append((pools[these].sum(axis=0), pools[those].sum(axis=0)))
                kinds.append(kind)
    return np.array(pairs).swapaxes(0, 1), np.array(kinds)


def calibrate(space: Likeness, cosines: Floats, traits: Floats, kinds: Integers) -> Likeness:
    """Logistic regression on (n,) cosines and the (2, n, traits) of both sides."""
    directions, signs, weights = np.c_[cosines], np.where(kinds == 0, 1, -1), weights_of(kinds)

    def with_odds(numbers: Floats) -> tuple[Likeness, Floats]:
        gain, offset, shared = np.split(numbers, [len(TRAITS), 2 * len(TRAITS)])
        likeness = replace(space, gain=gain, offset=offset, shared=shared)
        sides = likeness.weigh(directions, traits[0]), likeness.weigh(np.ones_like(directions), traits[1])
        return likeness, compare_pairs(*sides)

    def loss(numbers: Floats) -> float:
        return float(weights @ np.logaddexp(0, -signs * with_odds(numbers)[1]))

    start = np.r_[np.eye(len(TRAITS))[0], np.eye(len(TRAITS))[0], 1, 1]
    likeness, _ = with_odds(minimize(loss, start).x)
    # A flaw may not lift a pair over even odds, as real cameras spoil faces in more ways than are imitated here. Its
    # offset must at least balance its gain, at the cosine where two clean faces are undecided.
    clean = traits.mean(axis=(0, 1)) * np.isin(TRAITS, ["constant", "crowding"])
    least = likeness.gain * 2 * (clean @ likeness.offset)
    flaws = np.isin(TRAITS, ["poorness", "turn"])
    return replace(likeness, offset=np.where(flaws, np.maximum(likeness.offset, least), likeness.offset))


def weights_of(kinds: Integers) -> Floats:
    """(n,) what each trial counts for, so that the kinds have their shares."""
    return np.asarray((np.array(list(KINDS.values())) / np.bincount(kinds))[kinds])


def _rows_by(keys: np.ndarray) -> dict[str, Integers]:
    rows = defaultdict(list)
    for row, key in enumerate(keys.tolist()):
        rows[key].append(row)
    return {key: np.array(theirs) for key, theirs in rows.items()}


if __name__ == "__main__":
    main()
