"""The files in a ZIP or a folder."""

import lzma
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from annotation.formats.source import DECODED_WHOLE, Source
from annotation.reading.pairing import natural_key
from annotation.text import InputError

LARGEST = 4 << 30  # bytes, unpacked
HIDDEN = re.compile(r"(^|/)(\.[^./]|\._|__MACOSX/)")
# zipfile lets through what a wrong offset, name or method causes further down.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError, UnicodeError)


class Member(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]

    @classmethod
    def on_disk(cls, path: Path, name: str = "") -> "Member":
        return cls(name or path.name, lambda: path.open("rb"))

    def read(self) -> bytes:
        with self.open() as stream:
            data = stream.read(DECODED_WHOLE + 1)
        if len(data) > DECODED_WHOLE:
            raise InputError(f"{self.name}: over {DECODED_WHOLE >> 20} MB is too long for one section. Split it.")
        return data


@contextmanager
def members(source: Source) -> Iterator[dict[str, Member]]:
    """By name, in natural order."""
    if source.path.is_dir():
        files = (path for path in source.path.rglob("*") if path.is_file() and not path.is_symlink())
        yield _in_order(Member.on_disk(path, path.relative_to(source.path).as_posix()) for path in files)
        return
    try:
        with zipfile.ZipFile(source.path) as archive:
            infos = [info for info in archive.infolist() if info.filename and not info.is_dir()]
            if sum(info.file_size for info in infos) > LARGEST:
                raise source.error(f"the ZIP unpacks to over {LARGEST >> 30} GB. Split it")
            if any(info.flag_bits & 1 for info in infos):
                raise source.error("the ZIP is protected by a password. Pack it again without one")
            yield _in_order(Member(info.filename, partial(archive.open, info)) for info in infos)
    except ZIP_FAULTS as error:
        raise source.error(f"the ZIP is damaged ({error}). Pack it again") from None


def _in_order(found: Iterable[Member]) -> dict[str, Member]:
    ordered = sorted(found, key=lambda member: natural_key(member.name))
    return {member.name: member for member in ordered if not HIDDEN.search(member.name)}


@contextmanager
def unpacked(member: Member) -> Iterator[Path]:
    """A temporary copy, under a name of our own: the member's name never becomes a path."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "member")
        with member.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield path
