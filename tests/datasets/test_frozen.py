import hashlib
import io
import json
from decimal import Decimal
from zipfile import ZipFile

import pandas as pd
import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from annotation.formats.datasets import spool, workbook
from annotation.models import Audit, Dataset, Entry, Job, Section, State
from annotation.services.jobs import run_pending
from annotation.services.revisions import save_revision
from annotation.text import tagged
from tests.factories import make_section, suggested_section, verified_section

CAPITAL = (
    "{[3 millions|last-amount] de [NF|currency]}. {[A l'origine|ini-date], [640.000,25|ini-amount] [fr|currency].} "
    "Porté {en [mars 1958|chg-date] à [300 millions|chg-amount]}."
)
FOUNDING = "{[Société anonyme|ini-status], constituée le [28 mars 1956|ini-startdate]}."
AWKWARD = '=1+1; "Müller" 股份,\n<r>x</r>'
HUGE = "12345678901234567891"


@pytest.fixture
def client(admin, client_of):
    return client_of(admin)


@pytest.fixture
def freeze(project, client):
    def frozen(name="v1", query=""):
        client.post(f"/projects/{project.pk}/datasets/new/?{query}", {"name": name})
        run_pending()
        assert not Job.objects.filter(state=Job.State.FAILED).values_list("error")
        return lambda kind: client.get(f"/datasets/{Dataset.objects.get(name=name).pk}/files/{kind}/").getvalue()

    return frozen


@pytest.fixture
def capital(project, historian):
    section = verified_section(project, CAPITAL, historian, page_number="722")
    verified_section(project, FOUNDING, historian, type="constitution", entry=section.entry)
    Entry.objects.filter(sections=None).delete()
    return section


def member(archive, name):
    return io.BytesIO(ZipFile(io.BytesIO(archive)).read(name))


READERS = {
    "package": lambda data, table: pd.read_csv(member(data, f"{table}.csv")),
    "excel-csv": lambda data, table: pd.read_csv(member(data, f"{table}.csv"), sep=";", decimal=","),
    "xlsx": lambda data, table: pd.read_excel(io.BytesIO(data), table),
    "stata": lambda data, table: pd.read_stata(member(data, f"{table}.dta")),
    "parquet": lambda data, table: pd.read_parquet(member(data, f"{table}.parquet")),
}


def table(download, name):
    return pd.read_csv(member(download("package"), f"{name}.csv"), dtype=str, keep_default_na=False)


def test_pandas_reads_the_same_figures_from_every_format(capital, freeze, monkeypatch):
    monkeypatch.setattr(spool, "LOT", 3)
    download = freeze()
    for kind, read in READERS.items():
        data = download(kind)
        panel = read(data, "panel")
        assert list(panel.year) == list(range(1956, 1963)), kind
        assert list(map(float, panel.capital)) == [640000.25] * 2 + [300e6] * 4 + [3e6], kind
        assert list(map(float, panel.capital_restated)) == [6400.0025] * 2 + [3e6] * 5, kind
        [first] = read(data, "capital_initial").itertuples()
        assert (first.ini_date_printed, first.ini_date, first.ini_date_year) == ("A l'origine", "1956-03-28", 1956)
        assert (first.inferred.split("; ")[0], int(first.page), first.author) == ("ini_date", 722, "hugo"), kind
        assert read(data, "capital_shares").empty


def test_text_stays_text_and_a_huge_amount_stays_exact(project, historian, freeze):
    verified_section(project, f"{{[{HUGE}|last-amount]}}", historian, company=AWKWARD)
    verified_section(project, "{[5|last-amount]}", historian, company="é" * 300)
    download = freeze()
    found = {kind: READERS[kind](download(kind), "capital_present") for kind in ("stata", "parquet", "excel-csv")}
    assert list(found["stata"].company) == list(found["parquet"].company) == [AWKWARD, "é" * 300]
    assert found["excel-csv"].company[0] == table(download, "capital_present").company[0] == "'" + AWKWARD
    assert [frame.last_amount[0] for frame in found.values()] == [HUGE, Decimal(HUGE), "'" + HUGE]
    assert table(download, "capital_present").last_amount[0] == HUGE
    sheets = load_workbook(io.BytesIO(download("xlsx")))
    assert "f" not in {cell.data_type for sheet in sheets for row in sheet.rows for cell in row}
    assert {AWKWARD, HUGE} <= {cell.value for cell in sheets["capital_present"][2]}


def test_characters_that_xml_cannot_hold_are_written_as_excel_spells_them(project, historian, freeze):
    verified_section(project, "{[5|last-amount]}", historian, company=" A & B\x0c_x0041_")
    sheet = member(freeze()("xlsx"), "xl/worksheets/sheet2.xml").read().decode()
    assert '<t xml:space="preserve"> A &amp; B_x000C__x005F_x0041_</t>' in sheet


def test_excel_is_kept_from_turning_a_month_into_a_day(capital, freeze):
    [change] = READERS["excel-csv"](freeze()("excel-csv"), "capital_change").itertuples()
    assert (change.chg_date_printed, change.chg_date, change.chg_date_year) == ("'mars 1958", "'1958-03", 1958)


def test_a_table_longer_than_a_sheet_goes_on_in_the_next(capital, freeze, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 5)
    data = freeze()("xlsx")
    assert [list(READERS["xlsx"](data, sheet).year)[-1] for sheet in ("panel", "panel 2")] == [1960, 1962]
    assert "triples are too many" in READERS["xlsx"](data, "datasheet").iloc[-1, 0]


