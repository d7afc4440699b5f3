"""PDF pages: their own text where it is good, and their image."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from annotation.reading.files import Unreadable
from annotation.reading.page import Page

SCALE = 200 / 72
PDFIUM = threading.Lock()


@contextmanager
def _document(path: Path) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM:
        try:
            with closing(pdfium.PdfDocument(path)) as document:
                yield document
        except pdfium.PdfiumError as error:
            raise Unreadable("the PDF is damaged or cut short. Copy or export it again.") from error


def count_pages(path: Path) -> int:
    with _document(path) as document:
        return len(document)


def own_text(path: Path, index: int) -> Page | None:
    from annotation.reading.pdf_text import text_page

    with _document(path) as document:
        page = text_page(document[index], SCALE)
    return page if page.lines else None


def render(path: Path, index: int, *, for_ocr: bool) -> Image.Image:
    with _document(path) as document:
        return document[index].render(scale=SCALE).to_pil().copy()
