"""Sections in any state."""

from msgspec.structs import replace

from annotation.models import Document, Entry, Section, State
from annotation.services.revisions import save_revision
from annotation.services.sections import add_sections
from annotation.services.suggestions import Verdict, publish
from annotation.text import tagged


def make_document(project, **fields):
    return Document.objects.create(project=project, **{"title": "Annuaire", "year": 1962, "language": "fr"} | fields)


def make_section(project, markup, *, type="capital", company="Forges de Valbrune", document=None, boxes=(), **fields):
    """A new section with the text of `markup`, in an entry of its own."""
    document = document or project.documents.first() or make_document(project)
    position = Section.with_retired.count()
    entry = Entry.objects.create(document=document, position=position, name=company, name_as_read=company)
    fields = {"heading": type.upper(), "entry": entry} | fields
    text = tagged(markup).text
    kind = project.types.get(key=type)
    section = Section(project=project, document=document, type=kind, position=position, text=text, **fields)
    add_sections([(section, boxes)])
    return section


def suggested_section(project, markup, *, state=State.QUEUED, confidence=0.3, **fields):
    """A section that a round has tagged as `markup` says."""
    section = make_section(project, markup, **fields)
    verdict = Verdict(section.pk, replace(tagged(markup), confidence=confidence), state, section.pk, "uncertain")
    publish(section.type, "capital-1", [verdict])
    return Section.objects.get(pk=section.pk)


def verified_section(project, markup, author, **fields):
    section = make_section(project, markup, **fields)
    save_revision(section, author, tagged(markup), 0)
    return section
