"""Stored files as a folder on this machine, which PDFium and ZIP readers need, whatever the storage."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files.storage import FileSystemStorage, default_storage


class LocalCopy:
    def __init__(self, stored: str, folder: Path) -> None:
        self.stored, self.folder = stored, folder

    def fetch(self, names: Iterable[str]) -> None:
        """Make sure that these files, named from the folder, are in it."""
        for name in names:
            path = self.folder / name
            if not path.exists() and default_storage.exists(f"{self.stored}/{name}"):
                path.parent.mkdir(parents=True, exist_ok=True)
                with default_storage.open(f"{self.stored}/{name}") as source, path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)


@contextmanager
def local_copy(stored: str) -> Iterator[LocalCopy]:
    """The stored folder itself if it is on this machine; otherwise an empty one to fetch its files into."""
    if isinstance(default_storage, FileSystemStorage):
        yield LocalCopy(stored, Path(default_storage.path(stored)))
    else:
        with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
            yield LocalCopy(stored, Path(folder))
