"""Tesseract on invented print. This shows that each remedy works, not how accurate reading is."""

import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from annotation.reading import ocr, ocr_problem, tesseract
from annotation.reading.files import Unreadable
from annotation.reading.layout import arrange
from annotation.reading.mending import mend
from annotation.reading.page import Line, Page, Word, enclosing
from annotation.reading.plain import plain_page
from annotation.reading.prepare import Prepared
from annotation.reading.second_look import vote
from annotation.reading.text_layer import is_garbled
from tests.reading.samples import ENTRY, body, pdf, read, saved, scan


def browned():
    shade = np.linspace(0.55, 0.9, scan().width)[None, :, None] * [1, 0.9, 0.7]
    return Image.fromarray((np.asarray(scan(ink=70))[:, :, None] * shade).astype(np.uint8))


def beside_the_facing_page():
    page = Image.new("L", (1000, scan().height), 255)
    page.paste(scan(), (0, 0))
    page.paste(scan().crop((80, 0, 130, page.height)), (950, 0))
    return page


TROUBLES = {
    "small": lambda: scan(size=13),
    "skewed": lambda: scan().rotate(4, Image.Resampling.BICUBIC, expand=True, fillcolor=255),
    "on its side": lambda: scan().rotate(90, expand=True),
    "upside down": lambda: scan().rotate(180),
    "browned": browned,
    "black border": lambda: ImageOps.expand(scan(), 70, 0),
    "negative": lambda: scan(paper=20, ink=230),
    "facing page": beside_the_facing_page,
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_poor_scan_is_read_with_boxes_that_fit_the_image_shown(tmp_path, trouble):
    [result] = read(tmp_path, "page.png", saved(TROUBLES[trouble](), "PNG"))
    assert body(result) == ENTRY
    year = result.page.lines[1].words[1]
    assert 0.5 < year.confidence <= 1
    shown = Image.open(io.BytesIO(result.image)).convert("L").resize((result.page.width, result.page.height))
    left, top, _, bottom = year.box
    word, gap = (np.asarray(shown.crop(box)).std() for box in (year.box, (left - 9, top, left - 3, bottom)))
    assert word > 3 * gap


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "CMYK"), ("JPEG2000", "L"), ("PNG", "RGBA"), ("TIFF", "I;16")])
def test_each_kind_of_image_is_read(tmp_path, kind, mode):
    image = scan(ENTRY[1:2], ink=30)
    image = Image.fromarray(np.asarray(image).astype(np.uint16) * 257) if mode == "I;16" else image.convert(mode)
    assert body(read(tmp_path, "page", saved(image, kind))[0]) == ENTRY[1:2]


def test_each_frame_of_a_tiff_is_a_page_and_a_blank_one_has_no_text(tmp_path):
    frames = [scan(ENTRY[1:2]), scan([]), scan(ENTRY[2:3])]
    data = saved(frames[0], "TIFF", save_all=True, append_images=frames[1:])
    assert list(map(body, read(tmp_path, "book.tif", data))) == [ENTRY[1:2], [], ENTRY[2:3]]


def test_french_keeps_its_accents(tmp_path):
    lines = ["Société anonyme constituée en 1921.", "Capital porté à 500.000 francs."]
    assert body(read(tmp_path, "page.png", saved(scan(lines), "PNG"), "fr")[0]) == lines


def test_an_underline_does_not_spoil_the_words_on_it(tmp_path):
    ImageDraw.Draw(image := scan()).line((80, 180, 760, 180), 0, 2)
    assert body(read(tmp_path, "page.png", saved(image, "PNG"))[0]) == ENTRY


OLD_LAYER = [line.replace("Pumpen", "Pnmpen") for line in ENTRY]
GARBAGE = ["T^lh€im~r P|imp<nw ,. ;; U{erw«g", "Gr\\in^ung l9O4 a|s oFFeNe H^nd~ls", "D^s W~rk b|ut i ' l . Pnmp<n"] * 2


@pytest.mark.parametrize(
    ("layer", "fresh", "expected"),
    [
        pytest.param(OLD_LAYER, False, OLD_LAYER, id="a fair layer is used"),
        pytest.param(OLD_LAYER, True, ENTRY, id="unless asked"),
        pytest.param(GARBAGE, False, ENTRY, id="garbage is not"),
        pytest.param(OLD_LAYER[:2], False, ENTRY, id="nor one that covers part of the print"),
        pytest.param([], False, ENTRY, id="none"),
    ],
)
def test_a_scanned_pdf_is_read_afresh_when_that_is_needed(tmp_path, layer, fresh, expected):
    assert body(read(tmp_path, "scan.pdf", pdf(scan(), layer), fresh_ocr=fresh)[0]) == expected


