"""Reading listed pages, one or many at a time."""

import logging
import os
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import IO, TYPE_CHECKING

from annotation.reading import limits, plain
from annotation.reading.files import Archive, Files, Folder, Unreadable, naming
from annotation.reading.kinds import kind_of
from annotation.reading.page import Page
from annotation.reading.source import PageSource, Part, ReadPage
from annotation.text import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

logger = logging.getLogger(__name__)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_pages(
    path: Path, sources: Iterable[PageSource], language: str, *, fresh_ocr: bool = False, images: bool = True
) -> Generator[tuple[PageSource, ReadPage | InputError], None, None]:
    """Read pages on all cores and yield them in order. Closing the iterator stops after the pages in hand.

    With `fresh_ocr`, a scan is read again even if text came with it.
    """
    threads = cores()
    waiting: deque[Future[tuple[PageSource, ReadPage | InputError]]] = deque()
    # Threads suffice: Tesseract is a process of its own, and the image libraries release the interpreter.
    pool = ThreadPoolExecutor(threads)
    with closing(_Volume(path, language, fresh_ocr, images)) as volume:
        try:
            for source in sources:
                waiting.append(pool.submit(volume.attempt, source))
                while waiting and (len(waiting) > 3 * threads or waiting[0].done()):
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


class _Volume:
    """What the pages of one path share while they are read: open ZIPs and decoded text."""

    def __init__(self, path: Path, language: str, fresh_ocr: bool, images: bool) -> None:
        self.path, self.language, self.fresh_ocr, self.images = path, language, fresh_ocr, images
        self.lock = threading.Lock()
        self.opened: dict[str, Files] = {}
        self.text: tuple[tuple[str, str], list[str]] | None = None

    def close(self) -> None:
        for files in self.opened.values():
            files.close()

    def attempt(self, source: PageSource) -> tuple[PageSource, ReadPage | InputError]:
        try:
            return source, self.read(source)
        except InputError as error:
            return source, error
        except Exception as error:  # one page must not cost the rest of the book
            logger.exception("%s could not be read", source.name)
            return source, InputError(f"{source.name}: the workbench failed on this page ({type(error).__name__}).")

    def read(self, source: PageSource) -> ReadPage:
        from annotation.reading.layout import arrange

        with naming(source.name):
            page, image, in_order = self.content(source)
            if len(page.lines) > limits.LINES and page.width:
                raise Unreadable(f"this page has more than {limits.LINES:,} lines. Split it into several.")
            page = arrange(page, in_order=in_order)
            page.number, page.file, page.gap = source.number or page.number, source.file, source.gap
            if image is None or not self.images:
                return ReadPage(page)
            from annotation.reading.images import for_display

            return ReadPage(page, for_display(image))

    def content(self, source: PageSource) -> tuple[Page, "Image | None", bool]:
        """The page's lines, its image, and whether the file states the order of those lines."""
        files = self.files(source.archive)
        part = source.scan if source.scan and self.fresh_ocr else source.content
        if part.kind in ("pdf", "image"):
            return *self.scanned(files, part), False
        image = self.image(files, source.scan) if source.scan and self.images else None
        if part.kind == "text":
            return plain.plain_page(self.text_pages(files, source)[part.index]), image, True
        from annotation.reading import markup

        with _open(files, part) as stream:
            page, in_order = markup.read(stream, part)
        if image:
            from annotation.reading.fitting import fitted
            from annotation.reading.images import display_sized

            image = fitted(display_sized(image), page)
        return page, image, in_order

    def scanned(self, files: Files, part: Part) -> tuple[Page, "Image | None"]:
        if part.kind == "pdf":
            from annotation.reading.pdf import read_pdf

            path = files.local(part.member)
            page, image = read_pdf(path, part.index, self.language, fresh_ocr=self.fresh_ocr, images=self.images)
            if page is not None:
                return page, image
        else:
            image = self.image(files, part)
        from annotation.reading.ocr import recognise

        assert image is not None
        return recognise(image, self.language)

    def files(self, archive: str) -> Files:
        with self.lock:
            if archive not in self.opened:
                folder = Folder(self.path)
                packed = archive or (self.path.is_file() and kind_of(folder, "", "") == "zip")
                self.opened[archive] = Archive(folder.local(archive)) if packed else folder
            return self.opened[archive]

    def text_pages(self, files: Files, source: PageSource) -> list[str]:
        key = source.archive, source.content.member
        with self.lock:
            if self.text is None or self.text[0] != key:
                self.text = key, plain.split_pages(files, source.content.member, source.name)
            return self.text[1]

    @staticmethod
    def image(files: Files, part: Part) -> "Image":
        if part.kind == "pdf":
            from annotation.reading.pdf import page_image

            return page_image(files.local(part.member), part.index)
        from annotation.reading.images import load

        with _open(files, part) as stream:
            return load(stream, part.index)


def _open(files: Files, part: Part) -> IO[bytes]:
    return files.local(part.member).open("rb") if part.index else files.open(part.member)
