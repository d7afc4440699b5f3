"""Trying rules on a few pages, and applying them to a project."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import replace

from annotation import reading
from annotation.models import Document, Job, Page, Project, SectionType
from annotation.presets import TagSet, load_preset, preset_names
from annotation.sectioning import CutEntry, Rules, cut, load_rules
from annotation.sectioning.proposals import propose
from annotation.sectioning.suspects import Outline
from annotation.services import jobs
from annotation.services.documents import cut_document, reading_key
from annotation.services.projects import add_type
from annotation.services.tagsets import check_distinct, new_id
from annotation.text import InputError

STRETCH = 30  # pages on which rules are tried while the admin types
MARGIN = 2  # pages on each side of them, for the entries that run over
SAMPLE = 15  # pages from each of three places in a book, in which headings are counted
WORDS = 5000  # the most that are tried of one page; a text file can be a single endless line


class Trial(NamedTuple):
    first: int
    last: int
    entries: list[CutEntry]  # with their pages counted in the document


def books_of(project: Project) -> QuerySet[Document]:
    """The documents that have pages to cut, as imported sections have not."""
    return project.documents.filter(Exists(Page.objects.filter(document=OuterRef("pk"), read=True, error="")))


def some_pages(document: Document, first: int, count: int) -> list[reading.Page]:
    pages = []
    for stored in document.pages.filter(index__gte=first, index__lt=first + count):
        page, lines, room = stored.content, [], WORDS
        for line in page.lines:
            if room > 0:
                lines.append(replace(line, words=line.words[:room]))
            room -= len(line.words)
        pages.append(replace(page, lines=lines))
    return pages


def sample_of(document: Document) -> list[reading.Page]:
    """From well inside the book, away from its preface and its indexes."""
    total = document.pages.count()
    if total <= 4 * SAMPLE:
        return some_pages(document, 0, total)
    runs = (some_pages(document, total * quarter // 4 - SAMPLE // 2, SAMPLE) for quarter in (1, 2, 3))
    return [page for run in runs for page in (*run, reading.Page([], gap=True))]


def has_headings(rules: Rules) -> bool:
    return bool(rules.headings or rules.other_headings or rules.phrases)


def proposed_rules(document: Document) -> Rules:
    return propose(sample_of(document), [load_rules(name) for name in preset_names()])


def try_rules(document: Document, rules: Rules, page: int) -> Trial:
    first = page - page % STRETCH
    start = max(first - MARGIN, 0)
    pages = some_pages(document, start, first + STRETCH + MARGIN - start)
    entries = list(cut(pages, rules))
    for entry in entries:
        entry.page += start
        for section in entry.sections:
            section.page += start
    return Trial(first, min(first + STRETCH, start + len(pages)) - 1, entries)


def outlines_of(document: Document) -> list[Outline]:
    """The stored entries, with people's corrections."""
    types = defaultdict(list)
    for entry_id, key in document.sections.exclude(type=None).values_list("entry", "type__key"):
        types[entry_id].append(key)
    entries = document.entries.filter(retired=False).values_list("pk", "name", "kind", "page", "page_number")
    return [Outline(name, kind, page or 0, number, types[pk]) for pk, name, kind, page, number in entries]


def spare_types(project: Project) -> dict[str, TagSet]:
    """The presets' section types that the project lacks. Of two with one id, that of the project's language."""
    language = (project.documents.values_list("language", flat=True).first() or "").split("-")[0]
    presets = sorted(map(load_preset, preset_names()), key=lambda preset: preset.language == language)
    own = set(project.types.values_list("key", flat=True))
    return {tagset.id: tagset for preset in presets for tagset in preset.types if tagset.id not in own}


def create_type(project: Project, title: str) -> SectionType:
    """A section type without labels."""
    title = " ".join(title.split())
    if not title:
        raise InputError(_("Type a name for the new section type."))
    taken = {kind.key: kind.tagset for kind in project.types.all()}
    check_distinct(title, list(taken.values()))
    return add_type(project, TagSet(new_id(title, list(taken), "type"), title))


def types_in(rules: Rules) -> Iterable[str]:
    return dict.fromkeys(
        filter(None, [*rules.headings, *rules.phrases, rules.lead_type, "address" * rules.address_in_title])
    )


@transaction.atomic
def apply_rules(project: Project, rules: Rules) -> None:
    """Make these the project's rules, and have its books cut by them. One still being read will be, at its end."""
    spare = spare_types(project)
    for key in types_in(rules):
        if key in spare:
            add_type(project, spare[key])
    project.rules = msgspec.to_builtins(rules)
    project.save(update_fields=["rules"])
    for document in books_of(project).exclude(pages__read=False):
        # Under the key of its reading, so that one document is never cut twice at a time.
        jobs.enqueue(cut_again, project, key=reading_key(document), queue="data", document_id=document.pk)


def cut_again(job: Job, document_id: int) -> None:
    document = Document.objects.get(pk=document_id)
    total = document.pages.count()
    cut_document(document, lambda page: jobs.report(job, page, total))
