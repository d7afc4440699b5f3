"""An engine and a linker together: from texts to tags and records.

Without a calibration, the confidences are the lattice's own probabilities.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat

import numpy as np
from msgspec.structs import replace

from annotation.text import Record, Span, TaggedText
from learning.core.batch import Batch
from learning.core.calibration import Calibration
from learning.core.linking import Linker
from learning.core.states import Found, constrain, decode, locate
from learning.engines import Engine
from learning.engines.rules import favour_persons

# Large enough to hide the cost of each NumPy call, small enough to stay near the processor's cache.
BATCH_CHARACTERS = 300_000


class Tagger:
    def __init__(self, labels: Sequence[str], engine: Engine, linker: Linker | None, rules: float = 0) -> None:
        """`rules` is the weight of the rules for lists of persons."""
        self.labels, self.engine, self.linker, self.rules = labels, engine, linker, rules

    def tag(self, texts: Sequence[str], calibration: Calibration | None = None) -> list[TaggedText]:
        results: dict[str, TaggedText] = {}
        for group in _by_length([text for text in dict.fromkeys(texts) if text.strip()]):
            batch = Batch(group)
            decoded = decode(self._scores(batch), self.engine.transitions, batch)
            results.update(zip(group, self._assemble(batch, *decoded, calibration), strict=True))
        return [results.get(text) or TaggedText(text, confidence=0.0) for text in texts]

    def retag(
        self, text: str, fixed: Sequence[Span], cleared: Sequence[tuple[int, int]], calibration: Calibration
    ) -> TaggedText:
        """The best tagging that keeps the fixed tags, exactly as given, and has no other on the cleared ranges."""
        if not text.strip():
            return TaggedText(text, tuple(fixed), confidence=0.0)
        batch = Batch([text])
        scores = self._scores(batch)
        constrain(scores, batch, locate(batch, [fixed], self.labels), cleared)
        found, chances, wholes = decode(scores, self.engine.transitions, batch)
        free = [
            span
            for span in self._spans(batch, found, chances)
            if not any(span.start < other.end and other.start < span.end for other in fixed)
        ]
        spans = sorted([*free, *(replace(span, confidence=None) for span in fixed)], key=lambda span: span.start)
        chances = np.array([1.0 if span.confidence is None else span.confidence for span in spans])
        [result] = self._assemble(batch, locate(batch, [spans], self.labels), chances, wholes, calibration, spans)
        return result

    def _scores(self, batch: Batch) -> np.ndarray:
        scores = self.engine.scores(batch)
        if self.rules:
            favour_persons(scores, batch, self.labels, self.rules)
        return scores

    def _spans(self, batch: Batch, found: Found, chances: np.ndarray) -> list[Span]:
        starts, ends = batch.start[found.first].tolist(), batch.end[found.end - 1].tolist()
        labels = map(self.labels.__getitem__, found.label.tolist())
        return list(map(Span, starts, ends, labels, repeat(None), repeat(False), chances.tolist()))

    def _assemble(
        self,
        batch: Batch,
        found: Found,
        chances: np.ndarray,
        wholes: np.ndarray,
        calibration: Calibration | None,
        given: Sequence[Span] | None = None,
    ) -> list[TaggedText]:
        """Link the tags and give everything its confidence. `given` are the found tags, where they exist already."""
        links = self.linker.link(batch, found, chances) if self.linker else None
        if links:
            wholes = wholes * links.wholes
        if calibration:
            wholes = calibration.section(wholes)
            # A part is at least as likely to be right as the whole.
            chances = np.maximum(calibration.tag(chances), wholes.repeat(np.diff(found.bounds)))
        if given is None:
            spans = self._spans(batch, found, chances)
        else:
            pairs = zip(given, chances.tolist(), strict=True)
            spans = [span if span.confidence is None else replace(span, confidence=chance) for span, chance in pairs]
        records: Sequence[tuple[Record, ...] | None] = [None] * len(batch.texts)
        if links:
            sure = links.chances
            if calibration:
                sure = np.maximum(calibration.record(sure), wholes.repeat(np.diff(links.bounds)))
            made = [Record(group, {}, "", chance) for group, chance in zip(links.groups, sure.tolist(), strict=True)]
            records = [tuple(made[first:end]) for first, end in pairwise(links.bounds.tolist())]
        return [
            TaggedText(text, tuple(spans[first:end]), own, (), whole)
            for text, (first, end), own, whole in zip(
                batch.texts, pairwise(found.bounds.tolist()), records, wholes.tolist(), strict=True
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
