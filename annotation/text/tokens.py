"""The pieces that a tag is made of: numbers, words, single signs and single Chinese characters."""

import re

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"[^\W\d_{_HAN}]"
_ACCENT = "[\u0300-\u036f]"
TOKEN = re.compile(rf"{_LETTER}+(?:{_ACCENT}+{_LETTER}*)*|\d+(?:[.,/]+\d+)*|\S")


def tokenize(text: str) -> list[tuple[int, int]]:
    """The start and end of each token. `500fr.` is three tokens and `1.500.000` is one."""
    return [match.span() for match in TOKEN.finditer(text)]
