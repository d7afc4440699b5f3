"""Play our loop to 15 corrected sections and the yardstick's to 50, on the same pools, without a starter or rules.

Each seed shuffles a corpus, and splits it into a pool (two thirds) and a test.
"""

from random import Random
from statistics import mean

from reference import NO_PRESET, arguments, corpus, head, plain, row, yardstick

from annotation.text import TaggedText
from learning.core.simulation import simulate

CORPORA = ["capital", "kapital", "constitution", "board"]


def split(sections: list[TaggedText], seed: int) -> tuple[list[TaggedText], list[TaggedText]]:
    shuffled, cut = Random(seed).sample(sections, len(sections)), len(sections) * 2 // 3
    return shuffled[:cut], shuffled[cut:][:500]


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--seeds", type=int, nargs="+", default=[11])
    parser.add_argument("--budget", type=int, default=15, choices=range(9, 100, 3), metavar="N", help="ours")
    parser.add_argument("--self-training", action="store_true", help="also learn from accepted sections")
    parser.add_argument("--rules", action="store_true", help="let the rules for lists of persons help")
    parser.add_argument("--no-yardstick", action="store_true")
    options = parser.parse_args()
    paper = yardstick(options.reference)
    budget = options.budget
    titles = (
        f"Span F1 at {budget - 6}",
        f"at {budget - 3}",
        f"at {budget}",
        "Characters",
        "Yardstick at 50",
        "its characters",
    )
    head("Corpus", *titles, "Right at 0.9 and up")
    table = []
    for name in options.corpora:
        runs, right, accepted = [], 0, 0
        for seed in options.seeds:
            pool, test = split(corpus(options.reference, name, options.rules), seed)
            rounds = [*simulate(NO_PRESET, pool, test, budget=budget, seed=seed, self_training=options.self_training)]
            last = rounds[-1]
            read = sum(len(pool[place].text) for place in last.labelled)
            runs.append([*(played.scores["span_f1"] for played in rounds[-3:]), read])
            if not options.no_yardstick:
                *_, theirs = paper.loop(plain(pool), plain(test), seed, 50)
                runs[-1] += theirs["span_f1"], theirs["characters"]
            right, accepted = right + last.scores["accepted_right"], accepted + last.scores["accepted"]
        table.append([round(value) if value > 100 else float(value) for value in map(mean, zip(*runs, strict=True))])
        row(name, *table[-1], *[None] * (len(titles) - len(table[-1])), f"{right} of {accepted}")
    means = [round(value) if value > 100 else value for value in map(mean, zip(*table, strict=True))]
    row("mean", *means, *[None] * (len(titles) + 1 - len(means)))
