"""Cross-validate the CRF and the yardstick on the same folds, scored by the yardstick's scorer."""

from reference import NO_PRESET, arguments, corpus, head, plain, row, yardstick

from learning.core.linking import LINKERS
from learning.core.training import train

CORPORA = ["capital", "capital-linked", "kapital", "constitution", "board", "resumes"]


def accepted(score: dict) -> str:
    return f"{score['accepted_right']} of {score['accepted']}"


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--most", type=int, default=600, help="sections of each corpus")
    parser.add_argument("--linker", choices=list(LINKERS), default="link-tag")
    parser.add_argument("--no-yardstick", action="store_true")
    options = parser.parse_args()
    paper = yardstick(options.reference)
    head("Corpus", "Sections", "Span F1", "yardstick", "Link F1", "yardstick", "Right at 0.9 and up", "yardstick")
    for name in options.corpora:
        sections = corpus(options.reference, name)[: options.most]
        gold, guesses, theirs = plain(sections), list(sections), []
        for fold in range(options.folds):
            taught = [section for at, section in enumerate(sections) if at % options.folds != fold]
            model = train(NO_PRESET, taught, linker=options.linker)
            guesses[fold :: options.folds] = model.predict([one.text for one in sections[fold :: options.folds]])
            if not options.no_yardstick:
                theirs += paper.tag(paper.train(plain(taught)), gold[fold :: options.folds])
        ours, other = paper.score(gold, plain(guesses)), paper.score(gold, theirs) if theirs else {}
        figures = (score.get(figure) for figure in ("span_f1", "link_f1") for score in (ours, other))
        row(name, len(sections), *figures, accepted(ours), accepted(other) if other else None)
