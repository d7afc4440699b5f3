"""Scans to lines of words, by Tesseract."""

import os

import pytesseract
from PIL import Image

from annotation.reading.languages import model_for
from annotation.reading.markup.hocr import read_hocr
from annotation.reading.page import Page

os.environ["OMP_THREAD_LIMIT"] = "1"


def recognise(image: Image.Image, language: str) -> tuple[Page, Image.Image]:
    grey = image.convert("L")
    if grey.height < 2500:
        grey = grey.resize((round(grey.width * 2.5), round(grey.height * 2.5)), Image.Resampling.BICUBIC)
    grey.format = "PPM"
    hocr = pytesseract.image_to_pdf_or_hocr(grey, model_for(language), "-c tessedit_do_invert=0", extension="hocr")
    return read_hocr(hocr), image
