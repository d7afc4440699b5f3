"""Which image goes with which OCR file, and in what order the pages come."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import PurePosixPath

from msgspec import Struct

from annotation.reading.files import printable
from annotation.reading.source import Kind, PageSource, Part

# Of several files for one page, the first of these kinds is read.
PREFERENCE: list[Kind] = ["page-xml", "alto", "abbyy", "hocr", "text", "image", "pdf"]
# Words in names that tell a page's files apart, not its pages: alto/0001.xml, images/0001.jpg, 0001.hocr.html.
FORMAT_WORDS = re.compile(
    r"(?<![a-z])(alto|pagexml|page|xml|hocr|html|ocr|abbyy|txt|text|fulltext|gt|img|images?|scans?|masters?"
    r"|thumbs?|thumbnails?|jpe?g|tiff?|png|jp2)(?![a-z])"
)

Key = tuple[tuple[str | int, ...], ...]


class Item(Struct, eq=False):
    """A file with its pages."""

    member: str
    kind: Kind
    parts: list[Part]
    size: int
    names_image: str = ""  # the image file that an OCR file says it was made from

    @property
    def is_scan(self) -> bool:
        return self.kind in ("image", "pdf")


def natural_key(name: str) -> Key:
    """Page 2 before page 10, and page 2 before page 2a."""
    path = PurePosixPath(name.casefold())
    return tuple(
        tuple(int(piece) if position % 2 else piece for position, piece in enumerate(re.split(r"(\d{1,30})", part)))
        for part in (*path.parent.parts, path.stem)
    )


def sources_of(content: Item, scan: Item | None, name: str) -> list[PageSource]:
    name = printable(name)
    several = len(content.parts) > 1
    return [
        PageSource(f"{name}, page {n + 1}" if several else name, name, part, scan.parts[n] if scan else None)
        for n, part in enumerate(content.parts)
    ]


def pair(items: list[Item], *, same_page: bool = False) -> list[tuple[Item, Item | None]]:
    """The files to read in page order, each with its scan where that is another file."""
    groups = _grouped(items, lambda item: (len(item.parts), "" if same_page else _plain_path(item.member)))
    texts, scans = [], []
    scan_of: dict[Item, Item] = {}
    for group in groups.values():
        ranked = sorted(group, key=lambda item: (PREFERENCE.index(item.kind), -item.size))
        scan = next((item for item in ranked if item.is_scan), None)
        if ranked[0].is_scan:
            scans.append(ranked[0])
        elif scan and scan.kind == "pdf" and ranked[0].kind == "text":  # the PDF gives the same words with boxes
            scans.append(scan)
        else:
            texts.append(ranked[0])
            if scan:
                scan_of[ranked[0]] = scan
    clues: list[tuple[Callable[[Item], str], Callable[[Item], str]]] = [
        (lambda text: _stem(text.names_image), lambda scan: _stem(scan.member)),
        (lambda text: _stem(text.member), lambda scan: _stem(scan.member)),
        (_last_number, _last_number),
    ]
    for of_text, of_scan in clues:
        free = _grouped(scans, of_scan)
        for clue, group in _grouped([text for text in texts if text not in scan_of], of_text).items():
            found = free.get(clue, [])
            if clue and len(group) == len(found) == 1 and len(group[0].parts) == len(found[0].parts):
                scan_of[group[0]] = found[0]
        taken = set(scan_of.values())
        scans = [scan for scan in scans if scan not in taken]
    # One OCR file for the whole volume, beside an image for each of its pages.
    alone = [text for text in texts if text not in scan_of]
    frames = [part for scan in scans for part in scan.parts]
    if len(alone) == 1 and alone[0].kind != "text" and len(alone[0].parts) == len(frames) > 1:
        scan_of[alone[0]] = Item(alone[0].member, "image", frames, 0)
        scans = []
    # Ordered by the scans' names, so that a page without an OCR file keeps its place.
    ordered = sorted(texts + scans, key=lambda item: place_of((scan_of.get(item) or item).member))
    return [(item, scan_of.get(item)) for item in ordered]


def place_of(member: str) -> Key:
    """Sorts a file among the pages, and is the same for the files of one page."""
    return natural_key(_plain_path(member) + ".x")


def _grouped(items: list[Item], key: Callable[[Item], Hashable]) -> dict[Hashable, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _plain(name: str) -> str:
    return FORMAT_WORDS.sub("", name.casefold()).strip("._- ")


def _stem(member: str) -> str:
    return _plain(PurePosixPath(member.replace("\\", "/")).stem)


def _plain_path(member: str) -> str:
    folders = [_plain(folder) for folder in PurePosixPath(member).parent.parts]
    return "/".join([*filter(None, folders), _stem(member)])


def _last_number(item: Item) -> str:
    numbers = re.findall(r"\d+", _stem(item.member))
    return numbers[-1].lstrip("0") if numbers else ""
