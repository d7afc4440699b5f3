"""Records as rows: one amount of a label to a row, under the record shape that fits."""

from annotation.presets.schema import TagSet
from annotation.records.results import Cell, Context, Row
from annotation.records.tags import Tag
from annotation.text import TaggedText

Group = tuple[int | None, list[Tag]]  # a record's index, and the tags of one of its rows


def group_tags(tags: list[Tag], tagged: TaggedText) -> list[Group]:
    groups: list[Group] = []
    linked: set[int] = set()
    repeated = {index for tag in tags if tag.repeats for index in (tag.index, tag.partner)}
    for number, record in enumerate(tagged.records or ()):
        linked.update(record.spans)
        members = [tags[index] for index in sorted(set(record.spans)) if index not in repeated]
        _lend_currency(members)
        fields = [tag.label for tag in members if tag.kind != "text" and tag.kind != "currency"]
        if len(fields) != len(set(fields)):
            groups.extend((number, part) for part in _split(members))
        elif members:
            groups.append((number, members))
    if len(linked) < len(tags):
        for tag in tags:
            if tag.index in linked or tag.repeats or (tag.kind == "currency" and tag.partner is not None):
                continue
            groups.append((None, [tag] if tag.partner is None else [tag, tags[tag.partner]]))
        if linked:
            groups.sort(key=lambda group: group[1][0].index)
    return groups


def _lend_currency(members: list[Tag]) -> None:
    """A currency that is linked into a record, but stands beside no amount, holds for the amounts that have none."""
    for currency in members:
        if currency.kind == "currency" and currency.partner is None:
            for tag in members:
                if tag.kind == "amount" and tag.naming is None:
                    tag.naming, tag.partner = currency.naming, currency.index


def _split(members: list[Tag]) -> list[list[Tag]]:
    """Part "en 1949 à 70 millions, puis à 90 millions" into two rows that share the date."""
    by_label: dict[str, list[Tag]] = {}
    for tag in members:
        if tag.kind != "currency":
            by_label.setdefault(tag.label, []).append(tag)
    leaders = max((same for same in by_label.values() if same[0].kind != "text"), key=len)
    parts = [[leader] for leader in leaders]
    for same in by_label.values():
        if same is leaders:
            continue
        if len(same) == len(parts):
            for part, tag in zip(parts, same, strict=True):
                part.append(tag)
        elif same[0].kind in ("date", "text") or same[0].label == "share-price":
            for part in parts:
                part.append(min(same, key=lambda tag: abs(tag.start - part[0].start)))
        else:
            for tag in same:
                min(parts, key=lambda part: abs(tag.start - part[0].start)).append(tag)
    for part in parts:
        partners = {tag.partner for tag in part}
        part.extend(tag for tag in members if tag.kind == "currency" and tag.index in partners)
        part.sort(key=lambda tag: tag.index)
    return parts


class Shapes:
    """Chooses a row's record shape: the one that holds most of its labels, and of those the first and smallest."""

    def __init__(self, tagset: TagSet) -> None:
        self.tagset = tagset
        self.kinds = tagset.kinds
        self.merges = any(label.merged_into for label in tagset.labels)
        targets = {label.id: label.merged_into or label.id for label in tagset.labels}
        self.labels = {shape.id: {targets.get(label, label) for label in shape.labels} for shape in tagset.shapes}
        self.currency = next((targets[label] for label, kind in self.kinds.items() if kind == "currency"), "currency")
        self.chosen: dict[frozenset[str], str] = {}

    def fitting(self, labels: frozenset[str]) -> str:
        if labels not in self.chosen:
            telling = labels - {self.currency} or labels
            fits = [(-len(held & telling), len(held), shape) for shape, held in self.labels.items() if held & telling]
            self.chosen[labels] = min(fits, key=lambda fit: fit[:2])[2] if fits else ""
        return self.chosen[labels]


def make_row(group: Group, shapes: Shapes, context: Context) -> Row:
    record, members = group
    labels = frozenset([tag.label for tag in members])
    cells = [
        Cell(tag.label, tag.printed, tag.value, tag.index, tag.inferred, tag.unit, tag.unit_inferred, tag.also)
        for tag in members
    ]
    if shapes.currency not in labels:
        for tag in members:
            if tag.unit:
                cells.append(Cell(shapes.currency, "", tag.unit, None, tag.unit_inferred))
                break
    if "last-amount" in labels and "last-date" not in labels and context.year:
        cells.append(Cell("last-date", "", str(context.year), None, True))
    if "ini-amount" in labels and "ini-date" not in labels and context.founded and record is not None:
        cells.append(Cell("ini-date", "", context.founded, None, True))
    if "successor-name" in labels and "successor-post" not in labels:  # 由乙先生接任
        left = [cell.value for cell in cells if cell.label == "leaver-post" and cell.value]
        if len(left) == 1 and set(left[0]).isdisjoint("、及和兼"):
            cells.append(Cell("successor-post", "", left[0], None, True))
    return Row(shapes.fitting(labels), tuple(cells), record)
