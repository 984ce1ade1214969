"""A language model as judge or decomposer. A reply is validated, asked for again if it is bad, and then given up."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from sumtrace.errors import plural
from sumtrace.models.chat import INPUT_CUT, Generator, Reply, Request, as_data, prompt_text
from sumtrace.parallel import ordered_map
from sumtrace.text.replies import visible_text

Answer = TypeVar("Answer")

_ATTEMPTS = 3
_REASONING_TOKENS = 8192
_REMINDER = "\n\nYour last reply could not be read. Reply with the JSON object alone, and keep it short."
_FENCED = re.compile(r"(?:[^{}\[\]`]{0,200}```(?:json)?)?(.*?)(?:```[^{}\[\]`]{0,200})?", re.DOTALL | re.IGNORECASE)
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+(\S.*)")
_VERDICTS = dict.fromkeys(("entailed", "entailment", "yes", "true", "1", "supported"), 1.0) | dict.fromkeys(
    ("not entailed", "not entailment", "neutral", "contradiction", "no", "false", "0", "not supported", "unsupported"),
    0.0,
)


def _json(text: str) -> Any:
    """The reply, if it is JSON from end to end. JSON inside prose may be the judged text, quoted back."""
    try:
        return json.loads(_FENCED.fullmatch(text)[1])  # type: ignore[index]
    except (ValueError, RecursionError):
        return None


def read_verdict(reply: Reply) -> float | None:
    text = visible_text(reply.text)
    value = _json(text)
    if isinstance(value, dict):
        named = [value[key] for key in value if key.lower() in ("entailed", "verdict", "label")]
        text = str(named[0]) if len(named) == 1 else ""
    return _VERDICTS.get(" ".join(text.lower().replace("_", " ").strip(" \n.*`\"'").split()))


def read_claims(reply: Reply) -> list[str] | None:
    text = visible_text(reply.text)
    value = _json(text)
    claims = value.get("claims") if isinstance(value, dict) else value
    if isinstance(claims, list):
        return claims if all(isinstance(claim, str) for claim in claims) else None
    # Unlike JSON, a list of bullets does not show whether it is whole.
    bullets = [_BULLET.match(line) for line in text.splitlines() if line.strip() and not line.rstrip().endswith(":")]
    whole = bullets and all(bullets) and reply.cut_off is False
    return [bullet[1].strip() for bullet in bullets if bullet] if whole else None


class _Prompted:
    prompt: str
    answer_field: tuple[str, Mapping[str, Any]]
    batch_size = 1

    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self.address = getattr(generator, "address", None)
        self.concurrency = getattr(generator, "concurrency", 1)
        self._least_tokens = 0

    @property
    def identity(self) -> str:
        return f"{self._generator.identity}+{self.prompt}"

    def estimate(self, items: Sequence[object]) -> str:
        return f"{plural(len(items), 'request')} to {self.address or self._generator.identity}"

    def usage(self) -> dict[str, int]:
        return dict(getattr(self._generator, "usage", {}))

    def sent(self) -> list[str]:
        return list(getattr(self._generator, "parameters", ()))

    def _ask_all(self, questions: list[dict[str, str]], read: Callable[[Reply], Answer | None]) -> list[Answer | None]:
        return list(ordered_map(partial(self._ask, read), questions, jobs=min(self.concurrency, len(questions))))

    def _ask(self, read: Callable[[Reply], Answer | None], question: dict[str, str]) -> Answer | None:
        name, kind = self.answer_field
        schema = {"type": "object", "properties": {name: kind}, "required": [name], "additionalProperties": False}
        tokens = 128 + len(question.get("text", ""))
        for attempt in range(_ATTEMPTS):
            messages = [
                {"role": "system", "content": prompt_text(self.prompt) + (_REMINDER if attempt else "")},
                {"role": "user", "content": as_data(question)},
            ]
            reply = self._generator.complete(Request(messages, max(tokens, self._least_tokens), schema=schema))
            if reply is None or INPUT_CUT in reply.departures:
                return None
            if not reply.cut_off and (answer := read(reply)) is not None:
                return answer
            if reply.cut_off:
                tokens *= 2
                # All of it went on reasoning, so this model needs more room every time.
                self._least_tokens = self._least_tokens if visible_text(reply.text) else _REASONING_TOKENS
        return None


class PromptedJudge(_Prompted):
    prompt = "judge-v1"
    answer_field = "entailed", {"type": "boolean"}

    def probabilities(self, pairs: Sequence[tuple[str, str]], /) -> list[float | None]:
        return self._ask_all([{"premise": premise, "claim": claim} for premise, claim in pairs], read_verdict)


class PromptedDecomposer(_Prompted):
    prompt = "decompose-v1"
    answer_field = "claims", {"type": "array", "items": {"type": "string"}}

    def decompose(self, texts: Sequence[str], /) -> list[list[str] | None]:
        return self._ask_all([{"text": text} for text in texts], read_claims)
