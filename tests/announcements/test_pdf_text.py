import pypdfium2 as pdfium
import pytest

from annotation.reading.pdf_text import text_page
from tests.announcements.typeset import HEIGHT, Document


def texts(page):
    return [line.text for line in page.lines]


def test_words_have_their_boxes_at_the_scale_asked_for():
    [page] = Document().put(100, 200, "HH HH", 20).pages(scale=2)
    [line] = page.lines
    # Helvetica's H is 0.722 em wide and its space 0.278.
    assert [(word.box[0], word.box[2]) for word in line.words] == [(200, 258), (269, 327)]
    assert line.box[1] < 400 - 28 and 400 < line.box[3] < 410
    assert (page.width, page.height, line.size) == (1200, 1600, 40)


def test_a_page_without_characters_has_no_lines():
    assert Document().rule(10, 10, 300, 10).pages()[0].lines == []


def test_no_space_is_invented_in_chinese_and_a_wide_one_is_kept():
    document = Document().put(100, 100, "公司于").put(132.5, 100, "2031").put(157.3, 100, "年成立")
    document.put(100, 130, "两端对齐的一行文字", spacing=3).put(100, 160, "第一节").put(140, 160, "公司概况")
    assert texts(document.pages()[0]) == ["公司于2031年成立", "两端对齐的一行文字", "第一节 公司概况"]


def test_overprinted_text_is_read_once_and_counts_as_bold():
    document = Document()
    for shift in (0, 0.3, 0.6):
        for at, part in enumerate(("青岚", "陶瓷", "公司", "第二", "个年", "年度", "报告")):
            document.put(100 + 40 * at + shift, 100 + shift, part, 20)
    [line] = document.pages()[0].lines
    assert (line.text, line.bold) == ("青岚陶瓷公司第二个年年度报告", True)


def test_characters_set_one_by_one_in_a_font_that_is_not_embedded_are_all_read():
    document = Document()
    for at, character in enumerate("一、年年有余"):
        document.put(100 + 10 * at, 100, character)
    assert [(line.text, line.bold) for line in document.pages()[0].lines] == [("一、年年有余", False)]


def test_stroked_type_is_bold():
    [page] = Document().put(100, 100, "重要事项", bold=True).put(100, 130, "普通文字").pages()
    assert [line.bold for line in page.lines] == [True, False]


@pytest.mark.parametrize("row_by_row", [True, False])
def test_lines_stop_at_a_narrow_gutter(row_by_row):
    text = "the mill at Orvane spins wool 0"  # 137 points wide
    places = [(x, 100 + 12 * row) for x in (100, 245) for row in range(8)]
    document = Document()
    for x, y in sorted(places, key=lambda place: place[1]) if row_by_row else places:
        document.put(x, y, text)
    assert texts(document.pages()[0]) == [text] * 16


def test_a_figure_stays_on_the_line_of_its_label():
    document = Document()
    for row in range(8):
        document.put(100, 100 + 12 * row, "Buildings and machinery").put(400, 100 + 12 * row, f"{row},500")
    assert texts(document.pages()[0]) == [f"Buildings and machinery {row},500" for row in range(8)]


@pytest.mark.parametrize("stated", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
def test_a_turned_page_is_read_upright_with_boxes_on_the_rendered_ink(stated, drawn):
    document = Document()
    document.canvas.translate(250, 300)
    document.canvas.rotate(drawn)
    document.put(0, HEIGHT, "Orvane Mills", 20).put(0, HEIGHT + 30, "Second line", 20)
    source = pdfium.PdfDocument(document.pdf())[0]
    source.set_cropbox(20, 30, 590, 780)
    source.set_rotation(stated)
    page = text_page(source, 1)
    assert texts(page) == ["Orvane Mills", "Second line"]
    ink = source.render().to_pil().convert("L").point(lambda grey: 255 - grey).getbbox()
    assert (*page.lines[0].box[:3], page.lines[1].box[3]) == pytest.approx(ink, abs=5)


def test_watermarks_and_text_off_the_page_are_left_out_and_a_margin_stamp_is_a_mark():
    document = Document().put(100, 100, "The text of the page itself").put(700, 100, "beyond the edge")
    document.canvas.rotate(45)
    document.put(300, HEIGHT, "DRAFT", 60)
    document.canvas.rotate(45)
    document.put(300, HEIGHT + 30, "Library")
    [page] = document.pages()
    assert [(line.text, line.role) for line in page.lines] == [
        ("The text of the page itself", "body"),
        ("Library", "mark"),
    ]
    assert page.lines[1].box == pytest.approx((21, 469, 31, 500), abs=2)


def test_a_ruled_table_gives_cells_apart_from_prose():
    rows = [["项目", "本年", "上年"], ["存货", "1,200.50", "980.00"]]
    [page] = Document().paragraph("情况如下：").table(rows).paragraph("表后的文字。").pages()
    assert [table.rows for table in page.tables] == [rows]
    assert [line.role for line in page.lines] == ["body", "table", "table", "body"]


def test_merged_cells_and_open_sides():
    document = Document().rule(100, 100, 400, 100).rule(200, 120, 400, 120).rule(100, 140, 400, 140)
    document.rule(100, 160, 400, 160).rule(200, 100, 200, 160).rule(300, 120, 300, 160)
    for x, y, text in [(105, 128, "Item"), (285, 114, "Amount"), (205, 134, "Gross"), (305, 134, "Net")]:
        document.put(x, y, text)
    document.put(105, 154, "Wool").put(305, 154, "7")
    assert document.pages()[0].tables[0].rows == [["Item", "Amount", ""], ["", "Gross", "Net"], ["Wool", "", "7"]]


@pytest.mark.parametrize(
    ("first", "second", "cell"),
    [
        ("1,234,5", "67.89", "1,234,567.89"),
        ("1,234,567.", "89", "1,234,567.89"),
        ("1,200", "300", "1,200 300"),
        ("12", "3", "12 3"),
        ("应收", "账款", "应收账款"),
        ("Raw", "wool", "Raw wool"),
    ],
)
def test_lines_of_a_cell_are_joined_but_two_figures_never_become_one(first, second, cell):
    document = Document().put(105, 115, first).put(105, 130, second).put(205, 115, "x")
    for x in (100, 200, 300):  # thin filled rectangles, as word processors draw rules
        document.canvas.rect(x, HEIGHT - 140, 0.5, 40, stroke=0, fill=1)
    for y in (100, 140):
        document.canvas.rect(100, HEIGHT - y, 200, 0.5, stroke=0, fill=1)
    assert document.pages()[0].tables[0].rows == [[cell, "x"]]


def test_a_frame_with_a_column_rule_is_no_table():
    document = Document().put(60, 100, "Left column").put(310, 100, "Right column").rule(300, 50, 300, 750)
    document.canvas.rect(50, 50, 500, 700)
    [page] = document.pages()
    assert (page.tables, {line.role for line in page.lines}) == ([], {"body"})
