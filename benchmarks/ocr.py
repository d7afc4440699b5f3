"""Our reading of scans beside plain Tesseract's: character errors, and pages a minute.

Usage: python benchmarks/ocr.py [REFERENCE_FOLDER] [--only errors|speed] [--pages N]
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image
from rapidfuzz.distance import Levenshtein

from annotation.reading import Page, list_pages, read_pages
from annotation.reading.languages import LANGUAGES, model_for
from annotation.reading.prepare import positive, prepare, survey
from annotation.text import InputError

SCANS = [  # below samples/: the scan, its transcription, its language
    ("scans/argus-1910.jpg", "scans/argus-1910.truth.xml", "fr"),
    ("scans/directory-4.pdf", "scans/directory-4.truth.txt", "de"),
    ("scans/directory-5.pdf", "scans/directory-5.truth.txt", "de-fraktur"),
    ("handbook-1937/page-462.jpg", "handbook-1937/page-462.xml", "de"),
]
ONE_THREAD = os.environ | {"OMP_THREAD_LIMIT": "1"}
SAME = str.maketrans(dict.fromkeys("=⸗¬–—", "-") | dict.fromkeys("’‘", "'") | dict.fromkeys("„“”«»", '"'))


def comparable(text: str) -> str:
    """Without what transcribers settle differently: long s, kinds of dash and quotation mark, broken lines."""
    text = unicodedata.normalize("NFKC", text).translate(SAME)
    return " ".join(re.sub(r"(?<=\w)-\s+(?=[a-zß-ÿ])", "", text).split())


def read(path: Path, language: str, *, images: bool = False) -> Iterator[Page]:
    for _, result in read_pages(path, list_pages(path, path.name).pages, language, images=images):
        if isinstance(result, InputError):
            raise result
        yield result.page


def text_of(pages: Iterable[Page]) -> str:
    return "\n".join(line.text for page in pages for line in page.lines)


def images_of(path: Path, folder: Path) -> list[Path]:
    """Tesseract reads no PDF, so it gets the pages at 300 dpi, as its manual advises."""
    if path.suffix != ".pdf":
        return [path]
    saved = []
    for number, page in enumerate(pdfium.PdfDocument(path)):
        saved.append(folder / f"{path.stem}-{number}.tif")
        page.render(scale=300 / 72).to_pil().save(saved[-1], dpi=(300, 300))
    return saved


def plain(image: Path, language: str) -> str:
    command = ["tesseract", str(image), "stdout", "-l", model_for(language)]
    return subprocess.run(command, capture_output=True, check=True, env=ONE_THREAD).stdout.decode()


def errors(samples: Path, folder: Path) -> None:
    print("| Scan | Characters | Errors, plain Tesseract | Errors, ours | Fewer |\n|---|--:|--:|--:|--:|")
    rows = []
    for scan, transcription, language in SCANS:
        path = samples / transcription
        truth = comparable(path.read_text("utf-8") if path.suffix == ".txt" else text_of(read(path, language)))
        theirs = "\n".join(plain(image, language) for image in images_of(samples / scan, folder))
        ours = text_of(read(samples / scan, language))
        rows.append((len(truth), *(Levenshtein.distance(truth, comparable(text)) for text in (theirs, ours))))
        print(error_row(Path(scan).name, *rows[-1]), flush=True)
    print(error_row("All", *map(sum, zip(*rows, strict=True))), end="\n\n")


def error_row(name: str, length: int, theirs: int, ours: int) -> str:
    counts = " | ".join(f"{count} ({count / length:.1%})" for count in (theirs, ours))
    return f"| {name} | {length} | {counts} | {1 - ours / theirs:.0%} |"


def speed(samples: Path, folder: Path, count: int) -> None:
    """Ours starts from the raw scans, and its time includes preparing them, the second look and the page images."""
    scans = [samples / "handbook-1937/page-462.jpg", *images_of(samples / "scans/directory-4.pdf", folder)]
    book = folder / "book"
    book.mkdir()
    prepared = []
    for number in range(count):
        scan = scans[number % len(scans)]
        (book / f"{number}{scan.suffix}").write_bytes(scan.read_bytes())
        grey = positive(Image.open(scan))
        found = survey(grey)
        assert found
        prepared.append(folder / f"prepared-{number}.tif")
        prepare(grey, found, LANGUAGES["de"].letter).image.save(prepared[-1], dpi=(300, 300))

    started = time.perf_counter()
    for image in prepared:
        plain(image, "de")
    between = time.perf_counter()
    list(read(book, "de", images=True))
    theirs, ours = 60 * count / (between - started), 60 * count / (time.perf_counter() - between)
    print("| Pages | Pages a minute, one Tesseract on prepared images | Ours, from the raw scans | Ratio |")
    print(f"|--:|--:|--:|--:|\n| {count} | {theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--only", choices=["errors", "speed"])
    parser.add_argument("--pages", type=int, default=16, help="for the comparison of speed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "speed":
            errors(options.reference / "samples", Path(folder))
        if options.only != "errors":
            speed(options.reference / "samples", Path(folder), options.pages)


if __name__ == "__main__":
    main()
