"""lm-evaluation-harness tasks. `python -m sumtrace.integrations.harness` prints the folder for --include_path."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError
from sumtrace.integrations import _examples

__all__ = ["TASKS"]

TASKS = str(Path(__file__).with_name("harness_tasks"))
_Scored = tuple[str, Mapping[str, float | None]]


def _dataset(read: Callable[..., list[_examples.Example]], *options: str) -> Callable[..., dict[str, Any]]:
    def load(**metadata: Any) -> dict[str, Any]:
        from datasets import Dataset

        if "data" not in metadata:
            raise InputError("""Name the data file: --metadata '{"data": "test.jsonl"}'""")
        return {
            "test": Dataset.from_list(
                read(metadata["data"], **{key: metadata[key] for key in options if key in metadata})
            )
        }

    return load


def _process(doc: Mapping[str, Any], replies: Sequence[str]) -> dict[str, _Scored]:
    scores = _examples.score_reply(doc, replies[0])
    return {key: (doc["id"], scores) for key in scores if "_" not in key or "Aspect" in doc}


def _figure(key: str) -> Callable[[Sequence[_Scored]], float]:
    return lambda rows: _examples.overall(rows)[key]


# The task files name these.
_longdoc = _dataset(_examples.longdoc_examples, "sections", "protocol", "stem")
_tracsum = _dataset(_examples.tracsum_examples, "judge", "decomposer", "citations")
_rouge1, _rouge2, _rouge3, _rouge_l, _rouge_lsum = (_figure(f"rouge{key}") for key in ("1", "2", "3", "L", "Lsum"))
_claim_recall, _claim_precision, _claim_f1, _citation_recall, _citation_precision, _citation_f1 = (
    _figure(f"{kind}_{part}") for kind in ("claim", "citation") for part in ("recall", "precision", "f1")
)

if __name__ == "__main__":
    print(TASKS)
