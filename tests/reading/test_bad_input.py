import random
import re
import struct
import zlib

import pytest
from PIL import Image

from annotation.reading import limits, list_pages, ocr
from annotation.reading.page import Page
from annotation.text import InputError
from tests.reading.samples import ENTRY, abbyy, alto, body, column, hocr, mets, packed, page_xml, pdf, read, saved, scan

LINES = column(ENTRY[:3])
SMALL = scan(ENTRY[:2], size=6)


def png_that_claims(side):
    data = saved(SMALL, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def locked_zip():
    data = bytearray(packed({"1.txt": "Kapital"}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


REFUSED = {
    "empty.pdf": (b"", "empty"),
    "blank.txt": (b" " * 80, "no text"),
    "locked.pdf": (pdf(layer=ENTRY, encrypt="secret"), "encrypted"),
    "half.pdf": (pdf(layer=ENTRY)[:300], "damaged"),
    "half.jpg": (saved(SMALL, "JPEG")[:-300], "damaged"),
    "half.xml": (alto(LINES)[:-200], "damaged"),
    "half.zip": (packed({"1.txt": "Kapital"})[:-30], "damaged"),
    "locked.zip": (locked_zip(), "encrypted"),
    "nested.zip": (packed({"inner.zip": packed({"1.txt": "Kapital"})}), "ZIP inside a ZIP"),
    "letter.docx": (packed({"[Content_Types].xml": "<Types/>"}), "office document"),
    "table.zip": (packed({"cut.csv": "text\nRM 500"}), "upload it by itself"),
    "words.png": (b"not an image", "named as an image"),
    "error.pdf": (b"<!DOCTYPE html><html>404</html>", "download may have failed"),
    "huge.png": (png_that_claims(60_000), "million pixels"),
    "other.xml": (b'<?xml version="1.0"?><invoice/>', "not ALTO"),
    "mets.xml": (mets("1.xml"), "only lists other files"),
    "flat.pdf": (pdf(SMALL).replace(b"/Width 180", b"/Width 0  "), "no size"),
    "far.xml": (alto(LINES).replace(b'HPOS="100"', b'HPOS="1e999"'), "not a usable number"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, name):
    data, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(tmp_path, name, data)


@pytest.mark.parametrize(
    ("limit", "name", "data", "cause"),
    [
        ("FILES", "a.zip", packed(dict.fromkeys("abc", "text")), "more than 2 files"),
        ("PAGES", "a.txt", b"one\ftwo\fthree", "more than 2 pages"),
        ("UNPACKED_BYTES", "a.zip", packed({"a.txt": "text"}), "unpacks to more than"),
        ("XML_PAGE_BYTES", "a.xml", alto(LINES), "XML for one page"),
        ("TEXT_BYTES", "a.txt", b"text", "larger than"),
        ("LINES", "a.xml", alto(LINES), "more than 2 lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, limit, name, data, cause):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(tmp_path, name, data)


def test_a_zip_of_almost_nothing_but_zeros_is_not_unpacked(tmp_path):
    with pytest.raises(InputError, match="times its packed size"):
        read(tmp_path, "a.zip", packed({"a.tif": bytes(31 * limits.MB)}))


@pytest.mark.parametrize("padding", [0, 20_000], ids=["at once", "after a long comment"])
def test_xml_cannot_have_another_file_read(tmp_path, padding):
    (private := tmp_path / "private.txt").write_text("private")
    declared = f'<!--{" " * padding}--><!DOCTYPE PcGts [<!ENTITY x SYSTEM "{private.as_uri()}">]>'.encode()
    with pytest.raises(InputError, match=r"entities|not ALTO"):
        read(tmp_path, "page.xml", declared + page_xml(LINES).replace(b"1904", b"&x;"))


def test_mets_cannot_have_a_file_outside_its_folder_read(tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    (book := tmp_path / "book").mkdir()
    (book / "1.txt").write_text("Kapital")
    (book / "link.txt").symlink_to(private)
    (book / "mets.xml").write_bytes(mets("1.txt", "../private.txt", private, private.as_uri(), "link.txt"))
    listing = list_pages(book / "mets.xml", "mets.xml", neighbours=True)
    assert [page.name for page in listing.pages] == ["1.txt"]
    assert "4 of its 5 pages did not come with it" in listing.problems[0]


def test_names_in_a_zip_are_never_used_as_paths(tmp_path):
    assert body(read(tmp_path, "a.zip", packed({f"{tmp_path}/written.pdf": pdf(layer=ENTRY)}))[0]) == ENTRY
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


SOUND = {
    "alto.xml": alto(LINES),
    "volume.xml": alto(LINES, LINES),
    "page.xml": page_xml(LINES, order=[2, 1, 0]),
    "page.hocr": hocr(LINES),
    "abbyy.xml": abbyy(LINES[:1]),
    "page.txt": "\n".join(ENTRY).encode("utf-16"),
    "text.pdf": pdf(layer=ENTRY[:2], pageCompression=0),
    "scan.pdf": pdf(SMALL),
    "page.jpg": saved(SMALL, "JPEG"),
    "page.png": saved(SMALL, "PNG"),
    "page.jp2": saved(SMALL, "JPEG2000"),
    "pages.tif": saved(SMALL, "TIFF", save_all=True, append_images=[Image.new("1", (9, 9))], compression="tiff_lzw"),
    "book.zip": packed({"1.xml": alto(LINES), "1.png": saved(SMALL, "PNG")}),
    "mets.xml": mets("1.txt"),
}
ODD_NUMBERS = [b"0", b"-1", b"", b"nan", b"inf", b"1e30", b"9999999", b"0.001", b"1,5", "²".encode()]


def damaged(data, chance):
    at = chance.choice([chance.randrange(len(data)), chance.randrange(min(len(data), 120)), -chance.randint(1, 120)])
    numbers = list(re.finditer(rb"\d+", data))
    match chance.randrange(6):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + data[at + chance.randint(1, 40) :]
        case 2 | 3 if numbers:
            number = chance.choice(numbers)
            return data[: number.start()] + chance.choice(ODD_NUMBERS) + data[number.end() :]
    return data[:at] + chance.randbytes(1) + data[at + 1 :]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", SOUND)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, monkeypatch, name):
    monkeypatch.setattr(ocr, "recognise", lambda image, language: (Page([], *image.size), image))
    chance, refusals = random.Random(name), []
    for _ in range(60):
        data = damaged(SOUND[name], chance)
        try:
            results = read(tmp_path, name, packed({name: data, "1.txt": "a"}) if name == "mets.xml" else data)
        except InputError as error:
            refusals.append(str(error))
        else:  # what the database needs of a page
            assert all(0 <= side < 2**31 for result in results for side in (result.page.width, result.page.height))
    assert all(refusal.startswith(name) for refusal in refusals)
