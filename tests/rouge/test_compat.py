import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from rouge_score import rouge_scorer as theirs
from rouge_score import scoring
from texts import awkward_pairs

from sumtrace.compat import rouge_scorer as ours

TYPES = ["rougeLsum", "rouge1", "rouge4", "rouge9", "rougeL"]
PAIRS = [
    *awkward_pairs(60, seed=3),
    ("<S> a <n> b </S>", "s n s"),
    ("pain eased\nthe dose fell", "the dose fell\npain eased"),
]


class Characters:
    def tokenize(self, text):
        return list(text[:40])


@pytest.mark.parametrize("options", [{}, {"use_stemmer": True}, {"tokenizer": Characters(), "use_stemmer": True}])
def test_equal_to_rouge_score(options):
    mine, peer = ours.RougeScorer(TYPES, **options), theirs.RougeScorer(TYPES, **options)
    for prediction, target in PAIRS:
        assert mine.score(target, prediction) == peer.score(target=target, prediction=prediction)
        targets = [target[::2], target, prediction[:50]]
        assert mine.score_multi(targets, prediction) == peer.score_multi(targets, prediction)


def test_split_summaries_uses_nltk_as_rouge_score_does(monkeypatch):
    # NLTK's sentence model is a download, so both scorers get the same stand-in.
    monkeypatch.setattr("nltk.sent_tokenize", lambda text: text.split(". "))
    mine, peer = (module.RougeScorer(TYPES, True, True) for module in (ours, theirs))
    for prediction, target in PAIRS:
        assert mine.score(target, prediction) == peer.score(target, prediction)


def test_results_fit_rouge_scores_aggregator():
    aggregator = scoring.BootstrapAggregator()
    aggregator.add_scores(ours.RougeScorer(["rouge1"]).score(b"pain eased", "pain pain pain"))
    middle = aggregator.aggregate()["rouge1"].mid
    assert (middle.precision, middle.recall, middle.fmeasure) == pytest.approx((1 / 3, 1 / 2, 0.4))


def test_a_scorer_pickles_and_serves_threads():
    scorer = pickle.loads(pickle.dumps(ours.RougeScorer(TYPES, use_stemmer=True)))
    peer = theirs.RougeScorer(TYPES, use_stemmer=True)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda pair: scorer.score(*pair), PAIRS)) == [peer.score(*pair) for pair in PAIRS]


def test_an_unknown_type_is_a_value_error():
    with pytest.raises(ValueError, match="Invalid rouge type"):
        ours.RougeScorer(["rouge0"])
