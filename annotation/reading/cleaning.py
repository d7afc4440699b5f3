"""Telling a page's text from rules, borders, specks and the edge of the facing page."""

import numpy as np

from annotation.reading.blobs import Blobs, Mask, grown, spread


def text_ink(ink: Mask, letter: float, scan_size: tuple[int, int], skew: float) -> tuple[Mask, Mask]:
    """The ink that is text, and the paper around it that is worth showing to Tesseract.

    `ink` is the levelled page; `scan_size` is its size before it was turned by `skew`.
    """
    blobs = Blobs(ink)
    large = (blobs.height > 5 * letter) | (blobs.width > 10 * letter)
    if large.any():
        # Only the straight parts go, since letters may touch an underline or the grid of a table.
        blobs = Blobs(ink & ~_rules(blobs.painted(large), letter))
    scratch = (blobs.height > 2.5 * letter) & (blobs.area < 0.25 * letter * blobs.height)
    scratch |= (blobs.width > 5 * letter) & (blobs.height < 0.5 * letter)
    wanted = (blobs.height <= 8 * letter) & ~scratch
    letters = wanted & (blobs.height >= 0.55 * letter) & (blobs.area >= 0.08 * letter**2)
    wanted &= ~_facing_page(blobs, letters, letter, scan_size, skew)
    dashes = (blobs.width >= 0.8 * letter) & (blobs.area >= 0.06 * letter**2)
    anchors = wanted & (letters | dashes)

    # Dots and accents stand near letters; specks and the dots that lead to a figure do not.
    cell = max(round(letter / 4), 1)
    coarse = np.zeros((ink.shape[0] // cell + 1, ink.shape[1] // cell + 1), bool)
    rows, columns = np.nonzero(blobs.painted(anchors))
    coarse[rows // cell, columns // cell] = True
    reach = spread(spread(coarse, 2, 0), 4, 1)
    wanted &= anchors | reach[blobs.y.astype(int) // cell, blobs.x.astype(int) // cell]

    text = blobs.painted(wanted)
    near = grown(reach, 1).repeat(cell, 0).repeat(cell, 1)[: ink.shape[0], : ink.shape[1]]
    return text, (near & ~grown(ink & ~text, 2)) | grown(text, 1)


def _rules(ink: Mask, letter: float) -> Mask:
    rules = np.zeros_like(ink)
    for axis, length in ((0, 2.5), (1, 4.0)):
        reach = round(length * letter)
        wavering = spread(ink, 1, 1 - axis)
        rules |= spread(~spread(~wavering, reach, axis), reach, axis)
    return rules & ink


def _facing_page(blobs: Blobs, letters: Mask, letter: float, scan_size: tuple[int, int], skew: float) -> Mask:
    """A narrow strip of print that stands apart from the rest and runs off the side of the scan."""
    strip = np.zeros(blobs.count, bool)
    if letters.sum() < 100:
        return strip
    height, width = blobs.shape
    turn = np.radians(skew)
    from_centre = (blobs.x - width / 2) * np.cos(turn) - (blobs.y - height / 2) * np.sin(turn)
    cover = np.cumsum(
        np.bincount(blobs.left[letters], minlength=width + 1) - np.bincount(blobs.right[letters], minlength=width + 1)
    )
    printed = spread(cover > 0.06 * np.percentile(cover[cover > 0], 75), round(0.3 * letter), 0)
    stretches = np.flatnonzero(np.diff(printed, prepend=False, append=False)).reshape(-1, 2)
    main = stretches[np.diff(stretches).ravel() > 0.14 * width]
    if not len(main):
        return strip
    at_edge = [letters & (side * from_centre + blobs.width / 2 > scan_size[0] / 2 - 0.4 * letter) for side in (-1, 1)]
    outside = [blobs.x < main[0, 0] - letter / 2, blobs.x > main[-1, 1] + letter / 2]
    for side in (0, 1):
        share = (letters & outside[side]).sum() / letters.sum()
        # If the text touches the other edge too, the scan is merely cropped closely, and this is a column of figures.
        if (at_edge[side] & outside[side]).sum() >= 4 and share < 0.2 and at_edge[1 - side].sum() < 4:
            body = main[0, 0] if side == 0 else main[-1, 1]
            beyond = stretches[stretches[:, 1] <= body] if side == 0 else stretches[stretches[:, 0] >= body]
            if len(beyond) and side == 0:
                strip |= blobs.x < min(beyond[0, 1] + letter, (beyond[0, 1] + body) / 2)
            elif len(beyond):
                strip |= blobs.x > max(beyond[-1, 0] - letter, (beyond[-1, 0] + body) / 2)
    return strip
