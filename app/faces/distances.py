"""Every distance between embeddings that the app relies on. Each network has its own values."""

from dataclasses import dataclass

from app.learn.live.reaches import Reaches


@dataclass(frozen=True)
class Hindsight:
    """For the library, which compares the means of whole tracks. At its reach an edge weighs as much as the sink."""

    # Farther reaches name more tracks, and soon strangers too.
    reference: float
    neighbour: float
    # Whoever has a close match needs no far ones, which would be a look-alike's. So all the distances of a track, or a
    # person, grow by as much as their closest is under `close`, and by `shrink` at most.
    close: float
    shrink: float
    plausible: float  # to a person's references, beyond which no chain of neighbours gives a track their name
    one_track: float  # between two views, beyond which a track is cut. Nearer catches more swaps, and cuts more turns.
    flawed: float  # added to those two for a face that is wholly turned or poor
    # Naming a group names all its tracks, so two people in one are worse than one person in two.
    group: float  # between the closest tracks of two groups that join
    group_mean: float  # the same, over all their tracks


@dataclass(frozen=True)
class Distances:
    """Scaled distances, as `Network.between` gives them, named for what they mean."""

    # Two views that share a flaw look alike because of it. Higher penalties link fewer of them, rightly or wrongly.
    both_turned: float
    both_poor: float
    both_shaded: float  # by sunglasses

    graph: Reaches
    hindsight: Hindsight

    # Tracking
    jumps: tuple[float, ...]  # allowed within a track, from calm pixels to a cut. Looser follows quicker turns.
    other_person: float  # between two clean views of a head that has not turned, beyond which they are two people
    turned: float  # more than that for each 45 degrees that it has turned
    spoilt: float  # times the square of the poorer view's lack of quality: little for grain, and much for a hand

    # Naming
    surely_same: float  # to a reference, at which no look-alike has been seen
    first_sight: float  # names somebody known from photos alone. Farther names more first visits, then strangers.
    worth_asking: float  # makes a suggestion. Farther asks about more known people, and far more strangers.
    mirrored: float  # within which two faces in one frame are one face
    slight_lead: float  # over the runner-up, that a name at first sight needs
    clear_lead: float  # of one face over another that claims its name. With less, the loser may be the real one.
    decisive_lead: float  # of another person over the one whose name a track holds

    # People and visits
    likely_same: float  # to a reference or learned view, within which a face is very likely that person's
    maybe_same: float  # to a reference, within which an unnamed face may well be
    varied: float  # from which a second reference adds something
    same_group: float  # Naming a group makes references, so two people in one are worse than one person in two.
    same_visit: float  # within which an unnamed face carries on an unnamed visit
    same_named_visit: float  # The same for a named visit, where farther would hide a stranger.
