import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.reading.layout import arrange
from annotation.reading.page import Line, Page, Word
from tests.reading.samples import alto, body, box, column, page_xml, read, words

LEFT = [f"Die linke Spalte hat hier ihre Zeile {n}" for n in "ABCDEFGH"]
RIGHT = [f"Die rechte Spalte hat da ihre Zeile {n}" for n in "ABCDEFGH"]
COLUMNS = column(LEFT) + column(RIGHT, left=1000)


def page_of(lines):
    return Page([Line([Word(*word) for word in words(*line)], box(*line)) for line in lines], 2000, 3000)


def texts(page):
    return [line.text for line in arrange(page).lines]


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.permutations(COLUMNS))
def test_columns_are_read_in_turn_whatever_the_files_order(lines):
    assert texts(page_of(lines)) == LEFT + RIGHT


def test_a_stated_order_that_jumps_between_columns_is_not_believed(tmp_path):
    across = [n for row in range(8) for n in (row, row + 8)]
    assert body(read(tmp_path, "page.xml", page_xml(COLUMNS, order=across))[0]) == LEFT + RIGHT


def test_a_stated_order_of_whole_columns_is_kept(tmp_path):
    assert body(read(tmp_path, "page.xml", page_xml(COLUMNS, order=[*range(8, 16), *range(8)]))[0]) == RIGHT + LEFT


def test_lines_that_the_ocr_ran_across_the_gutter_are_parted():
    halves = page_of(COLUMNS).lines
    rows = [Line(a.words + b.words, (*a.box[:2], *b.box[2:])) for a, b in zip(halves[:8], halves[8:], strict=True)]
    assert texts(Page(rows, 2000, 3000)) == LEFT + RIGHT


def test_a_title_across_both_columns_divides_the_page():
    title = "Zweiter Abschnitt mit den Firmen des Auslandes"
    below = column(LEFT, top=900) + column(RIGHT, left=1000, top=900)
    assert texts(page_of([*below, (title, 500, 760), *COLUMNS])) == [*LEFT, *RIGHT, title, *LEFT, *RIGHT]


def test_a_balance_sheet_is_read_row_by_row():
    labels = ["Grundstücke und Gebäude", "Maschinen und Werkzeuge", "Vorräte und halbfertige Waren", "Kasse und Bank"]
    figures = ["120 000", "85 500", "43 210", "9 870"]
    expected = " ".join(f"{label} {figure}" for label, figure in zip(labels, figures, strict=True))
    assert " ".join(texts(page_of(column(labels, top=1000) + column(figures, 1200, 1000)))) == expected


@pytest.mark.parametrize("number", [("— 462 —", 880, 2800), ("462", 1700, 150)], ids=["foot", "head"])
def test_the_running_head_stays_out_and_the_page_number_is_kept(tmp_path, number):
    [result] = read(tmp_path, "page.xml", alto([("Talheim — Tessin", 100, 150), number, *COLUMNS]))
    assert (body(result), result.page.number) == (LEFT + RIGHT, "462")


def test_a_sheets_signature_is_no_text(tmp_path):
    assert body(read(tmp_path, "page.xml", alto([*COLUMNS, ("29*", 1600, 2800)]))[0]) == LEFT + RIGHT


def test_a_year_on_the_last_line_is_no_page_number(tmp_path):
    lines = ["Das Werk wurde gegründet von Otto Brauweiler", "und hat den Betrieb aufgenommen im Jahre", "1904"]
    [result] = read(tmp_path, "page.xml", alto(column(lines, top=2700)))
    assert (body(result), result.page.number) == (lines, "")


PLACES = st.integers(-50, 3000)
WORDS = st.builds(
    Word, st.sampled_from(["12", "Kapital:", "—", "Maschinenfabriken", "第"]), st.none() | st.tuples(*[PLACES] * 4)
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.lists(WORDS, min_size=1, max_size=4), st.none() | st.tuples(*[PLACES] * 4)), max_size=14))
def test_no_word_is_lost_or_doubled_whatever_the_boxes(lines):
    arranged = arrange(Page([Line(*line) for line in lines], 2000, 3000))
    before = sorted(word.text for found, _ in lines for word in found)
    assert sorted(word.text for line in arranged.lines for word in line.words) == before
