"""Draws the two invented yearbooks of the demo, as ZIP files of page images and PAGE XML.

python scripts/demo/make.py
"""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree
from lxml.builder import ElementMaker
from PIL import Image, ImageDraw
from typeset import FOOT, HEIGHT, MARGIN, TOP, WIDTH, Compositor, Region, Style, Word, centred, placed, words_of

HERE = Path(__file__).parent
TARGET = HERE.parents[1] / "workbench" / "demo"
PAPER, INK, SHADES = (247, 241, 226), (38, 32, 28), 8
NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
XML = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})

# Preset → running head, first page number, style.
BOOKS = {
    "desfosses": (
        "Annuaire imaginaire 1962 — sociétés, personnes et chiffres inventés",
        101,
        Style(columns=1, size=26, title_size=34, pitch=33, paragraph_gap=12, page_per_entry=True),
    ),
    "handbuch": (
        "Erfundenes Handbuch 1937 — Firmen, Personen und Zahlen sind erfunden",
        41,
        Style(columns=2, size=21, title_size=25, pitch=26, paragraph_gap=2, page_per_entry=False),
    ),
}

Box = tuple[float, float, float, float]


def furniture(head: str, number: int) -> list[Region]:
    baseline = TOP - 52
    figure = words_of(str(number), "Regular", 22)
    left = WIDTH - MARGIN - figure[0].width if number % 2 else MARGIN
    return [
        Region("header", [(baseline, centred(head, "Italic", 21))]),
        Region("page-number", [(baseline, placed(figure, left))]),
    ]


def picture(regions: list[Region], style: Style) -> bytes:
    inked = Image.new("L", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(inked)
    for region in regions:
        for baseline, words in region.lines:
            for word in words:
                pen.text((word.left, baseline), word.printed, 255, word.font, anchor="ls")
    pen.line([(MARGIN, TOP - 36), (WIDTH - MARGIN, TOP - 36)], 255, 2)
    pen.line([(MARGIN, TOP - 31), (WIDTH - MARGIN, TOP - 31)], 200)
    if style.columns == 2:
        pen.line([(WIDTH / 2, TOP), (WIDTH / 2, FOOT)], 160)
    # A few shades keep the files small; the curve thickens hairlines as ink does on paper.
    page = inked.point(lambda value: round((value / 255) ** 0.7 * (SHADES - 1)))
    page.putpalette([a + (b - a) * n // (SHADES - 1) for n in range(SHADES) for a, b in zip(PAPER, INK, strict=True)])
    stream = io.BytesIO()
    page.save(stream, "PNG", optimize=True, bits=4)
    return stream.getvalue()


def box_of(word: Word, baseline: int) -> Box:
    return word.left, baseline - 0.8 * word.font.size, word.left + word.width, baseline + 0.25 * word.font.size


def outline(boxes: list[Box]) -> etree._Element:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left, top, right, bottom = map(round, (min(lefts), min(tops), max(rights), max(bottoms)))
    return XML.Coords(points=f"{left},{top} {right},{top} {right},{bottom} {left},{bottom}")


def line_xml(name: str, baseline: int, words: list[Word]) -> etree._Element:
    line = XML.TextLine(outline([box_of(word, baseline) for word in words]), id=name)
    for number, word in enumerate(words):
        reading = XML.TextEquiv(XML.Unicode(word.read), conf="0.97" if word.read == word.printed else "0.45")
        line.append(XML.Word(outline([box_of(word, baseline)]), reading, id=f"{name}w{number}"))
    line.append(XML.TextEquiv(XML.Unicode(" ".join(word.read for word in words))))
    return line


def page_xml(regions: list[Region], image_name: str) -> bytes:
    order = [XML.RegionRefIndexed(index=str(n), regionRef=f"r{n}") for n in range(len(regions))]
    page = XML.Page(
        XML.ReadingOrder(XML.OrderedGroup(*order, id="order")),
        imageFilename=image_name,
        imageWidth=str(WIDTH),
        imageHeight=str(HEIGHT),
    )
    for number, region in enumerate(regions):
        boxes = [box_of(word, baseline) for baseline, words in region.lines for word in words]
        lines = [line_xml(f"r{number}l{n}", *line) for n, line in enumerate(region.lines)]
        page.append(XML.TextRegion(outline(boxes), *lines, id=f"r{number}", type=region.type))
    # The format demands both dates. A fixed one gives the same files at every run.
    dates = XML.Created("2000-01-01T00:00:00"), XML.LastChange("2000-01-01T00:00:00")
    metadata = XML.Metadata(XML.Creator("Yearbook Workbench demo (invented)"), *dates)
    return etree.tostring(XML.PcGts(metadata, page), xml_declaration=True, encoding="UTF-8")


def main() -> None:
    for preset, (head, first, style) in BOOKS.items():
        pages = Compositor(style).compose((HERE / f"{preset}.txt").read_text(encoding="utf-8"))
        with ZipFile(TARGET / f"{preset}.zip", "w") as archive:
            for number, body in enumerate(pages, first):
                regions = [*furniture(head, number), *body]
                archive.writestr(ZipInfo(f"{number}.png"), picture(regions, style))
                archive.writestr(ZipInfo(f"{number}.xml"), page_xml(regions, f"{number}.png"), ZIP_DEFLATED)
        print(f"{preset}.zip: {len(pages)} pages")


if __name__ == "__main__":
    main()
