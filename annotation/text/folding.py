"""Text as searches compare it: without case, accents or punctuation."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

# Letters that Unicode does not take apart.
SPELT_OUT = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ꝛ": "r"})
TERM = re.compile(r'["“„«]([^"“”»]*)["“”»]|(\S+)')
SHORTEST = 3  # the index holds runs of three characters


class Folds(dict[int, str]):
    """A table for str.translate that works out each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        self[code] = "".join(map(_kept, plain.translate(SPELT_OUT)))
        return self[code]


def _kept(character: str) -> str:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return ""
    if not character.isalnum():
        return " "
    # Each Chinese character is made a word, so that even one alone is a run of three with its spaces.
    return f" {character} " if unicodedata.east_asian_width(character) == "W" else character


FOLDS = Folds()


def searchable(text: str) -> str:
    """Words with one space between them, and one at each end."""
    return f" {' '.join(text.translate(FOLDS).split())} "


def needles(query: str) -> list[str]:
    """What must all stand in a searchable text: each word or quoted phrase. Very short ones must be whole words."""
    terms = (searchable(phrase or word) for phrase, word in TERM.findall(query))
    return list(dict.fromkeys(t if len(t.strip()) < SHORTEST else t.strip() for t in terms if t.strip()))


def hits(text: str, wanted: Sequence[str]) -> list[tuple[int, int]]:
    """Where these needles stand in the text as printed."""
    if not wanted:
        return []
    pieces = list(map(FOLDS.__getitem__, map(ord, text)))
    ends = list(accumulate(map(len, pieces)))
    patterns = (
        rf"\b{needle.strip()}\b" if needle[0] == " " else needle.replace(" ", " +")
        for needle in sorted(wanted, key=len, reverse=True)
    )
    found = re.finditer("|".join(patterns), "".join(pieces))
    return [(bisect_right(ends, hit.start()), bisect_right(ends, hit.end() - 1) + 1) for hit in found]
