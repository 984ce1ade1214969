"""`score_tracsum`."""

from concurrent.futures import Executor
from typing import Unpack

from sumtrace.errors import InputError
from sumtrace.inputs.base import Reading, ReadingOptions, Source
from sumtrace.inputs.joining import MISSING_RULES
from sumtrace.inputs.sources import default_run_name
from sumtrace.inputs.tracsum import CaseReader
from sumtrace.metrics.tracing import trace_rows
from sumtrace.metrics.tracsum import CITATION_RULES, RULES_VERSION, TracSumScorer
from sumtrace.models.cache import Cache
from sumtrace.models.loading import load_decomposer, load_judge
from sumtrace.models.protocols import Decomposer, Judge, identity_of
from sumtrace.models.runner import Runner
from sumtrace.results.result import Header, Result
from sumtrace.results.signature import make_signature
from sumtrace.results.table import ScoreTable
from sumtrace.scoring.options import Sharding, check_choice
from sumtrace.system import cache_folder
from sumtrace.text.answers import is_unknown


def score_tracsum(
    *,
    gold: Source,
    predictions: Source,
    citations: str = "exact",
    judge: Judge | str | None = None,
    decomposer: Decomposer | str | None = None,
    trace: bool = False,
    missing: str = "error",
    negatives: str = "keep",
    index_base: int = 0,
    cache: bool = True,
    base_url: str | None = None,
    concurrency: int = 4,
    executor: Executor | None = None,
    shard: str | None = None,
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> Result:
    """Score TracSum predictions against gold rows. Scores lie in [0, 1].

    `gold` and `predictions` are paths, lists of dicts, DataFrames or Datasets. `judge` and `decomposer`
    are objects or names, and None is the default of each. `judge="none"` scores citations alone, and
    `decomposer="given"` reads each row's `Claims`. All input is checked before any model loads.
    """
    check_choice("citations", citations, CITATION_RULES)
    check_choice("missing", missing, MISSING_RULES)
    check_choice("negatives", negatives, ("keep", "skip"))
    check_choice("index_base", index_base, (0, 1))
    judged, given = judge != "none", decomposer == "given"
    if not judged and (trace or citations == "entailed"):
        raise InputError(f"{'--trace' if trace else '--citations entailed'} needs a judge. Leave out --judge none.")
    reader, sharding = CaseReader(Reading(**reading), missing, index_base, given and judged), Sharding(shard)
    cases = [
        case for case in reader.read(gold, predictions) if negatives == "keep" or not is_unknown(case.gold.summary)
    ]
    if not cases:
        raise InputError("Every gold row is Unknown, so --negatives skip leaves nothing to score. Leave it out.")
    cases = list(sharding.pick(cases))

    scorer = TracSumScorer(
        resolve_judge(judge, base_url, concurrency) if judged else None,
        resolve_decomposer(decomposer, base_url, concurrency) if judged and not given else None,
        citations,
        Runner(Cache(cache_folder()) if cache else None, executor),
    )
    rows = scorer.rows(cases)
    if trace and scorer.judge is not None:
        rows = trace_rows(rows, scorer.judge, scorer.runner)
    settings = {
        "citations": citations,
        "judge": identity_of(scorer.judge) if judged else "none",
        "decomposer": "none" if not judged else "given" if given else identity_of(scorer.decomposer),
        "negatives": negatives == "skip" and negatives,
        "missing": missing != "error" and missing,
        "index-base": index_base,
        "v": RULES_VERSION,
    }
    header = Header(
        benchmark="tracsum",
        name=name or default_run_name(predictions),
        signature=make_signature("tracsum", settings),
        input_warnings=reader.report.warnings + reader.provenance.warnings(),
        skipped=reader.report.skipped,
        generation=reader.provenance.summary(),
        usage=scorer.runner.usage or None,
        shard=sharding.info(),
    )
    return Result(header, ScoreTable.from_rows(rows, scorer.keys))


def resolve_judge(judge: Judge | str | None, base_url: str | None, concurrency: int) -> Judge:
    if judge is None or isinstance(judge, str):
        return load_judge(judge, base_url=base_url, concurrency=concurrency)
    if not callable(getattr(judge, "probabilities", None)):
        raise InputError("A judge must be a name, or have a method probabilities(pairs).")
    return judge


def resolve_decomposer(decomposer: Decomposer | str | None, base_url: str | None, concurrency: int) -> Decomposer:
    if decomposer is None or isinstance(decomposer, str):
        return load_decomposer(decomposer, base_url=base_url, concurrency=concurrency)
    if not callable(getattr(decomposer, "decompose", None)):
        raise InputError("A decomposer must be a name, or have a method decompose(texts).")
    return decomposer
