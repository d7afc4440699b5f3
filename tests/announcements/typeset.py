"""Sets invented text as a PDF, the way a word processor would."""

import io

import pypdfium2 as pdfium
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from annotation.reading.pdf_text import text_page

pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
WIDTH, HEIGHT, LEFT, RIGHT = 600, 800, 80, 520


def font_for(text):
    return "Helvetica" if text.isascii() else "STSong-Light"


class Document:
    """Places are in points from the top left corner; `y` is the baseline."""

    def __init__(self, head=""):
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, pagesize=(WIDTH, HEIGHT))
        self.head, self.y = head, 90

    def put(self, x, y, text, size=10, bold=False, spacing=0):
        self.canvas.saveState()
        run = self.canvas.beginText(x, HEIGHT - y)
        run.setFont(font_for(text), size)
        run.setTextRenderMode(2 if bold else 0)
        run.setCharSpace(spacing)
        run.textOut(text)
        self.canvas.drawText(run)
        self.canvas.restoreState()
        return self

    def rule(self, x0, y0, x1, y1):
        self.canvas.line(x0, HEIGHT - y0, x1, HEIGHT - y1)
        return self

    def new_page(self):
        if self.head:
            self.put(300, 45, self.head, 9).put(295, 770, str(self.canvas.getPageNumber()), 9)
        self.canvas.showPage()
        self.y = 90
        return self

    def paragraph(self, text, size=10, bold=False, indent=0, centred=False):
        font, x = font_for(text), LEFT + indent * size
        while text:
            end = min(len(text), 130)
            while x + pdfmetrics.stringWidth(text[:end], font, size) > RIGHT:
                end = text.rindex(" ", 0, end) if text.isascii() else end - 1
            if centred:
                x = (WIDTH - pdfmetrics.stringWidth(text[:end], font, size)) / 2
            if self.y > 720:
                self.new_page()
            self.put(x, self.y, text[:end], size, bold)
            text, x, self.y = text[end:].lstrip(), LEFT, self.y + 1.8 * size
        return self

    def table(self, rows):
        if self.y + 20 * len(rows) > 720:
            self.new_page()
        step, top = (RIGHT - LEFT) / len(rows[0]), self.y
        for at, row in enumerate(rows):
            for column, cell in enumerate(row):
                self.put(LEFT + step * column + 2, top + 20 * at + 14, cell)
        for at in range(len(rows) + 1):
            self.rule(LEFT, top + 20 * at, RIGHT, top + 20 * at)
        for column in range(len(rows[0]) + 1):
            self.rule(LEFT + step * column, top, LEFT + step * column, top + 20 * len(rows))
        self.y += 20 * len(rows) + 20
        return self

    def pdf(self):
        self.new_page().canvas.save()
        return self.file.getvalue()

    def pages(self, scale=1):
        return [text_page(page, scale) for page in pdfium.PdfDocument(self.pdf())]
