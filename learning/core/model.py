"""Training a model, and what can be done with one."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Self

import msgspec

from annotation.presets import TagSet, load_preset, load_starter
from annotation.text import InputError, Span, TaggedText
from learning.core.evidence import Evidence
from learning.core.linking import LinkTag
from learning.core.tagger import Tagger
from learning.engines.chain import Chain
from learning.engines.crf import Crf
from learning.engines.words import learn_lexicon


class Model:
    def __init__(self, tagset: TagSet, tagger: Tagger, language: str = "") -> None:
        self.tagset, self.tagger, self.language = tagset, tagger, language
        self.may_accept = False
        self.evidence: list[Evidence] = []

    def predict(self, texts: Sequence[str]) -> list[TaggedText]:
        return self.tagger.tag(texts)

    def redecode(self, tagged: TaggedText, fixed: Sequence[Span], cleared: Sequence[tuple[int, int]]) -> TaggedText:
        return self.tagger.retag(tagged.text, fixed, cleared)

    def evidence_on(self, verified: Sequence[TaggedText]) -> list[Evidence]:
        return []

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.tagger.engine.save(folder)
        if isinstance(self.tagger.linker, LinkTag):
            self.tagger.linker.chain.save(folder / "links.npz")
        (folder / "model.json").write_bytes(msgspec.json.encode([self.tagset, self.tagger.labels]))

    @classmethod
    def load(cls, folder: Path) -> Self:
        tagset, labels = msgspec.json.decode((folder / "model.json").read_bytes(), type=tuple[TagSet, list[str]])
        engine = Crf.load(folder)
        links = folder / "links.npz"
        linker = LinkTag(engine.lexicon, Chain.load(links), ()) if links.exists() else None
        return cls(tagset, Tagger(labels, engine, linker))


def train(
    tagset: TagSet,
    verified: Sequence[TaggedText],
    *,
    starter: Sequence[TaggedText] = (),
    unlabelled: Sequence[str] = (),
    accepted: Sequence[TaggedText] = (),
    evidence: Sequence[Evidence] = (),
    language: str = "",
    seed: int = 0,
    linker: str = "link-tag",
) -> Model:
    sections = [*verified, *starter, *accepted]
    labels = sorted({span.label for section in sections for span in section.spans})
    if not labels:
        raise InputError("There is nothing to learn from: no section has a tag. Tag a few sections first.")
    lexicon = learn_lexicon([*(section.text for section in sections), *unlabelled[:1000]])
    linked = [section for section in sections if section.records]
    links = LinkTag.fit(linked, labels, lexicon) if linked else None
    return Model(tagset, Tagger(labels, Crf.fit(sections, labels, lexicon), links), language)


@cache
def starter_model(preset_name: str, type_id: str) -> Model | None:
    preset = load_preset(preset_name)
    examples = load_starter(preset_name, type_id)
    tagset = next((tagset for tagset in preset.types if tagset.id == type_id), None)
    return train(tagset, (), starter=examples, language=preset.language) if tagset and examples else None
