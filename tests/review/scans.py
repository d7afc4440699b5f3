"""Invented sections with a scan."""

from io import BytesIO

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw, ImageFont

from annotation.text import WordBox, tagged
from tests.factories import make_document, suggested_section

SIZE = (900, 1300)
LONG = "{[90.000.000|last-amount] [fr.|currency]} " + " ".join(
    f"Porté {{en [{1930 + 2 * step}|chg-date] à [{6 * (step + 2)}.000.000|chg-amount] [fr.|currency]}} par "
    "incorporation de la réserve spéciale de réévaluation et création d'actions nouvelles, attribuées gratuitement "
    "aux anciens actionnaires, jouissance du 1er janvier de cette année-là."
    for step in range(14)
)


def scanned_section(project, markup, top=200, **fields):
    """A suggested section whose words are set on pages of their own, starting `top` pixels down the first."""
    document, font = make_document(project), ImageFont.load_default(26)
    pages, boxes, x, y, start = [Image.new("L", SIZE, 245)], [], 60, top, 0
    for word in tagged(markup).text.split(" "):
        width = round(font.getlength(word))
        if x + width > SIZE[0] - 60:
            x, y = 60, y + 36
        if y > SIZE[1] - 80:
            pages.append(Image.new("L", SIZE, 245))
            y = 60
        ImageDraw.Draw(pages[-1]).text((x, y), word, 20, font)
        boxes.append(WordBox(start, start + len(word), len(pages) - 1, x, y, x + width, y + 30))
        x, start = x + width + 10, start + len(word) + 1
    for index, image in enumerate(pages):
        image.save(jpeg := BytesIO(), "JPEG")
        known = {"index": index, "number": str(12 + index), "source": {}, "width": SIZE[0], "height": SIZE[1]}
        document.pages.create(image=ContentFile(jpeg.getvalue(), "page.jpg"), read=True, **known)
    return suggested_section(project, markup, document=document, boxes=boxes, page=0, page_number="12", **fields)
