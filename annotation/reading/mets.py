"""METS: the order of a volume's pages and the files of each."""

import posixpath
import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO
from urllib.parse import unquote

from msgspec import Struct

from annotation.reading.files import Unreadable
from annotation.reading.markup.parsing import parse_xml, read_bounded

HREF = "{http://www.w3.org/1999/xlink}href"


class MetsPage(Struct):
    members: list[str]  # those of its files that are at hand
    wanted: str  # the address of its first file
    number: str


def mets_pages(stream: IO[bytes], folder: PurePosixPath, has: Callable[[str], bool]) -> list[MetsPage]:
    root = parse_xml(read_bounded(stream))
    addresses = {
        location.getparent().get("ID"): location.get(HREF) or location.get("href", "")
        for location in root.iter("{*}FLocat")
    }
    maps = sorted(root.iter("{*}structMap"), key=lambda found: found.get("TYPE", "").lower() != "physical")
    # A division that holds others, such as the volume with its PDF, is not a page.
    divisions = [div for div in maps[0].iter("{*}div") if div.find("{*}div") is None] if maps else []
    if all(div.get("ORDER", "").isdecimal() for div in divisions):
        orders = [int(div.get("ORDER")[:9]) for div in divisions]
        if len(set(orders)) == len(orders):
            divisions.sort(key=lambda div: int(div.get("ORDER")[:9]))
    pages = []
    for div in divisions:
        ids = dict.fromkeys(pointer.get("FILEID") for pointer in div.iter("{*}fptr", "{*}area"))
        if wanted := [addresses[file_id] for file_id in ids if file_id in addresses]:
            members = [member for address in wanted if (member := _member(address, folder, has))]
            label = div.get("ORDERLABEL", "").strip()
            pages.append(MetsPage(members, wanted[0], label if re.fullmatch(r"\w{1,8}", label) else ""))
    if not pages:
        raise Unreadable("this METS file lists no pages. Upload the images or OCR files without it.")
    return pages


def _member(address: str, folder: PurePosixPath, has: Callable[[str], bool]) -> str | None:
    """The file at hand that an address stands for: the longest end of its path that exists below the METS file.

    So a URL or another machine's path finds its downloaded copy, and no address leads anywhere else.
    """
    steps = [step for step in re.split(r"[/\\]", unquote(address)) if step not in ("", ".")]
    if has(direct := posixpath.normpath(posixpath.join(folder, *steps))) and not direct.startswith(".."):
        return direct
    for start in range(max(0, len(steps) - 8), len(steps)):
        if ".." not in steps[start:] and has(member := folder.joinpath(*steps[start:]).as_posix()):
            return member
    return None
