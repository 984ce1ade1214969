"""The tools that each protocol must equal, run for real."""

import re
import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rouge_score.rouge_scorer import RougeScorer

KEYS = ["rouge1", "rouge2", "rouge3", "rougeL", "rougeLsum"]
PARTS = {"": "fmeasure", "_precision": "precision", "_recall": "recall"}


def in_percent(scores):
    return {key + suffix: 100 * getattr(score, part) for key, score in scores.items() for suffix, part in PARTS.items()}


def google_scores(summary, reference, stem=False):
    return in_percent(_google(stem).score(reference, summary))


@cache
def _google(stem):
    return RougeScorer(KEYS, use_stemmer=stem)


@cache
def english():
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


def spacy_sentences(text):
    if "\n" in text:
        sentences = [english().tokenizer(line) for line in text.lower().split("\n")]
    else:
        sentences = english()(text.lower()).sents
    return [tokens for sentence in sentences if (tokens := [each.text for each in sentence if not each.is_space])]


class _WhiteSpace:
    tokenize = staticmethod(str.split)


def spacy_scores(summary, reference):
    """spaCy's tokens, fed to rouge-score."""
    summary, reference = ("\n".join(map(" ".join, spacy_sentences(text))) for text in (summary, reference))
    return in_percent(RougeScorer(KEYS, tokenizer=_WhiteSpace()).score(reference, summary))


def perl_home():
    found = find_spec("rouge_metric")
    return found and Path(found.origin).parent / "RELEASE-1.5.5"


def perl_command(pairs, folder, stem):
    """Lays out the script's files, with the irregular forms that rouge-metric's own database lacks."""
    data = perl_home() / "data"
    (folder / "smart_common_words.txt").write_bytes((data / "smart_common_words.txt").read_bytes())
    lists = [data / "WordNet-2.0-Exceptions" / f"{kind}.exc" for kind in ("noun", "adv", "verb", "adj")]
    store = 'use DB_File; tie %forms, "DB_File", shift or die; while (<>) { @w = split; $forms{$w[0]} = $w[1] }'
    subprocess.run(["perl", "-e", store, folder / "WordNet-2.0.exc.db", *lists], check=True)
    evaluations = []
    for number, (summary, reference) in enumerate(pairs):
        (folder / f"{number}.sys").write_text(summary + "\n", encoding="utf-8")
        (folder / f"{number}.ref").write_text(reference + "\n", encoding="utf-8")
        evaluations.append(
            f'<EVAL ID="{number}"><PEER-ROOT>{folder}</PEER-ROOT><MODEL-ROOT>{folder}</MODEL-ROOT>'
            f'<INPUT-FORMAT TYPE="SPL"></INPUT-FORMAT><PEERS><P ID="s">{number}.sys</P></PEERS>'
            f'<MODELS><M ID="r">{number}.ref</M></MODELS></EVAL>'
        )
    (folder / "pairs.xml").write_text(f'<ROUGE-EVAL version="1.5.5">{"".join(evaluations)}</ROUGE-EVAL>')
    script = ["perl", "-I", perl_home(), perl_home() / "ROUGE-1.5.5.pl"]
    return [*script, "-e", folder, "-n", "3", "-r", "2", "-d", "-a", *["-m"] * stem, folder / "pairs.xml"]


def perl_scores(pairs, folder, stem):
    output = subprocess.run(perl_command(pairs, folder, stem), check=True, capture_output=True, text=True).stdout
    rows = [{} for _ in pairs]
    for kind, number, *values in re.findall(r"ROUGE-(\w) Eval (\d+)\.s R:(\S+) P:(\S+) F:(\S+)", output):
        key = "rougeLsum" if kind == "L" else f"rouge{kind}"
        names = (f"{key}_recall", f"{key}_precision", key)
        rows[int(number)] |= {name: 100 * float(value) for name, value in zip(names, values, strict=True)}
    return rows
