"""Reading again the numbers that Tesseract doubted."""

import re
from collections import Counter

from PIL import Image, ImageOps

from annotation.reading import tesseract
from annotation.reading.page import Box, Page, Word, mean_confidence
from annotation.reading.prepare import Prepared

SURE = 0.96  # Tesseract hardly ever gives more, and has given a misread 3 as much as 0.95
FAIRLY_SURE = 0.9  # enough for the first view alone to confirm it
DISPUTED = 0.5  # the most confidence that a number keeps when its readings differ
MOST_NUMBERS = 24  # on a page
MARGIN = 10
# Stretch and darkening. A wider figure gives the network more steps to read it in; a darker one shows its hairlines.
VIEWS = [(1.6, 1.0), (1.0, 2.0), (1.25, 2.5)]
FIGURE = re.compile(r"\d(.*\d)?")


def look_again(page: Page, prepared: Prepared, model: str) -> None:
    """Put doubtful numbers to a vote."""
    doubtful = sorted(
        (
            (word.confidence or 0, n, position, word.box)
            for n, line in enumerate(page.lines)
            for position, word in enumerate(line.words)
            if word.box and (word.confidence or 0) < SURE and re.fullmatch(r"\W*(\d[.,]?){3,}\W*", word.text)
        )
    )[:MOST_NUMBERS]
    crops = [_crop(prepared.image, box, *view) for confidence, *_, box in doubtful for view in _views(confidence)]
    results = iter(tesseract.read_lines(crops, model))
    for confidence, n, position, _ in doubtful:
        words = page.lines[n].words
        words[position] = vote(words[position], [next(results) for _ in _views(confidence)])


def _views(confidence: float) -> list[tuple[float, float]]:
    return VIEWS[:1] if confidence >= FAIRLY_SURE else VIEWS


def vote(first: Word, others: list[Page]) -> Word:
    """The digits that most readings agree on, in the first reading's punctuation."""
    digits = re.sub(r"\D", "", first.text)
    votes = Counter({digits: max(first.confidence or 0, 0.3)})
    figures = {}
    for other in others:
        words = [word for line in other.lines for word in line.words]
        text = "".join(word.text for word in words)
        if not re.search(r"[^\W\d]", text) and (figure := FIGURE.search(text)):
            read = re.sub(r"\D", "", text)
            figures[read] = figure[0]
            votes[read] += max(mean_confidence(words), 0.3)  # type: ignore[assignment]
    if len(votes) == 1:
        return first
    best = max(votes, key=votes.__getitem__)
    if len(best) == len(digits):
        replacements = iter(best)
        text = re.sub(r"\d", lambda _: next(replacements), first.text)
    else:
        text = FIGURE.sub(lambda _: figures[best], first.text)
    return Word(text, first.box, min(first.confidence or 0, DISPUTED))


def _crop(image: Image.Image, box: Box, stretch: float, darkening: float) -> Image.Image:
    left, top, right, bottom = box
    crop = image.crop((max(left - 2, 0), max(top - 2, 0), min(right + 2, image.width), min(bottom + 2, image.height)))
    crop = crop.point(lambda tone: round(255 * (tone / 255) ** darkening))
    crop = crop.resize((round(crop.width * stretch), crop.height), Image.Resampling.LANCZOS)
    return ImageOps.expand(crop, MARGIN, "white")
