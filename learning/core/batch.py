"""The tokens of many sections as flat arrays, so that no later step loops over tokens in Python."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from annotation.text.tokens import TOKEN

# With its leading space, a token's length gives its offsets, and no match object is needed.
SPACED_TOKEN = re.compile(rf"\s*+(?:{TOKEN.pattern})")


class Batch:
    """Section `i` holds the tokens `bounds[i]:bounds[i + 1]`. Token `t` reads `words[word[t]]`."""

    def __init__(self, texts: Sequence[str]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        found: list[int] = []
        bounds = [0]
        for text in texts:
            found += map(numbers.__getitem__, SPACED_TOKEN.findall(text.rstrip()))
            bounds.append(len(found))
        self.texts = texts
        self.words = list(numbers)  # distinct, each with the space before it
        self.word = np.array(found, np.intp)
        self.bounds = np.array(bounds, np.intp)
        self.section = np.repeat(np.arange(len(texts)), np.diff(self.bounds))
        reached = np.append(0, np.array([len(word) for word in self.words], np.intp)[self.word].cumsum())
        self.end = reached[1:] - reached[self.bounds[self.section]]
        self.start = self.end - np.array([len(word.lstrip()) for word in self.words], np.intp)[self.word]

    def covering(self, section: int, start: int, end: int) -> tuple[int, int]:
        """The range of tokens that the characters `start:end` of a section touch."""
        first, last = self.bounds[section : section + 2]
        return (
            int(first + self.end[first:last].searchsorted(start, "right")),
            int(first + self.start[first:last].searchsorted(end, "left")),
        )


class Neighbours:
    """Looks left and right along flat sequences without crossing from one into the next."""

    def __init__(self, bounds: np.ndarray) -> None:
        lengths = np.diff(bounds)
        self.index = np.arange(bounds[-1])
        self.before = self.index - np.repeat(bounds[:-1], lengths)
        self.after = np.repeat(lengths, lengths) - self.before - 1

    def shift(self, values: np.ndarray, offset: int, outside: int = 0) -> np.ndarray:
        """For each item, the value `offset` places on."""
        if not offset:
            return values
        shifted = np.roll(values, -offset)
        shifted[self.after < offset if offset > 0 else self.before < -offset] = outside
        return shifted

    def previous(self, marked: np.ndarray) -> np.ndarray:
        """For each item, the nearest marked item before it, or -1."""
        found = self.shift(np.maximum.accumulate(np.where(marked, self.index, -1)), -1, -1)
        return np.where(found >= self.index - self.before, found, -1)

    def following(self, marked: np.ndarray) -> np.ndarray:
        """For each item, the nearest marked item after it, or -1."""
        found = self.shift(np.minimum.accumulate(np.where(marked, self.index, len(marked))[::-1])[::-1], 1, -1)
        return np.where(found <= self.index + self.after, found, -1)

    def count_before(self, marked: np.ndarray) -> np.ndarray:
        """For each item, how many marked items come before it."""
        total = marked.cumsum() - marked
        return total - total[self.index - self.before]
