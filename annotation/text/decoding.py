"""Bytes to text."""

import chardet

from annotation.text.errors import InputError

# What editors and spreadsheets write for our languages. Left to choose among all encodings, short files are misread.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030"]


def decode(data: bytes, name: str) -> str:
    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1, no_match_encoding=None)
    try:
        return data.decode(found["encoding"] or "")
    except (LookupError, UnicodeDecodeError):
        raise InputError(f"{name}: this is not text in a known encoding. Save it as UTF-8.") from None
