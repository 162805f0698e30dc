"""Which unknown visitors are worth telling somebody about."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from app.faces.network import Network
from app.faces.odds import LIKELY, SURE
from app.media.frame import Picture
from app.visits.open_visit import OpenVisit
from app.visits.results import Shot

COOLDOWN = 600  # seconds. Longer keeps quiet about a caller who tries again later.
MOST_REMEMBERED = 200  # visits. More keeps quiet about more people on a busy street, and slows each alert.
SCENE_SIZE = 960  # pixels along the longer side


@dataclass(frozen=True)
class AlertRules:
    """Where alerts come from, and for how long a visitor must have been away to raise another."""

    cooldown: float = COOLDOWN
    sources: Collection[str] | None = None  # None for all


class Alerts:
    """Remembers the unknown visitors of all sources for as long as their cooldown runs."""

    def __init__(self, network: Network, rules: AlertRules) -> None:
        self._network, self._rules = network, rules
        self._recent: list[OpenVisit] = []

    def photograph(self, visits: Iterable[OpenVisit], picture: Picture) -> None:
        """Keeps the scene of each best look that is new in this picture."""
        looks = [visit.alert_look for visit in visits if self._covers(visit) and not visit.found_unknown]
        if new := [look for look in looks if look and not look.scene]:
            scale = min(1, SCENE_SIZE / max(picture.bgr.shape))
            small = np.asarray(cv2.resize(picture.bgr, None, fx=scale, fy=scale), np.uint8)
            for look in new:
                x, y, width, height = (round(scale * number) for number in look.box)
                look.scene = Shot(small, (x, y, width, height))

    def is_news(self, visit: OpenVisit) -> bool:
        """Of a visit that has just been found to be somebody unknown. Each return starts the cooldown again."""
        if visit.ignored or not self._covers(visit):
            return False
        recent = [each for each in self._recent if _away(each, visit) < self._rules.cooldown and each.person is None]
        self._recent = [*recent[-MOST_REMEMBERED:], visit]
        return not any(self._is_return(earlier, visit) for earlier in recent)

    def _covers(self, visit: OpenVisit) -> bool:
        return self._rules.sources is None or visit.source in self._rules.sources

    def _is_return(self, earlier: OpenVisit, visit: OpenVisit) -> bool:
        if not earlier.views or (earlier.source == visit.source and _away(earlier, visit) <= 0):  # seen side by side
            return False
        if visit.group is not None and visit.group == earlier.group:
            return True
        odds = self._network.odds(earlier.views, visit.views)
        # Poor looks are seldom sure, and each return in the dark would raise another alert.
        return bool(odds.max() >= SURE or (not visit.good_look and odds.mean() >= LIKELY))


def _away(earlier: OpenVisit, visit: OpenVisit) -> float:
    """Seconds between two visits. Only dates compare two sources, and in a replay the source's time runs faster."""
    by_date = (visit.epoch + visit.start) - (earlier.epoch + earlier.end)
    return max(by_date, visit.start - earlier.end) if visit.source == earlier.source else by_date
