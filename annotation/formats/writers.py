"""The formats that are written, and what each cannot hold."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from annotation.formats import brat, conll, doccano, jsonl, label_studio, prodigy
from annotation.formats.notes import Notes
from annotation.text import SectionData


class Writer(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Iterable[SectionData], Notes], Iterator[bytes]]
    limits: str = ""


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogues; the pages translate it."""
    return message


HIDDEN = gettext_noop(
    "Records become relations. The tool cannot show typed values, doubts, record attributes and notes, "
    "or records of one tag; they travel in the key “workbench” and come back on import."
)
NO_RELATIONS = gettext_noop(
    "The tool cannot show records, typed values and doubts; they travel in the key “workbench”. "
    "Records come back on import only where no tag was changed."
)
BRAT = gettext_noop(
    "Records become relations. The format cannot hold company, edition, page, status, typed values, doubts, "
    "or record attributes and notes."
)
CONLL = gettext_noop(
    "The format holds only words and tags: no spacing, ids, records, company, edition, page, status, "
    "typed values or doubts."
)
CONLL_IO = gettext_noop(
    "The format holds only words and tags, and joins two tags of one label that follow each other: no spacing, ids, "
    "records, company, edition, page, status, typed values or doubts."
)
CONFIG = gettext_noop("This holds only the labels. Paste it into the labelling interface of a Label Studio project.")

WRITERS = {
    "jsonl": Writer("JSON Lines", "jsonl", jsonl.write),
    "label-studio": Writer("Label Studio", "json", label_studio.write, HIDDEN),
    "label-studio-config": Writer("Label Studio (labelling interface)", "xml", label_studio.write_config, CONFIG),
    "doccano": Writer("doccano (with relations)", "jsonl", doccano.write, HIDDEN),
    "doccano-spans": Writer("doccano (sequence labelling)", "jsonl", doccano.write_spans, NO_RELATIONS),
    "prodigy": Writer("Prodigy", "jsonl", prodigy.write, HIDDEN),
    "brat": Writer("brat", "zip", brat.write, BRAT),
    "conll": Writer("CoNLL (IOB2)", "conll", partial(conll.write, scheme="iob2"), CONLL),
    "conll-iob1": Writer("CoNLL (IOB1)", "conll", partial(conll.write, scheme="iob1"), CONLL),
    "conll-io": Writer("CoNLL (IO)", "conll", partial(conll.write, scheme="io"), CONLL_IO),
    "conll-bioes": Writer("CoNLL (BIOES)", "conll", partial(conll.write, scheme="bioes"), CONLL),
}
