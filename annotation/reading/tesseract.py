"""Running Tesseract."""

import os
import re
import subprocess
import tempfile
import threading
import weakref
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytesseract
from PIL import Image

from annotation.reading import limits
from annotation.reading.files import Unreadable
from annotation.reading.markup.hocr import hocr_pages
from annotation.reading.page import Page

WHOLE_PAGE, ONE_BLOCK, ONE_LINE = 3, 6, 7  # Tesseract's page segmentation modes
OPTIONS = "-c tessedit_do_invert=0 --psm"
DPI = (300, 300)
STREAMS_SINCE = (5, 3)  # version 4 holds its answers back until its input ends

# One single-threaded Tesseract runs on each core. With threads of their own, they hold each other up tenfold.
# pytesseract passes on this process's environment and takes no other.
os.environ["OMP_THREAD_LIMIT"] = "1"

_line_readers = threading.local()  # by model; they end with their thread


def run(images: list[Image.Image], model: str, mode: int) -> list[Page]:
    with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
        path = Path(folder, "pages.tif")
        images[0].save(path, save_all=True, append_images=images[1:], dpi=DPI)
        try:
            hocr = pytesseract.image_to_pdf_or_hocr(
                str(path), model, f"{OPTIONS} {mode}", 0, "hocr", limits.OCR_SECONDS
            )
        except pytesseract.TesseractError as error:
            raise Unreadable(f"Tesseract failed on this page ({error.message[:200]}). Try it again.") from error
        except RuntimeError as error:
            raise Unreadable(f"reading took over {limits.OCR_SECONDS // 60} minutes. Is it a page of text?") from error
    return _pages(hocr, len(images))


def read_lines(images: list[Image.Image], model: str) -> list[Page]:
    """Read cuttings of one line each. Starting Tesseract costs more than a page's cuttings do, so one stays running."""
    if not images:
        return []
    if _version() < STREAMS_SINCE:
        return run(images, model, ONE_LINE)
    reader = vars(_line_readers).pop(model, None) or _LineReader(model)
    pages = _pages(reader.read(images), len(images))
    vars(_line_readers)[model] = reader  # one that failed is not used again
    return pages


@cache
def _version() -> tuple[int, ...]:
    said = subprocess.run(["tesseract", "--version"], capture_output=True, check=False).stdout
    return tuple(map(int, re.findall(rb"\d+", said)[:2]))


class _LineReader:
    """A Tesseract that reads each file as it is told its name, and ends when its input does."""

    def __init__(self, model: str) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="workbench-")
        command = f"tesseract stdin stdout -l {model} {OPTIONS} {ONE_LINE} -c stream_filelist=1 hocr".split()
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=self.folder.name
        )
        weakref.finalize(self, _end, self.process, self.folder)

    def read(self, images: list[Image.Image]) -> bytes:
        names, answers, hocr = self.process.stdin, self.process.stdout, bytearray()
        assert names and answers
        watch = threading.Timer(limits.OCR_SECONDS, self.process.kill)
        watch.daemon = True
        watch.start()
        try:
            for image in images:
                image.save(Path(self.folder.name, "line.tif"), dpi=DPI)
                with suppress(BrokenPipeError):  # it has died, as the lack of an answer will show
                    os.write(names.fileno(), b"line.tif\n")
                for line in answers:
                    hocr += line
                    if line.rstrip() == b"  </div>":  # only a page's own closing tag is indented so
                        break
        finally:
            watch.cancel()
        return bytes(hocr)


def _end(process: subprocess.Popen[bytes], folder: tempfile.TemporaryDirectory[str]) -> None:
    with folder, process:
        process.kill()


def _pages(hocr: bytes, count: int) -> list[Page]:
    pages = hocr_pages(hocr.decode(errors="replace").replace("ſ", "s")) if hocr else []
    if len(pages) != count:
        raise Unreadable("Tesseract stopped before the end of this page. Try it again.")
    return pages
