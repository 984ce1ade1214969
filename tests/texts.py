"""Texts to score: all the real ones, and awkward ones from a seed."""

import json
import random

from support import read_jsonl, shared

_WORDS = (
    "the dose fell pain eased tumors shrinking running dying skies geese went better agreed cried ties happily "
    "relational conditionally hopefully analogies generalizations agreement supplemental additional yearly sky "
    "a I 5 0.05 3.5mg 10km 1,000 95% p<0.05 < > <b> ( ) [1] : ; ! ? . ... , - -- — ' \" n't can't I'm cannot U.S. "
    "e.g. vs. (e.g., a.m. :) ): (: :-) 8) (5-8) mg/m. (os): x:) <3 o.o ^_^ ._. °C. $5 http://a.org/b?c=d a@b.co "
    "www.x-y.com α β-blocker İstanbul \u212a ΣΑΣ naïve ﬁn 腫瘍 。 لقاح ٣ Привет 😀 ² \x01 \x7f \u200b \u0301 "
    "pneumonoultramicroscopicsilicovolcanoconiosis pneumonoultramicroscopicsilicovolcanoconioses"
).split(" ")
_GAPS = [" "] * 14 + ["", "", "", "  ", "\t", "\u00a0", "\u2009", "\u2028", "\x0c", "\x1c", "\x85", "\r"]


def awkward_text(draw):
    words = draw.sample(_WORDS, draw.choice([2, 5, 20, len(_WORDS)]))
    gaps = _GAPS + ["\n"] * draw.choice([0, 0, 1, 4])
    length = draw.choice([0, 1, 2, 8, 30, 63, 64, 65, 140, 300])
    return "".join(draw.choice(words) + draw.choice(gaps) for _ in range(length)).strip()


def awkward_pairs(count, seed=0):
    draw = random.Random(seed)
    pairs = []
    for _ in range(count):
        reference = awkward_text(draw)
        words = reference.split(" ")
        alike = " ".join(word for word in draw.choices(words, k=len(words) // 3) + words if draw.random() < 0.7)
        pairs.append((draw.choice([alike.strip(), awkward_text(draw)]), reference))
    return pairs


def real_pairs():
    """Every shared file's summaries, as text with a sentence a line."""
    lines = "\n".join
    pairs = [(lines(row["pred"]), lines(row["gold"])) for row in read_jsonl(shared("longdoc/memsum_outputs.jsonl"))]
    for row in read_jsonl(shared("longdoc/longeval_outputs.jsonl")):
        pairs += [(row["longt5"], row["human"]), (row["bigbird_pegasus"], row["human"])]
    for row in read_jsonl(shared("longdoc/pubmed_test_100.jsonl")):
        pairs.append((lines(row["text"][:6]), lines(row["summary"])))
    for row in real_articles():
        pairs.append((lines(row["article_text"][:6]), lines(row["abstract_text"])))
    for row in read_jsonl(shared("tracsum/gold.jsonl")):
        pairs.append((row["Summary"], lines(row["Document"])))
    return pairs + [(row["summary"], row["reference"]) for row in read_jsonl(shared("tracsum/claim_labels.jsonl"))]


def real_articles():
    files = [f"longdoc/{corpus}/{split}.txt" for corpus in ("arxiv", "pubmed") for split in ("train", "val")]
    array = json.loads(shared("longdoc/longsciverify_pubmed.json").read_text(encoding="utf-8"))
    return [row for name in files for row in read_jsonl(shared(name))] + array
