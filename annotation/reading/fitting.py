"""Laying a scan under the boxes of an OCR file that was made from another crop of it."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotation.reading.page import Page
from annotation.reading.prepare import positive, survey

ALIKE = 0.003  # proportions that differ by less do so through rounding
CROPPED = 0.15  # the most by which the scale is taken to be off
CELLS = 1000  # along the scan's longer side


def fitted(scan: Image.Image, page: Page) -> Image.Image:
    """The scan in the page's proportions, cut or widened so that its letters fall in the words' boxes."""
    boxes = np.array([word.box for line in page.lines for word in line.words if word.box], float)
    if not len(boxes) or not page.width or not page.height:
        return scan
    stretch = np.array(scan.size) / (page.width, page.height)
    if abs(stretch[0] / stretch[1] - 1) < ALIKE or not (found := survey(positive(scan))) or not found.centres:
        return scan
    letters, cell = np.array(found.centres), max(scan.size) / CELLS
    boxes = boxes.clip(0, (page.width, page.height) * 2)
    boxes[:, 1::2] += np.outer(boxes[:, 3] - boxes[:, 1], (0.25, -0.25))  # letters have their centres in mid-line
    scale, shift = _best_fit(letters / cell, boxes, stretch / cell)
    fits = [(stretch, np.zeros(2)), (np.full(2, scale * cell), shift * cell)]
    scales, shift = max(fits, key=lambda fit: _covered((letters - fit[1]) / fit[0], boxes))
    extent = (*shift, *(shift + scales * (page.width, page.height)))
    size = np.ceil(np.array((page.width, page.height)) * max(scan.size) / max(page.width, page.height)).astype(int)
    return scan.transform(tuple(size), Image.Transform.EXTENT, extent, Image.Resampling.BICUBIC, fillcolor="white")


def _best_fit(letters: NDArray, boxes: NDArray, stretch: NDArray) -> tuple[float, NDArray]:
    """The scale and shift at which the boxes' shadows on the two axes are most like the letters'."""
    printed = [np.bincount(letters[:, axis].astype(int), minlength=CELLS + 1) for axis in (0, 1)]
    lengths = boxes[:, 2:] - boxes[:, :2]

    def fit(scale: float) -> tuple[float, float, NDArray]:
        score, shift = 0.0, np.zeros(2)
        for axis in (0, 1):
            starts, ends = (np.rint(boxes[:, side] * scale).astype(int) for side in (axis, axis + 2))
            size, weights = max(starts.max(), ends.max()) + 1, lengths[:, 1 - axis]
            shadow = np.cumsum(np.bincount(starts, weights, size) - np.bincount(ends, weights, size))
            likeness = np.correlate(printed[axis], shadow, "full") / (np.linalg.norm(shadow) or 1)
            score += likeness.max() / np.linalg.norm(printed[axis])
            shift[axis] = likeness.argmax() - size + 1
        return score, scale, shift

    scales = stretch.min() * np.arange(1 - CROPPED, 1 + CROPPED, 0.002)
    return max(map(fit, scales), key=lambda found: found[0])[1:]


def _covered(letters: NDArray, boxes: NDArray) -> int:
    return int(sum(((letters >= box[:2]) & (letters <= box[2:])).all(axis=1).sum() for box in boxes))
