"""A file being read: its text, its JSON values, and messages that say where."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import msgspec

from annotation.formats.notes import Notes
from annotation.text import InputError
from annotation.text.decoding import decode

DECODED_WHOLE = 16 << 20  # bytes; a longer file is streamed, and must then be UTF-8
LONGEST_VALUE = 16 << 20  # characters of JSON for one section
CHUNK = 1 << 20
BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# pandas writes NaN for an empty cell.
DECODER = json.JSONDecoder(parse_constant=lambda name: None, strict=False)


class Source:
    def __init__(self, path: Path, name: str = "", notes: Notes | None = None) -> None:
        self.path = path
        self.name = name or path.name
        self.notes = notes or Notes()
        self.position = ""  # such as "line 14"; readers keep it current

    @property
    def place(self) -> str:
        return f"{self.name}, {self.position}" if self.position else self.name

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.place}: {str(cause).rstrip('.')}.")

    def note(self, what: str, detail: str = "") -> None:
        self.notes.add(what, f"{self.place}: {detail}" if detail else self.place)

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        """The text with its line ends untouched, since offsets count them."""
        if self.path.stat().st_size <= DECODED_WHOLE:
            yield io.StringIO(decode(self.path.read_bytes(), self.name), newline="")
            return
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as stream:
                yield stream
        except UnicodeDecodeError:
            raise InputError(f"{self.name}: a file over {DECODED_WHOLE >> 20} MB must be saved as UTF-8.") from None

    def lines(self) -> Iterator[str]:
        with self.open_text() as stream:
            for number, line in enumerate(stream, 1):
                self.position = f"line {number}"
                yield line.rstrip("\r\n")

    def json_objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each object of a JSON Lines file or a JSON list, however it is indented, with its line or item number."""
        with self.open_text() as stream:
            buffer = stream.read(CHUNK)
            listed = buffer.lstrip().startswith("[")
            at, line, count, closed = 0, 1, 0, not listed
            while True:
                gap = BETWEEN_VALUES.match(buffer, at)
                assert gap is not None
                line += gap[0].count("\n") or gap[0].count("\r")
                closed = closed or "]" in gap[0]
                at = gap.end()
                self.position = f"item {count + 1}" if listed else f"line {line}"
                try:
                    value, end = DECODER.raw_decode(buffer, at)
                except (ValueError, RecursionError) as error:
                    more = stream.read(max(CHUNK, len(buffer) - at)) if len(buffer) - at < LONGEST_VALUE else ""
                    if more:
                        buffer, at = buffer[at:] + more, 0
                        continue
                    if at == len(buffer) and closed:
                        return
                    cause = "the file is cut short" if at == len(buffer) else getattr(error, "msg", "too large")
                    raise self.error(f"this is not valid JSON ({cause}). Export the file again") from None
                if not isinstance(value, dict):
                    raise self.error('expected an object such as {"text": "…"}')
                if SURROGATE_ESCAPE.search(buffer, at, end):
                    self._refuse_half_characters(value)
                count += 1
                yield count if listed else line, value
                line += buffer.count("\n", at, end)
                at = end

    def _refuse_half_characters(self, value: object) -> None:
        try:
            msgspec.json.encode(value)
        except UnicodeEncodeError:
            raise self.error("the text holds half of a character (a lone surrogate). Remove it") from None

    def convert(self, value: object, shape: Any) -> Any:
        try:
            return msgspec.convert(value, shape, strict=False)
        except msgspec.ValidationError as error:
            raise self.error(str(error).replace("`$.", "`").replace(" - at", " at")) from None
