"""`score_rouge`."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import cache, partial
from itertools import zip_longest
from typing import Any, Unpack

from sumtrace.errors import InputError
from sumtrace.inputs.base import Reading, ReadingOptions, Source
from sumtrace.inputs.joining import MISSING_RULES
from sumtrace.inputs.pairs import PairReader
from sumtrace.inputs.sources import default_run_name, read_records
from sumtrace.inputs.values import as_text
from sumtrace.metrics import rouge
from sumtrace.overlap.layout import METRIC_CODES, Settings
from sumtrace.parallel import ordered_map
from sumtrace.progress import progress
from sumtrace.records import TextPair
from sumtrace.results.result import Header, Result
from sumtrace.results.signature import make_signature
from sumtrace.results.table import ScoreTable
from sumtrace.scoring.options import Sharding, check_choice
from sumtrace.text.tokens import PROTOCOLS

DEFAULT_METRICS = ("rouge1", "rouge2", "rouge3", "rougeL", "rougeLsum")
_METRIC_SPELLINGS = {key.lower().removeprefix("rouge"): key for key in METRIC_CODES}
_VARIANTS = (("spacy", False), ("google", False), ("google", True), ("perl", False), ("perl", True))
_ROWS_WORTH_A_BAR = 20_000


def score_rouge(
    *,
    summaries: Source | None = None,
    references: Source | None = None,
    reference_sets: Iterable[Any] | None = None,
    pairs: Source | None = None,
    articles: Iterable[Any] | None = None,
    protocol: str = "spacy",
    stem: bool = False,
    metrics: Sequence[str] | None = None,
    max_tokens: int | None = None,
    missing: str = "error",
    jobs: int = 1,
    executor: Executor | None = None,
    shard: str | None = None,
    name: str | None = None,
    keep_texts: bool = True,
    **reading: Unpack[ReadingOptions],
) -> Result:
    """Score summaries against references. Scores are in percent.

    Give `summaries` with `references` or `reference_sets` (several for each summary), or give `pairs`
    that hold both. Each may be a list, a path, a DataFrame or a Dataset. A text is a string or a list of
    sentences. With `articles`, each row also says how much of its summary was copied.
    """
    settings = rouge_settings(protocol, stem, metrics, max_tokens)
    check_choice("missing", missing, MISSING_RULES)
    if jobs < 1:
        raise InputError(f"jobs cannot be {jobs}. Give the number of threads, 1 or more.")
    reader, sharding = PairReader(Reading(**reading), missing), Sharding(shard)
    plain = reference_sets is None and pairs is None and not any(reading.values())
    texts, total = _plain_texts(summaries, references) if plain else None, None
    if texts and articles is None and shard is None:
        batches, total = rouge.batches_of_lists(*texts), len(texts[0])
    else:
        rows = _numbered(*texts) if texts else _read(reader, summaries, references, reference_sets, pairs)
        batches = rouge.batches_of_pairs(sharding.pick(rows if articles is None else _with(articles, rows)))
    table = score_batches(batches, settings, total=total, jobs=jobs, executor=executor, keep_texts=keep_texts)
    run_name = name or default_run_name(summaries if pairs is None else pairs)
    return Result(rouge_header(settings, missing, run_name, reader, sharding), table)


def score_every_protocol(
    *,
    summaries: Source | None = None,
    references: Source | None = None,
    pairs: Source | None = None,
    metrics: Sequence[str] | None = None,
    max_tokens: int | None = None,
    missing: str = "error",
    jobs: int = 1,
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> list[Result]:
    """Under each protocol, stemmed and not. The input is read once, and held in memory."""
    variants = [rouge_settings(protocol, stem, metrics, max_tokens) for protocol, stem in _VARIANTS]
    reader = PairReader(Reading(**reading), missing)
    batches = list(rouge.batches_of_pairs(_read(reader, summaries, references, None, pairs)))
    run_name = name or default_run_name(summaries if pairs is None else pairs)
    return [
        Result(rouge_header(each, missing, run_name, reader, Sharding(None)), score_batches(batches, each, jobs=jobs))
        for each in variants
    ]


def rouge_settings(protocol: str, stem: bool, metrics: Sequence[str] | None, max_tokens: int | None) -> Settings:
    check_choice("protocol", protocol, PROTOCOLS)
    if stem and protocol == "spacy":
        raise InputError("The spacy protocol does not stem. Use --stem with --protocol google or perl.")
    if max_tokens is not None and not 0 < max_tokens < 2**31:
        raise InputError(f"max_tokens cannot be {max_tokens}. Give a number of tokens, 1 or more.")
    wanted = DEFAULT_METRICS if metrics is None else metrics.split(",") if isinstance(metrics, str) else metrics
    keys = {_METRIC_SPELLINGS.get(key.strip().lower().removeprefix("rouge").lstrip("-_"), key) for key in wanted}
    for key in keys or {""}:
        check_choice("A metric", key, list(METRIC_CODES))
    return Settings(protocol, bool(stem), tuple(key for key in METRIC_CODES if key in keys), max_tokens or 0)


def score_batches(
    batches: Iterable[rouge.Batch],
    settings: Settings,
    *,
    total: int | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    keep_texts: bool = True,
) -> ScoreTable:
    collector = rouge.Collector(rouge.score_keys(settings.metrics), keep_texts)
    in_flight: deque[rouge.Batch] = deque()

    def sent() -> Iterator[rouge.Batch]:
        for batch in batches:
            in_flight.append(batch)
            yield batch

    quick = total is not None and total < _ROWS_WORTH_A_BAR
    with nullcontext(int) if quick else progress("Scoring", total) as advance:
        for scored in ordered_map(partial(rouge.score_batch, settings), sent(), executor, jobs):
            collector.add(in_flight.popleft(), scored)
            advance(len(scored.values))
    return collector.table()


def rouge_header(settings: Settings, missing: str, name: str, reader: PairReader, sharding: Sharding) -> Header:
    named = {
        "protocol": settings.protocol,
        "stem": "yes" if settings.stem else "no",
        "spacy": _spacy_version() if settings.protocol == "spacy" else None,
        "max-tokens": settings.max_tokens,
        "missing": None if missing == "error" else missing,
        "v": rouge.RULES_VERSION,
    }
    return Header(
        benchmark="rouge",
        name=name,
        signature=make_signature("rouge", named),
        input_warnings=reader.report.warnings + reader.provenance.warnings(),
        skipped=reader.report.skipped,
        generation=reader.provenance.summary(),
        shard=sharding.info(),
    )


@cache
def _spacy_version() -> str:
    """spaCy changes its English rules only between minor versions."""
    from importlib.metadata import version

    return ".".join(version("spacy").split(".")[:2])


def _plain_texts(summaries: Any, references: Any) -> tuple[Sequence[str], Sequence[str]] | None:
    """Two equal lists of strings need no reader, which would cost more than scoring them."""
    sides = summaries, references
    if all(type(side) in (list, tuple) and set(map(type, side)) == {str} for side in sides):
        return sides if len(summaries) == len(references) else None
    return None


def _numbered(summaries: Sequence[str], references: Sequence[str]) -> Iterator[TextPair]:
    for number, (summary, reference) in enumerate(zip(summaries, references, strict=True), 1):
        yield TextPair(str(number), summary, (reference,))


def _read(
    reader: PairReader, summaries: Source | None, references: Source | None, sets: Source | None, pairs: Source | None
) -> Iterator[TextPair]:
    if pairs is not None and all(each is None for each in (summaries, references, sets)):
        return reader.from_one(pairs)
    gold = references if sets is None else sets
    if pairs is not None or summaries is None or gold is None or (sets is not None and references is not None):
        raise InputError("Give summaries= with either references= or reference_sets=, or give pairs= alone.")
    return reader.from_two(gold, summaries, several=sets is not None)


def _with(articles: Iterable[Any], pairs: Iterable[TextPair]) -> Iterator[TextPair]:
    for pair, record in zip_longest(pairs, read_records(articles, "articles")):
        if pair is None or record is None or len(record.fields) != 1:
            raise InputError("articles must hold one text for each row, in the order of the references.")
        yield pair._replace(article=as_text(record, "article", *record.fields.values()))
