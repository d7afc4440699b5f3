"""Invented pages, in each of the forms that archives deliver."""

import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import reportlab
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from annotation.reading import list_pages, read_pages
from annotation.text import InputError

FONT = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
ENTRY = [
    "Talheimer Pumpenwerk, Uferweg 3.",
    "Gründung: 1904 als offene Handelsgesellschaft.",
    "Das Werk baut Pumpen und Gebläse aller Art.",
    "Kapital: RM 80 000 in Anteilen der Familie.",
    "Die Anlagen liegen am Fluss bei der Brücke.",
    "Gefolgschaft: 135 Arbeiter und Angestellte.",
]


def scan(lines=ENTRY, size=28, paper=255, ink=0):
    image = Image.new("L", (30 * size, round((1.4 * len(lines) + 8) * size)), paper)
    draw, font = ImageDraw.Draw(image), ImageFont.truetype(FONT, size)
    for n, line in enumerate(lines):
        draw.text((3 * size, (4 + 1.4 * n) * size), line, ink, font)
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def pdf(image=None, layer=(), **options):
    """A scan, under an invisible layer of text; or without a scan, visible text."""
    file = io.BytesIO()
    size = image.size if image else (840, 460)
    canvas = Canvas(file, pagesize=size, invariant=True, **options)
    if image:
        canvas.drawImage(ImageReader(image), 0, 0, *size)
    text = canvas.beginText(84, size[1] - 138)
    text.setFont("Helvetica", 28, 39)
    text.setTextRenderMode(3 if image else 0)
    text.textLines(list(layer))
    canvas.drawText(text)
    canvas.save()
    return file.getvalue()


def packed(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def column(texts, left=100, top=300):
    """Lines as (text, left, top), on a page of 2000 by 3000 with letters 20 wide and 30 high."""
    return [(text, left, top + 40 * n) for n, text in enumerate(texts)]


def words(text, left, top):
    for word in text.split():
        yield word, (left, top, left + 20 * len(word), top + 30)
        left += 20 * len(word) + 20


def box(text, left, top):
    return left, top, left + 20 * len(text), top + 30


def alto(*pages, version=4, unit="pixel", scale=1):
    def place(left, top, right, bottom):
        sides = {"HPOS": left, "VPOS": top, "WIDTH": right - left, "HEIGHT": bottom - top}
        return " ".join(f'{name}="{value * scale}"' for name, value in sides.items())

    def text_line(line):
        strings = (f'<String CONTENT={quoteattr(word)} WC="0.9" {place(*at)}/>' for word, at in words(*line))
        return f"<TextBlock><TextLine {place(*box(*line))}>{'<SP/>'.join(strings)}</TextLine></TextBlock>"

    space = f' xmlns="http://www.loc.gov/standards/alto/ns-v{version}#"' if version > 1 else ""
    opening = f'<Page WIDTH="{2000 * scale}" HEIGHT="{3000 * scale}"><PrintSpace>'
    body = "".join(f"{opening}{''.join(map(text_line, lines))}</PrintSpace></Page>" for lines in pages)
    head = f"<Description><MeasurementUnit>{unit}</MeasurementUnit></Description>"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<alto{space}>{head}<Layout>{body}</Layout></alto>'.encode()


def page_xml(lines, with_words=True, order=()):
    def content(text, at):
        left, top, right, bottom = at
        points = f"{left},{top} {right},{top} {right},{bottom} {left},{bottom}"
        return f'<Coords points="{points}"/><TextEquiv conf="0.9"><Unicode>{escape(text)}</Unicode></TextEquiv>'

    def region(n, line):
        inner = "".join(f"<Word>{content(*word)}</Word>" for word in words(*line) if with_words)
        return f'<TextRegion id="r{n}"><TextLine>{inner}{content(line[0], box(*line))}</TextLine></TextRegion>'

    references = "".join(f'<RegionRefIndexed index="{rank}" regionRef="r{n}"/>' for rank, n in enumerate(order))
    return (
        '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
        f'<Page imageWidth="2000" imageHeight="3000"><ReadingOrder><OrderedGroup>{references}</OrderedGroup>'
        f"</ReadingOrder>{''.join(region(*pair) for pair in enumerate(lines))}</Page></PcGts>"
    ).encode()


def hocr(lines):
    def span(kind, at, inner):
        return f"<span class='{kind}' title='bbox {' '.join(map(str, at))}; x_wconf 90'>{inner}</span>"

    body = "".join(
        span("ocr_line", box(*line), " ".join(span("ocrx_word", at, escape(word)) for word, at in words(*line)))
        for line in lines
    )
    return f"<html><body><div class='ocr_page' title='bbox 0 0 2000 3000'>{body}</div></body></html>".encode()


def abbyy(lines):
    def line(text, left, top):
        signs = "".join(
            f'<charParams l="{x}" t="{top}" r="{x + 20}" b="{top + 30}" charConfidence="90">{escape(sign)}</charParams>'
            for sign, x in zip(text, range(left, 2000, 20), strict=False)
        )
        return f"<line><formatting>{signs}</formatting></line>"

    return (
        '<document xmlns="http://www.abbyy.com/FineReader_xml/FineReader10-schema-v1.xml">'
        f'<page width="2000" height="3000"><block><text><par>{"".join(line(*each) for each in lines)}</par></text>'
        "</block></page></document>"
    ).encode()


def mets(*addresses):
    files = "".join(f'<file ID="f{n}"><FLocat xlink:href="{href}"/></file>' for n, href in enumerate(addresses))
    pages = "".join(f'<div ORDERLABEL="{n + 17}"><fptr FILEID="f{n}"/></div>' for n in range(len(addresses)))
    return (
        '<mets xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink">'
        f'<fileSec><fileGrp>{files}</fileGrp></fileSec><structMap TYPE="PHYSICAL"><div>{pages}</div></structMap></mets>'
    ).encode()


def read(folder, name, data, language="de", **options):
    path = folder / name
    path.write_bytes(data)
    results = [result for _, result in read_pages(path, list_pages(path, name).pages, language, **options)]
    for refusal in (result for result in results if isinstance(result, InputError)):
        assert "the workbench failed" not in str(refusal)
        raise refusal
    return results


def body(result):
    return [line.text for line in result.page.lines if line.role == "body"]
