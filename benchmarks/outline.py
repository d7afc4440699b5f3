"""Compare the chapters found in PDFs with their bookmarks.

Usage: python benchmarks/outline.py [REFERENCE_FOLDER | FOLDER_OF_PDFS]
"""

import sys
import time
import unicodedata
from collections import Counter
from pathlib import Path

import pypdfium2 as pdfium

from annotation.reading import list_pages, read_pages
from annotation.sectioning import load_rules, outline
from annotation.text import InputError


def titles(printed: list[str]) -> Counter[str]:
    return Counter("".join(unicodedata.normalize("NFKC", title).split()) for title in printed if title.strip())


def measure(path: Path) -> str:
    started = time.perf_counter()
    pages = []
    for _, read in read_pages(path, list_pages(path, path.name).pages, "zh", images=False):
        if isinstance(read, InputError):
            raise read
        pages.append(read.page)
    found = titles([title for _, title in outline(pages, load_rules("announcements"))])
    seconds = time.perf_counter() - started
    marked = titles([bookmark.get_title() for bookmark in pdfium.PdfDocument(path).get_toc()])
    recall = f"{(found & marked).total() / marked.total():.1%}" if marked else "-"
    tables = sum(len(page.tables) for page in pages)
    return f"{len(pages):5} {tables:6} {found.total():8} {marked.total():9} {recall:>6} {seconds:7.2f}  {path.name}"


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared")
    samples = folder / "samples" / "announcements"
    paths = sorted((samples if samples.is_dir() else folder).glob("*.pdf"))
    if not paths:
        sys.exit(f"There is no PDF in {folder}.")
    print("pages tables headings bookmarks  found seconds  file")
    for path in paths:
        print(measure(path))


if __name__ == "__main__":
    main()
