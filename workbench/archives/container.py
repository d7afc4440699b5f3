"""Writing and reading the ZIP."""

import hashlib
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from annotation.text import InputError
from workbench.archives.references import files_of, stays_inside
from workbench.archives.schema import applied_migrations
from workbench.archives.tables import Row, Table, decoder_of, label_of, rows_of, snapshot

FORMAT = 1
MANIFEST = "manifest.json"
LONGEST_LINE = 256 * 2**20
PACKING_RATIO = 200  # of the whole archive; rows pack about tenfold
TRIES = 3
WRITTEN_BY = {"backup": "`workbench backup`", "project": "“Export the project”"}

Kind = Literal["backup", "project"]
Progress = Callable[[int, int], None]


class Manifest(msgspec.Struct):
    format: int
    kind: Kind
    created: str
    migrations: list[tuple[str, str]]
    rows: dict[str, int] = {}  # by table
    files: int = 0
    missing: list[str] = []  # files that rows name, and that the storage had lost
    people: dict[int, str] = {}  # of a project: the names of those who worked on it, in place of their accounts
    unread: list[int] = []  # of a project: documents that were still being read


def write_archive(
    stream: IO[bytes],
    kind: Kind,
    choose: Callable[[Manifest], Iterable[QuerySet[Any]]],
    *,
    with_files: bool = True,
    progress: Progress = lambda done, total: None,
) -> Manifest:
    """Write the chosen rows as they are at one moment, then the files that they name, which never change."""
    missing: list[str] = []
    for _ in range(TRIES):
        stream.seek(0)
        stream.truncate()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with snapshot():
                manifest = Manifest(FORMAT, kind, timezone.now().isoformat(timespec="seconds"), applied_migrations())
                cited = [name for rows in choose(manifest) for name in _write_rows(archive, rows, manifest, with_files)]
            names = sorted(set(cited))
            for done, name in enumerate(names):
                if done % 50 == 0:
                    progress(done, len(names))
                _write_file(archive, name, manifest)
            archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
        # A file may have gone with its row since the snapshot. One that is missing twice is lost.
        if set(manifest.missing) <= set(missing):
            break
        missing = manifest.missing
    return manifest


def _write_rows(archive: zipfile.ZipFile, rows: QuerySet[Any], manifest: Manifest, with_files: bool) -> list[str]:
    label, names, count = label_of(rows.model), [], 0
    with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as member:
        for row in rows_of(rows):
            member.write(msgspec.json.encode(row) + b"\n")
            names += files_of(rows.model, row) if with_files else []
            count += 1
    manifest.rows[label] = count
    return names


def _write_file(archive: zipfile.ZipFile, name: str, manifest: Manifest) -> None:
    try:
        source = default_storage.open(name)
    except FileNotFoundError:
        manifest.missing.append(name)
        return
    # A ZipInfo means no compression: scans, models and datasets are packed already.
    with source, archive.open(zipfile.ZipInfo(f"files/{name}"), "w", force_zip64=True) as member:
        shutil.copyfileobj(source, member, 2**20)
    manifest.files += 1


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """A file for its owner alone, which gets its name only once it is whole and on the disk."""
    if path.exists():
        raise InputError(f"{path} exists. Choose another name.")
    if not path.parent.is_dir():  # not made here: it may be a drive that is not mounted
        raise InputError(f"There is no folder {path.parent}. Make it, or choose another.")
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with open(draft, "wb", opener=partial(os.open, mode=0o600)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)


def digest_of(stream: Any) -> str:
    digest = hashlib.sha256()
    for chunk in iter(partial(stream.read, 2**20), b""):
        digest.update(chunk)
    return digest.hexdigest()


class Archive:
    def __init__(self, packed: zipfile.ZipFile, kind: Kind) -> None:
        self.packed = packed
        members = packed.infolist()
        if (
            sum(each.file_size for each in members)
            > PACKING_RATIO * sum(each.compress_size for each in members) + 2**27
        ):
            raise InputError("it unpacks to far more than any project does.")
        # Safari unpacks what it downloads. Packed again, all is within one folder.
        names = packed.namelist()
        manifests = [name for name in names if name.rpartition("/")[2] == MANIFEST]
        if not manifests:
            raise InputError(f"it has no {MANIFEST}. Choose a file that {WRITTEN_BY[kind]} wrote.")
        self.root = min(manifests, key=len).removesuffix(MANIFEST)
        folder = f"{self.root}files/"
        self.files = [name.removeprefix(folder) for name in names if name.startswith(folder) and name[-1] != "/"]
        if stray := next((name for name in self.files if not stays_inside(name)), None):
            raise InputError(f"the file name “{stray}” leads out of the archive.")
        with self.open(MANIFEST) as member:
            self.manifest = msgspec.json.decode(member.read(LONGEST_LINE), type=Manifest)
        if self.manifest.format != FORMAT:
            raise InputError("it was written by a newer version of the workbench. Upgrade this one first.")
        if self.manifest.kind != kind:
            command = "restore" if self.manifest.kind == "backup" else "import_project"
            raise InputError(f"it is a {self.manifest.kind}, not a {kind}. Give it to `workbench {command}`.")
        if len(self.files) < self.manifest.files:  # a file manager may have added its own
            raise InputError(f"it holds {len(self.files)} of its {self.manifest.files} files. Use another copy.")

    def open(self, name: str) -> IO[bytes]:
        try:
            return self.packed.open(self.root + name)
        except (KeyError, RuntimeError):  # the latter where it is encrypted
            raise InputError(
                f"it has no readable {name}, so it is not as the workbench wrote it. Use another copy."
            ) from None

    def rows(self, table: Table) -> Iterator[Row]:
        name, decoder, count = f"tables/{label_of(table)}.jsonl", decoder_of(table), 0
        without_nul = connection.vendor == "postgresql"
        with self.open(name) as member:
            for count, line in enumerate(iter(partial(member.readline, LONGEST_LINE), b""), 1):
                if without_nul and b"\\u0000" in line:  # its stand-in is one character too, so offsets stay right
                    line = line.replace(b"\\\\", b"\\u005c").replace(b"\\u0000", b"\\ufffd")
                try:
                    yield msgspec.structs.asdict(decoder.decode(line))
                except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                    raise InputError(f"{name}, line {count}: {error}.") from None
        if count != self.manifest.rows.get(label_of(table)):
            raise InputError(f"{name} has {count} rows, which is not what the manifest says. Use another copy.")

    def store(self, name: str, as_name: str) -> None:
        """Put one of the files into the storage. One that is there already must be the same."""
        with self.open(f"files/{name}") as member:
            if default_storage.exists(as_name):
                with default_storage.open(as_name) as present:
                    if digest_of(present) != digest_of(member):
                        raise InputError(f"the storage has another file named {as_name}. Move it away first.")
                return
            try:
                default_storage.save(as_name, File(member))
            except BaseException:
                default_storage.delete(as_name)
                raise


@contextmanager
def reading(stream: IO[bytes], name: str, kind: Kind, outcome: str) -> Iterator[Archive]:
    """Any fault of the archive within this block is reported with its name, and with `outcome`."""
    try:
        with zipfile.ZipFile(stream) as packed:
            yield Archive(packed, kind)
    except InputError as error:
        raise InputError(f"{name}: {error} {outcome}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, msgspec.DecodeError) as error:
        cause = f"is damaged, or is not a file that {WRITTEN_BY[kind]} wrote ({error})"
        raise InputError(f"{name} {cause}. {outcome}") from None
