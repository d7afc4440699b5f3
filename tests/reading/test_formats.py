import io
import os

import pytest
from PIL import Image, ImageDraw, ImageOps

from annotation.reading import list_pages, read_pages, reader
from annotation.reading.page import Word
from annotation.text import InputError
from tests.reading.samples import (
    ENTRY,
    abbyy,
    alto,
    body,
    column,
    hocr,
    mets,
    packed,
    page_xml,
    pdf,
    read,
    saved,
    words,
)

LINES = column(ENTRY)


@pytest.mark.parametrize(
    "data",
    [
        *(alto(LINES, version=n) for n in (1, 2, 3, 4)),
        page_xml(LINES),
        page_xml(LINES, False),
        hocr(LINES),
        abbyy(LINES),
    ],
    ids=["alto 1", "alto 2", "alto 3", "alto 4", "page", "page without words", "hocr", "abbyy"],
)
def test_every_ocr_format_gives_the_same_words_boxes_and_confidences(tmp_path, data):
    [result] = read(tmp_path, "page.xml", data)
    assert body(result) == ENTRY
    assert result.page.lines[1].words[1] == Word("1904", (300, 340, 380, 370), 0.9)


@pytest.mark.parametrize(("unit", "scale"), [("mm10", 0.85), ("inch1200", 4)])
def test_boxes_keep_their_place_on_the_page_in_any_unit(tmp_path, unit, scale):
    [result] = read(tmp_path, "page.xml", alto(LINES, unit=unit, scale=scale))
    assert result.page.lines[1].words[1].box[0] / result.page.width == pytest.approx(0.15)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_windows_saves_it(tmp_path, encoding):
    assert body(read(tmp_path, "page.txt", "\r\n".join(ENTRY).encode(encoding))[0]) == ENTRY


def test_a_volume_in_one_file_is_read_page_by_page(tmp_path):
    assert list(map(body, read(tmp_path, "all.xml", alto(LINES[:2], LINES[2:])))) == [ENTRY[:2], ENTRY[2:]]


def test_a_file_is_known_by_its_content_whatever_its_name(tmp_path):
    assert body(read(tmp_path, "page.jpg", pdf(layer=ENTRY))[0]) == ENTRY


def test_a_zip_pairs_images_with_ocr_files_in_natural_order(tmp_path):
    files = {"__MACOSX/._p2.xml": b"\0", "Thumbs.db": b"\0"}
    for number in (10, 2, 1):
        files[f"alto/p{number}.xml"] = alto(column([f"Firma {number}"], top=1500))
        files[f"images/p{number}.jpg"] = saved(Image.new("L", (100 + number, 150), 255), "JPEG")
    found = [
        (*body(result), Image.open(io.BytesIO(result.image)).width) for result in read(tmp_path, "b.zip", packed(files))
    ]
    assert found == [("Firma 1", 101), ("Firma 2", 102), ("Firma 10", 110)]


@pytest.mark.parametrize("crop", [(0, 0, 1000, 1500), (30, 0, 1000, 1400), (0, 90, 950, 1500), (-40, -20, 1060, 1500)])
def test_boxes_fall_on_their_words_though_the_scan_is_another_crop_than_the_ocr_saw(tmp_path, crop):
    lines = column(ENTRY * 3) + column(ENTRY[::-1], left=1000, top=1700)
    sheet = Image.new("L", (2000, 3000))
    for _, (left, top, right, bottom) in (word for line in lines for word in words(*line)):
        for x in range(left, right, 20):
            ImageDraw.Draw(sheet).ellipse((x + 2, top + 2, x + 16, bottom - 2), outline=255, width=4)
    scan = saved(ImageOps.invert(sheet.reduce(2).crop(crop)), "PNG")
    [result] = read(tmp_path, "b.zip", packed({"1.xml": alto(lines), "1.png": scan}))
    shown = Image.open(io.BytesIO(result.image))
    ink = shown.point(lambda tone: tone < 128).getbbox()
    assert [side * 2000 / shown.width for side in ink] == pytest.approx(sheet.getbbox(), abs=15)  # a letter is 20


def test_mets_gives_the_order_and_the_printed_numbers(tmp_path):
    files = {"mets.xml": mets("ocr/b.xml", "ocr/a.xml"), "ocr/a.xml": alto(LINES[2:]), "ocr/b.xml": alto(LINES[:2])}
    found = [(result.page.number, body(result)) for result in read(tmp_path, "book.zip", packed(files))]
    assert found == [("17", ENTRY[:2]), ("18", ENTRY[2:])]


def test_a_name_from_an_old_disk_is_read_and_can_be_shown(tmp_path):
    (tmp_path / os.fsdecode(b"Gr\xfcndung.txt")).write_text("Kapital")
    [(source, result)] = read_pages(tmp_path, list_pages(tmp_path, "book").pages, "de")
    assert (source.name, body(result)) == ("Gr\ufffdndung.txt", ["Kapital"])


def test_a_fault_of_ours_on_one_page_does_not_stop_the_others(tmp_path, monkeypatch):
    def fragile(text, real=reader.plain.plain_page):
        return real(text) if text != "two" else 1 / 0

    monkeypatch.setattr(reader.plain, "plain_page", fragile)
    (path := tmp_path / "book.txt").write_text("one\ftwo\fthree")
    one, two, three = (result for _, result in read_pages(path, list_pages(path, path.name).pages, "de"))
    assert (body(one), body(three)) == (["one"], ["three"])
    assert isinstance(two, InputError)
    assert str(two).startswith("book.txt, page 2:")


def test_only_a_few_pages_are_in_hand_however_long_the_book(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "cores", lambda: 2)
    (path := tmp_path / "book.txt").write_text("\f".join(["page"] * 500))
    sources = iter(list_pages(path, path.name).pages)
    next(read_pages(path, sources, "de"))
    assert len(list(sources)) > 490
