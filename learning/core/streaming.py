"""Tagging a large file on several cores, with little of it in memory at a time."""

import gc
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing import parent_process
from threading import Thread

from annotation.formats.jsonl import encode_section
from annotation.text import SectionData
from learning.core.model import Model
from learning.core.scoring import score_sections

LOT_CHARACTERS = 900_000
LOT_SECTIONS = 4000
MOST_WORKERS = 3  # together they stay well under a gigabyte

_model: Model  # a worker's own


def tagged_lines(model: Model, sections: Iterable[SectionData]) -> Iterator[bytes]:
    """The sections as JSON Lines, in order, many lines at a time."""
    lots = _lots(sections)
    first = list(islice(lots, 3))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    pool = None
    # A network spreads its own work, and does not survive a fork.
    if len(first) == 3 and cores > 1 and model.tagger.engine.quick:
        try:
            pool = ProcessPoolExecutor(min(cores, MOST_WORKERS), initializer=_begin, initargs=(model,))
        except (OSError, NotImplementedError):  # some containers have no semaphores
            pool = None
    if pool is None:
        yield from (_lines(lot, model) for lot in chain(first, lots))
        return
    with pool:
        running: deque[Future[bytes]] = deque()
        for lot in chain(first, lots):
            running.append(pool.submit(_lines, lot))
            if len(running) > MOST_WORKERS:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _lots(sections: Iterable[SectionData]) -> Iterator[list[SectionData]]:
    lot: list[SectionData] = []
    size = 0
    for section in sections:
        lot.append(section)
        size += len(section.tagged.text)
        if size >= LOT_CHARACTERS or len(lot) >= LOT_SECTIONS:
            yield lot
            lot, size = [], 0
    if lot:
        yield lot


def _begin(model: Model) -> None:
    global _model
    _model = model
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent is killed would wait for work for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _lines(lot: list[SectionData], model: Model | None = None) -> bytes:
    # A lot makes a million small objects that all live to its end. Looking for garbage among them is wasted.
    gc.disable()
    try:
        return b"".join(encode_section(one, meaning.values) for one, meaning in score_sections(model or _model, lot))
    finally:
        gc.enable()
