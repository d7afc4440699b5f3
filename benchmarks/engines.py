"""Accuracy and time of each engine on real corpora, beside the first paper's CRF and flair.

    python benchmarks/engines.py                      # the yardstick and the CRF on kapital: under a minute
    python benchmarks/engines.py --corpora kapital capital resumes --runs all      # some hours on two cores

Every fourth section of a corpus is held out. A run is an engine with options, as in `bert,swap=false`. `flair` is
flair's own trainer and tagger on the default encoder: compare it with `bert,combine=false` at the same `passes`.
"""

import argparse
import sys
import tempfile
import time
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from annotation.formats.jsonl import read_jsonl
from annotation.presets import TagSet
from annotation.text import Record, Span, TaggedText
from annotation.text.tokens import tokenize
from learning.core.metrics import summary
from learning.core.training import train
from learning.engines import engine_class
from learning.engines.neural.recipe import default_encoder

ALL = ["yardstick", "crf", "bilstm", "bert", "flair,passes=6"]
ALL += [f"bert,combine=false,passes=6{change}" for change in ("", ",pretrain=false", ",pretrain=false,swap=false")]


@contextmanager
def timed(times):
    wall, processor = time.perf_counter(), time.process_time()
    yield
    times += [time.perf_counter() - wall, time.process_time() - processor]


def run_workbench(engine, options, learn, texts, times):
    engine_class(engine)
    with timed(times):
        # No deadline, so that a busy machine changes the times and not the scores.
        model = train(TagSet("corpus"), learn, engine=engine, options={"minutes": 10_000} | options)
    with timed(times):
        guesses = model.predict(texts)
    if not getattr(model.tagger.engine, "networks", None):
        return guesses, None
    model.tagger.engine = type(model.tagger.engine)(model.tagger.engine.networks[:1], None)
    return guesses, model.predict(texts)


def run_yardstick(_engine, _options, learn, texts, times):
    import paper_crf

    def plain(section):
        spans = [{"start": span.start, "end": span.end, "label": span.label} for span in section.spans]
        return {"text": section.text, "spans": spans, "records": [record.spans for record in section.records or ()]}

    with timed(times):
        tagger = paper_crf.train([plain(section) for section in learn])
    with timed(times):
        rows = list(paper_crf.tag(tagger, [{"id": "", "text": text} for text in texts]))
    return [
        TaggedText(
            row["text"],
            tuple(Span(**span) for span in row["spans"]),
            tuple(Record(tuple(record)) for record in row["records"]),
            confidence=row["confidence"],
        )
        for row in rows
    ], None


def run_flair(_engine, options, learn, texts, times):
    from flair.data import Corpus, Sentence, Token
    from flair.embeddings import TransformerWordEmbeddings
    from flair.models import SequenceTagger
    from flair.trainers import ModelTrainer

    def sentence_of(text, spans=()):
        tokens = tokenize(text)
        sentence = Sentence([Token(text[start:end]) for start, end in tokens])
        for span in spans:
            inside = [index for index, (start, end) in enumerate(tokens) if start < span.end and span.start < end]
            sentence[inside[0] : inside[-1] + 1].add_label("tag", span.label)
        return sentence

    def spans_of(text, sentence):
        tokens = tokenize(text)
        found = sentence.get_spans("tag")
        return tuple(Span(tokens[span[0].idx - 1][0], tokens[span[-1].idx - 1][1], span.tag) for span in found)

    with timed(times), tempfile.TemporaryDirectory() as folder:
        corpus = Corpus([sentence_of(each.text, each.spans) for each in learn], sample_missing_splits=False)
        embeddings = TransformerWordEmbeddings(options.get("encoder") or default_encoder("", texts), fine_tune=True)
        labels = corpus.make_label_dictionary("tag")
        tagger = SequenceTagger(embeddings, labels, "tag", use_rnn=False, use_crf=True, reproject_embeddings=False)
        passes = int(options.get("passes", 10))
        ModelTrainer(tagger, corpus).fine_tune(folder, learning_rate=1.5e-4, max_epochs=passes, save_final_model=False)
    tagger.eval()
    with timed(times):
        sentences = [sentence_of(text) for text in texts]
        tagger.predict(sentences, mini_batch_size=8)
    guesses = [TaggedText(text, spans_of(text, sentence)) for text, sentence in zip(texts, sentences, strict=True)]
    return guesses, guesses


def shown(score):
    return f"{score:.1f}" if score else "–"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--corpora", nargs="+", default=["kapital"])
    parser.add_argument("--runs", nargs="+", default=ALL[:2])
    parser.add_argument("--fold", type=int, default=0, choices=range(4), help="which quarter is held out")
    arguments = parser.parse_args()
    sys.path.append(str(arguments.shared / "yardstick"))
    print("| Corpus | Run | Span F1 | Link F1 | Span F1, network alone | Right of those at 0.9 ", end="")
    print("| Training: s, CPU s | Tagging: s, CPU s |\n|---|---|--:|--:|--:|--:|--:|--:|")
    for corpus in arguments.corpora:
        sections = [section.tagged for section in read_jsonl(arguments.shared / "corpora" / f"{corpus}.jsonl")]
        test = sections[arguments.fold :: 4]
        learn = [section for number, section in enumerate(sections) if number % 4 != arguments.fold]
        for run in ALL if arguments.runs == ["all"] else arguments.runs:
            engine, *options = run.split(",")
            runner = {"yardstick": run_yardstick, "flair": run_flair}.get(engine, run_workbench)
            times = []
            with redirect_stdout(sys.stderr):
                chosen = dict(option.split("=", 1) for option in options)
                guesses, alone = runner(engine, chosen, learn, [section.text for section in test], times)
            scores = summary(list(zip(test, guesses, strict=True)))
            own = alone and summary(list(zip(test, alone, strict=True)))["span_f1"]
            cells = [corpus, f"`{run}`", shown(scores["span_f1"]), shown(scores["link_f1"]), shown(own)]
            cells += [f"{scores['accepted_right']} of {scores['accepted']}"]
            cells += ["{:.0f}, {:.0f}".format(*times[:2]), "{:.2f}, {:.2f}".format(*times[2:])]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
