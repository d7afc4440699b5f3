"""A small invented register, in a style that no preset knows."""

from django.core.files.base import ContentFile

from annotation.models import Document
from annotation.services.documents import add_document
from annotation.services.jobs import run_pending

FIRMS = ["Holm Mills Ltd", "Wend Brewery Ltd", "Tellow Docks Ltd", "Lohe Quarry Ltd", "Dorla Gas Ltd"]


def entry(name, number):
    return (
        f"{name}\nRegistered: 19{number:02}.\n"
        f"Share capital: {number}00 pounds in shares. Debentures: {number}5 pounds.\n"
        f"Chairman: A. Berg.\nTelephone: {number}."
    )


REGISTER = "\f".join(entry(name, number) for number, name in enumerate(FIRMS, 1))


def upload(project, text=REGISTER):
    document = Document(project=project, title="Register", year=1930, language="en")
    add_document(document, [ContentFile(text.encode(), name="register.txt")], None)
    run_pending()
    return document
