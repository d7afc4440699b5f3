"""The set-up page: rules on the left, and what they make of real pages on the right."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import Request, fetch
from annotation.models import Document, Project, Role
from annotation.sectioning import CutEntry, Rules
from annotation.sectioning.proposals import recurring
from annotation.sectioning.rows import PAGE_ROOM
from annotation.sectioning.suspects import Outline, suspects
from annotation.services import jobs
from annotation.services import setup as service
from annotation.services.documents import reading_key, rules_of
from annotation.views.refusals import refusal_as_message
from annotation.views.setup_form import RulesForm
from annotation.wording import worded_text


def number(given: QueryDict, name: str) -> int | None:
    text = str(given.get(name, ""))
    return int(text) if text.isdecimal() and len(text) < 10 else None


def chosen_book(project: Project, given: QueryDict) -> Document | None:
    books = service.books_of(project)
    return books.filter(pk=number(given, "document") or 0).first() or books.last()


def titles_of(project: Project) -> dict[str, str]:
    """The project's section types, then those that a preset can lend, which are added once a rule uses them."""
    own = {kind.key: str(kind) for kind in project.types.all()}
    spare = service.spare_types(project)
    return own | {key: worded_text(key, tagset.title) or key for key, tagset in spare.items()}


def setup(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    given = request.POST or request.GET
    book = chosen_book(project, given)
    rules = rules_of(project)
    proposed = bool(book and not request.POST and ("propose" in given or not service.has_headings(rules)))
    if book and proposed:
        rules = service.proposed_rules(book)
    if "add-type" in request.POST:
        with refusal_as_message(request):
            added = service.create_type(project, request.POST.get("new-type", "").replace("\0", "")[:100])
            messages.success(request, _("“%(title)s” can now be chosen for a heading.") % {"title": added.title})
    form = RulesForm(request.POST or None, rules, titles_of(project))
    if form.is_valid():
        rules = form.rules()
        if "apply" in request.POST:
            service.apply_rules(project, rules)
            messages.success(request, _("The rules are saved. They also serve every later upload."))
            place = f"?document={book.pk}&page={number(given, 'page') or ''}" if book else ""
            return redirect(reverse("setup", args=[pk]) + place)
    seen, others = form.rows(recurring(service.sample_of(book), rules) if book else [])
    context = {"form": form, "seen": seen, "others": others, "proposed": proposed, "books": service.books_of(project)}
    if book:
        context |= preview_of(book, rules, given, form.types) | outcome_of(project, book)
    return render(request, "annotation/setup.html", context | {"project": project})


@require_POST
def preview(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    form = RulesForm(request.POST, Rules(), titles_of(project))
    book = chosen_book(project, request.POST)
    context = preview_of(book, form.rules(), request.POST, form.types) if book and form.is_valid() else {}
    shown = {"form": form, "project": project, "book": book, "page": number(request.POST, "page")}
    return render(request, "annotation/setup_preview.html", shown | context)


def preview_of(book: Document, rules: Rules, given: QueryDict, titles: Mapping[str, str]) -> dict[str, Any]:
    total = book.pages.count()
    index = min(max(number(given, "turn") or number(given, "page") or total // 2 + 1, 1), total) - 1
    trial = service.try_rules(book, rules, index)
    within = [entry for entry in trial.entries if trial.first <= entry.page <= trial.last]
    outlines = [
        Outline(entry.name, entry.kind, entry.page, entry.page_number, [section.type for section in entry.sections])
        for entry in within
    ]
    counts = Counter(key for outline in outlines for key in outline.types if key in titles)
    doubtful = titled_suspects(outlines, titles)
    return {
        "book": book,
        "page": index + 1,
        "pages": total,
        "stored_page": book.pages.defer("data").get(index=index),
        "trial": trial,
        "kinds": Counter(entry.kind for entry in within),
        "counts": [(titles[key], count) for key, count in counts.most_common()],
        "shown": on_page(trial.entries, index, titles),
        "trial_suspects": doubtful,
        "alarms": len({id(entry) for cause, _title, entries in doubtful if cause != "none" for entry in entries}),
    }


def on_page(entries: Sequence[CutEntry], index: int, titles: Mapping[str, str]) -> list[tuple[CutEntry, list[Any]]]:
    """The entries that this page has a part of, with those of their sections that reach it."""
    shown = []
    for entry in entries:
        sections = [
            (section, titles.get(section.type, ""))
            for section in entry.sections
            if section.page <= index <= section.page + section.end // PAGE_ROOM - section.start // PAGE_ROOM
        ]
        if sections or entry.page == index:
            shown.append((entry, sections))
    return shown


def titled_suspects(outlines: Sequence[Outline], titles: Mapping[str, str]) -> list[tuple[str, str, list[Outline]]]:
    return [(group.cause, titles.get(group.type, group.type), group.entries) for group in suspects(outlines)]


def outcome_of(project: Project, book: Document | None) -> dict[str, Any]:
    """How far the applying has got; once it is over, what is doubtful in the whole book."""
    latest = [(document, jobs.latest_job(reading_key(document))) for document in service.books_of(project)]
    context: dict[str, Any] = {
        "cutting": [(document, job) for document, job in latest if job and (job.active or job.error)],
        "busy": any(job.active for _document, job in latest if job),
    }
    if book and not context["busy"]:
        outlines = service.outlines_of(book)
        context["companies"] = sum(outline.kind == "company" for outline in outlines)
        context["book_suspects"] = titled_suspects(outlines, titles_of(project))
        context["held"] = book.sections.filter(pk__in=book.held[:200]).select_related("entry")
    return context


def outcome(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    book = chosen_book(project, request.GET)
    context = {"project": project, "book": book} | outcome_of(project, book)
    return render(request, "annotation/setup_outcome.html", context)


urlpatterns = [
    path("projects/<int:pk>/setup/", setup, name="setup"),
    path("projects/<int:pk>/setup/preview/", preview, name="setup-preview"),
    path("projects/<int:pk>/setup/outcome/", outcome, name="setup-outcome"),
]
