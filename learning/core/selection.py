"""Which sections to put before a person next."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from learning.core.batch import Batch, Neighbours
from learning.engines.chain import keys_of
from learning.engines.words import describe, learn_lexicon

CANDIDATES = 1500
FADING = 0.3  # what a phrase is still worth for each verified section that holds it
SPREAD = 0.75
DOUBT = 1.0
COST = 0.75
OVERHEAD = 0.5  # of opening a section, in sections of mean length

Reason = Literal["typical", "new-wording", "doubtful"]


class Pick(NamedTuple):
    index: int  # type: ignore[assignment]
    reason: Reason


def choose(
    texts: Sequence[str], confidences: Sequence[float] | None, verified: Sequence[str], count: int, seed: int = 0
) -> list[Pick]:
    """The sections that teach most for their length, best first.

    A phrase is worth more the more doubtful sections hold it, and less for each verified or chosen section that does.
    """
    drawn = np.random.default_rng(seed).permutation(len(texts))[: max(CANDIDATES, count)]
    pool = [texts[index] for index in drawn]
    if not pool:
        return []
    section, phrase = _phrases([*pool, *verified])
    own = section < len(pool)
    seen = np.bincount(phrase[~own], minlength=phrase.max(initial=0) + 1)
    section, phrase = section[own], phrase[own]
    doubt = np.ones(len(pool)) if confidences is None else 1 - np.array([confidences[index] for index in drawn])
    # A section teaches the others, so a phrase that stands in only one is worth nothing.
    spread = np.bincount(phrase, doubt[section], len(seen)) * (1 - 1 / np.bincount(phrase, minlength=len(seen)).clip(1))
    worth = spread**SPREAD * FADING**seen
    lengths = np.array([len(text) + 1 for text in pool])
    appeal = (doubt + 1e-3) ** DOUBT / (lengths + OVERHEAD * lengths.mean()) ** COST
    picks = []
    for _ in range(min(count, len(pool))):
        best = int(np.where(appeal < 0, -1, np.bincount(section, worth[phrase], len(pool)) * appeal).argmax())
        held = phrase[section == best]
        new = 2 * np.count_nonzero(seen[held]) < len(held)
        picks.append(Pick(int(drawn[best]), "typical" if not verified else "new-wording" if new else "doubtful"))
        worth[held] *= FADING
        appeal[best] = -1
    return picks


def _phrases(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Which texts hold which phrases of one to three words, with numbers and rare words reduced to their sort."""
    batch = Batch(texts)
    words, word = describe(batch, learn_lexicon(texts))
    near, gist = Neighbours(batch.bounds), words.gist[word]
    parts = [near.shift(gist, offset) for offset in range(3)]
    keys, phrase = np.unique([keys_of(size, *parts[:size]) for size in (1, 2, 3)], return_inverse=True)
    pairs, _ = np.unique(batch.section * len(keys) + phrase, return_counts=True)  # sorts, which beats hashing here
    return np.divmod(pairs, max(len(keys), 1))
