"""Whether the text that comes with a PDF page is worth using."""

import re
import unicodedata

from PIL import Image, ImageDraw

from annotation.reading.page import Page
from annotation.reading.prepare import positive, survey

# What OCR makes of print that it cannot read: stray signs, case that flips within a word, no vowel, letters in figures.
ODD_WORD = re.compile(
    r"[\^~|\\{}<>■•¬®©]\w|\w[\^~|\\{}<>■•®©]|[a-z][A-Z][a-z]*[A-Z]|[a-z][A-Z]$|[a-zA-Z][\d!?;*$][a-zA-Z]"
    r"|^[b-df-hj-np-tv-xz]{4,}$|^[^\w\s]{2,}$"
)
# Fraktur read as if it were roman type gives well-formed words, but these for "und", "der", "die" and the like.
FRAKTUR_MISREAD = {"unb", "ber", "bie", "bem", "baS", "beS", "ift", "fich", "fid)", "finb", "oon", "Don"}


def is_scant(page: Page) -> bool:
    """Only a library's stamp or a page number: the text does not cover the scan."""
    lines = [line for line in page.lines if line.role != "mark"]
    return len(lines) < 5 and not any(
        line.box and 0.12 < (line.box[1] + line.box[3]) / 2 / page.height < 0.88 for line in lines
    )


def is_partial(page: Page, scan: Image.Image) -> bool:
    """Old OCR may have passed over whole columns, and what it did read shows no sign of that."""
    found = survey(positive(scan))
    if found is None:
        return False
    covered, scale = Image.new("1", scan.size), scan.width / max(page.width, 1)
    draw = ImageDraw.Draw(covered)
    for left, top, right, bottom in (line.box for line in page.lines if line.box):
        sides = left * scale - found.letter, top * scale - found.letter, right * scale + found.letter
        draw.rectangle((*sides, bottom * scale + found.letter), 1)
    missed = sum(not covered.getpixel((int(x), int(y))) for x, y in found.centres)
    return missed > max(0.25 * len(found.centres), 60)


def is_garbled(page: Page, *, from_ocr: bool) -> bool:
    words = [word.text for line in page.lines for word in line.words]
    text = "".join(words)
    unmapped = sum(sign == "\ufffd" or unicodedata.category(sign) in ("Co", "Cc", "Cn") for sign in text)
    if unmapped > 0.2 * len(text):
        return True
    if not from_ocr or len(words) < 10 or len(re.findall("[一-鿿]", text)) > 0.2 * len(text):
        return False
    words = [word for word in words if word.strip(".-—…")]  # leaders and dashes
    odd = sum(bool(ODD_WORD.search(word)) for word in words)
    lone = sum(len(word) == 1 and not word.isdigit() for word in words)
    fraktur = sum(word in FRAKTUR_MISREAD for word in words)
    return odd > 0.15 * len(words) or odd + lone > 0.4 * len(words) or fraktur > max(0.03 * len(words), 2)
