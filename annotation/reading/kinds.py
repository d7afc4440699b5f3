"""What a file is, by its first bytes. Its name only serves to explain a refusal."""

import codecs
import re
from pathlib import PurePosixPath

from annotation.reading.files import Files, Unreadable
from annotation.reading.source import Kind

HEAD_BYTES = 16_384
SIGNATURES: dict[Kind, tuple[bytes, ...]] = {
    "zip": (b"PK\x03\x04", b"PK\x05\x06"),
    "image": (
        b"\xff\xd8\xff",
        b"\x89PNG",
        *(b"II*\x00", b"MM\x00*", b"II+\x00", b"MM\x00+"),  # TIFF and BigTIFF
        *(b"\x00\x00\x00\x0cjP", b"\xff\x4f\xff\x51"),  # JPEG 2000, boxed and bare
    ),
}
ROOTS: dict[str, Kind] = {"PcGts": "page-xml", "alto": "alto", "mets": "mets"}
PROMISED = {
    **dict.fromkeys([".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".j2k", ".jpx"], "an image"),
    **dict.fromkeys([".xml", ".alto", ".hocr", ".html", ".xhtml"], "an OCR file"),
    ".pdf": "a PDF",
    ".zip": "a ZIP",
}
TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
ENTITIES = "this XML declares entities, which are not read. Export it again without them."
ACCEPTED = "Use JPEG, PNG, JPEG 2000, TIFF, PDF, ALTO, PAGE XML, hOCR, ABBYY XML, METS, text (.txt) or a ZIP of these."


def kind_of(files: Files, member: str, name: str) -> Kind:
    with files.open(member) as stream:
        head = stream.read(HEAD_BYTES)
    if not head:
        raise Unreadable("the file is empty. Copy or export it again.")
    for kind, signatures in SIGNATURES.items():
        if head.startswith(signatures):
            return kind
    if re.search(rb"%PDF-\d", head[:1024]):
        return "pdf"
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    start = head.decode("utf-16" if wide else "utf-8-sig", "replace").lstrip()
    suffix = PurePosixPath(name).suffix.lower()
    if re.match(r"<(\?xml|!--|!doctype|html|[\w:]+\s+xmlns|alto|PcGts|mets|div)", start, re.IGNORECASE):
        return _markup_kind(start)
    if suffix in PROMISED:
        raise Unreadable(f"it is named as {PROMISED[suffix]} but is not one, or is damaged. Copy or export it again.")
    if suffix in (".csv", ".tsv", ".jsonl"):
        raise Unreadable("this is a table, not pages. If it holds ready-cut sections, upload it by itself.")
    if suffix not in TEXT_SUFFIXES or re.search(r"[\x00-\x08]", start):
        raise Unreadable(f"this kind of file cannot be read as pages. {ACCEPTED}")
    return "text"


def _markup_kind(start: str) -> Kind:
    if "<!ENTITY" in start:
        raise Unreadable(ENTITIES)
    root = re.search(r"<(?:[\w.-]+:)?(\w+)", re.sub(r"<!--.*?(-->|$)", "", start, flags=re.DOTALL))
    tag = root[1] if root else ""
    if tag in ROOTS:
        return ROOTS[tag]
    if tag == "document" and re.search("abbyy|<page ", start, re.IGNORECASE):
        return "abbyy"
    if "ocr_page" in start:
        return "hocr"
    if tag.lower() == "html":
        raise Unreadable("this is a web page without OCR. If it was downloaded, the download may have failed.")
    raise Unreadable("this XML is not ALTO, PAGE XML, hOCR, ABBYY XML or METS. Export it as one of those.")
