"""Altered copies of verified sections, so that a model learns from context what it would otherwise learn by heart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from annotation.text import Span, TaggedText

SWAPPED = 0.8  # of the tags, for another with the same label
MISREAD = 0.03  # of the words, as OCR might. Chinese is left alone
WORD = re.compile(r"[^\W\d_]+")


def altered_copies(sections: Sequence[TaggedText], count: int, seed: int) -> list[TaggedText]:
    random = Random(seed)
    entities = defaultdict(list)
    for section in sections:
        for span in section.spans:
            entities[span.label].append(section.printed(span))
    order = random.sample(sections, len(sections))
    return [_alter(order[number % len(order)], entities, random) for number in range(count)]


def _alter(section: TaggedText, entities: dict[str, list[str]], random: Random) -> TaggedText:
    text, spans, reached = "", [], 0
    for span in section.spans:
        text += _misread(section.text[reached : span.start], random)
        printed = random.choice(entities[span.label]) if random.random() < SWAPPED else section.printed(span)
        printed = _misread(printed, random)
        spans.append(Span(len(text), len(text) + len(printed), span.label))
        text += printed
        reached = span.end
    return TaggedText(text + _misread(section.text[reached:], random), tuple(spans), section.records)


def _misread(text: str, random: Random) -> str:
    def garble(match: re.Match[str]) -> str:
        word = match.group()
        if random.random() >= MISREAD or word[0] > "\u3000":
            return word
        if random.random() < 0.5:
            return "".join(random.choice("AEILNRST" if c.isupper() else "aeilnrst") for c in word)
        place = random.randrange(len(word))
        return word[:place] + random.choice("eilnrtc") + word[place + 1 :]

    return WORD.sub(garble, text)
