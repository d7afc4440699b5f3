"""Files to pages of lines and words. `list_pages` is quick; `read_pages` does the work."""

from annotation.reading.languages import ocr_problem
from annotation.reading.listing import list_pages
from annotation.reading.page import Page
from annotation.reading.reader import read_pages
from annotation.reading.source import Listing, PageSource, ReadPage

__all__ = ["Listing", "Page", "PageSource", "ReadPage", "list_pages", "ocr_problem", "read_pages"]
