"""Making a scan easy to read: white paper, level lines, letters of the size that Tesseract reads best."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from annotation.reading.blobs import Blobs, grown
from annotation.reading.cleaning import text_ink

SURVEY_SIDE = 2400
MOST_ENLARGEMENT = 4
MOST_PIXELS, LONGEST_SIDE = 60_000_000, 20_000  # of what Tesseract is given
LEAST_CONTRAST = 24  # of 255; anything fainter is the grain of blank paper
STEEPEST, LEVEL_ENOUGH = 15.0, 0.25  # degrees
DARKENING = 1.2, 1.8  # least and most: enlarging fades thin strokes, and an 8 without them is read as a 3 or a 5

Grey = NDArray[np.uint8]


class Survey(Struct):
    letter: float  # the usual height of a letter, in pixels
    skew: float  # degrees to turn anticlockwise
    sideways: bool
    centres: list[tuple[float, float]] = []  # of the letters


class Prepared(Struct):
    image: Image.Image
    letter: float
    skew: float


def positive(image: Image.Image) -> Image.Image:
    """Grey, with dark print on light paper even if the scan is of a microfilm negative."""
    grey = image.convert("L")
    middle = np.asarray(grey)[grey.height // 5 : -grey.height // 5 : 3, grey.width // 5 : -grey.width // 5 : 3]
    if middle.size:
        dark, usual, light = np.percentile(middle, [1, 50, 99])
        if usual < 110 and light - usual > max(3 * (usual - dark), LEAST_CONTRAST):
            return ImageOps.invert(grey)
    return grey


def survey(grey: Image.Image) -> Survey | None:
    """Measure the print on a page; None if it is blank."""
    step = -(-max(grey.size) // SURVEY_SIDE)
    small = grey.reduce(step)
    flat = _flattened(small, max(max(small.size) // 250, 3))
    blobs = Blobs(flat <= _threshold(flat))
    longer, shorter = np.maximum(blobs.width, blobs.height), np.minimum(blobs.width, blobs.height)
    letters = (shorter >= 3) & (longer >= 5) & (longer < max(small.size) / 8) & (longer < 7 * shorter)
    if not letters.any():
        return None
    # Weighted by height, and by bulk up to a point, so that neither specks nor pictures outvote the letters.
    heights = np.sort(blobs.height[letters])
    weights = np.cumsum(np.minimum(heights, 40) ** 1.5)
    letter = float(heights[np.searchsorted(weights, weights[-1] / 2)])
    letters &= (longer > 0.6 * letter) & (blobs.height < 3 * letter)
    skew, across = _skew(blobs.x[letters], blobs.y[letters], letter)
    _, down = _skew(blobs.y[letters], blobs.x[letters], letter)
    centres = zip((blobs.x[letters] * step).tolist(), (blobs.y[letters] * step).tolist(), strict=True)
    return Survey(letter * step, skew, down > across, list(centres))


def _skew(x: NDArray, y: NDArray, letter: float) -> tuple[float, float]:
    """The angle at which letters fall most sharply into rows, and how sharply."""
    if len(x) < 20:
        return 0.0, 1.0

    def sharpness(angle: float) -> float:
        rows = (y - x * np.tan(np.radians(angle))) / (letter / 6)
        counts = np.bincount((rows - rows.min()).astype(int))
        fine, broad = (np.convolve(counts, np.ones(reach) / reach) for reach in (3, 24))
        return float(fine @ fine / (broad @ broad))

    coarse = max(sorted(np.arange(-STEEPEST, STEEPEST + 0.1, 0.25), key=abs), key=sharpness)
    angle = float(max(coarse + np.arange(-0.2, 0.21, 0.05), key=sharpness))
    best = sharpness(angle)
    return angle if abs(angle) >= LEVEL_ENOUGH and best > 1.03 * sharpness(0) else 0.0, best


def prepare(grey: Image.Image, found: Survey, letter: float) -> Prepared:
    """The page cleaned and levelled, with letters about `letter` pixels high."""
    limit = min((MOST_PIXELS / (grey.width * grey.height)) ** 0.5, LONGEST_SIDE / max(grey.size), MOST_ENLARGEMENT)
    scale = min(letter / found.letter, limit)
    # Cleaning is done at the smaller of the two sizes, except that turning would blur very small letters.
    early = scale if scale < 1 or found.skew else 1.0
    grey = _scaled(grey, early)
    flat = _flattened(grey, max(round(found.letter * early / 2), 2))
    threshold = _threshold(flat)
    if found.skew:
        flat = np.array(levelled(Image.fromarray(flat), found.skew, Image.Resampling.BICUBIC))
    ink, near = text_ink(flat <= threshold, found.letter * early, grey.size, found.skew)
    dark = float(np.percentile(flat[ink][::5], 5)) if ink.any() else 0.0
    white = dark + max(0.9 * (float(np.median(flat[::8, ::8])) - dark), 1)
    flat[~near] = 255
    tones = 255 * np.clip((np.arange(256) - dark) / (white - dark), 0, 1) ** np.clip(scale, *DARKENING)
    image = _scaled(Image.fromarray(flat), scale / early).point(tones.astype(int).tolist())
    return Prepared(image, found.letter * scale, found.skew)


def levelled(image: Image.Image, skew: float, resampling: Image.Resampling) -> Image.Image:
    return image.rotate(skew, resampling, expand=True, fillcolor="white")


def _scaled(image: Image.Image, scale: float) -> Image.Image:
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    return image.resize(size, Image.Resampling.LANCZOS if scale > 1 else Image.Resampling.HAMMING)


def _flattened(grey: Image.Image, cell: int) -> Grey:
    """Each pixel relative to the paper around it. Browning, shadows and wide black borders all turn white."""
    paper = 255 - grown(255 - grown(np.asarray(grey.reduce(cell)), 4), 4)
    smooth = Image.fromarray(paper).filter(ImageFilter.BoxBlur(1)).resize(grey.size, Image.Resampling.BILINEAR)
    # The offset keeps the noise of a black border from being magnified into print.
    ratio = (np.asarray(grey).astype(np.float32) + 16) / (np.asarray(smooth).astype(np.float32) + 16)
    return (np.minimum(ratio, 1) * 255).astype(np.uint8)


def _threshold(flat: Grey) -> int:
    """Otsu's threshold between ink and paper."""
    counts = np.array(Image.fromarray(flat).histogram(), dtype=float)
    below, sums = counts.cumsum(), (counts * np.arange(256)).cumsum()
    separation = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return min(int(np.argmax(separation)), 255 - LEAST_CONTRAST)
