"""The CRF's features. Nothing here knows a section type."""

import numpy as np

from learning.core.batch import Batch, Neighbours
from learning.core.x import X
from learning.engines.chain import Group, keys_of
from learning.engines.words import CLOSE, CUE, FIGURE, OPEN, STOP, Words


def token_features(batch: Batch, words: Words, word: np.ndarray) -> list[Group]:
    near = Neighbours(batch.bounds)
    # One more word stands for "beyond the section's edge".
    edge = len(words.sort)
    w = Words(*(np.append(column, np.uint64(0)) for column in words))
    at = {offset: near.shift(word, offset, edge) for offset in range(-4, 5)}
    padded = np.append(word, edge)
    role = w.role[word]
    groups = []

    def of_word(template, columns, *picks, value=1.0):
        groups.append(Group(np.array([keys_of(template * 100 + n, c) for n, c in enumerate(columns)]), picks, value))

    def joint(template, *parts, value=1.0):
        groups.append(Group(keys_of(template * 100, *parts)[None], (), value))

    of_word(0, [np.zeros_like(w.sort), w.gist, w.sort, w.shape, w.spacing, w.family], word, value=X("v0", 1))
    of_word(1, [w.folded, w.prefix2, w.prefix4, w.suffix2, w.suffix3], word, value=X("v1", 1))
    for n, o in enumerate((-1, 1)):
        of_word(2 + n, [w.gist, w.sort, w.spacing], at[o], value=X("v2", 1))
        of_word(4 + n, [w.folded, w.prefix4], at[o], value=X("v3", 1))
    for n, o in enumerate((-2, 2)):
        of_word(6 + n, [w.gist, w.folded, w.family], at[o], value=X("v4", 1))
    for n, o in enumerate((-3, 3)):
        of_word(8 + n, [w.gist], at[o], value=X("v5", 1))
    g = {o: w.gist[at[o]] for o in range(-2, 3)}
    f = {o: w.family[at[o]] for o in range(-2, 3)}
    joint(10, g[-1], g[0], value=X("bi", 1))
    joint(11, g[0], g[1], value=X("bi", 1))
    joint(12, g[-2], g[-1], value=X("bi2", 1))
    joint(13, g[1], g[2], value=X("bi2", 1))
    joint(14, f[-1], f[0], f[1], value=X("tri", 1))
    joint(15, g[-2], g[-1], f[0], value=X("tri2", 1))
    joint(16, f[0], g[1], g[2], value=X("tri2", 1))
    previous = np.append(near.previous(role == CUE), -1)
    cues = [previous[:-1]]
    for _ in range(int(X("ncue", 4)) - 1):
        cues.append(previous[cues[-1]])
    of_word(17, [w.gist], *(padded[c] for c in cues), value=X("cues", 1))
    joint(18, w.gist[padded[cues[0]]], f[0], value=X("cue1", 1))
    joint(19, w.gist[padded[near.following(role == CUE)]], f[0], value=X("cue2", 1))
    figure = role == FIGURE
    joint(20, np.minimum(near.count_before(figure), 6), f[0], value=X("ord", 1))
    joint(21, np.frexp(near.before)[1], value=X("pos", 1))
    joint(22, w.sort[padded[near.previous(figure)]], f[0], value=X("pfig", 1))
    joint(23, near.previous(role == OPEN) > near.previous(role == CLOSE), f[0], value=X("par", 1))
    joint(
        24,
        w.gist[padded[near.previous(role >= STOP)]],
        w.gist[padded[near.following(role >= STOP)]],
        f[0],
        value=X("signs", 1),
    )
    return [group for group in groups if group.value]
