"""The stated limits on input. docs/inputs.md lists them."""

MB = 1024 * 1024

FILES = 50_000  # in one ZIP or folder
PAGES = 20_000  # in one file
UNPACKED_BYTES = 20 * 1024 * MB  # of a whole ZIP
PACKING_RATIO = 500  # of a ZIP's member that unpacks to more than a page of XML may hold
PIXELS = 150_000_000  # of one image
XML_PAGE_BYTES = 30 * MB
TEXT_BYTES = 50 * MB
LINES = 10_000  # on one page
OCR_SECONDS = 600  # for one page
