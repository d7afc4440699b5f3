"""What was left out on the way in or out."""

from collections import Counter

EXAMPLES = 3


class Notes:
    """Counts each kind of loss and keeps a few examples, so that it stays small however long the file is."""

    def __init__(self) -> None:
        self.formats: dict[str, None] = {}  # those recognised on the way in, in order
        self.unmapped: dict[str, None] = {}  # columns of a table that stand for no label
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, list[str]] = {}

    def add(self, what: str, example: str = "") -> None:
        self.counts[what] += 1
        shown = self.examples.setdefault(what, [])
        if example and len(shown) < EXAMPLES and example not in shown:
            shown.append(example)

    def lines(self) -> list[str]:
        return [
            f"{what}: {count}" + (f" ({'; '.join(self.examples[what])})" if self.examples[what] else "") + "."
            for what, count in self.counts.items()
        ]
