"""The report, in real Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from fakes import ContainsJudge, WordDecomposer, answer_row, gold_row
from support import read_jsonl, require, run, shared

from sumtrace import score_rouge, score_tracsum

pytestmark = pytest.mark.slow
HOSTILE = '</script><img src=x onerror="window.hit=1"> <!-- =1+1 \\input{x} {{ 7*7 }}'
FAKES = {"judge": ContainsJudge(), "decomposer": WordDecomposer(), "trace": True}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, folder, *results, **settings):
    for number, result in enumerate(results):
        result.save(folder / f"{number}.json")
    assert run("report", *sorted(folder.glob("*.json")), "--out", folder / "page.html").exit_code == 0
    page, trouble = browser.new_page(**settings), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on(
        "request",
        lambda request: request.url.startswith((folder / "page.html").as_uri()) or trouble.append(request.url),
    )
    page.goto((folder / "page.html").as_uri())
    yield page
    page.close()
    assert trouble == []


def first_row(page):
    page.locator(".row > summary").first.click()
    page.wait_for_selector(".evidence")
    return page.locator(".row").first


def test_the_shared_tracsum_rows(browser, tmp_path):
    gold = shared("tracsum/gold.jsonl")
    ours = score_tracsum(gold=gold, predictions=shared("tracsum/predictions.jsonl"), **FAKES)
    with opened(browser, tmp_path, ours, score_tracsum(gold=gold, predictions=gold, **FAKES)) as page:
        assert page.locator("#plots .point").count() == 2 * 8
        page.select_option("#aspect", "s")
        rows = sum(row["Aspect"] == "s" for row in read_jsonl(gold))
        assert page.inner_text("#count").startswith(f"{rows} of 320")
        page.click("#more")
        assert page.locator(".row").count() == rows
        page.select_option("#aspect", "")
        page.select_option("#flag", "hallucinated")
        assert page.locator(".row").count() == ours.counts["hallucinated"]
        page.select_option("#flag", "")
        page.select_option("#sort", "gap")
        assert [text.split()[-1] for text in page.locator(".row").first.locator(".score").all_inner_texts()] == [
            "0.0",
            "100.0",
        ]
        last = ours.rows[-1]
        page.fill("#search", last.id)
        first_row(page).get_by_text("Link to this row").click()
        page.reload()
        assert last.document[0][:20] in page.locator(".row[open] .sentences").text_content()


def test_evidence_by_keyboard_at_phone_width_in_the_dark(browser, tmp_path):
    gold = gold_row("ant bee", (0, 1), document=["ants sat", "bees sat", "cats sat", "elks sat"])
    result = score_tracsum(gold=[gold], predictions=[answer_row("ants cats dogs", (0, 3))], **FAKES)
    with opened(browser, tmp_path, result, viewport={"width": 360, "height": 700}, color_scheme="dark") as page:
        page.focus("#sort")
        for key in ("Tab", "Enter"):
            page.keyboard.press(key)
        page.wait_for_selector(".evidence")
        for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        assert "cats" in page.inner_text("[aria-pressed=true]") and "extra" in page.inner_text("[aria-pressed=true]")
        assert page.locator(".lit").all_inner_texts() == ["[2]cats sat"]
        tags = [each.locator(".tag").all_inner_texts() for each in page.locator(".sentences li").all()]
        assert tags == [["★ gold", "✓ correct"], ["★ gold", "○ missed"], [], ["✗ wrong"]]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 29)"


def test_the_shared_pubmed_rows(browser, tmp_path):
    result = score_rouge(pairs=shared("longdoc/memsum_outputs.jsonl"), protocol="google", stem=True)
    with opened(browser, tmp_path, result) as page:
        assert page.locator("#plots svg").count() == 2
        page.select_option("#sort", "best:0")
        best = max(result.rows, key=lambda row: row.scores["rouge1"])
        row = first_row(page)
        assert row.locator("b").inner_text() == best.id
        for text in row.locator(".text").all():
            lit = " ".join(text.locator("mark").all_inner_texts())
            assert len(lit.split()) == round(best.scores["rouge1_precision"] * best.summary_length / 100)


def test_matched_words_past_an_emoji(browser, tmp_path):
    with opened(
        browser, tmp_path, score_rouge(summaries=["😀 İ Pain pain, eased"], references=["pain was eased"])
    ) as page:
        assert first_row(page).locator("mark").all_inner_texts() == ["pain", "eased", "Pain", "eased"]


@pytest.mark.parametrize("benchmark", ["rouge", "tracsum"])
def test_hostile_text_stays_text(benchmark, browser, tmp_path):
    if benchmark == "rouge":
        result = score_rouge(pairs=[{"id": HOSTILE, "summary": HOSTILE, "reference": HOSTILE}], name=HOSTILE)
    else:
        gold = gold_row(HOSTILE, (0,), document=[HOSTILE])
        result = score_tracsum(
            gold=[gold], predictions=[answer_row(HOSTILE, (0,))], judge=ContainsJudge(), name=HOSTILE
        )
    with opened(browser, tmp_path, result) as page:
        assert first_row(page).locator(".text").all_inner_texts() == [HOSTILE] * 2
        assert HOSTILE in page.inner_text("#systems")
        assert (page.locator("img").count(), page.evaluate("window.hit")) == (0, None)
