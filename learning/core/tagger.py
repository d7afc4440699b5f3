"""An engine and a linker together: from texts to tags and records, with the lattice's own probabilities."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from annotation.text import Span, TaggedText
from learning.core.batch import Batch
from learning.core.linking import LinkTag, MinimumDistance
from learning.core.states import Found, constrain, decode, locate
from learning.engines import Engine

# Large enough to hide the cost of each NumPy call, small enough to stay near the processor's cache.
BATCH_CHARACTERS = 300_000


class Tagger:
    def __init__(self, labels: Sequence[str], engine: Engine, linker: LinkTag | MinimumDistance | None) -> None:
        self.labels, self.engine, self.linker = labels, engine, linker

    def tag(self, texts: Sequence[str]) -> list[TaggedText]:
        results: dict[str, TaggedText] = {}
        for group in _by_length([text for text in dict.fromkeys(texts) if text.strip()]):
            batch = Batch(group)
            found, chances, wholes = decode(self.engine.scores(batch), self.engine.transitions, batch)
            spans = self._spans(batch, found, chances)
            results.update(zip(group, self._link(batch, found, spans, chances, wholes), strict=True))
        return [results.get(text) or TaggedText(text, confidence=0.0) for text in texts]

    def retag(self, text: str, fixed: Sequence[Span], cleared: Sequence[tuple[int, int]]) -> TaggedText:
        """The best tagging that keeps the fixed tags, exactly as given, and has no other on the cleared ranges."""
        if not text.strip():
            return TaggedText(text, tuple(fixed), confidence=0.0)
        batch = Batch([text])
        scores = self.engine.scores(batch)
        constrain(scores, batch, locate(batch, [fixed], self.labels), cleared)
        found, chances, wholes = decode(scores, self.engine.transitions, batch)
        free = [
            span
            for span in self._spans(batch, found, chances)
            if not any(span.start < other.end and other.start < span.end for other in fixed)
        ]
        spans = sorted([*free, *(replace(span, confidence=None) for span in fixed)], key=lambda span: span.start)
        chances = np.array([1.0 if span.confidence is None else span.confidence for span in spans])
        return self._link(batch, locate(batch, [spans], self.labels), spans, chances, wholes)[0]

    def _spans(self, batch: Batch, found: Found, chances: np.ndarray) -> list[Span]:
        columns = batch.start[found.first], batch.end[found.end - 1], found.label, chances.astype(float).round(4)
        return [
            Span(start, end, self.labels[label], None, False, chance)
            for start, end, label, chance in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def _link(
        self, batch: Batch, found: Found, spans: list[Span], chances: np.ndarray, wholes: np.ndarray
    ) -> list[TaggedText]:
        linked = self.linker.link(batch, found, chances) if self.linker else [(None, 1.0)] * len(batch.texts)
        return [
            TaggedText(text, tuple(spans[first:end]), records, confidence=whole * links)
            for text, (first, end), (records, links), whole in zip(
                batch.texts, pairwise(found.bounds.tolist()), linked, wholes.tolist(), strict=True
            )
        ]


def _by_length(texts: Sequence[str]) -> Iterator[list[str]]:
    """Batches of like length, since a batch takes as many steps as its longest section has tokens."""
    group: list[str] = []
    size = 0
    for text in sorted(texts, key=len):
        group.append(text)
        size += len(text)
        if size >= BATCH_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group
