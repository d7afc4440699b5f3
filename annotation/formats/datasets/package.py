"""Writes a dataset in every format. The first is a Frictionless data package."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from annotation.formats.datasets import workbook
from annotation.formats.datasets.datasheet import CODEBOOK, About, codebook_rows, datasheet, error_rate, totals
from annotation.formats.datasets.excel import write_table
from annotation.formats.datasets.parquet import write_parquet
from annotation.formats.datasets.spool import Spool
from annotation.formats.datasets.stata import write_stata
from annotation.formats.datasets.tables import Tables

FORMATS = ("xlsx", "excel-csv", "stata", "parquet", "package")
WITHOUT_TRIPLES = "The triples are too many for a sheet. They are in every other format of this dataset."


def write_dataset(tables: Tables, about: About) -> Iterator[tuple[str, Path]]:
    """Each format's one file, in the tables' folder, as soon as it is written."""
    tables.close()
    folder, spools = tables.folder, tables.spools
    sheet = datasheet(about, [(spool.table, spool.count) for spool in spools], tables.counts, tables.models)
    codebook = Spool(CODEBOOK, folder)
    codebook.add(codebook_rows((spool.table for spool in spools), about))
    codebook.close()
    spools.append(codebook)
    readme = folder / "datasheet.md"
    readme.write_bytes(sheet.encode())

    with _archive(folder / "dataset.xlsx") as archive:
        if tables.triples.count > workbook.SHEET_ROWS:  # of no use in pieces, and half of the work
            short = [spool for spool in spools if spool is not tables.triples]
            workbook.write_workbook(archive, folder, short, f"{sheet}\n{WITHOUT_TRIPLES}")
        else:
            workbook.write_workbook(archive, folder, spools, sheet)
    yield "xlsx", folder / "dataset.xlsx"
    writers: list[tuple[str, str, Callable[[Path, Spool], None]]] = [
        ("excel-csv", ".csv", partial(write_table, for_excel=True)),
        ("stata", ".dta", write_stata),
        ("parquet", ".parquet", write_parquet),
        ("package", ".csv", write_table),
    ]
    for name, suffix, write in writers:
        files = [folder / f"{spool.table.name}{suffix}" for spool in spools]
        for path, spool in zip(files, spools, strict=True):
            write(path, spool)
        if name == "package":
            descriptor = _descriptor(about, spools, files, readme, tables.sections_path)
            (folder / "datapackage.json").write_bytes(msgspec.json.format(msgspec.json.encode(descriptor)))
            files += [folder / "datapackage.json", tables.sections_path]
        with _archive(folder / f"{name}.zip") as archive:
            archive.write(readme, readme.name)
            for path in files:
                archive.write(path, path.name)
                path.unlink()
        yield name, folder / f"{name}.zip"
    if tables.notices:
        (folder / "ccks.json").write_bytes(tables.notices.encode())
        yield "ccks", folder / "ccks.json"


def _archive(path: Path) -> ZipFile:
    return ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3)


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _resource(path: Path, title: str, mediatype: str) -> dict[str, Any]:
    return {
        "name": path.stem,
        "path": path.name,
        "title": title,
        "format": path.suffix[1:],
        "mediatype": mediatype,
        "encoding": "utf-8",
        "bytes": path.stat().st_size,
        "hash": f"sha256:{checksum(path)}",
    }


def _descriptor(
    about: About, spools: Sequence[Spool], files: Sequence[Path], readme: Path, sections: Path
) -> dict[str, Any]:
    resources = []
    for spool, path in zip(spools, files, strict=True):
        fields = [{"name": c.name, "type": c.type, "description": c.description} for c in spool.table.columns]
        schema = {"fields": fields} | ({"primaryKey": spool.table.key} if spool.table.key else {})
        tabular = {
            "profile": "tabular-data-resource",
            "dialect": {"delimiter": ",", "skipInitialSpace": False},
            "schema": schema,
        }
        resources.append(_resource(path, spool.table.title, "text/csv") | tabular)
    resources.append(_resource(readme, "Sources, counts, method and audited error rate", "text/markdown"))
    resources.append(_resource(sections, "The sections' text and tags", "application/jsonl") | {"type": "file"})
    return {
        "name": re.sub("[^a-z0-9]+", "-", about.name.lower()).strip("-") or "dataset",
        "title": f"{about.project}: {about.name}",
        "created": about.created,
        "contributors": [{"title": about.author}],
        "sources": [
            {"title": book.title, "edition": book.year, "files": [{"name": n, "sha256": h} for n, h in book.files]}
            for book in about.books
        ],
        "auditedErrorRate": {kind: error_rate(*totals(about.audits, kind)) for kind in about.thresholds},
        "resources": resources,
    }
