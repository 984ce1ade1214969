"""ROUGE speed beside its peers, in one run: python benchmarks/rouge_speed.py

Text goes in and scores come out through the public API, tokenizing included. Each timing is a first pass
over distinct real pairs, with no word remembered from before, and is the best of several.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import spacy
from common import SUMTRACE, read_rows, run_measured, seconds
from rouge_score_rs.rouge_scorer import RougeScorer as RustScorer

import sumtrace
from sumtrace.compat.rouge_scorer import RougeScorer
from sumtrace.overlap import engine
from sumtrace.overlap.layout import Settings
from sumtrace.text.spacy_rules import spacy_rules

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from peers import KEYS, perl_command

PEER_SCRIPT = f"""
import json, sys
from rouge_score import rouge_scorer, scoring
scorer, aggregator = rouge_scorer.RougeScorer({KEYS}), scoring.BootstrapAggregator()
for row in map(json.loads, open(sys.argv[1])):
    aggregator.add_scores(scorer.score(row["reference"], row["summary"]))
print(aggregator.aggregate())
"""


def real_pairs(count: int) -> tuple[list[str], list[str]]:
    """MemSum's 1,000 pairs, and then pairs of seven sentences drawn from one stretch of one article."""
    pairs = {
        ("\n".join(row["pred"]), "\n".join(row["gold"])): None for row in read_rows("longdoc/memsum_outputs.jsonl")
    }
    articles = [row["text"] for row in read_rows("longdoc/pubmed_test_100.jsonl")]
    articles += [row["article_text"] for row in read_rows("longdoc/pubmed/train.txt")]
    articles, draw = [each for each in articles if len(each) >= 30], random.Random(0)
    while len(pairs) < count:
        article = draw.choice(articles)
        stretch = article[draw.randrange(len(article) - 29) :][:30]
        pairs["\n".join(draw.sample(stretch, 7)), "\n".join(draw.sample(stretch, 7))] = None
    summaries, references = zip(*list(pairs)[:count], strict=True)
    return list(summaries), list(references)


def ours(summaries: list[str], references: list[str], **options) -> float:
    engine._idle_kernels.cache_clear()
    if "protocol" not in options:
        spacy_rules.cache_clear()
        spacy_rules()
    return seconds(lambda: sumtrace.score_rouge(summaries=summaries, references=references, **options).scores)


def show(case: str, pairs: int, mine, theirs, rounds: int = 5) -> None:
    best = [min(side) for side in zip(*((mine(), theirs()) for _ in range(rounds)), strict=True)]
    print(
        f"{case:<48}{pairs / best[0]:>9,.0f}/s  peer {pairs / best[1]:>9,.0f}/s  {best[1] / best[0]:>7.1f}x", flush=True
    )


def spacy_alone(texts: list[str]) -> float:
    tokenizer, lowercase = spacy.blank("en").tokenizer, [text.lower() for text in texts]
    return seconds(lambda: [len(doc) for doc in tokenizer.pipe(lowercase)])


def one_at_a_time(scorer, summaries: list[str], references: list[str]) -> float:
    return seconds(lambda: list(map(scorer.score, references, summaries)))


def in_process(folder: Path) -> None:
    texts = summaries, references = real_pairs(2000)
    for name, keys, stem in (
        ("google", KEYS, False),
        ("google --stem", KEYS, True),
        ("google, no Lsum", KEYS[:4], False),
    ):
        show(
            f"{name} / rouge-score-rs",
            2000,
            lambda keys=keys, stem=stem: ours(*texts, protocol="google", metrics=keys, stem=stem),
            lambda keys=keys, stem=stem: seconds(lambda: RustScorer(keys, stem).score_batch(references, summaries)),
        )
    show("spacy / spaCy's tokenizer alone", 2000, lambda: ours(*texts), lambda: spacy_alone(summaries + references), 3)
    cased = [(row["Summary"], "\n".join(row["Document"])) for row in read_rows("tracsum/gold.jsonl")]
    sides = [list(side) for side in zip(*{pair[1]: pair for pair in cased}.values(), strict=True)]
    show(
        "spacy, untokenized abstracts / the same",
        len(sides[0]),
        lambda: ours(*sides),
        lambda: spacy_alone(sides[0] + sides[1]),
        3,
    )
    show(
        "one pair a call, compat / rouge-score-rs",
        2000,
        lambda: one_at_a_time(RougeScorer(KEYS), *texts),
        lambda: one_at_a_time(RustScorer(KEYS), *texts),
    )
    script = perl_command(list(zip(*texts, strict=True))[:1000], folder, stem=True)
    perl = seconds(lambda: subprocess.run(script, check=True, capture_output=True))
    show(
        "perl --stem / ROUGE-1.5.5",
        1000,
        lambda: ours(summaries[:1000], references[:1000], protocol="perl", stem=True),
        lambda: perl,
    )
    many = real_pairs(30_000)
    show(
        "two threads / one",
        30_000,
        lambda: ours(*many, protocol="google", jobs=2),
        lambda: ours(*many, protocol="google"),
    )
    kernel, columns = engine.new_kernel(Settings("google", False, tuple(KEYS))), tuple(map(tuple, many))
    show(
        "the public API / the bare kernel",
        30_000,
        lambda: ours(*many, protocol="google"),
        lambda: seconds(lambda: kernel.count(*columns, ())),
    )


def whole_command(folder: Path) -> None:
    def written(summaries: list[str], references: list[str]) -> Path:
        rows = (
            {"summary": summary, "reference": reference}
            for summary, reference in zip(summaries, references, strict=True)
        )
        (folder / "pairs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return folder / "pairs.jsonl"

    def command(path: Path) -> tuple[float, float]:
        return run_measured([*SUMTRACE, "rouge", path, "--protocol", "google", "--jobs", "1"])

    path = written(*real_pairs(6658))
    peer = run_measured([sys.executable, "-c", PEER_SCRIPT, path])[0]
    show("the whole command / a rouge-score script", 6658, lambda: command(path)[0], lambda: peer, 3)
    for count in (10_000, 100_000):
        print("{:,} pairs: {:.2f} s, {:.0f} MB".format(count, *command(written(*real_pairs(count)))))
    long = [[" ".join("\n".join(side).split(" ")[:25_000])] for side in real_pairs(200)]
    print("One pair of over 20,000 tokens a side: {:.2f} s, {:.0f} MB".format(*command(written(*long))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        in_process(Path(scratch))
        whole_command(Path(scratch))
