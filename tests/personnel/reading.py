"""The invented notices, and records in their notation."""

import tomllib
from pathlib import Path

from annotation.formats.ccks import CHANGES, Notices
from annotation.records.tables import Sourced
from annotation.text import SectionData, TaggedText
from learning.core.scoring import score_sections


def notices_of(name):
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))["notices"]


def records_by(model, text):
    [(section, meaning)] = score_sections(model, [SectionData(tagged=TaggedText(text))])
    [notice] = Notices([Sourced(section, meaning)]).notices.values()
    return sorted("|".join(change.values()) for change in notice[CHANGES])
