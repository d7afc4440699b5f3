"""Reading again what Tesseract doubted or passed over."""

import re
from collections import Counter

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from annotation.reading import tesseract
from annotation.reading.blobs import Blobs, spread
from annotation.reading.page import Box, Line, Page, Word, enclosing
from annotation.reading.prepare import Prepared

SURE = 0.9
DISPUTED = 0.5  # the most confidence that a number keeps when its readings differ
MOST_NUMBERS, MOST_SKIPPED = 20, 40  # on a page
MARGIN = 10
# Stretch and sharpening. A wider figure gives the network more steps to read it in, and it errs differently.
VIEWS = [(1.25, 0), (1.25, 120), (1.5, 60)]


def look_again(page: Page, prepared: Prepared, model: str) -> None:
    """Put doubtful numbers to a vote, and add the lines that Tesseract left out."""
    doubtful = sorted(
        (
            (word.confidence or 0, n, position, word.box)
            for n, line in enumerate(page.lines)
            for position, word in enumerate(line.words)
            if word.box and (word.confidence or 0) < SURE and re.fullmatch(r"\W*(\d[.,]?){3,}\W*", word.text)
        )
    )[:MOST_NUMBERS]
    skipped = _skipped(page, prepared)
    crops = [_crop(prepared.image, box, *view) for *_, box in doubtful for view in VIEWS]
    crops += [_crop(prepared.image, box, 1, 0) for box in skipped]
    results = iter(tesseract.run(crops, model, tesseract.ONE_LINE))
    for _, n, position, _ in doubtful:
        words = page.lines[n].words
        words[position] = vote(words[position], [next(results) for _ in VIEWS])
    block = max((line.block for line in page.lines), default=0)
    for box, result in zip(skipped, results, strict=True):
        for line in result.lines:
            if mean_confidence(line.words) > 0.6 and re.search(r"\w\w\w|\d", line.text):
                block += 1
                words = [Word(word.text, _moved(word.box, box), word.confidence) for word in line.words]
                page.lines.append(Line(words, enclosing(word.box for word in words), size=line.size, block=block))


def mean_confidence(words: list[Word]) -> float:
    return sum((word.confidence or 0) * len(word.text) for word in words) / max(sum(len(w.text) for w in words), 1)


def vote(first: Word, others: list[Page]) -> Word:
    """The digits that most readings agree on, in the first reading's punctuation."""
    digits = re.sub(r"\D", "", first.text)
    votes = Counter({digits: max(first.confidence or 0, 0.3)})
    for other in others:
        words = [word for line in other.lines for word in line.words]
        text = "".join(word.text for word in words)
        if not re.search(r"[^\W\d]", text) and (read := re.sub(r"\D", "", text)):
            votes[read] += max(mean_confidence(words), 0.3)  # type: ignore[assignment]
    if len(votes) == 1:
        return first
    best = max(votes, key=votes.__getitem__)
    text = first.text
    if len(best) == len(digits):
        replacements = iter(best)
        text = re.sub(r"\d", lambda _: next(replacements), text)
    elif digits in text:
        text = text.replace(digits, best)
    return Word(text, first.box, min(first.confidence or 0, DISPUTED))


def _crop(image: Image.Image, box: Box, stretch: float, sharpening: int) -> Image.Image:
    left, top, right, bottom = box
    crop = image.crop((max(left - 2, 0), max(top - 2, 0), min(right + 2, image.width), min(bottom + 2, image.height)))
    crop = crop.filter(ImageFilter.UnsharpMask(2, sharpening, 0))
    crop = crop.resize((round(crop.width * stretch), crop.height), Image.Resampling.LANCZOS)
    return ImageOps.expand(crop, MARGIN, "white")


def _moved(box: Box | None, crop: Box) -> Box | None:
    x, y = max(crop[0] - 2, 0) - MARGIN, max(crop[1] - 2, 0) - MARGIN
    return box and (max(box[0] + x, 0), max(box[1] + y, 0), box[2] + x, box[3] + y)


def _skipped(page: Page, prepared: Prepared) -> list[Box]:
    """Stretches of print that no word covers: a lone page number, a short line, a figure in a table."""
    cell = max(round(prepared.letter / 6), 1)
    unread = np.asarray(prepared.image.reduce(cell)) < 170
    for line in page.lines:
        if line.box:
            left, top, right, bottom = (value // cell for value in line.box)
            unread[max(top - 1, 0) : bottom + 2, max(left - 1, 0) : right + 2] = False
    reach, letter = 6, prepared.letter / cell
    runs = Blobs(spread(unread, reach, 1))
    likely = np.flatnonzero((runs.height >= 0.8 * letter) & (runs.height < 4 * letter) & (runs.width > 2 * reach + 1))
    widest = likely[np.argsort(-runs.width[likely])][:MOST_SKIPPED]
    edges = np.column_stack([runs.left + reach - 2, runs.top - 1, runs.right - reach + 2, runs.bottom + 1]) * cell
    return [(max(left, 0), max(top, 0), right, bottom) for left, top, right, bottom in edges[widest].tolist()]
