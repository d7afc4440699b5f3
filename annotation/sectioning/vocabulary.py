"""The headings that the rules list, recognised through case, accents and OCR damage."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from annotation.sectioning.rules import Rules

NOT_LETTERS = re.compile(r"[\W_]+")
# Signs that OCR takes for one another fold into one, so that only other damage counts as an error.
LOOKALIKES = str.maketrans("l1!|058ßf", "iiiiosbsr")


@lru_cache(maxsize=20_000)
def fold(printed: str) -> str:
    plain = unicodedata.normalize("NFKD", printed.lower()).translate(LOOKALIKES)
    return NOT_LETTERS.sub("", plain).replace("rn", "m")


def tolerance(key: str) -> int:
    return 0 if len(key) < 5 else 1 if len(key) < 9 else 2 if len(key) < 15 else 3


def is_capitals(printed: str) -> bool:
    """Set in capitals, though OCR may have made a few of them small."""
    upper = sum(map(str.isupper, printed))
    return upper >= 2 and upper >= 2 * sum(map(str.islower, printed))


class Listed(Struct, frozen=True):
    key: str
    type: str = ""
    inner: bool = False
    rank: int | None = None  # its place among the headings that can open an entry
    open_ended: bool = False


class Vocabulary:
    def __init__(self, rules: Rules) -> None:
        ranks = {fold(heading): rank for rank, heading in enumerate(rules.openers)}
        groups = [("", False, rules.openers + rules.other_headings), ("", True, rules.inner_headings)]
        groups += [(type_id, False, headings) for type_id, headings in rules.headings.items()]
        self.whole: dict[str, Listed] = {}
        self.stems: dict[str, Listed] = {}
        for type_id, inner, headings in groups:
            for heading in headings:
                if key := fold(heading):
                    open_ended = heading.endswith("*")
                    listed = Listed(key, type_id, inner, ranks.get(key), open_ended)
                    (self.stems if open_ended else self.whole)[key] = listed
        self.rules = rules
        self.whole = self.stems | self.whole
        self._keys = {False: list(self.whole), True: list(self.stems)}
        self.lookup = lru_cache(maxsize=20_000)(self._lookup)

    def line_heading(self, line: str) -> Listed | None:
        """The heading that a whole line is, without a colon. A sentence that begins with its words is none."""
        if (listed := self.whole.get(fold(line))) and (listed.type or is_capitals(line)):
            return listed
        if " " in line and (is_capitals(line[:20]) or line[-1].isdigit()) and (match := self.lookup(line)):
            return match[0] if match[0].open_ended and (match[0].type or is_capitals(line[:20])) else None
        return None

    def _lookup(self, printed: str) -> tuple[Listed, int] | None:
        """The heading that these words are, and how many letters are wrong."""
        if found := self._nearest(fold(re.sub(r" \([^()]*\)$", "", printed)), stems=False):
            return found
        for space in reversed(list(re.finditer(" ", printed))):
            if found := self._nearest(fold(printed[: space.start()]), stems=True):
                return found
        return None

    def _nearest(self, key: str, stems: bool) -> tuple[Listed, int] | None:
        table = self.stems if stems else self.whole
        if key in table:
            return table[key], 0
        if len(key) < 4:
            return None
        near = process.extractOne(key, self._keys[stems], scorer=Levenshtein.distance, score_cutoff=3)
        return (table[near[0]], int(near[1])) if near and near[1] <= tolerance(near[0]) else None
