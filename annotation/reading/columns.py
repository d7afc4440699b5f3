"""Columns of text, told apart from the columns of a table, which are read row by row."""

import re
from bisect import bisect
from statistics import median

from annotation.reading.geometry import Placed

LETTER = re.compile(r"[^\W\d_]")
IDEOGRAPH = re.compile(r"[一-鿿]")
PROSE_LETTERS = 14
MOST_GUTTERS = 24  # tried in each part of a page
DEEPEST = 10

Band = tuple[list[Placed], list[Placed]]  # left and right of a gutter; all is left where the band has no gutter


def find_columns(pieces: list[Placed]) -> list[list[Placed]]:
    """The pieces in groups that are each read from top to bottom, in reading order."""
    if not pieces:
        return []
    prose = {piece for piece in pieces if _is_prose(piece)}
    return _divide(sorted(pieces, key=lambda piece: piece.middle), prose, median(p.height for p in pieces), DEEPEST)


def _is_prose(piece: Placed) -> bool:
    text = piece.text
    letters = len(LETTER.findall(text)) + 0.5 * len(IDEOGRAPH.findall(text))
    return piece.role == "body" and letters >= PROSE_LETTERS


def _divide(pieces: list[Placed], prose: set[Placed], height: float, depth: int) -> list[list[Placed]]:
    best: list[Band] = []
    most = (0, 0)
    for gutter in _gutters([piece for piece in pieces if piece in prose], height) if depth else []:
        bands = _bands(pieces, gutter, prose, height)
        divided = sum(len(left) + len(right) for left, right in bands if right)
        if divided and (divided, -len(bands)) > most:
            best, most = bands, (divided, -len(bands))
    if not best:
        return [pieces]
    return [column for band in best for side in band if side for column in _divide(side, prose, height, depth - 1)]


def _gutters(prose: list[Placed], height: float) -> list[float]:
    """Just left of each place where lines start, if other lines have ended by then."""
    first_end = min((piece.right for piece in prose), default=0)
    clusters: list[list[float]] = []
    for left in sorted(piece.left for piece in prose if piece.left > first_end - height / 2):
        if clusters and left - clusters[-1][0] < height / 2:
            clusters[-1].append(left)
        else:
            clusters.append([left])
    return sorted(cluster[0] - height / 8 for cluster in sorted(clusters, key=len)[-MOST_GUTTERS:])


def _bands(pieces: list[Placed], gutter: float, prose: set[Placed], height: float) -> list[Band]:
    """Cut the page at each line that runs across the gutter, and divide what lies between them."""
    crossing = [piece for piece in pieces if _crosses(piece, gutter, height)]
    crossed = set(crossing)
    clear = [piece for piece in pieces if piece not in crossed]
    middles = [piece.middle for piece in clear]
    stretches: list[list[Placed]] = [[]]
    bands: list[Band] = []
    for piece in pieces:
        if piece in crossed and (len(crossing) > 0.1 * len(pieces) or not _astray(piece, clear, middles, gutter)):
            stretches += [[piece], []]
        else:
            stretches[-1].append(piece)
    for stretch in filter(None, stretches):
        left = [piece for piece in stretch if piece.left + piece.right < 2 * gutter or piece.left < gutter - 5 * height]
        taken = set(left)
        right = [piece for piece in stretch if piece not in taken]
        if _are_columns(left, right, prose, height):
            bands.append((left, right))
        elif bands and not bands[-1][1]:
            bands[-1][0].extend(stretch)
        else:
            bands.append((stretch, []))
    return bands


def _crosses(piece: Placed, gutter: float, height: float) -> bool:
    return piece.left < gutter - height / 2 and piece.right > gutter + height / 2


def _astray(piece: Placed, clear: list[Placed], middles: list[float], gutter: float) -> bool:
    """A line that crosses the gutter amid closely set columns is a slip of the OCR, not a title above them."""
    at = bisect(middles, piece.middle)
    near = [other for other in clear[max(at - 8, 0) : at + 8] if abs(other.middle - piece.middle) < 1.4 * other.height]
    return len({(other.left + other.right < 2 * gutter, other.middle < piece.middle) for other in near}) == 4


def _are_columns(left: list[Placed], right: list[Placed], prose: set[Placed], height: float) -> bool:
    on_left, on_right = ([piece for piece in side if piece in prose] for side in (left, right))
    if len(on_left) < 2 or not on_right or len(on_left) + len(on_right) < 4:
        return False
    if right[0].middle > left[-1].middle + height or left[0].middle > right[-1].middle + height:
        return False
    # Headings in a margin, like the labels of a table, are much narrower than the text beside them.
    widths = [max(piece.right - piece.left for piece in side) for side in (on_left, on_right)]
    if widths[0] < 0.55 * widths[1]:
        return False
    # A short second column starts level with the first; a signature or a remark at the right does not.
    return len(on_right) >= 4 or (right[0].middle < left[0].middle + 2 * height and len(on_right) >= len(right) / 3)
