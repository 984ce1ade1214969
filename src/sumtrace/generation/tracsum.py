"""Answering TracSum's aspects, directly or by the paper's track-then-sum."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sumtrace.errors import InputError
from sumtrace.generation.extractive import extract
from sumtrace.generation.task import ModelChoice, fill, read_prompt, short_digest
from sumtrace.inputs.base import Reading
from sumtrace.inputs.tracsum import read_questions
from sumtrace.models.chat import Reply, Request, prompt_text
from sumtrace.records import ASPECTS, Answer, Question
from sumtrace.text.answers import is_unknown
from sumtrace.text.replies import parse_picked, parse_reply

_DIRECT, _TRACK, _SUM = "tracsum-v1", "track-v1", "sum-v1"
_UNKNOWN = Answer("Unknown")


def question_prompt(question: Question, prompt: str | None = None) -> str:
    return _filled(prompt or prompt_text(_DIRECT), question, range(len(question.document)))


def _filled(prompt: str, question: Question, shown: Iterable[int], context: str = "") -> str:
    aspect = ASPECTS[question.aspect]
    sentences = _numbered(question, shown)
    return fill(
        prompt, sentences=sentences, abstract=sentences, aspect=aspect.name, definition=aspect.covers, context=context
    )


def _numbered(question: Question, shown: Iterable[int]) -> str:
    return "\n".join(f"[{index}] {' '.join(question.document[index].split())}" for index in shown)


def written_answer(answer: Answer) -> str:
    return (
        f"Summary: {'Unknown' if is_unknown(answer.summary) else answer.summary.strip()}\n{_written_citations(answer)}"
    )


def _written_citations(answer: Answer) -> str:
    return f"Citations: {list(answer.citations) or 'Null'}"


class TracSumTask:
    def __init__(
        self,
        choice: ModelChoice,
        *,
        strategy: str,
        full_abstract: bool,
        shots: int,
        shots_from: str | None,
        prompt: str | None,
        max_new_tokens: int,
        beams: int,
    ) -> None:
        self._name, self.generator = choice.name, choice.generator(["extractive"])
        self._two_steps, self._full_abstract, self._shots = strategy == "track-then-sum", full_abstract, shots
        self._max_tokens, self._beams = max_new_tokens, beams
        problems = {
            "--shots and --shots-from go together. Give both, or neither.": bool(shots) != bool(shots_from),
            "--full-abstract is for --strategy track-then-sum.": full_abstract and not self._two_steps,
            "--prompt is one prompt, and track-then-sum needs two. Leave one out.": prompt and self._two_steps,
            "extractive reads no prompt. Leave out --prompt, --shots and --strategy.": choice.name == "extractive"
            and (prompt or shots or self._two_steps),
        }
        if problem := next((message for message, holds in problems.items() if holds), None):
            raise InputError(problem)
        self._prompt = read_prompt(prompt, ["sentences", "abstract"], ["aspect", "definition"]) if prompt else None
        self._shots_from = shots_from
        self._examples = [each.item for each in read_questions(shots_from, Reading())] if shots_from else []

    def describe(self) -> dict[str, Any]:
        if self.generator is None:
            return {"model": self._name, "settings": {}}
        built_in = f"{_TRACK}+{_SUM}" if self._two_steps else _DIRECT
        settings = {
            "strategy": "track-then-sum" if self._two_steps else "direct",
            "full_abstract": self._full_abstract,
            "prompt": f"own@{short_digest(self._prompt)}" if self._prompt else built_in,
            "shots": self._shots,
            "shots_from": short_digest(self._examples) if self._shots else None,
            "max_new_tokens": self._max_tokens,
            "beams": self._beams,
        }
        return {"model": self.generator.identity, "settings": settings}

    def items(self, data: str, reading: Reading) -> Iterator[tuple[str, Question]]:
        for each in read_questions(data, reading, need_gold=False):
            self._shots_for(each.item)
            yield each.item.id, each.item

    def row_id(self, row: Mapping[str, Any]) -> str:
        return f"{row['PMID']}:{row['Aspect']}"

    def model_input(self, item: Question) -> str:
        """Under track-then-sum, the first step's."""
        prompt, written = (
            (prompt_text(_TRACK), _written_citations) if self._two_steps else (self._prompt, written_answer)
        )
        shots = [f"{question_prompt(shot, prompt)}\n\n{written(gold)}" for shot, gold in self._shots_for(item)]
        return _with_shots(shots, question_prompt(item, prompt))

    def _shots_for(self, question: Question) -> list[tuple[Question, Answer]]:
        others = (
            (each, each.gold)
            for each in self._examples
            if each.gold
            and each.aspect == question.aspect
            and each.pmid != question.pmid
            and each.document != question.document
        )
        shots = [shot for _, shot in zip(range(self._shots), others, strict=False)]
        if len(shots) < self._shots:
            raise InputError(
                f"{self._shots_from} has {len(shots)} rows of aspect {question.aspect} from abstracts other than "
                f"{question.pmid}, and --shots is {self._shots}. Give more rows, or ask for fewer."
            )
        return shots

    def answer(self, item: Question) -> dict[str, Any] | None:
        replies: list[Reply] = []
        empty = not any(map(str.strip, item.document))
        answer: Answer | None = Answer("") if empty else extract(item) if self.generator is None else None
        if answer is None:
            try:
                answer = self._track_then_sum(item, replies) if self._two_steps else self._direct(item, replies)
            except _RequestFailedError:
                return None
        row: dict[str, Any] = {"PMID": item.pmid, "Aspect": item.aspect, "Summary": answer.summary if answer else ""}
        row["Indexes"] = list(answer.citations) if answer else []
        row["Sentences"] = [item.document[index] for index in row["Indexes"] if index in range(len(item.document))]
        row |= {"raw": "\n\n".join(reply.text for reply in replies)} if replies else {}
        row |= {"unreadable": True} if answer is None else {"empty_input": True} if empty else {}
        return row | {"departures": sorted({each for reply in replies for each in reply.departures})}

    def _ask(self, prompt: str, replies: list[Reply]) -> Reply:
        request = Request([{"role": "user", "content": prompt}], self._max_tokens, self._beams)
        if self.generator is None or (reply := self.generator.complete(request)) is None:
            raise _RequestFailedError
        replies.append(reply)
        return reply

    def _direct(self, question: Question, replies: list[Reply]) -> Answer | None:
        reply = self._ask(self.model_input(question), replies)
        answer = parse_reply(reply.text, range(len(question.document)))
        # A reply that ran out of tokens before its citations may have lost half of its summary too.
        return None if answer and reply.cut_off and not (answer.citations or is_unknown(answer.summary)) else answer

    def _track_then_sum(self, question: Question, replies: list[Reply]) -> Answer | None:
        picked = parse_picked(self._ask(self.model_input(question), replies).text)
        if not picked:
            return None if picked is None else _UNKNOWN
        if not any(index in range(len(question.document)) for index in picked):
            return None
        shots = [
            f"{self._sum_prompt(shot, gold.citations)}\n\nSummary: {gold.summary.strip()}"
            for shot, gold in self._shots_for(question)
            if gold.citations
        ]
        reply = self._ask(_with_shots(shots, self._sum_prompt(question, picked)), replies)
        answer = None if reply.cut_off else parse_reply(reply.text, range(len(question.document)), bare_prose=True)
        return answer and (_UNKNOWN if is_unknown(answer.summary) else Answer(answer.summary, picked))

    def _sum_prompt(self, question: Question, picked: Iterable[int]) -> str:
        everything = range(len(question.document))
        context = f"The whole abstract:\n{_numbered(question, everything)}\n\n" if self._full_abstract else ""
        return _filled(prompt_text(_SUM), question, sorted(index for index in picked if index in everything), context)


class _RequestFailedError(Exception):
    pass


def _with_shots(shots: list[str], prompt: str) -> str:
    return "\n\n---\n\n".join([*shots, prompt])
