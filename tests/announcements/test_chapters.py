import pytest
from msgspec import structs

from annotation.reading import list_pages, read_pages
from annotation.reading.page import Line, Page, Word
from annotation.sectioning import Rules, load_rules
from annotation.sectioning.chapters import cut_chapters, outline, prose
from annotation.sectioning.chapters_numbering import marker_of
from tests.announcements.typeset import Document

RULES = load_rules("announcements")
FILLER = (
    "报告期内，公司的陶瓷窑炉运转正常，各条生产线按照年初的安排完成了检修，产品销往沿江各省，货款回收情况良好。" * 2
)
LEAVING = "董事会近日收到副总经理岑望舒先生的辞职报告，岑望舒先生因迁居外地，申请辞去副总经理职务，此后不在公司任职。"


def plain(text, file=""):
    return [Page([Line([Word(word) for word in line.split()]) for line in text.splitlines()], file=file)]


def notice():
    document = (
        Document().put(80, 60, "证券代码：609991").put(230, 60, "证券简称：*ST青岚").put(400, 60, "公告编号：2031-007")
    )
    document.paragraph("青岚陶瓷股份有限公司", 16, True, centred=True)
    return document.paragraph("关于副总经理辞职的公告", 16, True, centred=True).paragraph(LEAVING, indent=2)


@pytest.mark.parametrize(
    ("text", "number"),
    [("第十二节 财务报告", 12), ("二十一、其他", 21), ("(十) 存货", 10), ("80、其他", 80), ("(2). 分类", 2),
     ("1.2031年计划", 1), ("2.3 Results", 3), ("XIV. Outlook", 14), ("Item 7. Risks", 7), ("注释5．存货", 5)],
)  # fmt: skip
def test_numbers_are_read(text, number):
    assert marker_of(text).number == number


@pytest.mark.parametrize(
    "text", ["1.5元的股利", "3.25%的股份", "2031年度", "12 月末", "一般风险", "1914. Capital", "10.00"]
)
def test_amounts_and_dates_are_no_numbers(text):
    assert marker_of(text) is None


def test_a_short_notice_is_one_section_with_its_issuer():
    document = (
        notice().paragraph("备查文件：").paragraph("1、辞职报告").paragraph("2、董事会决议").paragraph("特此公告。")
    )
    [entry] = cut_chapters(document.paragraph("青岚陶瓷股份有限公司董事会", 12, True).pages(), RULES)
    assert (entry.name, entry.details) == ("青岚陶瓷股份有限公司", {"stock_code": "609991", "short_name": "*ST青岚"})
    [section] = entry.sections
    assert (section.type, section.heading) == ("personnel-change", "青岚陶瓷股份有限公司关于副总经理辞职的公告")
    assert LEAVING in section.text.splitlines()


@pytest.mark.parametrize(
    "header",
    [
        "证券代码：609991 909991 证券简称：青岚陶瓷 青岚 B 股 编号：临2031-7",
        "股票代码：A 股 609991 B 股 909991 股票简称：A 股 青岚陶瓷 青岚B",
        "证券代码（A/H）：609991/991 证券简称（A/H）：青岚陶瓷",
        "H股证券代码：09991 H股证券简称：青岚股份\nA股证券代码：609991 A股证券简称：青岚陶瓷",
        "证 券 代 码 ： ６０９９９１ 证 券 简 称 ： 青 岚 陶 瓷 公 告 编 号 ： 7",
        "股票代码：609991.SH 股票名称：青岚陶瓷 临 2031-007",
        "公告编号：2031-7（临） 证券代码：609991 证券简称：青岚陶瓷",
    ],
)
def test_a_header_gives_the_a_shares_code_and_short_name(header):
    [entry] = cut_chapters(plain(f"{header}\n{LEAVING}"), RULES)
    assert entry.details == {"stock_code": "609991", "short_name": "青岚陶瓷"}


def test_a_meetings_resolutions_stay_whole_with_their_tables():
    document = Document().paragraph("第二届董事会第三次会议决议公告", 16, True, centred=True).paragraph(FILLER)
    document.paragraph("一、人事", 12, True).paragraph(LEAVING).table([["姓名", "职务"], ["岑望舒", "副总经理"]])
    [entry] = cut_chapters(document.paragraph("二、其他", 12, True).paragraph(FILLER).pages(), RULES)
    [section] = entry.sections
    assert section.type == "personnel-change"
    assert f"{LEAVING}\n姓名 职务\n岑望舒 副总经理\n二、其他" in section.text


def test_a_paragraph_runs_across_pages_without_running_heads_and_keeps_its_boxes():
    pages = (
        Document(head="青岚陶瓷年度报告").paragraph("一、经营情况", 12, True).paragraph(FILLER * 35, indent=2).pages()
    )
    [entry] = cut_chapters(pages, RULES)
    [section] = entry.sections
    assert section.text == FILLER * 35
    assert {box.page for box in section.boxes} == {0, 1, 2}
    printed = {(at, word.box): word.text for at, page in enumerate(pages) for line in page.lines for word in line.words}
    for box in section.boxes:
        assert section.text[box.start : box.end] == printed[box.page, (box.left, box.top, box.right, box.bottom)]


