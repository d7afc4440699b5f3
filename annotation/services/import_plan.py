"""How a file's sections fit a project: their types, labels and states, and which of them it already has."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.utils.text import slugify
from msgspec import Struct, convert
from msgspec.structs import replace

from annotation.formats.section_table import column_key
from annotation.models import Audit, Draft, Import, Project, Section, State
from annotation.presets import LANGUAGES, Label, TagSet, load_preset
from annotation.text import InputError, SectionData, TaggedText

REVIEW_NOTES = "review"  # the key under which re-tagging lists its doubts
BY_MACHINE = (State.QUEUED, State.WAITING, State.ACCEPTED)
BY_PEOPLE = (State.VERIFIED, State.FLAGGED, State.EXCLUDED)
NEW_TYPE = "imported"


class Choices(Struct, omit_defaults=True):
    trust: str = Import.Trust.FILE.value
    labels: dict[str, str] = {}  # the file's label or column → ours, or "" to leave it out; the rest go by name
    # For sections that do not say:
    type: str = ""
    title: str = ""
    language: str = ""
    year: int | None = None


def label_named(name: str, labels: Iterable[Label]) -> str | None:
    """The id of the label that has this id or title, whatever the case and punctuation."""
    wanted = column_key(name)
    ranked = sorted(labels, key=lambda label: (label.id != name, column_key(label.id) != wanted))
    found = (
        label for label in ranked if label.id == name or (wanted and wanted in map(column_key, (label.id, label.title)))
    )
    return next((label.merged_into or label.id for label in found), None)


def likeliest_type(project: Project, preview: dict[str, Any]) -> str:
    """The type that knows most of the file's tags; a new one if none knows any."""
    known = {
        section_type.key: sum(row["count"] for row in preview["labels"] if label_named(row["label"], labels))
        for section_type in project.types.all()
        if (labels := section_type.tagset.labels)
    }
    best = max(known, key=known.__getitem__, default=NEW_TYPE)
    return best if known.get(best) or not preview["labels"] else NEW_TYPE


class Plan:
    """Holds the project's tag sets as they will be after the import."""

    def __init__(self, upload: Import) -> None:
        self.choices = convert(upload.choices, Choices)
        self.is_table = upload.values_for is not None
        self.tagsets = {section_type.key: section_type.tagset for section_type in upload.project.types.all()}
        self.fallback = self.choices.type or likeliest_type(upload.project, upload.preview or {})
        self.language = self.choices.language or load_preset(upload.project.preset).language
        self.label_ids: dict[str, dict[str, str]] = defaultdict(dict)
        self.type_named = lru_cache(maxsize=1024)(self._type_named)

    def _type_named(self, name: str) -> str:
        wanted = column_key(name)
        found = (key for key, tagset in self.tagsets.items() if wanted in (column_key(key), column_key(tagset.title)))
        return name if name in self.tagsets else next(found, "") if wanted else ""

    def type_of(self, section: SectionData) -> str:
        name = section.type or self.type_named(section.heading)
        if not name and section.entry and section.status and not section.tagged.spans:
            return ""  # exported as a section of no type
        name = name or self.fallback
        key = name if name in self.tagsets else self.type_named(name) or slugify(name)[:60] or NEW_TYPE
        if key not in self.tagsets:
            self.tagsets[key] = TagSet(key, name[:100])
        return key

    def relabel(self, section: SectionData, key: str) -> TaggedText:
        """The tags under the project's labels, without those that are left out."""
        tagged, ids = section.tagged, self.label_ids[key]
        names = {span.label for span in tagged.spans}
        for name in sorted(names - ids.keys()):
            ids[name] = self._label_for(name, key, section.kinds.get(name, "text"))
        if all(ids[name] == name for name in names):
            return tagged
        kept = {old: new for new, old in enumerate(at for at, span in enumerate(tagged.spans) if ids[span.label])}
        records = tagged.records and tuple(
            replace(record, spans=members)
            for record in tagged.records
            if (members := tuple(kept[at] for at in record.spans if at in kept))
        )
        spans = tuple(replace(tagged.spans[at], label=ids[tagged.spans[at].label]) for at in kept)
        return replace(tagged, spans=spans, records=records)

    def _label_for(self, name: str, key: str, kind: Any) -> str:
        wanted = name if self.is_table else self.choices.labels.get(name, name)
        if not wanted:
            return ""
        tagset = self.tagsets[key]
        label_id = label_named(wanted, tagset.labels) or "-".join(wanted.replace("|", " ").split())[:60] or "label"
        if label_id not in tagset.kinds:
            self.tagsets[key] = replace(tagset, labels=(*tagset.labels, Label(label_id, kind, wanted[:100])))
        return label_id

    def standing(self, section: SectionData) -> tuple[str, bool]:
        """The state that a section gets, and whether its tags are stored as a person's, which no round replaces."""
        status, trust = section.status, self.choices.trust
        if status in (State.FLAGGED, State.EXCLUDED):
            return status, True
        if REVIEW_NOTES in section.extra and status == State.QUEUED:
            return State.QUEUED, True
        if not section.tagged.spans and status != State.VERIFIED:
            return State.NEW, False
        if trust == Import.Trust.REVIEW:
            return State.QUEUED, True
        if trust == Import.Trust.SUGGESTED or (trust == Import.Trust.FILE and status not in ("", State.VERIFIED)):
            # Never accepted: that takes this project's own evidence.
            return State.QUEUED if status == State.QUEUED else State.WAITING, False
        return State.VERIFIED, True

    def edition_of(self, section: SectionData) -> tuple[str, int | None]:
        language = section.language if section.language in LANGUAGES else section.language[:2].lower()
        year = section.year or self.choices.year
        if year and not 1600 <= year <= 2200:
            raise InputError(f"Section {section.id}: {year} is not the year of an edition.")
        return language if language in LANGUAGES else self.language, year


class Known(NamedTuple):
    """A section that the project has already."""

    pk: int
    external_id: str
    company: str
    year: int | None
    type: str | None
    in_hand: bool  # a person has worked on it, is at it, or is to audit it


class Recogniser:
    """Finds the stored section that an imported one stands for: the same text, with the same id or company."""

    def __init__(self, project: Project) -> None:
        self.by_text: dict[int, list[Known]] = defaultdict(list)
        self.claimed: set[int] = set()
        columns = ("pk", "external_id", "entry__name", "document__year", "type__key", "in_hand")
        stored = Section.with_retired.filter(project=project).annotate(in_hand=in_hand()).order_by("retired", "pk")
        for text, first, *known in stored.values_list("text", "first_reading__text", *columns).iterator(2000):
            # Also by the text as first read, so that an older export does not come back as a second copy.
            for key in {hash(text), hash(first)}:
                self.by_text[key].append(Known(*known))

    def find(self, section: SectionData, year: int | None) -> Known | None:
        name = str(section.id)
        fitting = [
            known
            for known in self.by_text.get(hash(section.tagged.text), ())
            if known.pk not in self.claimed
            and (year is None or known.year in (None, year))
            and (not section.company or known.company in ("", section.company) or name == str(known.pk))
        ]
        found = next((known for known in fitting if name in (known.external_id, str(known.pk))), None)
        if section.company and not found:
            found = next((known for known in fitting if known.company == section.company and known.year == year), None)
        if found:
            self.claimed.add(found.pk)
        return found


def in_hand() -> Q:
    drafts = Draft.objects.filter(section=OuterRef("pk"))
    audits = Audit.objects.filter(section=OuterRef("pk"), right=None)
    return Q(revision__isnull=False) | Q(retired=True) | Q(Exists(drafts)) | Q(Exists(audits))
