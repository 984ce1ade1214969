"""Feeds the kernel random texts and settings, and checks it against its twin: python fuzz_kernel.py ROUNDS"""

import random
import sys

from texts import awkward_pairs

from sumtrace.overlap.engine import compiled_kernel, new_kernel
from sumtrace.overlap.layout import METRIC_CODES, Settings
from sumtrace.overlap.twin import Twin


def noise(draw):
    highest = draw.choice([0x80, 0x100, 0x3000, 0x110000])
    length = draw.choice([0, 1, 15, 16, 17, 63, 64, 65, 127, 128, 500])
    return "".join(
        chr(draw.randrange(highest)) if draw.random() < 0.5 else draw.choice("ab .\n") for _ in range(length)
    )


def repeats(draw):
    words = draw.choices(["a ", "b ", "c ", "d ", f"x{draw.random()} ", "\n"], [30, 30, 9, 9, 20, draw.random()], k=600)
    return "".join(words[: draw.randrange(600)])


def fuzz(rounds):
    assert compiled_kernel() is not None
    for seed in range(rounds):
        draw = random.Random(seed)
        protocol = ("google", "perl", "spacy")[seed % 3]
        metrics = tuple(draw.sample(sorted(METRIC_CODES), draw.choice([1, 4, len(METRIC_CODES)])))
        settings = Settings(protocol, protocol != "spacy" and seed % 2 == 0, metrics, draw.choice([0, 0, 1, 64, 100]))
        pairs = awkward_pairs(8, seed) + [(make(draw), make(draw)) for make in [noise, repeats] * 6]
        summaries, references = zip(*pairs, strict=True)
        articles = tuple(draw.choice([None, reference, summary[::-1]]) for summary, reference in pairs)
        kernel, twin = new_kernel(settings), Twin(settings)
        assert kernel.count(summaries, references, articles) == twin.count(summaries, references, articles), seed
        assert list(map(kernel.sentences, summaries)) == list(map(twin.sentences, summaries)), seed
    # Enough distinct words to make the kernel forget them all, twice.
    settings = Settings("perl", True, ("rouge2", "rougeL"))
    kernel, twin = new_kernel(settings), Twin(settings)
    for start in range(0, 900_000, 300_000):
        kernel.count((" ".join(map("w{}".format, range(start, start + 300_000))),), ("geese w1",), ())
        assert kernel.count(("geese went",), ("goose go",), ()) == twin.count(("geese went",), ("goose go",), ())


if __name__ == "__main__":
    fuzz(int(sys.argv[1]))
    print(sys.modules["sumtrace.overlap._kernel"].__file__)
