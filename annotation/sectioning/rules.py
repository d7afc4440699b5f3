"""How a book is cut, as data that a form can edit."""

from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct

from annotation.text import InputError

EntryMode = Literal["title", "page", "run-in", "pattern", "chapters"]


class Rules(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Headings are written without their colon. A final `*` stands for any further words: `Bilanz am *`."""

    entries: EntryMode = "title"
    headings: dict[str, tuple[str, ...]] = {}  # section type → its headings
    other_headings: tuple[str, ...] = ()  # they cut, and give a section of no type
    inner_headings: tuple[str, ...] = ()  # they never cut
    capitals: bool = False  # headings are printed in capitals, so the same words in small letters are mostly text
    cut_unlisted: bool = True  # words before a colon that are set like a heading cut, though no rule lists them
    openers: tuple[str, ...] = ()  # the headings with which an entry can begin, in their printed order
    name_patterns: tuple[str, ...] = ()  # for entries by pattern: `*` is any text, `?` any character, `#` a digit
    alias_words: tuple[str, ...] = ()  # "see", in a cross-reference from one name to another
    address_in_title: bool = False  # the name is followed by the town and street
    lead_type: str = ""  # the type of the text between the name and the first heading
    phrases: dict[str, tuple[str, ...]] = {}  # for chapters: section type → words that mark its text


def load_rules(preset_name: str) -> Rules:
    for folder in files("annotation.presets").iterdir():
        if folder.name == preset_name and (folder / "rules.toml").is_file():
            return msgspec.toml.decode((folder / "rules.toml").read_bytes(), type=Rules)
    raise InputError(f"There is no preset called “{preset_name}”.")
