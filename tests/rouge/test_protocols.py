import random
import shutil

import peers
import pytest
from support import require, run_json, shared
from texts import awkward_pairs, real_articles, real_pairs

from sumtrace import score_rouge
from sumtrace.overlap.engine import new_kernel
from sumtrace.overlap.layout import Settings
from sumtrace.overlap.twin import Twin
from sumtrace.text.marks import remove_marks

# From the specification, where rouge-score, spaCy and ROUGE-1.5.5 gave them.
KNOWN = {
    "spacy": (50.1433, 23.5864, 15.1700, 25.9409, 45.7814),
    "google": (47.5701, 22.6276, 14.5259, 24.9145, 43.3299),
    "google --stem": (49.6382, 23.4646, 14.9333, 25.5946, 44.9554),
    "perl": (47.570, 22.628, 14.526, None, 43.330),
    "perl --stem": (49.800, 23.492, 14.944, None, 45.124),
}
SOURCES = [
    pytest.param(lambda: awkward_pairs(150), id="awkward"),
    pytest.param(real_pairs, id="real", marks=pytest.mark.slow),
]


def our_rows(pairs, **options):
    summaries, references = zip(*pairs, strict=True)
    return [row.scores for row in score_rouge(summaries=summaries, references=references, **options).rows]


@pytest.mark.parametrize("protocol", KNOWN)
def test_known_answers(protocol):
    scores = run_json("rouge", shared("longdoc/memsum_outputs.jsonl"), "--protocol", *protocol.split())["scores"]
    for key, known in zip(peers.KEYS, KNOWN[protocol], strict=True):
        assert known is None or scores[key] == pytest.approx(known, abs=6e-4 if "perl" in protocol else 6e-5)


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize("source", SOURCES)
def test_google_equals_rouge_score(source, stem):
    pairs = source()
    for pair, ours in zip(pairs, our_rows(pairs, protocol="google", stem=stem), strict=True):
        assert ours == peers.google_scores(*map(remove_marks, pair), stem), pair


@pytest.mark.parametrize("source", SOURCES)
def test_spacy_equals_spacy_tokens_in_a_plain_rouge(source):
    pairs = source()
    for pair, ours in zip(pairs, our_rows(pairs), strict=True):
        assert ours == peers.spacy_scores(*map(remove_marks, pair)), pair


@pytest.mark.slow
@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize("source", SOURCES)
def test_perl_equals_the_script(source, stem, tmp_path):
    require(shutil.which("perl") and peers.perl_home(), "Perl and rouge-metric")

    def for_the_script(text):
        text = remove_marks(text)
        return text if "\n" in text else " ".join("\n" if word == "." else word for word in text.split())

    pairs = source()
    theirs = peers.perl_scores([tuple(map(for_the_script, pair)) for pair in pairs], tmp_path, stem)
    for pair, ours, expected in zip(pairs, our_rows(pairs, protocol="perl", stem=stem), theirs, strict=True):
        assert len(expected) == 12
        assert {key: ours[key] for key in expected} == pytest.approx(expected, abs=0.002), pair


def assert_spacy_tokens(texts):
    settings = Settings("spacy", False, ())
    kernel, twin = new_kernel(settings), Twin(settings)
    for text in texts:
        assert kernel.sentences(text) == twin.sentences(text) == peers.spacy_sentences(text), text


def test_spacy_special_cases_beside_and_across_spaces():
    draw = random.Random(1)
    cases = [case for case in sorted(peers.english().tokenizer.rules) if not case[:2].isalpha() and case.strip()]
    parts = [*cases, *"():;-_.'8x3/<>=^o!?,", *"():;-_.'" * 20, *"5km 5°c a-b ... …… 's $ us$ x.y".split()]
    gaps = ["", "", " ", " ", " ", "  ", "\u00a0"]
    texts = ("".join(draw.choice(parts) + draw.choice(gaps) for _ in range(draw.randrange(1, 9))) for _ in range(8000))
    assert_spacy_tokens(text.strip() for text in texts)


@pytest.mark.slow
def test_spacy_tokens_of_whole_articles():
    assert_spacy_tokens(" ".join(row["article_text"]).strip() for row in real_articles())


def suffixed_words():
    draw = random.Random(2)
    suffixes = (
        "s es ies sses ed eed ied ing y ly ally fully logy ational tional ency ancy izer bly ently ely ously ization "
        "ation ator alism iveness fulness ousness ality ivity bility icate ative alize icity ical ful ness al ance "
        "ence er ic able ible ant ement ment ent sion tion ou ism ate ity ous ive ize e ll at bl iz yy"
    ).split()
    stems = ("".join(draw.choices("aeiouyybcdlstwxz1", k=draw.randrange(7))) for _ in range(30_000))
    return [stem + "".join(draw.choices(suffixes, k=draw.randrange(1, 3))) for stem in stems]


def test_stems_equal_nltk():
    from rouge_score.tokenizers import DefaultTokenizer

    text, settings = " ".join(suffixed_words()), Settings("google", True, ())
    expected = [DefaultTokenizer(use_stemmer=True).tokenize(text)]
    assert new_kernel(settings).sentences(text) == Twin(settings).sentences(text) == expected


@pytest.mark.slow
def test_stems_equal_the_perl_stemmer(tmp_path):
    import subprocess

    from sumtrace.text.porter import irregular_forms

    require(shutil.which("perl") and peers.perl_home(), "Perl and rouge-metric")
    script = (peers.perl_home() / "ROUGE-1.5.5.pl").read_text(encoding="latin-1")
    driver = tmp_path / "stem.pl"
    driver.write_text(
        script[script.index("local %step2list") :] + '\ninitialise(); chomp, print stem($_), " " while <>;'
    )
    words = [word for word in suffixed_words() if len(word) > 3 and word not in irregular_forms("perl")]
    stems = subprocess.run(["perl", driver], input="\n".join(words), capture_output=True, text=True, check=True)
    text, settings = " ".join(words), Settings("perl", True, ())
    assert new_kernel(settings).sentences(text) == Twin(settings).sentences(text) == [stems.stdout.split()]
