"""A few lines of a text, with what a search found in them."""

from collections.abc import Sequence

from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from annotation.text.folding import hits

LENGTH = 220  # characters
LEAD_IN = 60
LONGEST_WORD = 20  # beyond this there is no space to cut at, as in Chinese


def excerpt(text: str, needles: Sequence[str]) -> SafeString:
    found = hits(text, needles)
    first = _at_a_space(text, max(found[0][0] - LEAD_IN, 0)) if found and found[0][1] > LENGTH else 0
    last = _at_a_space(text, first + LENGTH)
    pieces, reached = [("… " * (first > 0), "")], first
    for start, end in found:
        if reached <= start < last:
            pieces.append((text[reached:start], text[start:end]))
            reached = end
    pieces.append((text[reached:last] + " …" * (max(last, reached) < len(text)), ""))
    marked = ((plain, format_html_join("", "<mark>{}</mark>", [(hit,)] if hit else [])) for plain, hit in pieces)
    return format_html_join("", "{}{}", marked)


def _at_a_space(text: str, place: int) -> int:
    return max(text.find(" ", place, place + LONGEST_WORD), place) if place else 0
