"""From the workbench's tokens to an encoder's word pieces, in windows that it can read."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from msgspec import Struct
from tokenizers import Tokenizer
from torch import Tensor

from learning.core.batch import Batch
from learning.engines.neural.hardware import device
from learning.engines.neural.windows import Window, cut_windows

LONGEST_WINDOW = 512
LONGEST_WORD = 12  # pieces; more is a rule or a smudge


class Vocabulary(Struct, frozen=True):
    tokenizer: str  # as JSON
    opening: list[int]
    closing: list[int]
    padding: int
    unknown: int
    mask: int
    window: int  # pieces between the opening and the closing

    @classmethod
    def of(cls, tokenizer: Any, config: Any) -> Self:
        framed, bare = tokenizer("a").input_ids, tokenizer("a", add_special_tokens=False).input_ids
        start = framed.index(bare[0])
        # RoBERTa and its kin leave their first two positions unused.
        positions = getattr(config, "max_position_embeddings", LONGEST_WINDOW) - 2
        window = min(LONGEST_WINDOW, tokenizer.model_max_length, positions) - len(framed) + len(bare)
        special = tokenizer.pad_token_id or 0, tokenizer.unk_token_id or 0, tokenizer.mask_token_id or 0
        return cls(tokenizer.backend_tokenizer.to_str(), framed[:start], framed[start + len(bare) :], *special, window)

    def splitter(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer)
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(LONGEST_WORD, self.window // 2))
        return tokenizer


class Padded(NamedTuple):
    ids: Tensor
    mask: Tensor
    places: Tensor  # of the kept tokens' pieces, among the flattened ids
    counts: Tensor  # how many of those each kept token has


class Pieces:
    """A batch in pieces. Token `t` has `ids[reached[t]:reached[t + 1]]`, and never none."""

    def __init__(self, batch: Batch, vocabulary: Vocabulary, splitter: Tokenizer) -> None:
        self.vocabulary = vocabulary
        # Each distinct word is split once. The splitter refuses half a surrogate pair.
        words = [word.encode(errors="replace").decode() for word in batch.words]
        split = [found.ids or [vocabulary.unknown] for found in splitter.encode_batch(words, add_special_tokens=False)]
        self.ids = np.array([piece for word in batch.word.tolist() for piece in split[word]], np.int64)
        self.reached = np.append(0, np.array([len(pieces) for pieces in split], np.int64)[batch.word].cumsum())
        self.windows = cut_windows(batch.bounds, self.reached, vocabulary.window)
        self.lengths = [int(self.reached[window.end] - self.reached[window.first]) + 2 for window in self.windows]

    def pad(self, windows: Sequence[Window]) -> Padded:
        opening, closing, reached = self.vocabulary.opening, self.vocabulary.closing, self.reached
        rows = [[*opening, *self.ids[reached[w.first] : reached[w.end]].tolist(), *closing] for w in windows]
        # oneDNN prepares a kernel for each new shape, so the shapes are kept few.
        width = min(-(-max(map(len, rows)) // 8) * 8, self.vocabulary.window + len(opening) + len(closing))
        ids = np.array([row + [self.vocabulary.padding] * (width - len(row)) for row in rows])
        mask = np.arange(width) < np.array([len(row) for row in rows])[:, None]
        places = [
            np.arange(reached[w.keep_first], reached[w.keep_end]) - reached[w.first] + row * width + len(opening)
            for row, w in enumerate(windows)
        ]
        counts = [np.diff(reached[w.keep_first : w.keep_end + 1]) for w in windows]
        arrays = ids, mask.astype(np.int64), np.concatenate(places), np.concatenate(counts)
        return Padded(*(torch.from_numpy(array).to(device()) for array in arrays))
