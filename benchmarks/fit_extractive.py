"""Fits the extractive baseline's weights on the tuning abstracts, and prints them as JSON.

python benchmarks/fit_extractive.py > weights.json   # then move it to src/sumtrace/generation/extractive.json
"""

import json

from common import read_rows
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from sumtrace.calibration.run import is_for_tuning
from sumtrace.generation.extractive import sentence_features
from sumtrace.records import ASPECTS


def fit(rows: list[dict], strength: float = 0.7) -> dict[str, float]:
    answered = [row for row in rows if row["Indexes"]]
    features = [each for row in answered for each in sentence_features(row["Document"])]
    cited = [at in row["Indexes"] for row in answered for at in range(len(row["Document"]))]
    vectorizer = DictVectorizer(sparse=False)
    model = LogisticRegression(C=strength).fit(vectorizer.fit_transform(features), cited)
    weights = dict(zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True))
    weights["always"] += float(model.intercept_[0])
    return {name: round(weight, 2) for name, weight in weights.items()}


if __name__ == "__main__":
    tuning = [row for row in read_rows("tracsum/gold.jsonl") if is_for_tuning(row["PMID"])]
    fitted = {code: fit([row for row in tuning if row["Aspect"] == code]) for code in ASPECTS}
    print("{\n" + ",\n".join(f'"{code}": {json.dumps(weights)}' for code, weights in fitted.items()) + "\n}")
