import csv
import io
import json
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.models import Dataset
from annotation.services.jobs import run_pending
from annotation.services.projects import create_project
from tests.announcements.typeset import Document

FIRST = (
    Document()
    .paragraph("证券代码：009991 证券简称：青岚陶瓷 公告编号：2020-031")
    .paragraph("青岚陶瓷股份有限公司", 16, True, centred=True)
    .paragraph("关于总经理辞职及聘任总经理的公告", 16, True, centred=True)
    .paragraph("本公司及董事会全体成员保证信息披露的内容真实、准确、完整。", indent=2)
    .paragraph("一、总经理辞职情况", 12, True)
    .paragraph(
        "公司董事会于近日收到董事、总经理韩景舟先生的书面辞职报告。韩景舟先生因工作调整，申请辞去公司总经理职务，"
        "辞职后仍担任公司董事。",
        indent=2,
    )
    .paragraph("二、聘任总经理情况", 12, True)
    .paragraph("经董事长沈伯安先生提名，董事会同意聘任欧阳晚晴女士为公司总经理。", indent=2)
    .paragraph("特此公告。", indent=2)
    .pdf()
)
SECOND = (
    "证券代码：009991 证券简称：青岚陶瓷\n青岚陶瓷股份有限公司关于监事辞职的公告\n监事陆远先生因退休辞去监事职务。\n"
)
FIELDS = ["离职高管姓名", "离职高管性别", "离职高管职务", "离职原因", "继任者姓名", "继任者性别", "继任者职务"]


def notice(*values):
    return {"证券代码": "009991", "证券简称": "青岚陶瓷", "人事变动": [dict(zip(FIELDS, values, strict=True))]}


CCKS = {
    "1-总经理": notice("韩景舟", "先生", "总经理", "工作调整", "欧阳晚晴", "女士", "总经理"),
    "2-监事": notice("陆远", "先生", "监事", "退休", "", "", ""),
}
FACTS = {
    "stock_code": "009991",
    "short_name": "青岚陶瓷",
    "leaver-post": "监事",
    "reason": "退休",
    "flags": "unreviewed",
}


def facts_on(name, text):
    triples = list(csv.DictReader(io.StringIO(text)))
    [record] = [row["object"] for row in triples if (row["key"], row["value"]) == ("leaver-name", name)]
    return {row["key"]: row["value"] for row in triples if row["object"] == record}


@pytest.fixture
def archive(tmp_path):
    with ZipFile(tmp_path / "notices.zip", "w") as written:
        written.writestr("2020/1-总经理.pdf", FIRST)
        written.writestr("2020/2-监事.txt", SECOND)
    return tmp_path / "notices.zip"


def extract(format_name, *files, preset="announcements"):
    out = io.StringIO()
    call_command("extract", *map(str, files), preset=preset, format=format_name, stdout=out)
    return out.getvalue()


def test_extract_gives_ccks_json_with_a_successor_from_a_later_chapter(archive):
    assert json.loads(extract("ccks", archive)) == CCKS


def test_extract_gives_triples_and_rows_with_the_issuer(archive):
    assert (
        facts_on("陆远", extract("triples", archive)).items() >= (FACTS | {"company": "青岚陶瓷股份有限公司"}).items()
    )
    rows = csv.DictReader(io.StringIO(extract("csv", archive)))
    assert [(row["stock_code"], row["short_name"], row["leaver_name"], row["successor_name"]) for row in rows] == [
        ("009991", "青岚陶瓷", "韩景舟", "欧阳晚晴"),
        ("009991", "青岚陶瓷", "陆远", ""),
    ]


def test_traditional_characters_are_read_and_given_as_printed(tmp_path):
    (tmp_path / "公告.txt").write_text(
        "證券代碼：009991 證券簡稱：青嵐陶瓷\n關於監事辭職的公告\n監事陸遠先生因工作調動辭去監事職務。", "utf-8"
    )
    expected = notice("陸遠", "先生", "監事", "工作調動", "", "", "") | {"证券简称": "青嵐陶瓷"}
    assert json.loads(extract("ccks", tmp_path / "公告.txt")) == {"公告": expected}


def test_two_notices_of_one_file_name_are_both_kept(tmp_path):
    (tmp_path / "公告.txt").write_text(SECOND, "utf-8")
    (tmp_path / "公告.pdf").write_bytes(FIRST)
    found = json.loads(extract("ccks", tmp_path / "公告.pdf", tmp_path / "公告.txt"))
    assert found == {"公告": CCKS["1-总经理"], "公告 (2)": CCKS["2-监事"]}


def test_ccks_json_of_a_yearbook_is_refused(archive):
    with pytest.raises(CommandError, match="personnel changes only"):
        extract("ccks", archive, preset="handbuch")


def test_uploaded_notices_are_downloaded_and_frozen_as_ccks_json_and_triples(archive, admin, outsider, client_of):
    project, client = create_project("公告", "announcements", admin), client_of(admin)
    files = [SimpleUploadedFile(archive.name, archive.read_bytes())]
    client.post(f"/projects/{project.pk}/documents/", {"files": files, "title": "公告", "year": 2020, "language": "zh"})
    run_pending()
    address, unreviewed = f"/projects/{project.pk}/records.csv?layout=", "status=queued&status=waiting"
    assert 'value="ccks"' in client.get(f"/projects/{project.pk}/datasets/").text
    assert json.loads(client.get(f"{address}ccks").getvalue()) == {}
    assert json.loads(client.get(f"{address}ccks&{unreviewed}").getvalue()) == CCKS
    assert facts_on("陆远", client.get(f"{address}triples&{unreviewed}").getvalue().decode()).items() >= FACTS.items()
    assert client_of(outsider).get(f"{address}ccks").status_code == 404

    client.post(f"/projects/{project.pk}/datasets/new/?{unreviewed}", {"name": "v1"})
    run_pending()
    dataset = f"/datasets/{Dataset.objects.get().pk}/"
    assert "CCKS 2019 JSON" in client.get(dataset).text
    assert json.loads(client.get(f"{dataset}files/ccks/").getvalue()) == CCKS
    package = ZipFile(io.BytesIO(client.get(f"{dataset}files/package/").getvalue()))
    assert facts_on("陆远", package.read("triples.csv").decode()).items() >= FACTS.items()


def test_a_yearbook_project_is_offered_no_ccks_json(project, admin, client_of):
    assert "CCKS" not in client_of(admin).get(f"/projects/{project.pk}/datasets/").text
