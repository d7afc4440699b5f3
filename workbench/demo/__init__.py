"""Two small invented yearbooks, so that a newcomer has something to correct at once."""

from pathlib import Path

from django.contrib.auth.models import User
from django.core.files import File

from annotation.models import Document
from annotation.presets import load_preset
from annotation.services.documents import add_document
from annotation.services.jobs import run_pending
from annotation.services.projects import create_project

BOOKS = [
    ("desfosses", "Demo: French yearbook", "Annuaire (invented)", 1962),
    ("handbuch", "Demo: German handbook", "Handbuch (invented)", 1937),
]


def load_demo(admin: User) -> None:
    """Upload, read and score the books as any other, but without waiting for workers."""
    for preset, name, title, year in BOOKS:
        project = create_project(name, preset, admin)
        document = Document(project=project, title=title, year=year, language=load_preset(preset).language)
        with Path(__file__).with_name(f"{preset}.zip").open("rb") as book:
            add_document(document, [File(book, name=f"{preset}.zip")], admin)
    run_pending()
