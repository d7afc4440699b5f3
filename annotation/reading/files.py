"""The files behind a path: itself, a folder's or a ZIP's. Nothing else can be opened through these classes."""

import os
import shutil
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from annotation.reading import limits
from annotation.text import InputError

ENCRYPTED = 0x1


class Unreadable(Exception):
    """The cause and the way out. `naming` adds the place."""


def printable(name: str) -> str:
    """Folders copied from old disks have names that are not UTF-8, which no database or page can hold."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def _counted(members: list[str]) -> list[str]:
    if len(members) > limits.FILES:
        raise Unreadable(f"it holds more than {limits.FILES:,} files. Split it into several.")
    return members


@contextmanager
def naming(name: str) -> Iterator[None]:
    name = printable(name)
    try:
        yield
    except Unreadable as error:
        raise InputError(f"{name}: {error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{name}: the ZIP is damaged or cut short. Pack or copy it again.") from error
    except OSError as error:
        raise InputError(f"{name}: the file cannot be read ({error.strerror or error}).") from error


class Folder:
    """A folder's files; or, given a file, that file as the member "" among its neighbours."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.root = (path if path.is_dir() else path.parent).resolve()

    def members(self) -> list[str]:
        walked = (Path(folder, name) for folder, _, names in os.walk(self.root) for name in names)
        return _counted([path.relative_to(self.root).as_posix() for path in islice(walked, limits.FILES + 1)])

    def has(self, member: str) -> bool:
        try:
            return self.local(member).is_file()
        except (Unreadable, OSError, ValueError):
            return False

    def local(self, member: str) -> Path:
        if not member:
            return self.path
        path = Path(os.path.realpath(self.root / member))
        if not path.is_relative_to(self.root):
            raise Unreadable("this links to a file outside the folder, which is not read. Copy the file in.")
        if path.exists() and not path.is_file():
            raise Unreadable("this is not an ordinary file.")
        return path

    def size(self, member: str) -> int:
        return self.local(member).stat().st_size

    def open(self, member: str) -> IO[bytes]:
        return self.local(member).open("rb")

    def close(self) -> None:
        pass


class Archive:
    """A ZIP's files. Their names are only ever looked up in the ZIP, never used as paths."""

    def __init__(self, path: Path) -> None:
        try:
            self.zip = zipfile.ZipFile(path)
        except (NotImplementedError, ValueError) as error:
            raise zipfile.BadZipFile from error
        self.entries = {
            entry.filename.replace("\\", "/"): entry for entry in self.zip.infolist() if entry.filename.strip("/\\")
        }
        self.lock = threading.Lock()
        self.unpacked: dict[str, tempfile.TemporaryDirectory[str]] = {}
        if sum(entry.file_size for entry in self.entries.values()) > limits.UNPACKED_BYTES:
            self.close()
            raise Unreadable(f"this ZIP unpacks to more than {limits.UNPACKED_BYTES >> 30} GB. Split it into several.")

    def members(self) -> list[str]:
        return _counted([name for name in self.entries if not name.endswith("/")])

    def has(self, member: str) -> bool:
        return member in self.entries

    def size(self, member: str) -> int:
        return self.entries[member].file_size

    def open(self, member: str) -> IO[bytes]:
        entry = self.entries[member]
        if entry.flag_bits & ENCRYPTED:
            raise Unreadable("this is encrypted. Pack the ZIP again without a password.")
        if entry.file_size > max(limits.XML_PAGE_BYTES, limits.PACKING_RATIO * entry.compress_size):
            raise Unreadable(
                f"this unpacks to more than {limits.PACKING_RATIO} times its packed size. Upload it outside the ZIP."
            )
        # Python unpacks the other methods without a bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("this is packed by an unusual method. Pack the ZIP again with the standard one, Deflate.")
        try:
            return self.zip.open(entry)
        except (NotImplementedError, ValueError) as error:
            raise zipfile.BadZipFile from error

    def local(self, member: str) -> Path:
        """An unpacked copy, for files of many pages: inside a ZIP, every seek starts again from the beginning."""
        with self.lock:
            if member not in self.unpacked:
                folder = tempfile.TemporaryDirectory(prefix="workbench-")
                with self.open(member) as packed, Path(folder.name, "member").open("wb") as copy:
                    shutil.copyfileobj(packed, copy)
                self.unpacked[member] = folder
            return Path(self.unpacked[member].name, "member")

    def close(self) -> None:
        self.zip.close()
        for folder in self.unpacked.values():
            folder.cleanup()


Files = Folder | Archive
