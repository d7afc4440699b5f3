"""A scan to lines of words, with boxes and confidences."""

import re
from statistics import median

import numpy as np
from PIL import Image

from annotation.reading import tesseract
from annotation.reading.images import display_sized
from annotation.reading.languages import LANGUAGES, model_for
from annotation.reading.mending import mend
from annotation.reading.page import Line, Page, mean_confidence
from annotation.reading.prepare import Prepared, Survey, levelled, positive, prepare, survey
from annotation.reading.second_look import look_again

LEGIBLE = 0.55  # a page read with less confidence may be upside down
BOLD = 1.3  # times the usual stroke


def recognise(image: Image.Image, language: str) -> tuple[Page, Image.Image]:
    """The page's lines, and the scan turned so that their boxes fit it."""
    model, letter = model_for(language), LANGUAGES[language].letter
    grey = positive(image)
    found = survey(grey)
    if found is None:
        return Page([], image.width, image.height), image
    turn = _best_turn(grey, model, letter) if found.sideways else 0
    prepared = _turned(grey, turn, letter) if turn else prepare(grey, found, letter)
    page = read_prepared(prepared, model)
    if not found.sideways and _confidence(page) < LEGIBLE and (turn := _best_turn(grey, model, letter)):
        prepared = _turned(grey, turn, letter)
        page = read_prepared(prepared, model)
    page.lines = [line for line in page.lines if not _is_ornament(line)]
    _find_bold(page, prepared)
    shown = display_sized(image).rotate(turn, expand=True)
    return page, levelled(shown, prepared.skew, Image.Resampling.BILINEAR)


def read_prepared(prepared: Prepared, model: str) -> Page:
    [page] = tesseract.run([prepared.image], model, tesseract.WHOLE_PAGE)
    mend(page, prepared, model)
    look_again(page, prepared, model)
    return page


def _turned(grey: Image.Image, turn: int, letter: float) -> Prepared:
    grey = grey.rotate(turn, expand=True)
    return prepare(grey, survey(grey) or Survey(letter, 0, False), letter)


def _confidence(page: Page) -> float:
    return mean_confidence([word for line in page.lines for word in line.words])


def _best_turn(grey: Image.Image, model: str, letter: float) -> int:
    """Read a patch each way up. This is surer than Tesseract's own detection, and needs no further file."""
    patches = {}
    for turn in (0, 90):
        patches[turn] = _densest_patch(_turned(grey, turn, letter))
        patches[turn + 180] = patches[turn].rotate(180)
    pages = tesseract.run(list(patches.values()), model, tesseract.ONE_BLOCK)
    scores = {
        turn: sum(len(word.text) for line in page.lines for word in line.words if (word.confidence or 0) > 0.75)
        for turn, page in zip(patches, pages, strict=True)
    }
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 1.5 * scores[0] + 5 else 0


def _densest_patch(prepared: Prepared) -> Image.Image:
    """A few lines from the middle of the print: the median of its ink, moved to where the ink is densest nearby."""
    image, cell = prepared.image, max(round(4 * prepared.letter), 1)
    ink = np.minimum(255 - np.asarray(image.reduce(cell), dtype=int), 50)  # pictures count no more than text
    across, down = min(10, ink.shape[1]), min(4, ink.shape[0])
    sums = np.lib.stride_tricks.sliding_window_view(ink, (down, across)).sum(axis=(2, 3))
    top, left = (int(place) * cell for place in np.unravel_index(sums.argmax(), sums.shape))
    return image.crop((left, top, min(left + across * cell, image.width), min(top + down * cell, image.height)))


def _is_ornament(line: Line) -> bool:
    """Tesseract spells out flourishes and stains too, with little confidence and no proper word."""
    if not re.search(r"\w", line.text):
        return True
    solid = (len(word.text) > 2 and (word.confidence or 0) > 0.7 for word in line.words)
    return (
        mean_confidence(line.words) < 0.4
        and not any(solid)
        and not re.search(r"\d\d\d|[a-zäöüßé]{5}|[一-鿿]{3}", line.text)
    )


def _find_bold(page: Page, prepared: Prepared) -> None:
    """A line is bold if nearly all its words have thicker strokes than the page's, for their size."""
    pixels = np.asarray(prepared.image)
    strokes: list[list[float]] = []
    for line in page.lines:
        inks = (pixels[w.box[1] : w.box[3], w.box[0] : w.box[2]] < 128 for w in line.words if w.box and w.text[2:])
        weight = (line.size or prepared.letter) ** 0.5
        strokes.append([ink.sum() / max((ink[:, 1:] & ~ink[:, :-1]).sum(), 1) / weight for ink in inks])
    usual = median([stroke for line in strokes for stroke in line] or [0])
    for line, widths in zip(page.lines, strokes, strict=True):
        line.bold = bool(widths) and bool(sorted(widths)[len(widths) // 5] > BOLD * usual)
