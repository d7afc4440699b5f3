"""Connected patches of ink. OpenCV or SciPy would add over 100 MB to every install for this one function."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


class Blobs:
    """The patches of a mask, as arrays with one value for each. Right and bottom are exclusive."""

    def __init__(self, ink: Mask) -> None:
        self.shape = ink.shape
        self._stride = stride = ink.shape[1] + 2
        flat = np.pad(ink, ((0, 0), (1, 1))).ravel()
        edges = np.flatnonzero(flat[1:] != flat[:-1])
        self._starts, self._ends = starts, ends = edges[0::2], edges[1::2]
        roots, self._blob = np.unique(_join_runs(starts, ends, stride), return_inverse=True)
        self.count = len(roots)
        self.top = starts[roots] // stride
        self.bottom = self._extreme(np.maximum, starts // stride + 1, 0)
        self.left = self._extreme(np.minimum, starts % stride, stride)
        self.right = self._extreme(np.maximum, ends % stride, 0)
        self.area = np.bincount(self._blob, ends - starts, self.count)
        self.runs = np.bincount(self._blob, minlength=self.count)
        self.width, self.height = self.right - self.left, self.bottom - self.top
        self.x, self.y = (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def _extreme(self, choose: np.ufunc, values: Numbers, initial: int) -> Numbers:
        result = np.full(self.count, initial)
        choose.at(result, self._blob, values)
        return result

    def painted(self, values: NDArray) -> NDArray:
        """An image in which the ink of each patch has that patch's value, and paper has 0."""
        bounds = np.column_stack([self._starts, self._ends]).ravel()
        fills = np.zeros(len(bounds) + 1, values.dtype)
        fills[1::2] = values[self._blob]
        lengths = np.diff(bounds, prepend=0, append=self.shape[0] * self._stride)
        return np.repeat(fills, lengths).reshape(-1, self._stride)[:, :-2]


def _join_runs(starts: Numbers, ends: Numbers, stride: int) -> Numbers:
    """For each horizontal run of ink, the first run of its patch."""
    first = np.searchsorted(ends, starts + stride)
    counts = np.searchsorted(starts, ends + stride, "right") - first
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(len(upper)) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    root = np.arange(len(starts))
    while len(upper):
        root[np.maximum(upper, lower)] = np.minimum(upper, lower)
        while not np.array_equal(jumped := root[root], root):
            root = jumped
        upper, lower = root[upper], root[lower]
        apart = upper != lower
        upper, lower = upper[apart], lower[apart]
    return root


def spread(mask: NDArray, reach: int, axis: int) -> NDArray:
    """Each value replaced by the largest within `reach` along an axis."""
    result = np.moveaxis(mask.copy(), axis, 0)
    done = 0
    while done < reach:
        step = min(done + 1, reach - done)
        result[step:] = np.maximum(result[step:], result[:-step])
        result[:-step] = np.maximum(result[:-step], result[step:])
        done += step
    return np.moveaxis(result, 0, axis)


def grown(mask: NDArray, reach: int) -> NDArray:
    return spread(spread(mask, reach, 0), reach, 1)
