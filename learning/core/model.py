"""A trained model, and what can be done with one."""

import hashlib
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from annotation.presets import TagSet
from annotation.text import InputError, Span, TaggedText
from learning.core.calibration import Calibration
from learning.core.evidence import Evidence, clearly_worse
from learning.core.linking import LINKERS
from learning.core.metrics import Pair, entirely_right, tags_of
from learning.core.tagger import Tagger
from learning.engines import engine_class

FORMAT = 1  # raise it when the files, the tokens or the features change
PARTS = "engine", "linker", "model.json"
SURE_SECTION, SURE_TAG = 0.5, 0.9  # from which on a model disputes a person's tags
ENOUGH_EVIDENCE = 10  # verified sections


class Dispute(NamedTuple):
    place: int  # among the verified sections
    guess: TaggedText


class Facts(Struct, frozen=True, kw_only=True):
    """What a model knows about itself."""

    tagset: TagSet
    engine: str
    language: str
    labels: list[str]
    learned: frozenset[str]  # the fingerprints of the texts that it was trained on
    verified: int
    calibration: Calibration


class Versioned(Struct):
    format: int


class Manifest(Versioned):
    facts: Facts
    linker: str | None
    rules: float
    evidence: list[Evidence]


def fingerprint(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


class Model:
    def __init__(self, facts: Facts, tagger: Tagger, evidence: list[Evidence]) -> None:
        self.facts, self.tagger, self.evidence = facts, tagger, evidence
        self.tagset, self.language = facts.tagset, facts.language
        self.may_accept = len(evidence) >= ENOUGH_EVIDENCE

    def predict(self, texts: Sequence[str]) -> list[TaggedText]:
        return self.tagger.tag(texts, self.facts.calibration)

    def redecode(self, tagged: TaggedText, fixed: Sequence[Span], cleared: Sequence[tuple[int, int]]) -> TaggedText:
        return self.tagger.retag(tagged.text, fixed, cleared, self.facts.calibration)

    def evidence_on(self, verified: Sequence[TaggedText]) -> list[Evidence]:
        """A guess for each section that this model, or an earlier one, could guess without having learned from it."""
        known = {item.truth.text: item for item in self.evidence}
        unseen = [section for section in verified if fingerprint(section.text) not in self.facts.learned]
        for section, guess in zip(unseen, self.tagger.tag([section.text for section in unseen]), strict=True):
            known[section.text] = Evidence(section, guess, self.facts.verified)
        found = ((section, known.get(section.text)) for section in verified)
        return [Evidence(section, item.guess, item.learned_from) for section, item in found if item]

    def checked(self) -> list[Pair]:
        """Verified sections, each with the guess of a model that had not learned from it: what scores are made from."""
        return [(item.truth, self._calibrated(item.guess)) for item in self.evidence]

    def clearly_worse_than(self, old: Self, verified: Sequence[TaggedText]) -> bool:
        return clearly_worse(self.evidence, old.evidence_on(verified))

    def disputed(self, verified: Sequence[TaggedText]) -> list[Dispute]:
        """Verified sections that the model would confidently tag otherwise, the surest first."""
        # What an early model guessed, and a person then corrected, is no dispute.
        recent = {item.truth.text: item.guess for item in self.evidence if item.speaks_for(self.facts.verified)}
        found = []
        for place, section in enumerate(verified):
            if section.text in recent and not entirely_right(section, guess := self._calibrated(recent[section.text])):
                agreed = set(tags_of(section))
                others = (
                    span.confidence or 0 for span in guess.spans if (span.start, span.end, span.label) not in agreed
                )
                whole, part = guess.confidence or 0, max(others, default=0)
                if whole >= SURE_SECTION or part >= SURE_TAG:
                    found.append((max(whole, part), Dispute(place, guess)))
        return [dispute for _, dispute in sorted(found, key=lambda pair: -pair[0])]

    def _calibrated(self, guess: TaggedText) -> TaggedText:
        calibration = self.facts.calibration
        chances = calibration.tag(np.array([span.confidence or 0 for span in guess.spans])).tolist()
        spans = tuple(replace(span, confidence=chance) for span, chance in zip(guess.spans, chances, strict=True))
        return replace(guess, spans=spans, confidence=float(calibration.section(guess.confidence or 0)))

    def save(self, folder: Path) -> None:
        """Write the model under another name first, so that nobody ever reads half of one."""
        folder = folder.resolve()
        check_free(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".model-") as scratch:
            draft, linker = Path(scratch, "new"), self.tagger.linker
            (draft / "engine").mkdir(parents=True)
            self.tagger.engine.save(draft / "engine")
            if linker:
                (draft / "linker").mkdir()
                linker.save(draft / "linker")
            name = next((name for name, kind in LINKERS.items() if isinstance(linker, kind)), None)
            manifest = Manifest(FORMAT, self.facts, name, self.tagger.rules, self.evidence)
            (draft / "model.json").write_bytes(msgspec.json.encode(manifest, order="deterministic"))
            if not folder.exists():
                draft.rename(folder)
                return
            # The folder itself stays: it may be a mount, or someone's working directory.
            for part in reversed(PARTS):
                if (folder / part).exists():
                    shutil.move(folder / part, scratch)
            for part in PARTS:
                if (draft / part).exists():
                    shutil.move(draft / part, folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / "model.json").is_file():
            raise InputError(f"{folder}: there is no model here. Give the folder that `train --out` wrote.")
        try:
            data = (folder / "model.json").read_bytes()
            if msgspec.json.decode(data, type=Versioned).format != FORMAT:
                raise InputError(f"{folder}: this model is from another version of the workbench. Train it again.")
            manifest = msgspec.json.decode(data, type=Manifest)
            engine = engine_class(manifest.facts.engine).load(folder / "engine")
            linker = LINKERS[manifest.linker].load(folder / "linker") if manifest.linker else None
        except InputError:
            raise
        except (msgspec.DecodeError, BadZipFile, EOFError, FileNotFoundError, KeyError, ValueError) as error:
            raise InputError(f"{folder}: the model's files are damaged or incomplete. Train it again.") from error
        return cls(manifest.facts, Tagger(manifest.facts.labels, engine, linker, manifest.rules), manifest.evidence)


def check_free(folder: Path) -> None:
    """Refuse a place where saving would replace anything but an earlier model."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the model.")
    if any((folder / part).exists() for part in PARTS):
        try:
            msgspec.json.decode((folder / "model.json").read_bytes(), type=Versioned)
        except (OSError, msgspec.DecodeError):
            raise InputError(
                f"{folder} holds other files that the model would replace. Give an empty or a new folder."
            ) from None