def test_a_pdf_page_whose_text_lies_on_its_side_is_shown_upright_under_its_boxes(tmp_path):
    data = pdf(layer=ENTRY).replace(b"/Rotate 0 ", b"/Rotate 90")
    assert b"/Rotate 90" in data
    [result] = read(tmp_path, "turned.pdf", data)
    shown = Image.open(io.BytesIO(result.image))
    assert body(result) == ENTRY
    assert shown.width / shown.height == pytest.approx(result.page.width / result.page.height, 0.01)
    assert shown.width > shown.height


def test_pdf_text_needs_no_tesseract(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(ocr, "recognise", None)
    assert body(read(tmp_path, "text.pdf", pdf(layer=ENTRY))[0]) == ENTRY
    assert "apt install tesseract-ocr tesseract-ocr-frk" in ocr_problem("de-fraktur")


def readings(*texts):
    return [Page([Line([Word(text, None, 0.9)])]) for text in texts]


def test_a_number_that_is_read_the_same_each_time_keeps_its_confidence():
    assert vote(Word("1885.", None, 0.8), readings("1885", "1885,", "1885.")) == Word("1885.", None, 0.8)


def test_a_number_that_is_outvoted_is_changed_and_stays_doubtful():
    assert vote(Word("1385.", None, 0.8), readings("1885", "1885,", "1885.")) == Word("1885.", None, 0.5)


def test_a_digit_too_many_is_voted_away():
    assert vote(Word("$11,5388", None, 0.7), readings("11,588", "11,533", "11,533")).text == "$11,533"


@pytest.mark.parametrize("fault", ["clipped", "split", "skipped"])
def test_a_line_that_tesseract_spoiled_is_read_again_whole(fault):
    prepared = Prepared(scan(), 20, 0)
    [page] = tesseract.run([prepared.image], "deu", tesseract.WHOLE_PAGE)
    words = page.lines.pop(3).words
    pieces = {"clipped": [words[3:]], "split": [words[2:], words[:2]], "skipped": []}[fault]
    page.lines += [Line(piece, enclosing(word.box for word in piece)) for piece in pieces]
    mend(page, prepared, "deu")
    assert [line.text for line in arrange(page).lines] == ENTRY


def test_a_tesseract_that_dies_costs_one_page_and_none_outlives_its_thread():
    if tesseract._version() < tesseract.STREAMS_SINCE:
        pytest.skip("this Tesseract is started for each page")

    def work():
        lines = [scan(ENTRY[number : number + 1]).crop((70, 100, 840, 150)) for number in (1, 3)]
        tesseract.read_lines(lines, "deu")
        tesseract._line_readers.deu.process.kill()
        with pytest.raises(Unreadable, match="stopped before the end"):
            tesseract.read_lines(lines, "deu")
        return [page.lines[0].text for page in tesseract.read_lines(lines, "deu")], tesseract._line_readers.deu.process

    with ThreadPoolExecutor(1) as pool:
        texts, process = pool.submit(work).result()
    assert texts == [ENTRY[1], ENTRY[3]]
    assert process.returncode is not None


def test_columns_with_a_narrow_gutter_are_not_mended_into_one():
    left, right = (scan([line] * 6).crop((84, 0, 690, 460)) for line in (ENTRY[2], ENTRY[4]))
    image = Image.new("L", (1400, 460), 255)
    halves = []
    for half, x in ((left, 50), (right, 50 + left.width + 10)):
        alone = Image.new("L", image.size, 255)
        for sheet in (image, alone):
            sheet.paste(half, (x, 0))
        halves.append(alone)
    page, other = tesseract.run(halves, "deu", tesseract.ONE_BLOCK)
    page.lines += other.lines
    assert other.lines[0].box[0] - page.lines[0].box[2] < 30
    mend(page, Prepared(image, 20, 0), "deu")
    assert len(page.lines) == 12


@pytest.mark.parametrize(
    ("lines", "garbled"),
    [(OLD_LAYER, False), (GARBAGE, True), (["Die Firma ift in ber Stabt unb bie Werke finb oon bem Sohn"], True)],
)
def test_garbled_text_is_told_from_text_with_a_few_slips(lines, garbled):
    assert is_garbled(plain_page("\n".join(lines)), from_ocr=True) == garbled
