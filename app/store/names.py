"""What a person may be called, and when two spellings are one name."""

import unicodedata

from app.errors import FamiliarError

LONGEST_NAME = 200
_STROKED = str.maketrans("øłđðħı’", "olddhi'") | str.maketrans({"æ": "ae", "œ": "oe"})  # Unicode splits none of these.
_DIRECTION_OVERRIDES = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class BadNameError(FamiliarError):
    """Nobody can be called that."""


def clean_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed).strip().strip("\ufeff\u200b").strip()
    if all(unicodedata.category(letter) == "Cf" for letter in name):
        raise BadNameError("The name is empty. Give a name.")
    if len(name) > LONGEST_NAME:
        raise BadNameError(f"The name has {len(name)} characters. Shorten it to {LONGEST_NAME}.")
    for letter in name:
        if unicodedata.category(letter) == "Cs":
            raise BadNameError(f"The name {name!a} is not valid Unicode. Write it in UTF-8.")
        if unicodedata.category(letter) in ("Cc", "Zl", "Zp") or letter in _DIRECTION_OVERRIDES:
            raise BadNameError(f"The name {name!r} holds the control character U+{ord(letter):04X}. Leave it out.")
    if name_key(name) == "unknown":
        raise BadNameError('"unknown" is what faces with no name are called. Choose another name.')
    return name


def folded(text: str) -> str:
    """For searching: without accents too."""
    plain = "".join(
        letter for letter in unicodedata.normalize("NFKD", name_key(text)) if not unicodedata.combining(letter)
    )
    return plain.translate(_STROKED)


def name_key(name: str) -> str:
    """The same for names that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())
