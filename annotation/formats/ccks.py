"""Personnel changes in the JSON of CCKS 2019, task 5: an object for each notice, under its file's name."""

from collections.abc import Iterable
from itertools import count
from typing import Any

import msgspec

from annotation.records.tables import Sourced

FIELDS = {
    "leaver-name": "离职高管姓名",
    "leaver-sex": "离职高管性别",
    "leaver-post": "离职高管职务",
    "reason": "离职原因",
    "successor-name": "继任者姓名",
    "successor-sex": "继任者性别",
    "successor-post": "继任者职务",
}
CHANGES = "人事变动"


class Notices:
    def __init__(self, items: Iterable[Sourced] = ()) -> None:
        self.notices: dict[str, dict[str, Any]] = {}
        self.keys: dict[str, str] = {}  # by entry
        for item in items:
            self.add(item)

    def add(self, item: Sourced) -> None:
        section = item.section
        if section.entry not in self.keys:
            name = str(section.extra.get("file") or section.company or section.id or section.entry)
            names = (name if number == 1 else f"{name} ({number})" for number in count(1))
            key = self.keys[section.entry] = next(name for name in names if name not in self.notices)
            code, short_name = (str(section.extra.get(detail) or "") for detail in ("stock_code", "short_name"))
            self.notices[key] = {"证券代码": code, "证券简称": short_name, CHANGES: []}
        changes = self.notices[self.keys[section.entry]][CHANGES]
        for row in item.meaning.rows:
            # A post or a reason that belongs to nobody is no change.
            if row.cell("leaver-name") or row.cell("successor-name"):
                change = {
                    field: "、".join(
                        dict.fromkeys(cell.value for cell in row.cells if cell.label == label and cell.value)
                    )
                    for label, field in FIELDS.items()
                }
                if change not in changes:  # a report tells of one change in several chapters
                    changes.append(change)

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self.notices), indent=4) + b"\n"