def test_an_annual_report_gives_its_headings_and_nothing_else(tmp_path):
    wrapped = "三、公司实际控制人、股东、关联方以及其他承诺相关方在报告期内已经履行完毕或者到期末尚未履行完毕的各项承诺"
    document, expected = Document(head="青岚陶瓷股份有限公司2031年年度报告"), []

    def heading(level, title, size=10, **options):
        expected.append((level, title))
        document.paragraph(title, size, True, **options)

    document.paragraph("青岚陶瓷股份有限公司", 22, True, centred=True).paragraph(
        "年度报告", 18, True, centred=True
    ).new_page()
    heading(1, "目录", 16, centred=True)
    document.paragraph("第一节 重要事项" + "." * 60 + "3", bold=True).paragraph(
        "第二节 财务报告 4", bold=True
    ).new_page()
    heading(1, "第一节 重要事项", 16, centred=True)
    heading(2, "一、公司信息", 12)
    document.table([["股票简称", "青岚陶瓷", "股票代码", "609991"], ["一、营业收入", "5", "二、营业成本", "4"]])
    heading(2, wrapped, 12)
    document.paragraph(FILLER).paragraph("1、不减持股份；").paragraph("2、不占用资金。").new_page()
    heading(1, "第二节 财务报告", 16, centred=True)
    heading(2, "一、审计报告", 12)
    for title in ("一、审计意见", "二、形成意见的基础", "三、其他信息"):
        heading(3, title)
        document.paragraph(FILLER)
    heading(2, "二、报表项目注释", 12)
    for number in (*range(1, 30), *range(33, 81)):
        heading(3, f"{number}、往来款项")
        document.put(470, document.y - 18, "单位：元")
        if number % 7 == 0:
            heading(4, "（1）按账龄列示")
            document.paragraph(f"1、{FILLER}").paragraph(f"2、{FILLER}")
            heading(4, "（3）期末余额较大的款项")
        document.paragraph("□ 适用 √ 不适用")
    heading(2, "三、补充资料", 12)
    path = tmp_path / "report.pdf"
    path.write_bytes(document.paragraph(FILLER).pdf())
    pages = [read.page for _, read in read_pages(path, list_pages(path, path.name).pages, "zh", images=False)]
    assert outline(pages) == expected
    [entry] = cut_chapters(pages, RULES)
    assert entry.name == "青岚陶瓷股份有限公司"
    assert entry.details == {"stock_code": "609991", "short_name": "青岚陶瓷", "file": "report"}
    assert not any("营业收入" in section.text for section in entry.sections)


def test_plain_text_has_a_tree_too_and_its_contents_page_is_skipped():
    tree = [(1, "第一章 总则"), (2, "一、背景"), (3, "（一）行业"), (4, "1.产量"), (4, "2.价格"), (3, "（二）地区"),
            (2, "二、目的"), (1, "第二章 附则")]  # fmt: skip
    text = "目录\n第一章 总则\n第二章 附则\n" + "".join(f"{title}\n情况没有变化。\n" for _, title in tree)
    assert outline(plain(text)) == tree


def test_hard_wrapped_plain_text_is_joined():
    lines = [FILLER[at : at + 30] for at in range(0, len(FILLER), 30)]
    assert prose(plain("\n".join(["一、概况", *lines, "特此公告。"]))) == f"一、概况\n{FILLER}\n特此公告。"


def test_rows_of_a_table_without_rules_are_no_headings():
    text = (
        "1、利润表 单位：元\n一、收入 1,200.00 900.00\n其中：出口 5.00 4.00\n二、利润 80.00 70.00\n2、说明\n没有调整。"
    )
    assert outline(plain(text)) == [(1, "1、利润表"), (1, "2、说明")]


def test_western_numbering():
    tree = [(1, "1 Business"), (2, "1.1 Kilns"), (3, "1.1.1 Repairs"), (2, "1.2 Markets"), (1, "2 Accounts")]
    text = (
        "The kilns ran all year and the company sold what they made in the towns along the river, " * 3 + "as before."
    )
    document = Document()
    for _, title in tree:
        document.paragraph(title, 12, True).paragraph(text).paragraph("1. Tiles were dearer.").paragraph(
            "2. Pots were not."
        )
    pages = document.pages()
    assert outline(pages) == tree
    assert prose(pages).count(text) == 5


def test_sections_are_located_by_title_by_parent_and_by_text():
    text = (
        f"一、董事离任情况\n（一）经过\n见附件。\n（二）影响\n没有影响。\n二、分红\n不分红。\n三、其他事项\n{LEAVING}"
    )
    [entry] = cut_chapters(plain(text), RULES)
    assert [(section.heading, section.type) for section in entry.sections] == [
        ("（一）经过", "personnel-change"),
        ("（二）影响", "personnel-change"),
        ("二、分红", ""),
        ("三、其他事项", "personnel-change"),
    ]


@pytest.mark.parametrize(("text", "type_id"), [("公司聘任了新的经理。", "hire"), ("公司聘任了律师。经理出席。", "")])
def test_a_star_stays_within_its_sentence(text, type_id):
    [entry] = cut_chapters(plain(text), Rules(entries="chapters", phrases={"hire": ("聘任*经理",)}))
    assert entry.sections[0].type == type_id


def test_each_file_is_an_entry_and_pages_count_on():
    [page] = notice().pages()
    entries = list(cut_chapters([structs.replace(page, file=name) for name in ("a.pdf", "b.pdf", "c.pdf")], RULES))
    assert [(entry.page, entry.sections[0].boxes[0].page) for entry in entries] == [(0, 0), (1, 1), (2, 2)]
    assert {entry.details["stock_code"] for entry in entries} == {"609991"}


def test_another_companys_code_in_the_prose_is_not_the_issuers():
    [entry] = cut_chapters(plain("青岚陶瓷股份有限公司公告\n公司购入了远浦航运（股票代码：609992）的股份。"), RULES)
    assert (entry.name, entry.details) == ("青岚陶瓷股份有限公司", {})


def test_empty_pages_give_nothing():
    assert (list(cut_chapters([Page([])], RULES)), outline([Page([])]), outline([])) == ([], [], [])