def test_the_package_is_valid_frictionless_and_its_codebook_names_every_column(capital, freeze, tmp_path):
    from frictionless import validate

    download = freeze("Thèse 2027")
    ZipFile(io.BytesIO(download("package"))).extractall(tmp_path)
    report = validate(str(tmp_path / "datapackage.json"))
    assert report.valid, report.flatten(["message"])
    described = set(table(download, "codebook")[["table", "name"]].itertuples(index=False))
    for resource in json.loads((tmp_path / "datapackage.json").read_text())["resources"]:
        if resource["format"] == "csv" and resource["name"] != "codebook":
            assert {(resource["name"], name) for name in pd.read_csv(tmp_path / resource["path"])} <= described


def test_a_dataset_downloads_the_same_after_corrections_and_cannot_be_replaced(capital, historian, freeze, client):
    download = freeze()
    before = {kind: download(kind) for kind in READERS}
    save_revision(capital, historian, tagged("{[4 millions|last-amount]}"), 1)
    dataset = Dataset.objects.get()
    assert "Choose another name" in client.post(f"/projects/{dataset.project_id}/datasets/new/", {"name": "v1"}).text
    for action in ("retry", "discard"):
        client.post(f"/datasets/{dataset.pk}/{action}/")
    assert list(table(freeze("v2"), "capital_present").last_amount) == ["4000000"]
    assert {kind: download(kind) for kind in READERS} == before
    assert hashlib.sha256(before["stata"]).hexdigest() in client.get(f"/datasets/{dataset.pk}/").text


def test_panel_cells_and_triples_cite_records_whose_links_work(capital, freeze, viewer, client_of):
    download = freeze()
    [change] = table(download, "capital_change").itertuples()
    assert table(download, "panel").set_index("year").records["1959"] == change.record_id
    triples = table(download, "triples")
    facts = dict(triples[triples.object == change.record_id][["key", "value"]].values)
    assert (facts["chg-amount"], facts["chg-date"], facts["company"]) == (
        "300000000",
        "1958-03",
        f"c{change.company_id}",
    )
    assert "300 millions" in client_of(viewer).get(change.scan, follow=True).text
    capital.document.pages.create(index=3, name="722.txt", source={})
    Section.objects.filter(pk=capital.pk).update(page=3, retired=True)
    scan = client_of(viewer).get(change.scan, follow=True)
    assert (scan.status_code, scan.context["page"].index) == (200, 3)


def test_a_document_that_a_dataset_cites_is_kept(project, freeze, client):
    section = suggested_section(project, CAPITAL, state=State.ACCEPTED)
    freeze()
    assert "A frozen dataset links" in client.post(f"/documents/{section.document_id}/delete/", follow=True).text


def test_companies_tell_apart_not_printed_not_found_and_not_reviewed(project, historian, capital, freeze):
    suggested_section(project, "Constituée jadis.", type="constitution", state=State.ACCEPTED, company="Machine")
    suggested_section(project, FOUNDING, type="constitution", company="Queued")
    verified_section(project, "Constituée jadis.", historian, type="constitution", company="Person")
    make_section(project, "x", company="Tissages S.A.")
    assert table(freeze(), "companies")[
        ["name", "legal_form", "legal_form_state", "capital_state"]
    ].values.tolist() == [
        ["Forges de Valbrune", "Société anonyme", "found", "found"],
        ["Machine", "", "not found", "not printed"],
        ["Queued", "", "not reviewed", "not printed"],
        ["Person", "", "not printed", "not printed"],
        ["Tissages S.A.", "S.A.", "found", "not reviewed"],
    ]


def test_the_datasheet_gives_counts_what_is_left_out_and_the_audited_error_rate(project, capital, freeze):
    project.types.update(audit_share=0)
    for right in (True, True, True, False):
        section = suggested_section(project, CAPITAL, state=State.ACCEPTED)
        Audit.objects.create(section=section, suggestion=section.suggestion, right=right)
    suggested_section(project, CAPITAL)
    sheet = member(freeze()("package"), "datasheet.md").read().decode()
    assert "capital, accepted: 4" in sheet
    assert "Queued for correction: 1" in sheet
    assert "25.0% (1 of 4 audited sections; 95% interval 4.6% to 69.9%)" in sheet
    assert "constitution (accepted from a confidence of 0.9): not measured" in sheet
    assert "unreviewed sections" in member(freeze("all", "status=queued")("stata"), "datasheet.md").read().decode()


def test_an_empty_dataset_is_refused_and_only_admins_freeze(project, client, historian, client_of):
    address = f"/projects/{project.pk}/datasets/new/"
    assert "would be empty" in client.post(address, {"name": "v1"}).text
    assert client_of(historian).post(address, {"name": "v1"}).status_code == 403


def test_a_dataset_is_chosen_frozen_and_downloaded_in_the_browser(project, admin, capital, browser_of):
    suggested_section(project, CAPITAL, company="Queued")
    page = browser_of(admin)
    page.goto(f"/projects/{project.pk}/datasets/")
    page.get_by_label("Queued (unreviewed)").check()
    expect(page.get_by_text("1 section is neither verified nor accepted")).to_be_visible()
    page.get_by_role("button", name="Freeze as a dataset").click()
    page.get_by_label("Name of this version").fill("First")
    page.get_by_role("button", name="Freeze").click()
    expect(page.get_by_text("Writing the files")).to_be_visible()
    run_pending()
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel workbook").click()
    present = READERS["xlsx"](download.value.path().read_bytes(), "capital_present")
    assert list(present.status) == ["verified", "queued"]
