"""Reading what models really write when asked for a TracSum answer."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from sumtrace.records import Answer
from sumtrace.text.answers import is_unknown, parse_citations, split_inline_citations
from sumtrace.text.marks import strip_reasoning

_LONGEST_REPLY = 100_000
_CITATION_NAMES = ("citations", "citation", "indexes", "indices", "index", "sources", "cited sentences", "sentences")
_EMPHASIS = r"[*_\"'`]{0,3}"
_SUMMARY_LABEL = re.compile(
    rf"(?:^|(?<=[\s*_#\"'])){_EMPHASIS}summary{_EMPHASIS}[ \t]{{0,3}}:{_EMPHASIS}|^#{{1,4}} ?summary[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
_CITATION_LABEL = re.compile(
    rf"\(?{_EMPHASIS}\b(?:{'|'.join(_CITATION_NAMES)}){_EMPHASIS}[ \t]{{0,3}}:{_EMPHASIS}|^#{{1,4}} ?citations[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
_UNKNOWN_NULL = re.compile(r"\W{0,4}unknown\W{1,6}null\W{0,4}", re.IGNORECASE)
_FENCE = re.compile(r"```[a-z]*", re.IGNORECASE)
_BROKEN_JSON = re.compile(r"""\{\s*["']|\A\s*[{]""")


def visible_text(reply: str) -> str:
    """The reply without its reasoning. Some chat templates supply the opening tag themselves."""
    return strip_reasoning(reply).rpartition("</think>")[2].strip()


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """The objects in a text that may wrap them in prose or a fence, with keys in lowercase."""
    at = 0
    for _ in range(20):
        if (start := text.find("{", at)) < 0:
            return
        value, at = _object_at(text, start)
        if isinstance(value, dict):
            yield {str(key).lower().replace("_", " ").strip(): item for key, item in value.items()}


def _object_at(text: str, start: int) -> tuple[Any, int]:
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start)
    except (ValueError, RecursionError):
        end = text.find("}", start) + 1
    try:
        # Single quotes, a trailing comma, or Null with a capital.
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(re.sub(r"(?i)(?<=:)\s*null(?=\s*[,}])", "None", text[start:end])), end
    except (ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
        return None, start + 1


def parse_reply(reply: str, valid: range, bare_prose: bool = False) -> Answer | None:
    """The answer in a reply, or None where there is none to read. That is never taken for Unknown.

    Text with no label and no citation is an answer only with `bare_prose`.
    """
    text = visible_text(reply)
    if len(text) > _LONGEST_REPLY:
        return None
    for fields in json_objects(text):
        if "summary" in fields:
            cited = [fields[name] for name in _CITATION_NAMES if name in fields]
            return _answer(fields["summary"], cited, valid)
    text = _FENCE.sub("", text).strip()
    if _BROKEN_JSON.search(text):
        return None
    summary_label = _SUMMARY_LABEL.search(text)
    start = summary_label.end() if summary_label else 0
    labels = list(_CITATION_LABEL.finditer(text))
    if not labels:
        answer = Answer("Unknown") if _UNKNOWN_NULL.fullmatch(text, start) else _answer(text[start:], [], valid)
        marked = answer and (summary_label or answer.citations or is_unknown(answer.summary))
        return answer if marked or bare_prose else None
    label = next((each for each in labels if each.start() >= start), labels[0])
    if label.start() < start and summary_label:
        return _answer(text[start:], [_citation_text(text[label.end() : summary_label.start()])], valid)
    return _answer(text[start : label.start()], [_citation_text(text[label.end() :])], valid)


def parse_picked(reply: str) -> tuple[int, ...] | None:
    """The sentence numbers in a reply that was asked for nothing else. None if it cannot be read."""
    text = _FENCE.sub("", visible_text(reply)[:_LONGEST_REPLY])
    for fields in json_objects(text):
        for name in fields.keys() & _CITATION_NAMES:
            return parse_citations(fields[name])
    label = _CITATION_LABEL.search(text)
    listed = _citation_text(text[label.end() :] if label else text)
    return () if is_unknown(listed) else parse_citations(listed) if listed.strip() else None


def _citation_text(text: str) -> str:
    """What follows the label, without the explanation that models like to add."""
    text = text.strip()
    if bullets := re.findall(r"^[ \t]*[-*•][ \t]*(?:sentence )?\[?(\d{1,9})\]?(?![\d,-])", text, re.I | re.M):
        return ",".join(bullets)
    line = text.partition("\n")[0]
    listed = re.match(r"(?:\[[^\[\]]*\][ ,;]*)+", line)
    return re.sub(r"(?i)sentences?|[*_`]", "", listed[0] if listed else line)


def _answer(summary: Any, cited: list[Any], valid: range) -> Answer | None:
    if isinstance(summary, list) and all(isinstance(part, str) for part in summary):
        summary = " ".join(summary)
    if not isinstance(summary, str):
        return None
    summary = summary.strip().rstrip(",;|-# \n")
    summary, marks = split_inline_citations(summary, valid)
    citations = parse_citations(cited[0]) if cited else marks
    if citations is None or not any(map(str.isalpha, summary)) or summary.lower().strip(".") in ("null", "none"):
        return None
    return Answer("Unknown" if is_unknown(summary) else summary.strip(), citations or marks)
