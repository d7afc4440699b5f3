"""Copies of sections with other entities in them (Zhu et al., section 4.3)."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from annotation.text import Span, TaggedText
from annotation.text.tokens import tokenize

LONG = 5  # tokens: the paper swaps entities of more than five
CHANCE = {True: 0.5, False: 0.35}  # that a long or a short entity is swapped in a copy


class Swapper:
    """Replaces entities by others of their label, long ones by long ones.

    The paper makes ten copies once. Here each pass reads a fresh copy, which gives the variety without the longer
    passes. Short entities are swapped too, less often, since the yearbooks have few long ones.
    """

    def __init__(self, sections: Sequence[TaggedText], random: Random) -> None:
        self.random = random
        self.entities: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for section in sections:
            for span in section.spans:
                self.entities[span.label, _is_long(section.printed(span))].append(section.printed(span))

    def copy(self, section: TaggedText) -> TaggedText:
        text, spans, reached = "", [], 0
        for span in section.spans:
            text += section.text[reached : span.start]
            entity = section.printed(span)
            long = _is_long(entity)
            if self.random.random() < CHANCE[long]:
                entity = self.random.choice(self.entities[span.label, long])
            spans.append(Span(len(text), len(text) + len(entity), span.label))
            text += entity
            reached = span.end
        return TaggedText(text + section.text[reached:], tuple(spans), section.records)


def _is_long(entity: str) -> bool:
    return len(tokenize(entity)) > LONG
