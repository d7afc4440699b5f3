"""Altered copies of verified sections, so that a model learns from context what it would otherwise learn by heart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from annotation.text import Span, TaggedText
from learning.core.x import X

WORD = re.compile(r"[^\W\d_]+")


def altered_copies(sections: Sequence[TaggedText], count: int, seed: int) -> list[TaggedText]:
    random = Random(seed)
    entities = defaultdict(list)
    for section in sections:
        for span in section.spans:
            entities[span.label].append(section.printed(span))
    if X("uniq", 0):
        entities = {label: sorted(set(found)) for label, found in entities.items()}
    order = random.sample(sections, len(sections))
    return [_alter(order[number % len(order)], entities, random) for number in range(count)]


def _alter(section: TaggedText, entities: dict[str, list[str]], random: Random) -> TaggedText:
    text, spans, reached = "", [], 0
    for span in section.spans:
        text += _misread(section.text[reached : span.start], X("noise", 0.1), random)
        printed = random.choice(entities[span.label]) if random.random() < X("swap", 0.5) else section.printed(span)
        printed = _misread(printed, X("enoise", 0.1), random)
        spans.append(Span(len(text), len(text) + len(printed), span.label))
        text += printed
        reached = span.end
    return TaggedText(text + _misread(section.text[reached:], X("noise", 0.1), random), tuple(spans), section.records)


def _misread(text: str, rate: float, random: Random) -> str:
    def garble(match: re.Match[str]) -> str:
        word = match.group()
        if random.random() >= rate or word[0] > "\u3000":
            return word
        if random.random() < X("whole", 0.5):
            return "".join(random.choice("AEILNRST" if c.isupper() else "aeilnrst") for c in word)
        place = random.randrange(len(word))
        return word[:place] + random.choice(X("chars", "eilnrtc")) + word[place + 1 :]

    return WORD.sub(garble, text)
