"""Does an answer stick? A wrong name on one visit, then "not" and the right name on a second.

    python scripts/benchmarks/answers.py FOLDER [--network NAME]

FOLDER holds a folder of two or more clips for each person, and each clip is one visit. Every person is mistaken for
each of the others, who are enrolled from one view, and for somebody new. That is done with every frame and with five
a second. It is put right on the first view with the wrong name, or on a glimpse of the poorest. The status is 1 if
the wrong name comes back.
"""

import argparse
import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from app.evaluation.footage import find_footage
from app.faces.network import Network
from app.faces.networks import BY_NAME
from app.faces.reader import FaceReader
from app.faces.view import View
from app.media.frame import Frame
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.naming.settings import Settings
from app.people.enrolment import unfitness
from app.people.roster import Roster
from app.store.store import Store
from app.tracking.scene import Scene
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

Visit = list[Scene]
NEW_NAME = "Somebody new"


class Home:
    """The app from the scenes on, with a store in memory."""

    def __init__(self, network: Network) -> None:
        self.store, self._visits = Store(None, lambda: network), itertools.count(1)
        self._start()

    def _start(self) -> None:
        self.gallery = Gallery(self.store, Settings())
        self.namer = Namer(self.gallery, learn=True)
        self.roster = Roster(self.store, self.gallery, self.namer.belief)

    def restart(self) -> None:
        self.store.graph.save(self.gallery.centroids)
        self._start()

    def watch(self, visit: Visit) -> Iterator[tuple[int, str | None]]:
        """The track and name of the largest face in each frame that has one."""
        first = 1000 * next(self._visits)
        for scene in visit:
            faces = [
                replace(f, track=first + f.track, view=replace(f.view, track=first + f.track)) for f in scene.faces
            ]
            false_tracks = {first + track: date for track, date in scene.false_tracks.items()}
            self.gallery.sync()
            if named := self.namer.name(replace(scene, date=first, faces=tuple(faces), false_tracks=false_tracks)):
                largest = max(named, key=lambda face: face.tracked.box[2])
                yield largest.tracked.track, self.gallery.names.get(largest.person or 0)

    def names(self, visits: list[Visit]) -> Counter[str | None]:
        return Counter(name for visit in visits for _, name in self.watch(visit))


def track_all(folder: Path, network: Network, rate: int | None) -> dict[str, list[Visit]]:
    reader, visits = FaceReader.load(network), dict[str, list[Visit]]()
    for person, clips in find_footage(folder).items():
        trackers = (Tracker(reader, TrackNumbers(), FaceFilter()) for _ in clips)
        visits[person] = [
            list(map(tracker.update, sampled(clip.frames(), rate)))
            for tracker, clip in zip(trackers, clips, strict=True)
        ]
    return visits


def sampled(frames: Iterator[Frame], rate: int | None) -> Iterator[Frame]:
    """As `--sample-fps` takes them."""
    return (next(slot) for _, slot in itertools.groupby(frames, lambda f: int(f.time * rate) if rate else f.index))


def views_of(visit: Visit) -> list[View]:
    return [face.view for scene in visit for face in scene.faces if face.fresh and not unfitness(face.view)]


def glimpses(network: Network, visits: list[Visit], first: Visit) -> list[Visit]:
    """Visits of one frame each. Those least like the first visit's clearest view, as with a tilted head, come first."""
    scenes = [scene for visit in visits for scene in visit if len(scene.faces) == 1 and views_of([scene])]
    odds = network.odds([max(views_of(first), key=View.clarity)], [scene.faces[0].view for scene in scenes])[0]
    return [[scenes[index]] for index in odds.argsort()]


def trial(network: Network, visits: dict[str, list[Visit]], person: str, wrong: str, turn: int) -> Counter[str]:
    """The bits of `turn` choose how the mistake is made, whether the app restarts, and on what view it is put right."""
    home, counts = Home(network), Counter[str]()
    for other in visits.keys() - {person}:
        home.roster.enrol(other, replace(max(views_of(visits[other][0]), key=View.clarity), track=None))
    own = visits[person]
    first, second, *later = own[turn % len(own) :] + own[: turn % len(own)]
    track = Counter(track for track, _ in home.watch(first)).most_common(1)[0][0]
    if turn & 1:  # on a group
        home.roster.confirm_views([replace(view, track=track) for view in views_of(first)], wrong)
    else:
        home.roster.confirm(track, wrong)
    if turn & 2:
        home.restart()
    visits_left = [second, *later, first]
    if turn & 4:
        home.names(visits_left[:-1])  # by which the app learns the poor views under the wrong name
        visits_left = glimpses(network, visits_left[:-1], first) + visits_left
    while visits_left and not counts["corrected"]:  # on the first visit in which the mistake shows
        for track, name in home.watch(visits_left.pop(0)):
            if counts["corrected"]:
                counts.update(frames=1, wrong=name == wrong, right=name == person)
            elif name == wrong and not unfitness(home.namer.belief(track).best):
                home.roster.reject(track)
                home.roster.confirm(track, person)
                counts["corrected"] = 1
    for _ in range(2 * counts["corrected"]):
        names = home.names([*later, first, second])
        counts.update(frames=names.total(), wrong=names[wrong], right=names[person])
        home.restart()
    names = home.names(visits.get(wrong, [])[1:3])
    counts.update(real_frames=names.total(), real_right=names[wrong])
    return counts


def measure(network: Network, visits: dict[str, list[Visit]], rate: int | None) -> bool:
    total, turns = Counter[str](), itertools.count()
    title = f"{network.name}, {f'{rate} frames a second' if rate else 'every frame'}"
    for person in visits:
        counts = Counter[str]()
        for wrong, _ in itertools.product([*sorted(visits.keys() - {person}), NEW_NAME], range(8)):
            counts.update(trial(network, visits, person, wrong, next(turns)), trials=1)
        print(_line(f"{title}, {person}", counts), flush=True)
        total.update(counts)
    print(_line(f"{title}, all", total))
    return total["corrected"] > 0 and not total["wrong"]


def _line(title: str, counts: Counter[str]) -> str:
    return (
        f"{title}: {counts['corrected']} of {counts['trials']} mistakes showed and were corrected; "
        f"then {counts['wrong']} of {counts['frames']} frames had the wrong name, "
        f"{counts['right'] / max(1, counts['frames']):.3f} the right one, "
        f"and the name's real owner had it on {counts['real_right'] / max(1, counts['real_frames']):.3f} of theirs"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--network", choices=BY_NAME, action="append", help="default: each")
    given = parser.parse_args()
    networks = [BY_NAME[name] for name in given.network or BY_NAME]
    stuck = [measure(each, track_all(given.folder, each, rate), rate) for each in networks for rate in (None, 5)]
    return 0 if all(stuck) else 1


if __name__ == "__main__":
    sys.exit(main())
