"""A field's value as the type it stands for, however a spreadsheet or a DataFrame has spelled it."""

import ast
import json
import math
import re
import warnings
from numbers import Number, Real
from typing import Any

from sumtrace.inputs.base import Record, excerpt
from sumtrace.text.marks import join_sentences

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# NumPy prints lists without commas.
_PRINTED_LIST = re.compile(rf"\[\s*(?:(?:{_QUOTED})\s*,?\s*)*+\]", re.DOTALL)
_WHOLE_FLOAT = re.compile(r"(\d+)\.0")


def plain(value: Any) -> Any:
    """Arrays and printed lists become lists, and NaN becomes None."""
    if isinstance(value, str):
        return _printed_list(value) if value.lstrip()[:1] == "[" else value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and math.isnan(value):
        return None
    return list(value) if isinstance(value, tuple) else value


def _printed_list(text: str) -> Any:
    try:
        parsed = json.loads(text)
        return parsed if all(isinstance(item, str | list | dict) for item in parsed) else text
    except (ValueError, RecursionError):
        if not _PRINTED_LIST.fullmatch(text.strip()):
            return text
    try:
        with warnings.catch_warnings(action="ignore"):
            return [ast.literal_eval(item.replace("\n", "\\n")) for item in re.findall(_QUOTED, text, re.DOTALL)]
    except (ValueError, SyntaxError):
        return text


def as_text(record: Record, field: str, value: Any) -> str:
    """A text, or a list of sentences as lines. An empty cell is an empty text."""
    if type(value) is str and "[" not in value[:2]:
        return value
    value = plain(value)
    if value is None or isinstance(value, str):
        return str(value or "")
    if isinstance(value, Number) and not isinstance(value, bool):
        return str(value)
    return join_sentences(as_texts(record, field, value))


def as_texts(record: Record, field: str, value: Any) -> list[str]:
    value = plain(value)
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise record.error(f"`{field}` is {excerpt(value)}. It must be a text or a list of sentences.")
    return value


def as_id(record: Record, field: str, value: Any) -> str:
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return str(value).removesuffix(".0")
    if not isinstance(value, str) or not value.strip():
        raise record.error(f"`{field}` is {excerpt(value)}, which is not an id. Give a text or a number.")
    whole = _WHOLE_FLOAT.fullmatch(value.strip())
    return whole[1] if whole else value.strip()
