"""A trained model, and what can be done with one."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
from msgspec import Struct

from annotation.presets import TagSet
from annotation.text import Span, TaggedText
from learning.core.calibration import Calibration
from learning.core.evidence import Evidence, clearly_worse
from learning.core.linking import LinkTag
from learning.core.metrics import Pair, entirely_right
from learning.core.tagger import Tagger
from learning.engines import engine_class
from learning.engines.chain import Chain
from learning.engines.words import Lexicon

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


def fingerprint(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


class Model:
    def __init__(self, facts: Facts, tagger: Tagger, evidence: list[Evidence]) -> None:
        self.facts, self.tagger, self.evidence = facts, tagger, evidence
        self.tagset, self.language = facts.tagset, facts.language
        self.may_accept = len(evidence) >= ENOUGH_EVIDENCE

    def predict(self, texts: Sequence[str]) -> list[TaggedText]:
        return self.tagger.tag(texts)

    def redecode(self, tagged: TaggedText, fixed: Sequence[Span], cleared: Sequence[tuple[int, int]]) -> TaggedText:
        return self.tagger.retag(tagged.text, fixed, cleared)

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
        return [(item.truth, item.guess) for item in self.evidence]

    def clearly_worse_than(self, old: Self, verified: Sequence[TaggedText]) -> bool:
        return clearly_worse(self.evidence, old.evidence_on(verified))

    def disputed(self, verified: Sequence[TaggedText]) -> list[Dispute]:
        """Verified sections that the model would confidently tag otherwise, the surest first."""
        guesses = {truth.text: guess for truth, guess in self.checked()}
        found = [
            Dispute(place, guess)
            for place, section in enumerate(verified)
            if (guess := guesses.get(section.text))
            and (guess.confidence or 0) >= 0.5
            and not entirely_right(section, guess)
        ]
        return sorted(found, key=lambda dispute: -(dispute.guess.confidence or 0))

    def save(self, folder: Path) -> None:
        (folder / "engine").mkdir(parents=True, exist_ok=True)
        self.tagger.engine.save(folder / "engine")
        if isinstance(self.tagger.linker, LinkTag):
            self.tagger.linker.chain.save(folder / "links.npz")
            self.tagger.linker.lexicon.save(folder / "lexicon.json")
        (folder / "model.json").write_bytes(msgspec.json.encode([self.facts, self.evidence]))

    @classmethod
    def load(cls, folder: Path) -> Self:
        facts, evidence = msgspec.json.decode((folder / "model.json").read_bytes(), type=tuple[Facts, list[Evidence]])
        engine = engine_class(facts.engine).load(folder / "engine")
        links = folder / "links.npz"
        linker = LinkTag(Lexicon.load(folder / "lexicon.json"), Chain.load(links), ()) if links.exists() else None
        return cls(facts, Tagger(facts.labels, engine, linker), evidence)
