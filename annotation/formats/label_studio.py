"""Label Studio's tasks: its full JSON export, which it also imports, and its JSON-MIN export."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax.saxutils import quoteattr

from msgspec import Struct, ValidationError, convert

from annotation.formats import luggage
from annotation.formats.jsonl import ENCODER
from annotation.formats.links import links_of
from annotation.formats.marks import in_code_points
from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.text import SectionData, Span


class Region(Struct, gc=False):
    start: Any = None  # a time or an XPath where the task is not plain text
    end: Any = None
    text: Any = None
    labels: list[str] = []

    def offsets(self) -> tuple[int, int] | None:
        if type(self.start) is int is type(self.end):
            return self.start, self.end
        try:  # 12.0 and "12", once a file has been through pandas
            return convert((self.start, self.end), tuple[int, int], strict=False)
        except ValidationError:
            return None


class Result(Struct, gc=False):
    type: str = "labels"
    id: str | int | None = None
    value: Region | None = None
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: str | None = None
    labels: list[str] | None = None


class Annotation(Struct):
    result: list[Result] | None = None
    was_cancelled: bool = False
    ground_truth: bool = False


class Task(Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[Annotation] = []
    completions: list[Annotation] = []  # their name before version 1.0
    predictions: list[Annotation | int] = []  # some exports give only their numbers


def decode(source: Source, value: dict[str, Any], number: int) -> SectionData:
    task: Task = source.convert(value, Task)
    by_people = [annotation for annotation in task.annotations or task.completions if not annotation.was_cancelled]
    by_machine = [prediction for prediction in task.predictions if isinstance(prediction, Annotation)]
    if len(by_people) > 1:
        source.note("Tasks with several annotations, of which the ground truth or else the last was taken")
    chosen = [annotation for annotation in by_people if annotation.ground_truth] or by_people or by_machine
    section = _section(source, number, {"id": task.id} | task.data, chosen[-1].result or [] if chosen else [], True)
    if task.predictions and not chosen:
        # People cannot change a prediction, so ours is still what it was when it left.
        if exported := luggage.as_exported(source, section.tagged.text, task.data.get(luggage.KEY)):
            section.tagged = exported.tagged
        else:
            source.note("Predictions left out because the export gives only their numbers")
    if not by_people and section.status not in luggage.UNREVIEWED:
        section.status = "waiting" if by_machine else "new"
    elif by_people:
        luggage.mark_as_reviewed(section)
    return section


def region_lists(value: dict[str, Any]) -> list[list[Any]]:
    """JSON-MIN puts the regions under the name that the project gave to its list of labels."""
    return [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict) and "labels" in v[0]]


def decode_min(source: Source, value: dict[str, Any], number: int) -> SectionData:
    regions = [region for regions in region_lists(value) for region in source.convert(regions, list[Region])]
    section = _section(source, number, value, [Result(value=region) for region in regions], False)
    if value.get("annotation_id"):
        luggage.mark_as_reviewed(section)
    return section


def _section(source: Source, number: int, data: dict[str, Any], results: list[Result], linked: bool) -> SectionData:
    marks: dict[Any, Span] = {}
    quotes = {}
    relations = []
    for at, result in enumerate(results):
        region = result.value
        if result.type == "relation":
            ends = (result.from_id, result.to_id)
            relations.append(ends[::-1] if result.direction == "left" else ends)
            if result.labels:
                source.notes.add(luggage.RELATION_NAMES, result.labels[0])
        elif region and region.labels and (offsets := region.offsets()):
            for rank, label in enumerate(region.labels):
                key = result.id if result.id is not None and result.id not in marks else (at, rank)
                marks[key], quotes[key] = Span(*offsets, label), region.text
        else:
            source.note("Answers left out because they are not a labelled stretch of text", result.type)
    text = _text(source, data, marks, quotes)
    return luggage.unpack(
        source, number, text, in_code_points(text, marks, quotes), relations if linked else None, data
    )


def _text(source: Source, data: dict[str, Any], marks: dict[Any, Span], quotes: dict[Any, Any]) -> str:
    """The export does not say which field was tagged: it is the one in which the quoted words are found."""
    if isinstance(data.get("text"), str):
        return data["text"]
    texts = [value for key, value in data.items() if isinstance(value, str) and not key.endswith("_at")]
    if not texts:
        raise source.error("the task has no text. Only projects that label text can be imported")
    return max(
        texts, key=lambda text: (sum(text[s.start : s.end] == quotes[key] for key, s in marks.items()), len(text))
    )


def write(sections: Iterable[SectionData], notes: Notes) -> Iterator[bytes]:
    yield b"["
    for number, section in enumerate(sections):
        yield (b",\n" if number else b"\n") + ENCODER.encode(_task(section))
    yield b"\n]\n"


def _task(section: SectionData) -> dict[str, Any]:
    tagged = section.tagged
    results: list[dict[str, Any]] = [
        {
            "id": f"t{at}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": span.start, "end": span.end, "text": tagged.printed(span), "labels": [span.label]},
        }
        for at, span in enumerate(tagged.spans)
    ]
    results += [
        # Unnamed, since Label Studio would print the name over the text.
        {"type": "relation", "from_id": f"t{head}", "to_id": f"t{tail}", "direction": "right"}
        for head, tail in links_of(tagged.records)
    ]
    task: dict[str, Any] = {"data": {"text": tagged.text} | luggage.pack(section)}
    if section.status in luggage.UNREVIEWED:
        if results or section.status != "new":
            task["predictions"] = [{"model_version": "workbench", "score": tagged.confidence or 0, "result": results}]
    elif results or section.status:
        # Unless told, Label Studio takes it for the ground truth, which would outrank a later annotation.
        task["annotations"] = [{"result": results, "ground_truth": False}]
    return task


def write_config(sections: Iterable[SectionData], notes: Notes) -> Iterator[bytes]:
    """The labelling interface that a Label Studio project needs for these sections."""
    labels = {label: None for s in sections for label in (*s.kinds, *(span.label for span in s.tagged.spans))}
    lines = [
        "<View>",
        '  <Labels name="label" toName="text">',
        *(f"    <Label value={quoteattr(label)}/>" for label in labels),
        "  </Labels>",
        '  <Text name="text" value="$text"/>',
        "</View>\n",
    ]
    yield "\n".join(lines).encode()
