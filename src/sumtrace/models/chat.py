"""What it takes to prompt a language model, local or served, and the versioned prompts."""

import json
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple, Protocol

Message = dict[str, str]

INPUT_CUT = "the model's window cut the input"

# Spellings that a server's tokenizer may take for the end of a turn.
_TURN_MARK = re.compile(r"<(?=[|｜/a-zA-Z_][^<>\s]{0,40}>)|\[(?=/?(?:INST|SYSTEM_PROMPT|TOOL_\w+)\])")


class Request(NamedTuple):
    messages: Sequence[Message]
    max_tokens: int
    beams: int = 1
    schema: Mapping[str, Any] | None = None


class Reply(NamedTuple):
    """`cut_off` is None where the model did not say. `departures` are ways in which the request was not met."""

    text: str
    cut_off: bool | None
    departures: tuple[str, ...] = ()


class Generator(Protocol):
    @property
    def identity(self) -> str: ...

    def complete(self, request: Request) -> Reply | None:
        """None if the request failed."""


def prompt_text(name: str) -> str:
    """A prompt by its versioned name, such as `judge-v1`. A released prompt never changes."""
    return (files("sumtrace.models") / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip()


def as_data(fields: Mapping[str, str]) -> str:
    """A user's text as JSON strings, which it cannot close, with no mark that could end the turn."""
    return _TURN_MARK.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(fields, ensure_ascii=False))


def defused(text: str) -> str:
    """A user's text for a prose prompt, with a space inside any mark that could end the turn."""
    return _TURN_MARK.sub(lambda found: found[0] + " ", text)
