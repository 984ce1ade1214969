import pytest
from fakes import ContainsJudge, WordDecomposer, answer_row, gold_row
from pytest import approx
from support import EXAMPLE, refusal, run, run_json, write_jsonl

from sumtrace import InputError, score_tracsum

FOUR = ("claim_recall", "claim_precision", "citation_recall", "citation_precision")


def score(gold, predictions, **options):
    options = {"judge": ContainsJudge(), "decomposer": WordDecomposer()} | options
    gold, predictions = ([each] if isinstance(each, dict) else each for each in (gold, predictions))
    return score_tracsum(gold=gold, predictions=predictions, **options)


def four(result):
    return tuple(result.rows[0].scores[key] for key in FOUR)


@pytest.mark.parametrize(("rule", "citations"), [("entailed", (1 / 2, 1 / 3)), ("exact", (1, 2 / 3))])
def test_the_papers_worked_example(rule, citations):
    document = ["filler"] * 10 + ["ant is here", "nothing is here", "elk is here"]
    result = score(
        gold_row("ant bee cat dog", (10, 11), document=document),
        answer_row("ant bee elk", (10, 11, 12)),
        citations=rule,
    )
    assert four(result) == approx((1 / 2, 2 / 3, *citations))
    assert result.scores["claim_f1"] == approx(4 / 7)
    assert [(each.claim, each.entailed) for each in result.rows[0].summary_claims] == [
        ("ant", True),
        ("bee", True),
        ("elk", False),
    ]


def test_each_side_is_over_its_own_claims():
    assert four(score(gold_row("ant bee"), answer_row("ant cat dog elk fox")))[:2] == (1 / 2, 1 / 5)


@pytest.mark.parametrize(
    "unknown", ["Unknown", "unknown.", "UNKNOWN", '"Unknown."', "**Unknown**.", " “Unknown” ", "_unknown_"]
)
@pytest.mark.parametrize("nothing", [None, "Null", [], ""])
def test_both_unknown(unknown, nothing):
    assert four(score(gold_row("Unknown.", ()), answer_row(unknown, nothing))) == (1, 1, 1, 1)


@pytest.mark.parametrize(
    ("gold", "answer", "expected", "counted"),
    [
        (gold_row("Unknown.", ()), answer_row("Unknown", (1,)), (1, 1, 0, 0), None),
        (gold_row("Unknown.", ()), answer_row("The cause is unknown", ()), (0, 0, 0, 0), "hallucinated"),
        (gold_row(), answer_row("Unknown", (1,)), (0, 0, 0, 0), "abstained"),
        (gold_row(), answer_row(" ", (1,)), (0, 0, 0, 0), "empty"),
        (gold_row("Unknown.", ()), answer_row("", ()), (0, 0, 0, 0), "empty"),
        (gold_row(), answer_row(indexes=()), (0.5, 0.5, 0, 0), None),
        (gold_row(), answer_row(indexes=(1, 1, 2)), (0.5, 0.5, 1, 0.5), None),
        (gold_row(), answer_row(indexes=(1, 99, -1, 0)), (0.5, 0.5, 1, 0.25), "out_of_range"),
        (gold_row(), answer_row("<think>bee</think>ant cat"), (0.5, 0.5, 1, 1), "reasoning"),
    ],
)
def test_open_cases(gold, answer, expected, counted):
    result = score(gold, answer)
    assert four(result) == expected
    assert {name for name, count in result.counts.items() if count} == {"rows", counted or "rows"}


@pytest.mark.parametrize(
    ("summary", "text", "cited"),
    [
        ("Median survival was 9 months [2].", "Median survival was 9 months.", [2]),
        ("Rash was rare [1-3], and mild [5][6].", "Rash was rare, and mild.", [1, 2, 3, 5, 6]),
        ("Rash was rare. [2] It was mild. [3, 4]", "Rash was rare. It was mild.", [2, 3, 4]),
        ("Median age was 64 [51-71] years.", None, []),
        ("Follow-up was 6 months (IQR [3-9]).", None, []),
        ("Follow-up had an IQR [3-9].", None, []),
        ("The median was 5 [3-9].", None, []),
        ("Rash was rare [2], and mild [99].", None, []),
    ],
)
def test_inline_marks(summary, text, cited):
    result = score(gold_row(), {"PMID": 1, "Aspect": "a", "Summary": summary}, decomposer=None)
    assert (result.rows[0].summary, result.rows[0].citations) == (text or summary, cited)
    assert result.counts.get("inline_citations", 0) == len(result.warnings) == bool(cited)
    assert not cited or all("[" not in each.claim for each in result.rows[0].summary_claims)


def test_brackets_are_text_in_a_row_that_has_the_field():
    row = score(gold_row(), answer_row("Rash was rare [2].", None)).rows[0]
    assert (row.summary, row.citations) == ("Rash was rare [2].", [])


