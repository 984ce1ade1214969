"""Long-document baselines that need no model. Each picks sentences, up to `limit` spaCy tokens."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from sumtrace.generation.cutting import first_tokens, tokens_of
from sumtrace.overlap import layout
from sumtrace.overlap.engine import count_pairs

_DAMPING = 0.85
_ORACLE = layout.Settings("spacy", False, ("rouge1", "rouge2"))


def lead(sentences: Sequence[str], limit: int) -> list[str]:
    return first_tokens(sentences, limit)[0]


def lexrank(sentences: Sequence[str], limit: int) -> list[str]:
    """Continuous LexRank (Erkan and Radev 2004), with word rarity taken from the article itself."""
    tokens = [tokens_of(sentence) for sentence in sentences]
    bags = [Counter(token for token in each if token[0].isalnum()) for each in tokens]
    holders = Counter(word for bag in bags for word in bag)
    columns = {word: at for at, word in enumerate(holders)}
    vectors = np.zeros((len(bags), len(columns)))
    for vector, bag in zip(vectors, bags, strict=True):
        vector[[columns[word] for word in bag]] = [n * np.log(len(bags) / holders[word]) for word, n in bag.items()]
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    similarity = vectors @ vectors.T
    moves = similarity / np.maximum(similarity.sum(axis=1, keepdims=True), 1e-12)
    rank = np.linalg.solve(np.eye(len(bags)) - _DAMPING * moves.T, np.ones(len(bags)))
    chosen: list[int] = []
    room = limit
    # Rounded, so that a tie falls the same way on every machine.
    for at in np.argsort(-rank.round(9), kind="stable").tolist():
        if len(tokens[at]) <= room and bags[at] and all(sentences[at] != sentences[other] for other in chosen):
            chosen.append(at)
            room -= len(tokens[at])
    return _in_order(sentences, chosen) or lead(sentences, limit)


def oracle(sentences: Sequence[str], limit: int, reference: str) -> list[str]:
    """Adds, while it helps, the sentence that most raises ROUGE-1 plus ROUGE-2 against the reference."""
    lengths = [len(tokens_of(sentence)) for sentence in sentences]
    chosen: list[int] = []
    best, room = 0.0, limit
    while options := [at for at, length in enumerate(lengths) if length <= room and at not in chosen]:
        texts = tuple("\n".join(_in_order(sentences, [*chosen, at])) for at in options)
        raw = count_pairs(_ORACLE, texts, (reference,) * len(texts), ())
        counts = np.frombuffer(raw, np.uint32).reshape(len(texts), -1).astype(np.float64)
        total = counts[:, layout.SUMMARY_LENGTH] + counts[:, layout.REFERENCE_LENGTH]
        gains = sum(counts[:, layout.MATCHED + lost] / np.maximum(total - 2 * lost, 1) for lost in (0, 1))
        if np.max(gains) <= best:
            break
        best = float(np.max(gains))
        chosen.append(options[int(np.argmax(gains))])
        room -= lengths[chosen[-1]]
    return _in_order(sentences, chosen) or lead(sentences, limit)


def _in_order(sentences: Sequence[str], chosen: Iterable[int]) -> list[str]:
    return [sentences[at] for at in sorted(chosen)]
