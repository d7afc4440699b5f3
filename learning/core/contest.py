"""Trying engines on the same held-out sections, and saying which is worth its time."""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from time import perf_counter

from msgspec import Struct

from annotation.text import TaggedText
from learning.core.metrics import link_score, span_score, summary
from learning.core.model import Model

HELD_OUT = 0.25
MOST_HELD_OUT = 500
DEVIATIONS = 1.3  # a slower engine must win by this many: about nine times in ten, that is no accident


class Result(Struct, frozen=True):
    engine: str
    encoder: str
    scores: dict[str, float | int | None]  # a learning.core.metrics.summary
    errors: list[int]  # wrong and missed tags and links, in each held-out section
    training: float  # seconds
    tagging: float  # seconds for a thousand sections


def hold_out(sections: Sequence[TaggedText], seed: int = 0) -> tuple[list[TaggedText], list[TaggedText]]:
    """Sections to learn from and sections to test on, with no text among both."""
    texts = sorted({section.text for section in sections})
    held = set(Random(seed).sample(texts, min(int(len(texts) * HELD_OUT), MOST_HELD_OUT)))
    return [each for each in sections if each.text not in held], [each for each in sections if each.text in held]


def try_engine(engine: str, encoder: str, train: Callable[[], Model], test: Sequence[TaggedText]) -> Result:
    began = perf_counter()
    model = train()
    trained = perf_counter()
    pairs = list(zip(test, model.predict([section.text for section in test]), strict=True))
    tagging = (perf_counter() - trained) * 1000 / len(test)
    errors = [len(span_score([pair]).mistakes) + len(link_score([pair]).mistakes) for pair in pairs]
    return Result(engine, encoder, summary(pairs), errors, trained - began, tagging)


def recommend(results: Sequence[Result]) -> Result:
    """The first result, unless a later, slower one makes fewer errors than chance explains."""
    best = results[0]
    for result in results[1:]:
        gains = [old - new for old, new in zip(best.errors, result.errors, strict=True)]
        if sum(gains) > DEVIATIONS * sqrt(sum(gain**2 for gain in gains)):
            best = result
    return best
