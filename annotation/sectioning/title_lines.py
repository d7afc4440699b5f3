"""What one line, or two, show of being part of a title."""

import re

from rapidfuzz.distance import Levenshtein

from annotation.sectioning.names import LEGAL_FORM, STREET, names_a_firm
from annotation.sectioning.rows import Row

LARGE = 1.2  # times the body type
LONGEST_NAME = 250  # characters, with the address
LEADING_WORD = re.compile(r"([a-zſ]+\.?):?(?= \W?[A-ZÀ-Þ])")


def is_large(row: Row) -> bool:
    return (row.scale or 0) >= LARGE or (row.bold and ":" not in row.text)


def is_speck(row: Row) -> bool:
    return len(row.text) < 3 or not re.search(r"[^\W\d]", row.text)


def see_word(text: str, words: tuple[str, ...]) -> re.Match[str] | None:
    """The word that sends the reader to another name. Abbreviated or misread, it counts only at a line's start."""
    first = LEADING_WORD.match(text)
    for word in words:
        if first and Levenshtein.distance(first[1], word) <= (len(word) > 4):
            return first
        if len(word) > 2 and word in text and (found := re.search(rf"(?<![^ ]){re.escape(word)}\b", text)):
            return found
    return None


def ends_section(text: str) -> bool:
    """Ends in a full stop that is not that of "Co." or an initial."""
    if not re.search(r"[.—%][)“”]?$", text):
        return False
    return not (re.search(rf"(?:{LEGAL_FORM.pattern}|\bu\.)\)?$", text[-14:]) and not re.search(r"\d\d|:", text))


def same_title(above: Row, below: Row) -> bool:
    """Across white space, a large line above a title can be a chapter's name, or a firm of which no more is printed."""
    if above.text.endswith((",", "-", "&", " u.")):
        return (above.scale or 0) >= LARGE - 0.1 or above.bold
    chapter = (above.scale or 1) > 1.3 * (below.scale or 1) and " " in above.text
    return is_large(above) and not chapter and not (ends_section(above.text) and names_a_firm(below.text))


def runs_on(above: Row, below: Row) -> bool:
    if above.text[-1] in ":-(" or (below.text[0].islower() and not names_a_firm(below.text)):
        return True
    return above.text.endswith((",", ";", " &", " u.")) and (not above.short or ends_section(below.text))


def looks_like_name(rows: list[Row]) -> bool:
    text = " ".join(row.text for row in rows)
    if len(text) > LONGEST_NAME or not re.match(r"\W{0,2}[A-ZÀ-Þ]|v[ao]n |de ", text):
        return False
    return len(rows) > 1 or names_a_firm(text) or bool(STREET.search(text)) or not text.endswith(".") or "," in text
