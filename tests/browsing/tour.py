"""A project with something on every page, and a walk along its links."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit

import lxml.html
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.urls import resolve
from msgspec.structs import replace

import workbench
from annotation.models import Document, Job, Role
from annotation.services import companies, datasets, imports
from annotation.services.documents import add_document
from annotation.services.jobs import run_pending
from annotation.services.projects import set_role
from annotation.services.revisions import save_revision
from annotation.services.selection import everything_reviewed
from annotation.services.settling import set_share
from learning.services.requests import request_round
from tests.browsing.test_page_viewer import TABLE, add_page
from tests.factories import make_document, make_section

PACKAGE = Path(workbench.__file__).parent


def furnish(project, admin):
    """The demo's French book, partly corrected, with a later edition, a difference to settle and a dataset."""
    project.types.exclude(key="capital").update(labels=[], shapes=[])  # one type's rounds are enough
    book = Document(project=project, title="Annuaire (invented)", year=1962, language="fr")
    with (PACKAGE / "demo" / "desfosses.zip").open("rb") as file:
        add_document(book, [File(file, name="desfosses.zip")], admin)
    run_pending()
    capital = project.types.get(key="capital")
    *verified, flagged, doubled = capital.sections.order_by("position")[:6]
    for section in verified:
        save_revision(section, admin, section.tagged, 0)
    save_revision(flagged, admin, flagged.tagged, 0, state="flagged", note="The scan is blurred.")
    second = User.objects.create_user("clara")
    set_role(project, second, Role.HISTORIAN)
    set_share(doubled.type, 1)
    save_revision(doubled, admin, doubled.tagged, 0)
    save_revision(doubled, second, replace(doubled.tagged, records=doubled.tagged.records[1:]), 1)

    later = make_document(project, title="Annuaire (invented)", year=1963)
    add_page(later, 0, image=False, tables=[TABLE])
    make_section(project, verified[0].text, company=verified[0].entry.name, document=later, page=0)
    Job.objects.filter(state="pending").delete()
    request_round(capital)
    companies.start_comparing(project)
    datasets.freeze(project, "First", everything_reviewed(project), admin)
    line = b'{"text": "En 1950", "spans": [{"start": 3, "end": 7, "label": "year"}]}'
    imports.add_import(project, [ContentFile(line, name="tags.jsonl")], admin)
    run_pending()


def page_templates():
    """Those that make a whole page, by themselves or through a layout, and that are no layout for others."""
    folder = PACKAGE / "templates"
    sources = {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.html")}
    layouts = {name for source in sources.values() for name in re.findall(r"""{% extends ["'](.+?)["']""", source)}
    return {name for name, source in sources.items() if re.search("{% extends|<!doctype", source, re.I)} - layouts


def walk(client, starts):
    """Follow links, one of each sort, and give the pages that show something new with the templates of each."""
    waiting, tried, shown, pages = list(starts), set(), set(), {}
    for address in waiting:
        response = client.get(address, follow=True)
        if not response["Content-Type"].startswith("text/html"):
            continue
        assert response.status_code == 200 or address in starts, f"a link leads to {address}, which fails"
        templates = {template.name for template in response.templates}
        if address in starts or not templates <= shown:
            pages[address] = templates
        shown |= templates
        for link in lxml.html.fromstring(response.text).xpath("//a/@href"):
            target = urlsplit(urljoin(response.request["PATH_INFO"], link))
            if not target.netloc and (sort := (resolve(target.path).route, *parse_qs(target.query))) not in tried:
                tried.add(sort)
                waiting.append(target.geturl())
    return pages
