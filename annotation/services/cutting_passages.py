"""Which words of a newly cut section a person has worked on in an earlier cut, and what they have become."""

from collections.abc import Sequence
from functools import cached_property

from annotation.models import Section
from annotation.sectioning import CutSection
from annotation.services.restructure import Part
from annotation.services.sections import storable
from annotation.text.edit import Move, follow


def shared(old: Section, new: CutSection) -> int:
    """How much of the document both cover."""
    return max(min(old.end or 0, new.end) - max(old.start or 0, new.start), 0)


class Earlier:
    """An old section, whose text is handed out from first to last, since the same words may stand in it twice."""

    def __init__(self, section: Section) -> None:
        self.section, self.read, self.given = section, section.first_reading.text, 0

    @cached_property
    def moved(self) -> Move:
        return follow(self.read, self.section.text)

    def give(self, start: int, size: int) -> Part | None:
        """What the next passage has been corrected to, with all that a person typed before or after the whole text."""
        start += self.given
        self.given = start + size
        at_start, at_end = start == 0, self.given == len(self.read)
        now = (0, 0) if at_start and at_end else self.moved(start, self.given)
        return now and Part(self.section, 0 if at_start else now[0], len(self.section.text) if at_end else now[1])


def passages(old: Sequence[Section], new: Sequence[CutSection]) -> list[list[Part | str]]:
    """Each new section's text, as parts of sections that people have saved and plain text; empty if it has no part."""
    if not any(section.revision_id for section in old):
        return [[] for _ in new]
    sources = [Earlier(section) for section in old]
    return [_passages_of(cut, [source for source in sources if shared(source.section, cut)]) for cut in new]


def _passages_of(cut: CutSection, sources: Sequence[Earlier]) -> list[Part | str]:
    text = storable(cut.text)
    parts: list[Part | str] = []
    reached = written = 0
    for source in sources:
        old_at, new_at, size = _overlap(source.read[source.given :], text[reached:])
        if size:
            part, reached = source.give(old_at, size), reached + new_at + size
            if part and source.section.revision_id:
                parts += [text[written : reached - size], part]
                written = reached
    return [part for part in [*parts, text[written:]] if part] if parts else []


def _overlap(old: str, new: str) -> tuple[int, int, int]:
    """Where the common passage begins in each, and its length. Only ends move, so it reaches an end on each side."""
    if old in new:
        return 0, new.index(old), len(old)
    if new in old:
        return old.index(new), 0, len(new)
    behind, ahead = _seam(old, new), _seam(new, old)
    return (len(old) - behind, 0, behind) if behind >= ahead else (0, len(new) - ahead, ahead)


def _seam(left: str, right: str) -> int:
    """The length of the longest end of one text that the other begins with."""
    sizes = range(min(len(left), len(right)), 0, -1)
    return next((size for size in sizes if left[-size] == right[0] and left.endswith(right[:size])), 0)
