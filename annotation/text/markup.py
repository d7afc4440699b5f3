"""A compact way to write tagged text by hand, for starter examples and tests."""

import re

from annotation.text.spans import Record, Span, TaggedText

PIECE = re.compile(r"\[(?P<printed>[^\[\]|]+)\|(?P<label>[\w-]+)\]|(?P<brace>[{}])|(?P<plain>[^\[{}]+|\[)")


def tagged(markup: str) -> TaggedText:
    """Read `Porté {en [1949|chg-date] à [500|chg-amount]}.`: brackets make tags, braces make records.

    Without any braces the links are unknown.
    """
    text = ""
    spans: list[Span] = []
    records: list[Record] = []
    first = 0
    for piece in PIECE.finditer(markup):
        if piece["label"]:
            spans.append(Span(len(text), len(text) + len(piece["printed"]), piece["label"]))
        elif piece["brace"] == "{":
            first = len(spans)
        elif piece["brace"] == "}":
            records.append(Record(tuple(range(first, len(spans)))))
        text += piece["printed"] or piece["plain"] or ""
    return TaggedText(text, tuple(spans), tuple(records) or None)
