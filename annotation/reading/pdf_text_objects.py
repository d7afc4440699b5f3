"""What a PDF page draws, below PDFium's view of its text."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_OVERPRINT = 1.5  # points
_COPIES = 8  # how far along its row a run's copy is looked for


def objects_of(parent: Any, kind: int, frame: pdfium.PdfMatrix) -> Iterator[tuple[Any, pdfium.PdfMatrix]]:
    """A page's or form's objects of one kind, each with the matrix that its forms and then `frame` apply."""
    # PdfPage.get_objects would wrap each of a page's thousands of objects.
    if isinstance(parent, pdfium.PdfPage):
        parent, count, get = parent.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject
    else:
        count, get = raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject
    for index in range(count(parent)):
        item = get(parent, index)
        own = raw.FPDFPageObj_GetType(item)
        if own == kind:
            yield item, frame
        elif own == raw.FPDF_PAGEOBJ_FORM:
            yield from objects_of(item, kind, matrix_of(item).multiply(frame))


def matrix_of(item: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def address_of(item: Any) -> int:
    return int.from_bytes(item, "little")


def prepare_runs(page: pdfium.PdfPage) -> set[int]:
    """Make every run of text readable, and return the addresses of those that are printed again on the same spot.

    PDFium drops most such copies unasked, and with them the sign that the text is bold.
    """
    rows: dict[int, list[tuple[float, float, float, float, int]]] = {}
    sides = [ctypes.c_float() for _ in range(4)]
    for item, _ in objects_of(page, raw.FPDF_PAGEOBJ_TEXT, pdfium.PdfMatrix()):
        raw.FPDFPageObj_GetBounds(item, *sides)
        left, bottom, right, top = (side.value for side in sides)
        if right - left < 0.01:
            _widen(item)
        else:
            for row in {round(bottom / 8), round((bottom + _OVERPRINT) / 8)}:
                rows.setdefault(row, []).append((left, right, bottom, top, address_of(item)))
    overprinted: set[int] = set()
    for runs in rows.values():
        runs.sort()
        for at, (left, right, bottom, top, address) in enumerate(runs):
            for other_left, other_right, other_bottom, other_top, other in runs[at + 1 : at + _COPIES]:
                if other_left > right:
                    break
                level = abs(bottom - other_bottom) < _OVERPRINT and abs(top - other_top) < _OVERPRINT
                if level and min(right, other_right) - other_left > 0.7 * max(right - left, other_right - other_left):
                    overprinted |= {address, other}
    return overprinted


def _widen(item: Any) -> None:
    """PDFium skips a run with no ink: a lone space, but also a lone character whose font this machine lacks.

    Measuring the run as if it were stroked gives it a width, and changes nothing that is drawn.
    """
    mode = raw.FPDFTextObj_GetTextRenderMode(item)
    raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_STROKE)
    raw.FPDFPageObj_SetStrokeWidth(item, 1)
    raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, 0, 0)
    raw.FPDFTextObj_SetTextRenderMode(item, mode)
