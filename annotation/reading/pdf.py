"""PDF pages: their own text where it is good, and their image."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from annotation.reading.files import Unreadable
from annotation.reading.images import DISPLAY_SIDE
from annotation.reading.languages import ocr_problem
from annotation.reading.page import Page
from annotation.reading.pdf_text import text_page
from annotation.reading.text_layer import is_garbled, is_partial, is_scant

TEXT_SCALE, OCR_SCALE = 200 / 72, 300 / 72  # pixels to the point
MOST_PIXELS = 40_000_000  # of a rendered page
PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents


@contextmanager
def _document(path: Path) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM:
        try:
            with closing(pdfium.PdfDocument(path)) as document:
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Unreadable("the PDF is encrypted. Open it with its password and save a copy without.") from error
            raise Unreadable("the PDF is damaged or cut short. Copy or export it again.") from error


def count_pages(path: Path) -> int:
    with _document(path) as document:
        return len(document)


def page_image(path: Path, index: int) -> Image.Image:
    """The whole page, to go with the text of an OCR file."""
    with _document(path) as document:
        return _shown(document[index])


def read_pdf(
    path: Path, index: int, language: str, *, fresh_ocr: bool, images: bool
) -> tuple[Page | None, Image.Image | None]:
    """The page's own text and, if wanted, its image; or no text, and the image to run OCR on."""
    with _document(path) as document:
        page = document[index]
        pictures = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        if not fresh_ocr:
            text = text_page(page, TEXT_SCALE)
            if not _needs_ocr(text, page, pictures, language):
                old_ocr = _is_scan(page, pictures) and _hides_its_text(page)
                shown = _shown(page) if images or old_ocr else None
                if not (old_ocr and shown and is_partial(text, shown) and ocr_problem(language) is None):
                    return text, shown
        return None, _scan(page, pictures)


def _needs_ocr(text: Page, page: pdfium.PdfPage, pictures: list[pdfium.PdfImage], language: str) -> bool:
    scanned = _is_scan(page, pictures)
    if not text.lines:  # print may also be drawn as outlines
        return bool(pictures) or raw.FPDFPage_CountObjects(page) > 20
    if scanned and is_scant(text):
        return True
    # A poor text is still better than none.
    return is_garbled(text, from_ocr=scanned) and ocr_problem(language) is None


def _bounds(picture: pdfium.PdfObject) -> tuple[float, float, float, float]:
    """On the page, also for a picture inside a form."""
    bounds = picture.get_bounds()
    while picture := picture.container:
        bounds = picture.get_matrix().on_rect(*bounds)
    return bounds


def _area(picture: pdfium.PdfImage) -> float:
    left, bottom, right, top = _bounds(picture)
    return (right - left) * (top - bottom)


def _is_scan(page: pdfium.PdfPage, pictures: list[pdfium.PdfImage]) -> bool:
    return sum(map(_area, pictures)) > 0.4 * page.get_width() * page.get_height()


def _hides_its_text(page: pdfium.PdfPage) -> bool:
    """OCR is laid invisibly over its scan, or under it. Born-digital text is printed over its pictures."""
    drawn = list(page.get_objects([raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE]))
    runs = [item for item in drawn if item.type == raw.FPDF_PAGEOBJ_TEXT]
    invisible = sum(raw.FPDFTextObj_GetTextRenderMode(run) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for run in runs)
    later = (item for item in drawn[len(runs) // 2 + 1 :] if isinstance(item, pdfium.PdfImage))
    return 2 * invisible > len(runs) or any(_area(item) > 0.8 * page.get_width() * page.get_height() for item in later)


def _render(page: pdfium.PdfPage, scale: float) -> pdfium.PdfBitmap:
    width, height = page.get_size()
    try:
        return page.render(scale=min(scale, (MOST_PIXELS / (width * height)) ** 0.5, 20_000 / max(width, height)))
    except (ValueError, ZeroDivisionError) as error:
        raise Unreadable("this page, or the scan on it, has no size. Export the PDF again.") from error


def _shown(page: pdfium.PdfPage) -> Image.Image:
    with closing(_render(page, 1.25 * DISPLAY_SIDE / max(page.get_size()))) as bitmap:
        return bitmap.to_pil().copy()


def _scan(page: pdfium.PdfPage, pictures: list[pdfium.PdfImage]) -> Image.Image:
    """A scan at its own resolution, without the margin that the PDF puts around it."""
    if not _is_scan(page, pictures):
        with closing(_render(page, OCR_SCALE)) as bitmap:
            return bitmap.to_pil().copy()
    # Compressed scans put a sharp layer of print over a coarse one of paper.
    largest = max(map(_area, pictures))
    sizes = [(picture.get_px_size(), _area(picture)) for picture in pictures if _area(picture) > largest / 4]
    with closing(_render(page, max((across * down / area) ** 0.5 for (across, down), area in sizes))) as bitmap:
        image = bitmap.to_pil().copy()
        convert = bitmap.get_posconv(page).to_bitmap
        corners = [convert(*corner) for bounds in map(_bounds, pictures) for corner in (bounds[:2], bounds[2:])]
    if raw.FPDFPage_CountObjects(page) > len(pictures) and page.get_textpage().count_chars():
        return image  # there may be print beside the pictures
    xs, ys = zip(*corners, strict=True)
    left, top, right, bottom = max(min(xs), 0), max(min(ys), 0), min(max(xs), image.width), min(max(ys), image.height)
    return image.crop((left, top, right, bottom)) if left < right and top < bottom else image
