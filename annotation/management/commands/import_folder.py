from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.files import File

from annotation.management.base import WorkbenchCommand
from annotation.models import Document
from annotation.presets import LANGUAGES, load_preset
from annotation.reading.files import Folder, naming, printable
from annotation.reading.listing import LITTER
from annotation.services.documents import add_document
from annotation.services.projects import find_project
from annotation.text import InputError


class FileOnDisk(File):
    """Open only while it is read, since a folder can hold more files than a process may have open."""

    def __init__(self, path: Path, name: str) -> None:
        super().__init__(None)
        self.path, self.name = path, name

    def open(self, mode: str | None = None, *args: Any, **kwargs: Any) -> Self:
        self.file = self.path.open("rb")
        return self

    def chunks(self, chunk_size: int | None = None) -> Iterator[bytes]:
        with self.open():
            yield from super().chunks(chunk_size)


def files_in(folder: Folder, problems: list[str]) -> Iterator[File]:
    with naming(str(folder.path)):
        names = sorted(name for name in folder.members() if not LITTER.search(name))
    for name in names:
        try:
            with naming(name), folder.open(name):
                path = folder.local(name)
        except InputError as error:
            problems.append(str(error))
        else:
            yield FileOnDisk(path, printable(name))


class Command(WorkbenchCommand):
    help = "Add a folder on this machine to a project, as one document. The running workbench then reads it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--project", required=True, help="its name or number")
        parser.add_argument("--title", help="default: the folder's name")
        parser.add_argument("--year", type=int, help="of the edition")
        parser.add_argument("--language", choices=LANGUAGES, help="default: the preset's")
        parser.add_argument(
            "--fresh-ocr", action="store_true", help="read scans afresh, even where text came with them"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        folder: Path = options["folder"]
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
        project = find_project(options["project"])
        document = Document(
            project=project,
            title=options["title"] or folder.resolve().name,
            year=options["year"],
            language=options["language"] or load_preset(project.preset).language,
            fresh_ocr=options["fresh_ocr"],
        )
        try:
            document.clean_fields(exclude=["added_by"])
        except ValidationError as error:
            raise InputError(" ".join(f"--{name}: {why[0]}" for name, why in error.message_dict.items())) from None
        add_document(document, list(files_in(Folder(folder), document.problems)), None)
        for problem in document.problems:
            self.stderr.write(problem)
        self.stdout.write(f"“{document}” was added to {project}. Its progress shows at /documents/{document.pk}/.")
