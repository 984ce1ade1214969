"""The same rows, saved in every way, give the same scores. The rows are invented."""

import csv
import gzip
import io
import json
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
from support import EXAMPLE, read_jsonl, refusal, run, run_json, write_jsonl

from sumtrace import score_rouge, score_tracsum

ROWS = [
    {"id": 1, "reference": "the dose fell", "summary": "the dose, naïvely; fell"},
    {"id": 2, "reference": 'pain "eased"', "summary": ""},
    {"id": 10, "reference": "rash was rare", "summary": '"rash" was – mild'},
]
# By hand under google: 3 of 5 and of 3 tokens; nothing; 2 of 3 and of 3.
ROUGE1 = [75, 0, 200 / 3]


def lines(rows=ROWS):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def table(delimiter=",", above=""):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
        [["ID", "Gold Summary ", "Prediction"], [], *(row.values() for row in ROWS)]
    )
    return above + text.getvalue()


def workbook(*titles):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on this file"])
    for title in titles:
        sheet = book.create_sheet(title)
        for cells in [
            ["Summary"],
            [],
            list(ROWS[0]),
            *([row["id"], row["reference"], row["summary"] or None] for row in ROWS),
        ]:
            sheet.append(cells)
    book.save(stream)
    return stream.getvalue()


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"__MACOSX/._x": "", **members}.items():
            archive.writestr(name, content)
    return stream.getvalue()


FRAME = pd.DataFrame(ROWS)
TEXTS = {
    "json lines": lines(),
    "array": json.dumps(ROWS),
    "pretty array": json.dumps(ROWS, indent=2, ensure_ascii=False),
    "pretty objects": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "pasted": f"```json\n// from a chat\n{json.dumps(ROWS, indent=2)}\n```\n",
    "keyed": json.dumps({row["id"]: {"Reference": row["reference"], "SUMMARY": row["summary"]} for row in ROWS}),
    "wrapped": json.dumps({"version": 1, "data": ROWS}),
    "columns": json.dumps(FRAME.to_dict("list")),
    "pandas": FRAME.to_json(),
    "pandas split": FRAME.to_json(orient="split"),
    "csv": table(),
    "csv with an index": FRAME.to_csv(),
    "semicolons and titles": table(";", "sep=;\nResults, run 2;;\n;;\n"),
    "tsv": table("\t"),
    "tsv without quoting": "id\treference\tsummary\n"
    + "".join("\t".join(map(str, row.values())) + "\n" for row in ROWS),
}
SAVINGS = {
    "utf-8": lambda text: text.encode(),
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a bom": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "blank ends": lambda text: f"\n{text}\n\n".encode() if not text.startswith("sep") else text.encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped(**{"folder/data": text}),
}


def check(result):
    assert [(row["id"], row["summary"]) for row in result["rows"]] == [(str(row["id"]), row["summary"]) for row in ROWS]
    assert [row["scores"]["rouge1"] for row in result["rows"]] == pytest.approx(ROUGE1)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", TEXTS)
def test_text_formats_under_a_misleading_name(form, saving, tmp_path):
    (tmp_path / "data.txt").write_bytes(SAVINGS[saving](TEXTS[form]))
    check(score_rouge(pairs=tmp_path / "data.txt", protocol="google").to_dict())


@pytest.mark.parametrize(
    "content", [workbook("Rows"), FRAME.to_parquet(), gzip.compress(lines().encode())], ids=["xlsx", "parquet", "gzip"]
)
def test_binary_formats_by_name_and_on_standard_input(content, tmp_path):
    (tmp_path / "data.csv").write_bytes(content)
    check(run_json("rouge", tmp_path / "data.csv", "--protocol", "google"))
    check(run_json("rouge", "-", "--protocol", "google", stdin=content))


@pytest.mark.parametrize(
    "content", [workbook("val", "test"), zipped(**{"set/val.txt": "x", "set/test.txt": lines()})], ids=["xlsx", "zip"]
)
def test_several_members_need_the_flag(content):
    assert "--member" in refusal("rouge", "-", stdin=content)
    check(run_json("rouge", "-", "--protocol", "google", "--member", "test", stdin=content))


