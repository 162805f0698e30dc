"""Boxes and labels on a picture. Safe to call from any thread."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from app.media.frame import Box, Frame, Pixels
from app.outputs.canvas import AMBER, BACKGROUND, MUTED, WHITE, Colour, chip, distinct_colours, fill, outline, paste
from app.visits.results import Sighting

_SMALLEST_TEXT = 11  # pixels; smaller cannot be read, and larger hides a small picture
_LONGEST_NAME = 14  # in text sizes, about 26 letters; longer labels would cover the neighbours


def annotate(frame: Frame, sightings: Sequence[Sighting]) -> Pixels:
    """A copy of the frame with a box and a label on each face."""
    canvas = frame.picture.bgr.copy()
    draw_sightings(canvas, sightings, colours_in_view(sightings))
    return canvas


def colours_in_view(sightings: Iterable[Sighting]) -> dict[int, Colour]:
    """By person. Whoever came first keeps their own."""
    oldest_first = sorted(sightings, key=lambda face: face.track)
    return distinct_colours(face.person or 0 for face in oldest_first if face.name is not None)


def draw_sightings(canvas: Pixels, sightings: Sequence[Sighting], colours: Mapping[int, Colour]) -> None:
    height, width = canvas.shape[:2]
    size = max(_SMALLEST_TEXT, round((width * height) ** 0.5 / 64) + 5)
    thickness = max(2, round(size / 9))
    for sighting in sightings:
        if sighting.name is not None:
            outline(canvas, sighting.box, colours[sighting.person or 0], thickness)
        else:
            _corners(canvas, sighting.box, WHITE if sighting.suggestion is None else AMBER, thickness)
    taken = [sighting.box for sighting in sightings]
    # A label keeps its place from frame to frame if the order does.
    for sighting in sorted(sightings, key=lambda sighting: sighting.track):
        label = _label(sighting, colours, size, width)
        place = _place(label, sighting.box, canvas, taken)
        paste(canvas, label, *place[:2])
        taken.append(place)


def _label(sighting: Sighting, colours: Mapping[int, Colour], size: int, picture_width: int) -> Pixels:
    """Only a name is filled with its person's colour, so that a suggestion cannot be taken for one."""
    padding = size // 3
    room = max(3 * size, min(_LONGEST_NAME * size, picture_width - 3 * size))
    if sighting.name is not None:
        parts = [
            chip(sighting.name, size, BACKGROUND, colours[sighting.person or 0], room, padding),
            chip(f"{sighting.confidence:.2f}", size, WHITE, BACKGROUND, padding=padding),
        ]
    elif sighting.suggestion is not None:
        # The question mark is a piece of its own, so that shortening a long name never drops it.
        parts = [
            chip(sighting.suggestion, size, AMBER, BACKGROUND, room, padding)[:, :-padding],
            chip("?", size, AMBER, BACKGROUND, padding=padding)[:, padding:],
        ]
    else:
        parts = [chip("unknown", size, WHITE, BACKGROUND, padding=padding)]
    remark = "(a picture)" if sighting.reason == "picture" else None if sighting.suggestion else sighting.reason
    if remark:
        parts.append(chip(remark, size, MUTED, BACKGROUND, padding=padding)[:, padding:])
    return np.hstack(parts)


def _corners(canvas: Pixels, box: Box, colour: Colour, thickness: int) -> None:
    """An open box, for a face with no name. The dark edge shows it on a white wall."""
    x, y, width, height = box
    arm = max(thickness, min(width, height) // 4)
    for grow, shade in ((1, BACKGROUND), (0, colour)):
        for across, down in ((arm, thickness), (thickness, arm)):
            for left in (x, x + width - across):
                for top in (y, y + height - down):
                    fill(canvas, (left - grow, top - grow, across + 2 * grow, down + 2 * grow), shade)


def _place(label: Pixels, box: Box, canvas: Pixels, taken: Sequence[Box]) -> Box:
    """Above the face or else below it: inside the picture, and over as little of the faces and labels as can be."""
    x, y, box_width, box_height = box
    height, width = label.shape[:2]
    places = [
        (max(0, min(left, canvas.shape[1] - width)), max(0, min(top, canvas.shape[0] - height)), width, height)
        for left in (x, x + box_width - width)
        for top in (y - height, y + box_height)
    ]
    if not any(_overlap(places[0], other) for other in taken):
        return places[0]
    return min(places, key=lambda place: sum(_overlap(place, other) for other in taken))


def _overlap(one: Box, other: Box) -> int:
    width = min(one[0] + one[2], other[0] + other[2]) - max(one[0], other[0])
    if width <= 0:
        return 0
    return width * max(0, min(one[1] + one[3], other[1] + other[3]) - max(one[1], other[1]))
