"""Summarizing arXiv and PubMed articles."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple

from sumtrace.errors import InputError, SumtraceError
from sumtrace.generation import baselines
from sumtrace.generation.cutting import InputRule
from sumtrace.generation.task import ModelChoice, fill, read_prompt, short_digest
from sumtrace.inputs import names
from sumtrace.inputs.articles import read_articles
from sumtrace.inputs.base import Reading
from sumtrace.models.chat import Request, prompt_text
from sumtrace.models.loading import names_a_generator
from sumtrace.models.local import LocalModel
from sumtrace.progress import log
from sumtrace.records import Article
from sumtrace.text.marks import remove_marks
from sumtrace.text.replies import visible_text
from sumtrace.text.sentences import sentence_lines

_BASELINES = ("lead", "lexrank", "oracle")
_PROMPT = "longdoc-v1"
_RULES = asdict(InputRule()) | {"max_new_tokens": 210, "beams": 4}
SAW_REFERENCE = "the oracle saw the reference"


class Paper(NamedTuple):
    id: str
    article: Article


class LongDocTask:
    def __init__(
        self, choice: ModelChoice, *, prompt: str | None, max_new_tokens: int, beams: int, **rule: Any
    ) -> None:
        self._name, self.generator = choice.name, choice.generator(_BASELINES)
        self._rule, self._max_tokens, self._beams = InputRule(**rule), max_new_tokens, beams
        if prompt and choice.name in _BASELINES:
            raise InputError(f"{choice.name} reads no prompt. Leave out --prompt.")
        self._own_prompt = read_prompt(prompt, ["article"]) if prompt else None
        self._settings = asdict(self._rule) | {"max_new_tokens": max_new_tokens}
        self._settings |= {"beams": beams} if self.generator else {}

    @cached_property
    def _prompt(self) -> str:
        """An encoder-decoder gets the article alone, after any prefix that it was trained with."""
        if self._own_prompt or not names_a_generator(self._name):
            return self._own_prompt or "{article}"
        try:
            prefix = LocalModel(self._name[3:]).summary_prefix if self._name.startswith("hf:") else None
        except SumtraceError as error:
            if self.generator:
                raise
            log.warning(f"The inputs shown are an encoder-decoder's, as the model's kind is not known. {error}")
            prefix = ""
        return prompt_text(_PROMPT) if prefix is None else prefix + "{article}"

    def describe(self) -> dict[str, Any]:
        if self.generator is None:
            return {"model": self._name, "settings": self._settings, "saw_reference": self._name == "oracle"}
        prompt = _PROMPT if self._prompt == prompt_text(_PROMPT) else "none"
        settings = self._settings | {"prompt": f"own@{short_digest(self._prompt)}" if self._own_prompt else prompt}
        return {"model": self.generator.identity, "settings": settings}

    def items(self, data: str, reading: Reading) -> Iterator[tuple[str, Paper]]:
        for number, article in enumerate(read_articles(data, reading), 1):
            if self._name == "oracle" and article.abstract is None:
                raise InputError(f"{data} has no abstracts, which the oracle needs. Name them with --reference-field.")
            yield article.id or str(number), Paper(article.id or str(number), article)

    def row_id(self, row: Mapping[str, Any]) -> str:
        return str(row["article_id"])

    def model_input(self, item: Paper) -> str:
        return self._input(self._rule.cut(item.article))

    def _input(self, sections: list[list[str]]) -> str:
        return fill(self._prompt, article="\n".join(map(" ".join, sections))) if sections else ""

    def answer(self, item: Paper) -> dict[str, Any] | None:
        sections = self._rule.cut(item.article)
        row: dict[str, Any] = {"article_id": item.id} | ({} if item.article.id else {names.ID_IS_POSITION: True})
        departures = [
            f"{name} was {value}, not {_RULES[name]}"
            for name, value in self._settings.items()
            if value != _RULES[name] and name != "sections"
        ]
        if not sections:
            return row | {"summary": "", "empty_input": True, "departures": departures}
        if self.generator is None:
            summary = self._extract([sentence for section in sections for sentence in section], item.article)
            departures += [SAW_REFERENCE] if self._name == "oracle" else []
            return row | {"summary": "\n".join(summary), "departures": departures}
        messages = [{"role": "user", "content": self._input(sections)}]
        if (reply := self.generator.complete(Request(messages, self._max_tokens, self._beams))) is None:
            return None
        summary = sentence_lines(visible_text(reply.text))
        row |= {"summary": "\n".join(summary), "raw": reply.text, "departures": [*departures, *reply.departures]}
        return row if summary else row | {"unreadable": True}

    def _extract(self, sentences: list[str], article: Article) -> list[str]:
        if self._name == "oracle":
            return baselines.oracle(sentences, self._max_tokens, remove_marks(article.abstract or ""))
        return (baselines.lead if self._name == "lead" else baselines.lexrank)(sentences, self._max_tokens)
