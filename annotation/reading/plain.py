"""Plain text: pages without geometry."""

import re

from annotation.reading import limits
from annotation.reading.files import Files, Unreadable
from annotation.reading.page import Line, Page, Word
from annotation.text.decoding import decode

PAGE_CHARACTERS = 20_000  # text without form feeds is cut at the next line end, to keep pages of a workable size


def split_pages(files: Files, member: str, name: str) -> list[str]:
    if files.size(member) > limits.TEXT_BYTES:
        raise Unreadable(f"this text is larger than {limits.TEXT_BYTES // limits.MB} MB. Split it into several files.")
    with files.open(member) as stream:
        text = re.sub(r"\r\n?", "\n", decode(stream.read(), name))
    if not text.strip():
        raise Unreadable("the file holds no text.")
    pages = []
    for sheet in text.rstrip().split("\f"):
        start = 0
        while (end := sheet.find("\n", start + PAGE_CHARACTERS)) != -1:
            pages.append(sheet[start:end])
            start = end + 1
        pages.append(sheet[start:])
    return pages


def plain_page(text: str) -> Page:
    lines, block = [], 0
    for row in text.replace("\0", "\ufffd").splitlines():  # PostgreSQL holds no NUL
        if words := row.split():
            lines.append(Line([Word(word) for word in words], block=block))
        else:
            block += 1
    return Page(lines)
