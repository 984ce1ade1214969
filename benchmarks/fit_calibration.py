"""Fits the default judge's weights on the tuning labels: python benchmarks/fit_calibration.py"""

from common import DATA
from sklearn.linear_model import LogisticRegression

import sumtrace
from sumtrace.calibration.run import select
from sumtrace.inputs.labels import read_labels
from sumtrace.models.nli.wording import read_pair

# PyrXSum has few entailed claims, so its two classes are weighted to count equally.
WEIGHTS = {"tracsum/claim_labels.jsonl": {True: 1, False: 1}, "judge/pyrxsum.jsonl": {True: 2.6, False: 0.62}}

if __name__ == "__main__":
    claims = [
        (pair, label, weights[label])
        for name, weights in WEIGHTS.items()
        for each in select(read_labels(DATA / name), "tune")
        for claim, label in each.claims
        if not (pair := read_pair(each.premise, claim)).ruled_out
    ]
    pairs, labels, sample_weights = zip(*claims, strict=True)
    odds = sumtrace.load_judge().loaded.log_odds([(pair.premise, pair.claim) for pair in pairs])
    features = [[*each, pair.coverage] for each, pair in zip(odds, pairs, strict=True)]
    model = LogisticRegression(C=10).fit(features, labels, sample_weight=sample_weights)
    print("entailment, contradiction, coverage:", model.coef_[0].round(2), "constant:", model.intercept_.round(2))
