"""Reading order for Arabic and Hebrew."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

# By bidirectional class: R is right to left, L left to right, M a mark on the letter before it.
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "L", "AN": "L", "NSM": "M"}


def spans(text: str) -> Iterator[tuple[str, bool]]:
    """The pieces of a left-to-right line, and whether each reads from right to left."""
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(character), " ") for character in text)
    for match in re.finditer(r"R(?:[^L]*R)?M*|[^R]+", kinds):
        yield text[match.start() : match.end()], match[0].startswith("R")


def as_drawn(text: str) -> str:
    """A right-to-left span, joined and reversed, for a Pillow without FriBiDi (as on most Macs and on Windows)."""
    letters = [character for character in text if not unicodedata.combining(character)]
    forms = _arabic_forms()
    drawn = []
    for before, letter, after in zip([" ", *letters], letters, [*letters[1:], " "], strict=False):
        joins_before = (before, "initial") in forms and (letter, "final") in forms
        joins_after = (letter, "initial") in forms and (after, "final") in forms
        form = (("isolated", "initial"), ("final", "medial"))[joins_before][joins_after]
        drawn.append(letter if form == "isolated" else forms.get((letter, form), letter))
    return "".join(reversed(drawn))


@cache
def _arabic_forms() -> dict[tuple[str, str], str]:
    """Unicode keeps a character for each joined form, which decomposes as, say, "<initial> 0628"."""
    forms = {}
    for character in map(chr, range(0xFB50, 0xFF00)):
        if match := re.fullmatch(r"<(\w+)> (\w+)", unicodedata.decomposition(character)):
            forms[chr(int(match[2], 16)), match[1]] = character
    return forms
