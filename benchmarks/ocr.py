"""Our reading of scans beside plain Tesseract's: character errors, and pages a minute.

Usage: python benchmarks/ocr.py [REFERENCE_FOLDER] [--only errors|speed] [--pages N]
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image
from rapidfuzz.distance import Levenshtein

from annotation.reading import Page, list_pages, read_pages
from annotation.reading.languages import LANGUAGES, model_for
from annotation.reading.ocr import read_prepared
from annotation.reading.prepare import positive, prepare, survey
from annotation.reading.reader import cores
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


def images_of(path: Path, folder: Path, *, rendered: bool) -> list[Path]:
    """Tesseract reads no PDF. It gets each page at 300 dpi, or the scan that the page holds."""
    if path.suffix != ".pdf":
        return [path]
    saved = []
    for number, page in enumerate(pdfium.PdfDocument(path)):
        scan = max(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]), key=lambda picture: picture.get_px_size())
        saved.append(folder / f"{path.stem}-{number}.tif")
        (page.render(scale=300 / 72) if rendered else scan.get_bitmap()).to_pil().save(saved[-1])
    return saved


def plain(image: Path, model: str) -> str:
    command = ["tesseract", str(image), "stdout", "-l", model]
    return subprocess.run(command, capture_output=True, check=True, env=ONE_THREAD).stdout.decode()


def faults(truth: str, text: str) -> tuple[int, int]:
    """Wrong characters; and words of the transcription that were read nowhere, which order does not affect."""
    text = comparable(text)
    missed = Counter(re.findall(r"\w+", truth)) - Counter(re.findall(r"\w+", text))
    return Levenshtein.distance(truth, text), missed.total()


def errors(samples: Path, folder: Path) -> None:
    print("| Scan | Characters | Errors, plain | Errors, ours | Fewer | Words missed, plain | Words missed, ours |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    rows = []
    for scan, transcription, language in SCANS:
        path = samples / transcription
        truth = comparable(path.read_text("utf-8") if path.suffix == ".txt" else text_of(read(path, language)))
        tries = [  # plain Tesseract is given the better of the two
            "\n".join(
                plain(image, model_for(language)) for image in images_of(samples / scan, folder, rendered=rendered)
            )
            for rendered in ([True, False] if scan.endswith(".pdf") else [False])
        ]
        theirs = min(faults(truth, text) for text in tries)
        rows.append((len(truth), *theirs, *faults(truth, text_of(read(samples / scan, language)))))
        print(error_row(Path(scan).name, *rows[-1]), flush=True)
    print(error_row("All", *map(sum, zip(*rows, strict=True))), end="\n\n")


def error_row(name: str, length: int, theirs: int, their_words: int, ours: int, our_words: int) -> str:
    counts = " | ".join(f"{count} ({count / length:.1%})" for count in (theirs, ours))
    return f"| {name} | {length} | {counts} | {1 - ours / theirs:.0%} | {their_words} | {our_words} |"


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time including Tesseract's."""
    before = os.times()
    work()
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[:4]) - sum(before[:4])


def speed(samples: Path, folder: Path, count: int) -> None:
    scans = [samples / SCANS[3][0], *images_of(samples / SCANS[1][0], folder, rendered=False)]
    (book := folder / "book").mkdir()
    prepared = []
    for number in range(count):
        scan = shutil.copy(scans[number % len(scans)], book / f"{number}.tif")
        grey = positive(Image.open(scan))
        found = survey(grey)
        assert found
        prepared.append(prepare(grey, found, LANGUAGES["de"].letter))
        prepared[-1].image.save(folder / f"{number}.tif", dpi=(300, 300))

    model = model_for("de")

    def on_every_core() -> None:
        with ThreadPoolExecutor(cores()) as pool:
            list(pool.map(read_prepared, prepared, repeat(model)))

    ways = {
        "One single-threaded Tesseract, prepared images": lambda: [
            plain(folder / f"{number}.tif", model) for number in range(count)
        ],
        "Ours, the same prepared images": on_every_core,
        "Ours, from raw scans to layout and page images": lambda: list(read(book, "de", images=True)),
    }
    times = {title: timed(work) for title, work in ways.items()}
    print(f"| {count} pages, {cores()} cores | Pages a minute | Ratio | Processor seconds a page |\n|---|--:|--:|--:|")
    yardstick = next(iter(times.values()))[0]
    for title, (seconds, processor) in times.items():
        print(f"| {title} | {60 * count / seconds:.1f} | {yardstick / seconds:.2f} | {processor / count:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--only", choices=["errors", "speed"])
    parser.add_argument("--pages", type=int, default=12, help="for the comparison of speed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "speed":
            errors(options.reference / "samples", Path(folder))
        if options.only != "errors":
            speed(options.reference / "samples", Path(folder), options.pages)


if __name__ == "__main__":
    main()
