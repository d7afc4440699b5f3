"""Where a section stands on its pages."""

from collections.abc import Iterable, Sequence

from annotation.text.section import WordBox


def column_runs(boxes: Iterable[WordBox]) -> list[list[WordBox]]:
    """The words in reading order, parted wherever the text goes on in another column or on another page."""
    runs: list[list[WordBox]] = []
    for box in boxes:
        last = runs[-1][-1] if runs else None
        if last and box.page == last.page and box.bottom > last.top - (last.bottom - last.top):
            runs[-1].append(box)
        else:
            runs.append([box])
    return runs


def outline(run: Sequence[WordBox]) -> list[tuple[int, int]]:
    """The corners around one column's words. A section may begin and end in mid-line, beside its neighbours."""
    first, last = run[0], run[-1]
    left, right = min(box.left for box in run), max(box.right for box in run)
    top, bottom = min(box.top for box in run), max(box.bottom for box in run)
    on_first = [box.bottom for box in run if box.top + box.bottom < 2 * first.bottom]
    on_last = [box.top for box in run if box.top + box.bottom > 2 * last.top]
    if last.top + last.bottom < 2 * first.bottom:
        return [(left, top), (right, top), (right, bottom), (left, bottom)]
    under_first, over_last = max(on_first, default=top), min(on_last, default=bottom)
    upper = [(left, under_first), (first.left, under_first), (first.left, top), (right, top)]
    return [*upper, (right, over_last), (last.right, over_last), (last.right, bottom), (left, bottom)]
