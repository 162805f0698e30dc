"""Does `blur` hide every face that it should, and leave the others clear?

FOOTAGE has a folder of clips for each person. A frame of each person's first clip is their photo. The other clips are
cut into visits of one to two seconds, shuffled, and joined by cuts. Each person in turn is enrolled alone and given
to --except, then to --only. The faces are those that cv2.FaceDetectorYN finds in the input at 0.7, frame by frame.

hidden  the face's box has become one flat colour
clear   it differs from the input only as much as encoding explains
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import cv2

# isort: split
import av
import numpy as np

from app.blur.sparing import AllExcept, Only
from app.blur.survey import survey_video
from app.blur.sweep import FAINT
from app.faces.model_files import YUNET, ModelFinder
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.faces.yunet import YuNet
from app.media.files.photos import read_photo
from app.media.frame import Pixels
from app.media.playback import Playback
from app.media.source import SourceOptions
from app.media.sources.video_file import VideoFile
from app.outputs.covered import write_video
from app.people.enrolment import choose_face
from app.people.roster import Roster
from app.store.store import Store

FPS = 30
FLAT, UNCHANGED = 12, 25  # grey levels within which a pixel counts as the cover's colour, or as the input's
NEARLY_ALL = 0.98  # of a box's pixels

Face = tuple[slice, slice]


def read(path: Path) -> Iterator[Pixels]:
    with av.open(path) as container:
        yield from (np.asarray(frame.to_ndarray(format="bgr24"), np.uint8) for frame in container.decode(video=0))


def stage(footage: Path, work: Path, seed: int) -> list[str]:
    """Writes the photos and the video, and returns who is in each frame."""
    random, visits = np.random.default_rng(seed), []
    for folder in sorted(path for path in footage.iterdir() if path.is_dir()):
        first, *rest = sorted(folder.iterdir())
        cv2.imwrite(str(work / f"{folder.name}.png"), list(read(first))[3])
        for frames in (list(read(clip)) for clip in rest):
            while frames:
                length = random.integers(FPS, 2 * FPS)
                visits.append([(folder.name, frame) for frame in frames[:length]])
                frames = frames[length:]
    script = [frame for index in random.permutation(len(visits)) for frame in visits[index]]
    with av.open(work / "in.mp4", "w") as container:
        stream = container.add_stream("libx264", rate=FPS, options={"crf": "18", "preset": "veryfast"})
        stream.codec_context.height, stream.codec_context.width = script[0][1].shape[:2]
        for _, pixels in script:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="bgr24")))
        container.mux(stream.encode())
    return [person for person, _ in script]


def find_faces(video: Path) -> Iterator[list[Face]]:
    detector = cv2.FaceDetectorYN.create(str(ModelFinder().find(YUNET)), "", (0, 0), 0.7)
    for pixels in read(video):
        detector.setInputSize(pixels.shape[1::-1])
        found = detector.detect(pixels)[1]
        boxes = [] if found is None else found[:, :4].round().astype(int).tolist()
        yield [(slice(max(0, y), y + height), slice(max(0, x), x + width)) for x, y, width, height in boxes]


def judge(before: Pixels, after: Pixels) -> str:
    if (np.abs(after - np.median(after, axis=(0, 1))).max(axis=2) <= FLAT).mean() >= NEARLY_ALL:
        return "hidden"
    return "clear" if (cv2.absdiff(before, after).max(axis=2) <= UNCHANGED).mean() >= NEARLY_ALL else "partly"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    rules: dict[str, type[AllExcept | Only]] = {"--except": AllExcept, "--only": Only}
    counts = {(flag, whose): Counter[str]() for flag in rules for whose in ("named", "others")}
    reader = FaceReader.load(default_network())
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        who, source, result = stage(given.footage, work, given.seed), work / "in.mp4", work / "out.mp4"
        faces, video = list(find_faces(source)), VideoFile("", SourceOptions(), source)
        # The command's own steps, with the slow first one shared by all the runs.
        survey = survey_video(YuNet(ModelFinder(), min_score=FAINT), reader, video.frames(Playback()))
        for person, (flag, rule) in product(sorted(set(who)), rules.items()):
            roster = Roster(store := Store(None))
            roster.enrol(person, choose_face(reader, read_photo(work / f"{person}.png"), "central"))
            write_video(result, video, video.frames(Playback()), survey.covers(store, rule(frozenset(roster.names()))))
            for shown, found, before, after in zip(who, faces, read(source), read(result), strict=True):
                whose = "named" if shown == person else "others"
                counts[flag, whose].update(judge(before[face], after[face]) for face in found)
    for (flag, whose), count in counts.items():
        shares = (f"{state} {count[state]} ({count[state] / count.total():.2%})" for state in ("hidden", "clear"))
        print(f"{flag:8} {whose:6} {count.total():5} faces:", ", ".join(shares))


if __name__ == "__main__":
    main()
