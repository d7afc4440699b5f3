"""Altered copies of verified sections, so that a model learns from context what it would otherwise learn by heart."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

from annotation.text import Span, TaggedText
from annotation.text.tokens import tokenize

SWAPPED = 0.8  # of the tags, for another with the same label
MISREAD = 0.03  # of the words, as OCR might. Chinese is left alone
WORD = re.compile(r"[^\W\d_]+")

LONG = 5  # tokens: Zhu et al. swap entities of more than five
CHANCE = {True: 0.5, False: 0.35}  # that a long or a short entity is swapped in a network's copy


def altered_copies(sections: Sequence[TaggedText], count: int, seed: int) -> list[TaggedText]:
    """The CRF's copies. It reads each once, so nearly every entity is swapped, and some words are misread."""
    random = Random(seed)
    entities = defaultdict(list)
    for section in sections:
        for span in section.spans:
            entities[span.label].append(section.printed(span))

    def misread(text: str) -> str:
        return WORD.sub(lambda word: _garble(word[0], random), text)

    def swap(label: str, printed: str) -> str:
        return misread(random.choice(entities[label]) if random.random() < SWAPPED else printed)

    order = random.sample(sections, len(sections))
    return [_rewrite(order[number % len(order)], swap, misread) for number in range(count)]


class Swapper:
    """A network's copies: entities give way to others of their label, long ones to long ones (Zhu et al., 4.3).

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
        return _rewrite(section, self._swap)

    def _swap(self, label: str, printed: str) -> str:
        long = _is_long(printed)
        return self.random.choice(self.entities[label, long]) if self.random.random() < CHANCE[long] else printed


def _rewrite(section: TaggedText, entity: Callable[[str, str], str], between: Callable[[str], str] = str) -> TaggedText:
    text, spans, reached = "", [], 0
    for span in section.spans:
        text += between(section.text[reached : span.start])
        printed = entity(span.label, section.printed(span))
        spans.append(Span(len(text), len(text) + len(printed), span.label))
        text += printed
        reached = span.end
    return TaggedText(text + between(section.text[reached:]), tuple(spans), section.records)


def _garble(word: str, random: Random) -> str:
    if random.random() >= MISREAD or word[0] > "\u3000":
        return word
    if random.random() < 0.5:
        return "".join(random.choice("AEILNRST" if c.isupper() else "aeilnrst") for c in word)
    place = random.randrange(len(word))
    return word[:place] + random.choice("eilnrtc") + word[place + 1 :]


def _is_long(entity: str) -> bool:
    return len(tokenize(entity)) > LONG
