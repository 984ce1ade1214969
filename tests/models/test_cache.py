import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

from fakes import ContainsJudge, WordDecomposer, answer_row, gold_row

from sumtrace import score_tracsum
from sumtrace.models.cache import FILE_NAME, Cache, cache_key


def score(summary="ant cat", judge="one", **options):
    judge, decomposer = ContainsJudge(judge), WordDecomposer("words")
    result = score_tracsum(
        gold=[gold_row()], predictions=[answer_row(summary)], judge=judge, decomposer=decomposer, **options
    )
    return result, judge.asked, decomposer.asked


def test_a_second_run_asks_nothing():
    first, second = score(), score()
    assert (len(first[1]), second[1], second[2]) == (4, [], [])
    assert first[0].to_dict() == second[0].to_dict()


def test_gold_claims_are_made_once_for_all_systems():
    score()
    assert score("bee dog")[2] == ["bee dog"]


def test_another_judge_reuses_no_verdict():
    score()
    assert len(score(judge="two")[1]) == 4


def test_a_judge_without_an_identity_is_not_cached():
    score(judge=None)
    assert len(score(judge=None)[1]) == 4


def test_a_failure_is_not_cached():
    score("ant void")
    assert score("ant void")[1] == [("ant bee", "void")]


def test_no_cache_neither_writes_nor_reads(private_cache):
    score(cache=False)
    assert list(private_cache.iterdir()) == []
    score()
    assert len(score(cache=False)[1]) == 4


def test_a_damaged_cache_is_set_aside(private_cache, caplog):
    (private_cache / FILE_NAME).write_bytes(b"not a database" * 100)
    assert score()[0].scores["claim_recall"] == 0.5
    assert "set aside" in caplog.text
    assert [path.read_bytes()[:14] for path in private_cache.glob("*.damaged-*")] == [b"not a database"]
    assert score()[1] == []


def test_a_newer_cache_is_left_alone(private_cache, caplog):
    with closing(sqlite3.connect(private_cache / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    before = (private_cache / FILE_NAME).read_bytes()
    assert score()[0].scores["claim_recall"] == 0.5
    assert "newer" in caplog.text
    assert (private_cache / FILE_NAME).read_bytes() == before


def test_format_1_opens(private_cache):
    """Built from the format as docs/formats.md gives it."""
    import hashlib

    key = hashlib.sha256(b'["judge", "one", null, ["ant cat", "bee"]]').digest()
    with closing(sqlite3.connect(private_cache / FILE_NAME)) as database, database:
        database.execute("CREATE TABLE answers (key BLOB PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID")
        database.execute("PRAGMA user_version = 1")
        database.execute("INSERT INTO answers VALUES (?, '0.75')", [key])
    assert score()[0].rows[0].reference_claims[1].probability == 0.75


def test_two_processes_lose_nothing(private_cache):
    answers = [{cache_key(number): number} for number in range(200)]
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        list(processes.map(Cache(private_cache).put, answers))
    assert sorted(Cache(private_cache).get([cache_key(number) for number in range(200)]).values()) == list(range(200))
