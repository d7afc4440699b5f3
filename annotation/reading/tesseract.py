"""Running Tesseract."""

import os
import tempfile
from pathlib import Path

import pytesseract
from PIL import Image

from annotation.reading import limits
from annotation.reading.files import Unreadable
from annotation.reading.markup.hocr import hocr_pages
from annotation.reading.page import Page

WHOLE_PAGE, ONE_BLOCK, ONE_LINE = 3, 6, 7  # Tesseract's page segmentation modes

# One single-threaded Tesseract runs on each core. With threads of their own, they hold each other up tenfold.
# pytesseract passes on this process's environment and takes no other.
os.environ["OMP_THREAD_LIMIT"] = "1"


def run(images: list[Image.Image], model: str, mode: int) -> list[Page]:
    """Read several images in one process, since starting one costs as much as reading five lines."""
    if not images:
        return []
    with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
        path = Path(folder, "pages.tif")
        images[0].save(path, save_all=True, append_images=images[1:], dpi=(300, 300))
        options = f"--psm {mode} -c tessedit_do_invert=0"
        try:
            hocr = pytesseract.image_to_pdf_or_hocr(str(path), model, options, 0, "hocr", limits.OCR_SECONDS)
        except pytesseract.TesseractError as error:
            raise Unreadable(f"Tesseract failed on this page ({error.message[:200]}). Try it again.") from error
        except RuntimeError as error:
            raise Unreadable(f"reading took over {limits.OCR_SECONDS // 60} minutes. Is it a page of text?") from error
    pages = hocr_pages(hocr.decode(errors="replace").replace("ſ", "s"))
    if len(pages) != len(images):
        raise Unreadable("Tesseract stopped before the end of this page. Try it again.")
    return pages
