"""What the generation loop needs from a benchmark."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

from sumtrace.errors import InputError
from sumtrace.inputs.base import Reading
from sumtrace.inputs.decoding import decode
from sumtrace.models.chat import Generator, defused
from sumtrace.models.loading import load_generator, names_a_generator

Item = TypeVar("Item")


class Task(Protocol[Item]):
    generator: Generator | None  # None for a baseline

    def describe(self) -> dict[str, Any]:
        """The model and the settings: all that must be the same for rows to share a file."""

    def items(self, data: str, reading: Reading) -> Iterator[tuple[str, Item]]:
        """Each with its id."""

    def row_id(self, row: Mapping[str, Any]) -> str: ...

    def model_input(self, item: Item) -> str: ...

    def answer(self, item: Item) -> dict[str, Any] | None:
        """The prediction row, or None if a request failed."""


@dataclass(frozen=True)
class ModelChoice:
    name: str
    base_url: str | None = None
    concurrency: int = 1
    dry_run: bool = False

    def generator(self, baselines: Sequence[str]) -> Generator | None:
        """None for a baseline, and in a dry run."""
        if names_a_generator(self.name):
            return None if self.dry_run else load_generator(self.name, self.base_url, self.concurrency)
        if self.name not in (*baselines, ""):
            raise InputError(
                f"There is no model {self.name!r}. Use {', '.join(baselines)}, hf:NAME_OR_FOLDER or openai:NAME."
            )
        return None


def short_digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def read_prompt(path: str, *needed: Sequence[str]) -> str:
    """`needed` are groups of placeholders, of which the prompt must have one each."""
    try:
        with Path(path).open("rb") as stream:
            prompt = "".join(decode(stream, path)).strip()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    for names in needed:
        if not any(f"{{{name}}}" in prompt for name in names):
            raise InputError(f"{path} has no {{{names[0]}}}. Put it where that part of the input should go.")
    return prompt


def fill(prompt: str, **values: str) -> str:
    """In one pass, so that braces in a value, or in an example of JSON, stay as they are."""
    return re.sub(r"\{(\w+)\}", lambda found: defused(values[found[1]]) if found[1] in values else found[0], prompt)
