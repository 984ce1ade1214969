import json
import os
import pickle
import subprocess
import sys

import pytest
from fakes import answer_row, gold_row
from support import EXAMPLE, read_jsonl, run, run_json, shared

from sumtrace import InputError, load_judge, score_tracsum
from sumtrace.models.hub import HubModel
from sumtrace.models.nli.onnx_judges import DEFAULT_MODEL
from sumtrace.models.nli.torch_judges import ClassifierJudge

pytestmark = pytest.mark.slow
FILLER = "The clinic opened its doors in the morning and the staff prepared the rooms. " * 50


@pytest.fixture(scope="module")
def judge():
    return load_judge()


def real_pairs(count):
    rows = read_jsonl(shared("tracsum/claim_labels.jsonl"))
    return [(row["summary"], row["reference_claims"][-1]["claim"]) for row in rows][:count]


def transformers_probabilities(name, pairs, label="entailment"):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name, _, revision = name.partition("@")
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision or None)
    model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision or None, dtype=torch.float32)
    index = next(index for index, each in model.config.id2label.items() if each.lower() == label)
    with torch.inference_mode():
        return [model(**tokenizer(*pair, return_tensors="pt")).logits.softmax(1)[0, index].item() for pair in pairs]


@pytest.mark.parametrize(
    ("name", "count"),
    [(DEFAULT_MODEL, 200), ("cross-encoder/nli-deberta-v3-xsmall", 10), ("facebook/bart-large-mnli", 3)],
)
def test_the_bare_engines_equal_transformers(name, count):
    pairs = [*real_pairs(count), (FILLER[:2200], "The staff prepared the rooms.")]
    assert load_judge(f"hf:{name}").probabilities(pairs) == pytest.approx(
        transformers_probabilities(name, pairs), abs=1e-3
    )


def test_no_probability_depends_on_order_or_batch(judge):
    pairs = real_pairs(24)
    together = judge.probabilities(pairs)
    assert together == judge.probabilities(pairs[::-1])[::-1] == [judge.probabilities([pair])[0] for pair in pairs]
    assert pickle.loads(pickle.dumps(judge)).probabilities(pairs[:3]) == together[:3]


def test_clinical_changes(judge, clinical_pairs):
    found = judge.probabilities([(premise, claim) for _, _, premise, claim in clinical_pairs])
    assert [
        pair for pair, probability in zip(clinical_pairs, found, strict=True) if (probability > 0.5) != pair[1]
    ] == []


@pytest.mark.parametrize("through_torch", [False, True])
def test_a_long_premise_is_read_to_its_end(through_torch, judge):
    judge = ClassifierJudge(DEFAULT_MODEL) if through_torch else judge
    fact = "The patients developed a severe rash."
    with_fact, without, no_room = judge.probabilities([(FILLER + fact, fact), (FILLER, fact), (fact, FILLER)])
    assert without < 0.5 < with_fact
    assert no_room is None


def test_a_text_to_text_judge_gives_the_odds_of_1_against_0():
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    name = "google/flan-t5-small"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name)
    prompt = tokenizer("premise: Pain eased. hypothesis: Pain fell.", return_tensors="pt")
    first = model.generate(**prompt, max_new_tokens=1, output_logits=True, return_dict_in_generate=True).logits[0][0]
    one, zero = (first[tokenizer(answer).input_ids[0]] for answer in "10")
    assert load_judge(f"hf:{name}").probabilities([("Pain eased.", "Pain fell.")]) == pytest.approx(
        [torch.sigmoid(one - zero).item()], abs=1e-4
    )


def test_a_model_that_is_no_judge_is_refused():
    with pytest.raises(InputError, match="no entailment label"):
        load_judge("hf:HuggingFaceTB/SmolLM2-135M-Instruct")


def test_whole_rows(judge):
    document = ["We gave talimogene laherparepvec (T-VEC).", "Twelve adults with melanoma took part."]
    gold = gold_row("Twelve adults with melanoma received T-VEC.", document=document)

    def claim_scores(summary):
        scores = score_tracsum(gold=[gold], predictions=[answer_row(summary)], judge=judge).scores
        return scores["claim_recall"], scores["claim_precision"]

    assert claim_scores(gold["Summary"]) == (1, 1)
    assert claim_scores("12 adults with melanoma received talimogene laherparepvec.") == (1, 1)
    assert claim_scores("I cannot help with that.") == (0, 0)


def test_the_shared_rows_and_a_second_run_that_loads_no_model():
    arguments = ["tracsum", shared("tracsum/gold.jsonl"), shared("tracsum/predictions.jsonl")]
    result = run_json(*arguments)
    assert (list(result["aspects"]), result["counts"]["rows"], result["counts"]["unscored"]) == (
        list("aiopmds"),
        320,
        0,
    )
    no_engine = "import sys; sys.modules['onnxruntime'] = None; from sumtrace.cli.main import main; main()"
    assert json.loads(subprocess.check_output([sys.executable, "-c", no_engine, *arguments, "--json"])) == result


def test_agreement_with_held_out_labels():
    found = run_json("calibrate", shared("tracsum/claim_labels.jsonl"), "--split", "held-out")
    assert found["judge"]["balanced_accuracy"] > 0.935
    for figures in found["end_to_end"].values():
        assert figures["pearson"] > figures["rouge1"]["pearson"]


def test_the_demo():
    outcome = run("demo")
    assert outcome.exit_code == 0
    assert "missed  Flares occurred in 41% with placebo." in outcome.stdout
    assert "docs/figures.md" in outcome.stderr


def test_without_the_hub(tmp_path, judge):
    judge.probabilities([("Pain eased.", "Pain fell.")])
    files = [EXAMPLE / "gold.jsonl", EXAMPLE / "careful.jsonl", "--shard", "1/21", "--no-cache"]

    def score(*flags, **variables):
        environment = os.environ | {"HF_HUB_OFFLINE": "1"} | variables
        return subprocess.run(
            [sys.executable, "-m", "sumtrace", "tracsum", *files, *flags],
            env=environment,
            capture_output=True,
            text=True,
        )

    assert score().returncode == 0
    nothing_fetched = {"HF_HUB_CACHE": str(tmp_path)}
    failed = score(**nothing_fetched)
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert "default:FOLDER" in failed.stderr and "--judge none" in failed.stderr
    folder = HubModel(DEFAULT_MODEL).file("config.json").parent
    assert score("--judge", f"default:{folder}", **nothing_fetched).returncode == 0
