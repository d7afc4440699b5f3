import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from annotation.models import Job, State
from annotation.services import browsing, imports, jobs
from annotation.services.documents import delete_document
from annotation.services.projects import create_project
from annotation.services.restructure import split_section
from annotation.services.restructure_entries import join_previous, rename_entry
from annotation.services.revisions import save_revision
from annotation.text import tagged
from annotation.text.folding import hits, needles, searchable
from annotation.views.excerpts import excerpt
from tests.factories import make_document, make_section, suggested_section, verified_section


@pytest.fixture
def browse(project, viewer, client_of):
    client = client_of(viewer)
    return lambda **query: client.get(reverse("sections", args=[project.pk]), query)


@pytest.fixture
def listed(browse):
    return lambda **query: [row["section"].text for row in browse(**query).context["rows"]]


SEARCHES = {
    "Direktor: Hans Müller": ["Muller", "MÜLLER", "Mu\u0308ller", "hans müll", '"Hans Müller"', "müller hans"],
    "Große Straße 5": ["grosse", "STRASSE", "STRAẞE"],
    "Sucrerie du Sacré-Cœur": ["coeur", "CŒUR", "sacre-coeur", "« sacré cœur »"],
    "Maſchinenfabrik Ørsted": ["fabrik", "maschinen", "orsted"],
    "张三辞去董事职务，２０１８年": ["张", "张三", "董事", "辞去董事", "张三 职务", "2018年"],
    "Soie SA, 72.800.000 fr.": ["SA", "72.800.000", '"72 800 000"'],
}
NOWHERE = ['"Müller Hans"', "Müller Straße", "三张", "李", "mu", "Hans_x", "M%r", "NEAR(a b)", '" OR 1=1 --', "ß" * 200]


@pytest.mark.parametrize("few", [browsing.FEW, 0], ids=["through the index", "by walking the book"])
def test_search_ignores_case_and_accents_and_reads_chinese(project, listed, monkeypatch, few):
    monkeypatch.setattr(browsing, "FEW", few)
    for text in SEARCHES:
        make_section(project, text)
    for text, queries in SEARCHES.items():
        assert {query: listed(q=query) for query in queries} == {query: [text] for query in queries}
    assert [query for query in NOWHERE if listed(q=query)] == []


def test_search_covers_the_name_but_no_phrase_runs_from_it_into_the_text(project, listed):
    make_section(project, "Usine à Nevers", company="Aciéries du Morvan", heading="")
    assert listed(q="acieries nevers") == ["Usine à Nevers"]
    assert listed(q='"morvan usine"') == []


def test_search_follows_corrections_splits_renames_and_moves(project, historian, listed):
    section = make_section(project, "Fonderie de Nevcrs. Atelier de Decize.", company="Forgcs")
    save_revision(section, historian, tagged("Fonderie de Nevers. Atelier de Decize."), 0)
    assert (listed(q="nevcrs"), listed(q="nevers")) == ([], ["Fonderie de Nevers. Atelier de Decize."])
    split_section(section, historian, 20, section.type)
    assert listed(q="decize") == ["Atelier de Decize."]
    rename_entry(section.entry, "Laminoirs")
    join_previous(make_section(project, "Dépôt de Cosne.", company="Titre").entry)
    assert (listed(q="forgcs"), listed(q="titre"), len(listed(q="laminoirs"))) == ([], [], 3)


def test_imported_sections_are_found(project, admin, listed):
    line = '{"text": "Siège à Besançon", "company": "Horlogerie", "type": "capital"}'
    imports.add_import(project, [SimpleUploadedFile("a.jsonl", line.encode())], admin, confirmed=True)
    jobs.run_job.call(Job.objects.get().pk)
    jobs.run_job.call(Job.objects.get(key__startswith="index:").pk)
    assert listed(q="besancon horlogerie") == ["Siège à Besançon"]


def test_neither_a_removed_document_nor_another_project_is_searched(project, admin, listed):
    make_section(create_project("Other", "desfosses", admin), "Verrerie ailleurs")
    delete_document(make_section(project, "Verrerie retirée").document)
    make_section(project, "Verrerie d'ici")
    assert listed(q="verrerie") == ["Verrerie d'ici"]


def test_each_filter_narrows_the_list(project, historian, listed):
    make_document(project)
    later = make_document(project, year=1963)
    suggested_section(project, "[1|last-amount]", state=State.ACCEPTED, confidence=0.95)
    suggested_section(project, "[deux|ini-status]", type="constitution", confidence=0.2, document=later)
    verified_section(project, "en [19?9|chg-date]", historian)
    assert listed() == ["1", "en 19?9", "deux"]
    assert listed(state="accepted") == listed(label="last-amount") == listed(min_confidence=0.9) == ["1"]
    assert listed(type="constitution") == listed(document=later.pk) == listed(max_confidence=0.5) == ["deux"]
    assert listed(author="hugo") == listed(failed="any") == listed(failed="unreadable") == ["en 19?9"]
    assert listed(order="confidence") == ["deux", "1"]
    assert listed(min_confidence=0, type="capital") == ["1"]
    assert listed(failed="jump") == listed(state="accepted", author="hugo") == []


def test_a_bad_filter_is_named_and_lists_nothing(project, browse):
    make_section(project, "Texte")
    for bad in ({"state": "lost"}, {"document": "9" * 30}, {"min_confidence": "nan"}, {"q": "a\0"}, {"author": "\0"}):
        response = browse(**bad)
        assert list(response.context["filter"].errors) == list(bad)
        assert "Texte" not in response.text


def test_pages_hold_every_section_once(project, browse, listed, viewer, client_of):
    for number in range(35):
        make_section(project, f"n° {number}")
    assert listed() + listed(page=2) == [f"n° {number}" for number in range(35)]
    assert listed(page="x") == listed()
    assert "35 sections" in browse(page=2).text
    assert "1 section" in client_of(viewer).get(reverse("count-sections", args=[project.pk]), {"q": "34"}).text


def test_an_outsider_finds_nothing(project, outsider, client_of):
    for name in ("sections", "count-sections"):
        assert client_of(outsider).get(reverse(name, args=[project.pk])).status_code == 404


def test_hits_are_marked_as_printed_and_text_stays_text():
    assert (
        excerpt("<b>Große</b> Œuvre", needles("grosse oeuvre"))
        == "&lt;b&gt;<mark>Große</mark>&lt;/b&gt; <mark>Œuvre</mark>"
    )
    assert excerpt("由张三任董事", needles("张三")) == "由<mark>张三</mark>任董事"
    for filler in ("mot ", "字"):
        far = excerpt(filler * 500 + "Müller" + filler * 500, needles("muller"))
        assert "<mark>Müller</mark>" in far and len(far) < 300


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=30))
def test_any_text_finds_itself(text):
    wanted = needles(text)
    assert all(needle in searchable(text) for needle in wanted)
    assert bool(hits(text, wanted)) == bool(wanted)


def test_the_list_follows_the_typing_and_keeps_its_address(project, viewer, browser_of):
    make_section(project, "Direktor Müller")
    make_section(project, "Direktor Schmidt")
    page = browser_of(viewer)
    page.goto(reverse("sections", args=[project.pk]))
    page.get_by_role("searchbox").press_sequentially("muller")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.reload()
    expect(page.locator("tbody mark")).to_have_text("Müller")
    page.get_by_label("Confidence from").fill("90")
    expect(page.locator(".notice.error")).to_contain_text("Confidence from")