def test_numbering_from_one():
    gold, answer = gold_row(indexes=(12,)), answer_row(indexes=(13,))
    assert "--index-base 1" in " ".join(score(gold, answer).warnings)
    rebased = score(gold, answer, index_base=1)
    assert (four(rebased)[2:], rebased.warnings) == ((1, 1), [])


def test_a_text_without_claims_is_its_one_claim():
    assert [each.claim for each in score(gold_row(), answer_row("12 + 3")).rows[0].summary_claims] == ["12 + 3"]


def test_equal_texts_and_verbatim_claims_need_no_judge():
    judge = ContainsJudge()
    assert four(score(gold_row("ant bee."), answer_row("ant  bee"), judge=judge))[:2] == (1, 1)
    gold = gold_row("Pain eased. Rash was rare.") | {"Claims": ["Pain eased."]}
    answer = answer_row("Pain eased") | {"Claims": ["Rash was rare"]}
    assert four(score(gold, answer, judge=judge, decomposer="given"))[:2] == (1, 1)
    assert judge.asked == []


@pytest.mark.parametrize("trouble", ["boom", "void", "snag"])
def test_a_failure_is_unscored_and_left_out_of_the_means(trouble):
    gold = [gold_row(pmid="1"), gold_row(pmid="2")]
    result = score(gold, [answer_row(f"ant bee {trouble}", pmid="1"), answer_row(pmid="2")])
    assert four(result) == (1, None, 1, 1)
    assert result.rows[0].scores["claim_f1"] is None
    assert (result.scores["claim_recall"], result.scores["claim_precision"], result.counts["unscored"]) == (
        0.75,
        0.5,
        1,
    )


def test_a_failure_leaves_entailed_citations_unscored():
    assert four(score(gold_row(), answer_row("ant void"), citations="entailed"))[2:] == (None, None)


def test_missing_rows():
    gold = [gold_row(pmid="1"), gold_row(pmid="2")]
    with pytest.raises(InputError, match=r"2:a.*--missing zero"):
        score(gold, answer_row())
    zero, skip = (score(gold, answer_row(), missing=rule) for rule in ("zero", "skip"))
    assert (zero.scores["citation_recall"], zero.counts["rows"], zero.counts["missing"]) == (0.5, 2, 1)
    assert (skip.scores["citation_recall"], skip.counts["rows"], skip.counts["missing"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("extra", "message"), [(answer_row(pmid="7"), "row 2: .*7:a"), (answer_row(), "row 2: .*1:a.*repeated")]
)
def test_unknown_and_repeated_ids_stop_before_any_model_runs(extra, message):
    decomposer = WordDecomposer()
    with pytest.raises(InputError, match=message):
        score(gold_row(), [answer_row(), extra], decomposer=decomposer)
    assert decomposer.asked == []


def test_overall_is_the_mean_of_aspects_and_f1_is_of_the_means():
    gold = [gold_row(indexes=(1, 2)), gold_row(pmid="2"), gold_row(aspect="s"), gold_row("Unknown", (), "d")]
    answers = [
        answer_row(),
        answer_row(indexes=(1, 2), pmid="2"),
        answer_row(indexes=(5,), aspect="s"),
        answer_row(aspect="d"),
    ]
    result = score(gold, answers, negatives="skip", judge="none")
    assert result.aspects["a"]["scores"] == {"citation_recall": 0.75, "citation_precision": 0.75, "citation_f1": 0.75}
    assert (list(result.aspects), result.scores["citation_f1"]) == (["a", "s"], 0.375)
    assert "negatives:skip" in result.signature


def test_trace_tells_extra_from_unsupported_and_changes_no_score():
    gold, answer = gold_row(document=["cat sat", "ant sat"]), answer_row("ant cat dog")
    traced = score(gold, answer, trace=True)
    claims = traced.rows[0].summary_claims
    assert [each.trace.source for each in claims] == ["reference", "abstract", "unsupported"]
    assert [each.trace.cited_probability for each in claims] == [0.9, 0.1, 0.1]
    assert traced.trace == {"claims": 3, "in_reference": 1, "extra": 1, "unsupported": 1, "unsupported_rate": 1 / 3}
    assert (traced.scores, traced.signature) == (score(gold, answer).scores, score(gold, answer).signature)


def test_the_command(tmp_path):
    files = EXAMPLE / "gold.jsonl", EXAMPLE / "hasty.jsonl"
    assert "needs a judge" in refusal("tracsum", *files, "--judge", "none", "--citations", "entailed")
    assert "line 1" in refusal("tracsum", *files, "--decomposer", "given")
    assert "swapped" in refusal("tracsum", *files[::-1])
    assert run("tracsum", *files, "--judge", "none").stdout.count("Side Effects") == 1
    answers = write_jsonl(tmp_path / "mine.jsonl", [answer_row(indexes=(1, 2))])
    result = run_json("tracsum", write_jsonl(tmp_path / "gold.jsonl", [gold_row()]), answers, "--judge", "none")
    assert (result["format"], result["name"], result["scores"]["citation_precision"]) == (1, "mine", 0.5)
