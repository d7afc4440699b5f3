"""What can be said about one token: from its spelling, from short word lists, and from the project's own text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self
from zlib import crc32

import msgspec
import numpy as np
from msgspec import Struct

from learning.core.batch import Batch, Neighbours

_LISTS = {
    "month": """janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre janv fevr avr
        juil januar februar marz april juni juli august september oktober november dezember jan febr feb aug sept okt
        nov dez january february march may june july october december oct dec""",
    "scale": "million millions milliard milliards mille millionen mill mio milliarden billion thousand 万 亿",
    "currency": """fr frs franc francs nf cfa rm dm gm mk mark marks reichsmark tlr taler thlr fl gulden kr kronen
        dollar dollars livres lires pesetas piastres florins escudos roubles rubel dirhams dinars £ $ ℳ 元""",
    "period": "an ans annees mois jahr jahre jahren monate year years months",
}
LISTED = {word: name for name, words in _LISTS.items() for word in words.split()}

_NUMBERS = {
    "year": r"(?:1[789]|20)\d\d",
    "digit": r"\d",
    "two": r"\d\d",
    "three": r"\d{3}",
    "four": r"\d{4}|\d[.,]\d{3}",
    "five": r"\d{5}|\d\d[.,]\d{3}",
    "six": r"\d{6}|\d{3}[.,]\d{3}",
    "large": r"\d+|\d+(?:[.,]+\d{3})+",
    "day": r"\d\d?[./]+\d\d?(?:[./]+\d+)?",
    "decimal": r".*[.,]\d\d?",
    "odd": r".*",
}
NUMBER = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _NUMBERS.items()))
ONES = str.maketrans("23456789", "11111111")
COMMON_SHARE = 0.03


class Lexicon(Struct, frozen=True):
    """What the project's text, tagged or not, says about its words."""

    common: frozenset[str] = frozenset()
    habits: dict[str, tuple[int, int]] = {}  # the family that most often stands before a word, and after it

    def save(self, path: Path) -> None:
        path.write_bytes(msgspec.json.encode(self, order="sorted"))

    @classmethod
    def load(cls, path: Path) -> Self:
        return msgspec.json.decode(path.read_bytes(), type=cls)


class Words(NamedTuple):
    """Each field holds one number for each distinct word."""

    folded: np.ndarray
    gist: np.ndarray  # a common word itself, otherwise its sort
    sort: np.ndarray
    shape: np.ndarray
    spacing: np.ndarray
    prefix2: np.ndarray
    prefix4: np.ndarray
    suffix2: np.ndarray
    suffix3: np.ndarray
    family: np.ndarray
    role: np.ndarray
    left: np.ndarray  # see Lexicon.habits
    right: np.ndarray


OTHER, FIGURE, CUE, STOP, SIGN, COMMA, SEMICOLON, OPEN, CLOSE = range(9)
_SIGNS = {STOP: ".。", COMMA: ",:，、：", SEMICOLON: ";；", OPEN: "(（", CLOSE: ")）"}
ROLES = {sign: role for role, signs in _SIGNS.items() for sign in signs}


def fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(c)) or word


def learn_lexicon(texts: Sequence[str]) -> Lexicon:
    batch = Batch(texts)
    folded, number = np.unique(np.array([fold(word.lstrip()) for word in batch.words], object), return_inverse=True)
    word, size = number[batch.word], max(len(folded), 1)
    sections = np.bincount(np.unique(batch.section * size + word) % size, minlength=len(folded))
    common = folded[sections >= max(2, COMMON_SHARE * len(texts))]
    words, which = describe(batch, Lexicon())
    near, habits = Neighbours(batch.bounds), []
    for side in -1, 1:
        families, family = np.unique(near.shift(words.family[which], side), return_inverse=True)
        pairs, counts = np.unique(family * size + word, return_counts=True)
        pairs = pairs[counts.argsort(kind="stable")]
        habits.append(dict(zip((pairs % size).tolist(), families[pairs // size].tolist(), strict=True)))
    repeated = np.flatnonzero(np.bincount(word) > 1).tolist()
    return Lexicon(
        frozenset(word for word in common if word.isalpha()),
        {folded[at]: (habits[0][at], habits[1][at]) for at in repeated if folded[at].isalpha()},
    )


def describe(batch: Batch, lexicon: Lexicon) -> tuple[Words, np.ndarray]:
    """The batch's distinct words, and which of them each token is. Long numbers of one pattern count as one word."""
    distinct: dict[str, int] = {}
    patterns = (word.translate(ONES) if len(word) > 5 and word[-1].isdigit() else word for word in batch.words)
    merged = [distinct.setdefault(pattern, len(distinct)) for pattern in patterns]
    rows = [
        (common if folded in lexicon.common else rare) + lexicon.habits.get(folded, (0, 0))
        for folded, rare, common in map(_spell, distinct)
    ]
    table = np.array(rows, np.uint64).reshape(-1, len(Words._fields))
    return Words(*np.ascontiguousarray(table.T)), np.array(merged, np.intp)[batch.word]


@lru_cache(maxsize=50_000)
def _spell(spaced: str) -> tuple[str, tuple[int, ...], tuple[int, ...]]:
    """A word's folded form, its description if it is rare, and its description if it is common."""
    word = spaced.lstrip()
    folded = fold(word)
    shape = "".join("9" if c.isdigit() else "X" if c.isupper() else "x" if c.islower() else c for c in word[:12])
    role = OTHER
    if word[0].isdecimal() and (number := NUMBER.fullmatch(word)):
        sort, role = f"#{number.lastgroup}", FIGURE
        family = "#year" if sort == "#year" else "#"
        shape += "0" * min(len(word) - len(word.rstrip("0")), 3)
    elif not word[0].isalpha():
        family = sort = word
        role = ROLES.get(word, SIGN)
    else:
        family = "X" if word[0].isupper() else "x" if word[0].islower() else "字"
        sort = family + ("" if len(word) == 1 else "X" if word.isupper() else "x")
        shape = shape[:6] if family != "字" else family
    if folded in LISTED:
        family = sort = LISTED[folded]
    spacing = "\n" if "\n" in spaced else " " if word != spaced else ""
    rest = [sort, shape, spacing + family, folded[:2], folded[:4], folded[-2:], folded[-3:], family]
    own, *numbers = (crc32(part.encode(errors="replace")) + 1 for part in [folded, *rest])
    classed = folded in LISTED or (len(word) == 1 and word.isupper())  # an initial is no cue, however common
    return (
        folded,
        (own, numbers[0], *numbers, role),
        (own, numbers[0] if classed else own, *numbers, role if classed else CUE),
    )