@pytest.mark.parametrize(
    ("module", "content", "extra"),
    [("openpyxl", workbook("Rows"), "xlsx"), ("pyarrow", FRAME.to_parquet(), "parquet")],
    ids=["xlsx", "parquet"],
)
def test_an_absent_extra_names_its_install_command(module, content, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert f"pip install '.[{extra}]'" in refusal("rouge", "-", stdin=content)


@pytest.mark.parametrize(
    "source", [ROWS, iter(ROWS), FRAME, FRAME.set_index("id")], ids=["list", "iterator", "frame", "indexed"]
)
def test_python_objects(source):
    check(score_rouge(pairs=source, protocol="google").to_dict())


def test_one_summary_a_line(tmp_path):
    (tmp_path / "gold").write_text("a b\nc d\ne f g\n")
    (tmp_path / "ours").write_text("[1] a, b\r\n\r\ne\u2028f\x0cg\r\n\r\n", encoding="utf-8", newline="")
    result = run_json("rouge", tmp_path / "gold", tmp_path / "ours", "--protocol", "google")
    assert [row["scores"]["rouge1"] for row in result["rows"]] == pytest.approx([80, 0, 100])
    (tmp_path / "ours").write_text("a b\nc d\nin short, output, rose\n")
    assert run_json("rouge", tmp_path / "gold", tmp_path / "ours", "--protocol", "google")["counts"]["rows"] == 3
    (tmp_path / "ours").write_text("a b\nc d\n")
    assert "has 3 rows" in refusal("rouge", tmp_path / "gold", tmp_path / "ours")


@pytest.mark.parametrize(
    ("gold", "ours"),
    [
        (
            {"ref.A.001.txt": "x", "ref.B.001.txt": "a\nb\n", "ref.A.002.txt": "c"},
            {"sys.001.txt": "b\na\n", "sys.002.txt": "d"},
        ),
        (
            {"2_reference.txt": "a\nb", "10_reference.txt": "c"},
            {"2_decoded.txt": "b\na", "10_decoded.txt": "d", ".DS_Store": "\0"},
        ),
    ],
)
def test_folders(gold, ours, tmp_path):
    for folder, files in (("gold", gold), ("ours", ours)):
        (tmp_path / folder).mkdir()
        for name, text in files.items():
            (tmp_path / folder / name).write_text(text)
    result = run_json("rouge", tmp_path / "gold", tmp_path / "ours")
    assert [row["scores"]["rougeLsum"] for row in result["rows"]] == [100, 0]


def test_the_hugging_face_layout_and_predictions_in_another_order(tmp_path):
    gold = write_jsonl(
        tmp_path / "gold", [{"id": n, "article": "a b c", "abstract": text} for n, text in enumerate(["a", "b"])]
    )
    ours = write_jsonl(tmp_path / "ours", [{"article_id": "1", "summary": "b"}, {"article_id": 0.0, "summary": "a z"}])
    rows = run_json("rouge", gold, ours)["rows"]
    assert [(row["scores"]["rouge1_precision"], row["copied"]["1"]) for row in rows] == [(50, 0.5), (100, 1)]


def test_shifted_rows_are_noticed(tmp_path):
    texts = sorted({row["Summary"] for row in read_jsonl(EXAMPLE / "gold.jsonl")})
    (tmp_path / "gold").write_text("\n".join(texts))
    (tmp_path / "ours").write_text("\n".join(texts[:5] + texts[6:] + ["the end"]))
    assert "look shifted from" in run("rouge", tmp_path / "gold", tmp_path / "ours", "--protocol", "google").stderr
    assert "shifted" not in run("rouge", tmp_path / "gold", tmp_path / "gold", "--protocol", "google").stderr


def test_a_harness_log_with_two_filters(tmp_path):
    log = [
        {"doc_id": n, "doc": {}, "target": "ab"[n], "resps": [["x"]], "filtered_resps": [text], "filter": name}
        for name, text in (("raw", "x"), ("trimmed", "a"))
        for n in (1, 0)
    ]
    path = write_jsonl(tmp_path / "samples.jsonl", log)
    assert "--filter" in refusal("rouge", path)
    assert [row["scores"]["rouge1"] for row in run_json("rouge", path, "--filter", "trimmed")["rows"]] == [100, 0]


GOLD = {"PMID": "31358540", "Aspect": "s", "Document": list("abcd"), "Summary": "Rash.", "Indexes": [1, 2]}


@pytest.mark.parametrize(
    ("cited", "expected"),
    [
        ([1, 2], [1, 2]),
        ("1,2", [1, 2]),
        ("1; 2", [1, 2]),
        ("1-3", [1, 2, 3]),
        ("[1][2]", [1, 2]),
        (2.0, [2]),
        (0, [0]),
        ("[1 2]", [1, 2]),
        (["1", 2.0], [1, 2]),
        (float("nan"), []),
    ],
)
def test_citation_spellings(cited, expected):
    answer = {"pubmed id": 31358540.0, "ASPECT": "Side-effects", "prediction": "Rash.", "Citations": cited}
    assert score_tracsum(gold=[GOLD], predictions=[answer], judge="none").rows[0].citations == expected


@pytest.mark.parametrize("pmid", ["PMID: 31358540", "31,358,540", "31358540.00", "3.135854E+07"])
def test_pmid_spellings(pmid):
    assert score_tracsum(gold=[GOLD], predictions=[GOLD | {"PMID": pmid}], judge="none").rows[0].id == "31358540:s"


@pytest.mark.parametrize(
    "answers",
    [
        {"31358540:s": {"summary": "Rash.", "indexes": [1]}},
        {"31358540": {"Side Effects": {"summary": "Rash.", "indexes": [1]}}},
        ["Rash [1]."],
        ["Summary: Rash.\nCitations: [1]"],
    ],
)
def test_other_shapes_of_answers(answers):
    row = score_tracsum(gold=[GOLD], predictions=answers, judge="none").rows[0]
    assert (row.summary, row.citations) == ("Rash.", [1])


@pytest.mark.parametrize("save", ["to_csv", "to_excel", "to_parquet"])
def test_tracsum_through_pandas(save, tmp_path):
    files = [EXAMPLE / "gold.jsonl", EXAMPLE / "hasty.jsonl"]
    saved = [tmp_path / f"{file.stem}.xlsx" for file in files]
    for file, target in zip(files, saved, strict=True):
        getattr(pd.DataFrame(read_jsonl(file)), save)(target)
    assert run_json("tracsum", *saved, "--judge", "none") == run_json("tracsum", *files, "--judge", "none")
