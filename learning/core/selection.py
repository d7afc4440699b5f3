"""Which sections to put before a person next."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from learning.core.batch import Batch, Neighbours
from learning.core.x import X
from learning.engines.chain import keys_of
from learning.engines.words import describe, learn_lexicon

CANDIDATES = 1500

Reason = Literal["typical", "new-wording", "doubtful"]


class Pick(NamedTuple):
    index: int  # type: ignore[assignment]
    reason: Reason


def choose(
    texts: Sequence[str], confidences: Sequence[float] | None, verified: Sequence[str], count: int, seed: int = 0
) -> list[Pick]:
    random = np.random.default_rng(seed)
    drawn = random.permutation(len(texts))[:CANDIDATES]
    pool = [texts[index] for index in drawn]
    if not pool:
        return []
    section, phrase = _phrases([*pool, *verified])
    own = section < len(pool)
    seen = np.bincount(phrase[~own], minlength=phrase.max(initial=0) + 1)
    section, phrase = section[own], phrase[own]
    doubt = np.ones(len(pool)) if confidences is None else 1 - np.array([confidences[i] for i in drawn])
    spread = np.bincount(phrase, doubt[section] ** X("dw", 1), len(seen))
    frequency = np.bincount(phrase, minlength=len(seen))
    spread = spread * (1 - X("self", 1) / frequency.clip(1))
    worth = spread ** X("alpha", 0.5) * X("decay", 0.3) ** seen
    lengths = np.array([len(text) for text in pool])
    appeal = (doubt + 1e-3) ** X("gamma", 1) / (lengths + X("c0", 0.5) * lengths.mean()) ** X("beta", 0.5)
    picks = []
    for _ in range(min(count, len(pool))):
        gain = np.bincount(section, worth[phrase], len(pool))
        best = int(np.where(appeal < 0, -1, gain * appeal).argmax())
        picks.append(Pick(int(drawn[best]), "typical" if confidences is None else "doubtful"))
        worth[phrase[section == best]] *= X("decay", 0.3)
        appeal[best] = -1
    return picks


def _phrases(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Which texts hold which phrases of one to three words, with numbers and rare words reduced to their sort."""
    batch = Batch(texts)
    words, word = describe(batch, learn_lexicon(texts))
    near, gist = Neighbours(batch.bounds), words.gist[word]
    parts = [near.shift(gist, offset) for offset in range(3)]
    keys, phrase = np.unique([keys_of(size, *parts[:size]) for size in X("ng", (1, 2, 3))], return_inverse=True)
    pairs = np.unique(batch.section * len(keys) + phrase)
    return np.divmod(pairs, max(len(keys), 1))
