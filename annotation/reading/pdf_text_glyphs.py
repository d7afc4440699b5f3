"""A PDF page's characters, each with its place, size and weight as the page is shown."""

import ctypes
import math
import re
import unicodedata

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec import Struct

from annotation.reading.pdf_text_objects import address_of, prepare_runs

_BOLD_FONT = re.compile(rb"(?i:bold|black|heavy|demi|simhei|heiti)|" + "黑体".encode("gbk") + b"|" + "黑体".encode())
_LINE_END_HYPHENS = (0x02, 0xAD, 0xFFFE)  # PDFium's two stand-ins, and the soft hyphen
_MAX_SLANT = math.radians(15)  # more than any skewed scan, less than a diagonal watermark
_ASCENT = 0.85  # share of the type size above the baseline; fonts' own figures vary too much to compare lines by


class Glyph(Struct, gc=False):
    """A character, in points from the top left corner of the page turned so that the character is upright."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    bold: bool
    spaced: bool  # the file has a space before it
    order: int  # its place in the file


def turned(page: pdfium.PdfPage, turns: int) -> pdfium.PdfMatrix:
    """From PDF coordinates to those of the visible page, after so many clockwise quarter turns."""
    left, bottom, right, top = page.get_bbox()
    return pdfium.PdfMatrix(
        *(
            (1, 0, 0, -1, -left, top),
            (0, 1, 1, 0, -bottom, -left),
            (-1, 0, 0, 1, right, -bottom),
            (0, -1, -1, 0, top, right),
        )[turns]
    )


def read_glyphs(page: pdfium.PdfPage) -> dict[int, list[Glyph]]:
    """The visible page's characters in the file's order, by the quarter turns that set them upright."""
    overprinted = prepare_runs(page)
    text_page = page.get_textpage()
    try:
        return _read(page, text_page.raw, overprinted)
    finally:
        text_page.close()


def _read(page: pdfium.PdfPage, handle: object, overprinted: set[int]) -> dict[int, list[Glyph]]:
    frames = [turned(page, turns).get() for turns in range(4)]
    page_left, page_bottom, page_right, page_top = page.get_bbox()
    found: dict[int, list[Glyph]] = {}
    printed: dict[tuple[str, int, int], list[tuple[Glyph, int]]] = {}
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    current, style, spaced = 0, None, False
    for index in range(raw.FPDFText_CountChars(handle)):
        text = _character(handle, index)
        if not text:
            continue
        if text.isspace():
            # PDFium guesses spaces from gaps, also between a Chinese character and a digit.
            spaced = spaced or not raw.FPDFText_IsGenerated(handle, index)
            continue
        source = address_of(raw.FPDFText_GetTextObject(handle, index))
        if source != current:
            current, style = source, _style(handle, index)
        raw.FPDFText_GetLooseCharBox(handle, index, rect)
        if style is None or not (
            rect.right > page_left and rect.left < page_right and rect.top > page_bottom and rect.bottom < page_top
        ):
            continue
        turns, size, bold = style
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        a, b, c, d, e, f = frames[turns]
        left, right = a * rect.left + c * rect.top + e, a * rect.right + c * rect.bottom + e
        if left > right:
            left, right = right, left
        top = b * x.value + d * y.value + f - _ASCENT * size
        glyph = Glyph(text, left, top, right, top + size, bold or source in overprinted, spaced, 0)
        spaced = False
        if not _overprints(glyph, source, printed):
            glyphs = found.setdefault(turns, [])
            glyph.order = len(glyphs)
            glyphs.append(glyph)
    return found


def _character(handle: object, index: int) -> str:
    code = raw.FPDFText_GetUnicode(handle, index)
    if code in _LINE_END_HYPHENS:
        return "-"
    if 0xD800 <= code < 0xDC00:
        low = raw.FPDFText_GetUnicode(handle, index + 1)
        return chr(0x10000 + ((code - 0xD800) << 10) + low - 0xDC00) if 0xDC00 <= low < 0xE000 else "\ufffd"
    if 0xDC00 <= code < 0xE000 or code > 0x10FFFF or code in (0x200B, 0xFEFF) or (code < 0x20 and code != 9):
        return ""
    # Ligatures, and the radicals that some writers put for the characters of the same shape (⼀ for 一).
    if 0x2F00 <= code < 0x2FE0 or 0xFB00 <= code < 0xFB07:
        return unicodedata.normalize("NFKC", chr(code))
    return chr(code)


def _style(handle: object, index: int) -> tuple[int, float, bool] | None:
    """Quarter turns, size and boldness of the run that starts here; None for a watermark."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    nominal = raw.FPDFText_GetFontSize(handle, index)
    angle = math.atan2(matrix.b * nominal, matrix.a * nominal)
    turns = round(angle / (math.pi / 2))
    size = abs(nominal * (matrix.c if turns % 2 else matrix.d))
    if abs(angle - turns * math.pi / 2) > _MAX_SLANT:
        return None
    if size < 2:  # bitmap fonts carry their size in the glyphs
        rect = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(handle, index, rect)
        size = max(size, rect.top - rect.bottom, rect.right - rect.left, 0.1)
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    # Chinese fonts have no bold face: word processors stroke the outline instead.
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(handle, index))
    # Any other weight than the stated 700 is PDFium's guess from the stems, and often wrong.
    heavy = raw.FPDFText_GetFontWeight(handle, index) == 700 or bool(_BOLD_FONT.search(name.value))
    return turns % 4, size, heavy or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE


def _overprints(glyph: Glyph, source: int, printed: dict[tuple[str, int, int], list[tuple[Glyph, int]]]) -> bool:
    """Whether the same character already stands here. That is how some writers make bold, so it becomes bold."""
    across, down = min(0.4 * (glyph.right - glyph.left), 4), min(0.25 * (glyph.bottom - glyph.top), 4)
    for column in {int(glyph.left - across) >> 5, int(glyph.left + across) >> 5}:
        for row in {int(glyph.top - down) >> 5, int(glyph.top + down) >> 5}:
            for other, other_source in printed.get((glyph.text, column, row), ()):
                # The letters of a ligature share one box too, but they come from one run.
                if (
                    other_source != source
                    and abs(other.left - glyph.left) <= across
                    and abs(other.top - glyph.top) <= down
                ):
                    other.bold = True
                    return True
    printed.setdefault((glyph.text, int(glyph.left) >> 5, int(glyph.top) >> 5), []).append((glyph, source))
    return False
