"""A 135M model is enough to test the protocol, and says nothing of quality."""

import json

import pytest
from support import EXAMPLE, run

pytestmark = pytest.mark.slow


def test_llama_cpp_as_judge_and_decomposer(llama_url):
    arguments = ["tracsum", EXAMPLE / "gold.jsonl", EXAMPLE / "hasty.jsonl", "--shard", "6/21", "--json"]
    arguments += ["--judge", "openai:smol", "--decomposer", "openai:smol", "--base-url", llama_url]
    result = json.loads(run(*arguments).stdout)
    verdicts = [claim["probability"] for row in result["rows"] for claim in row["summary_claims"]]
    assert verdicts and set(verdicts) <= {0, 1}
    assert result["counts"]["unscored"] < result["counts"]["rows"]
    for role in ("judge", "decomposer"):
        assert result["usage"][role]["prompt_tokens"] > 100 * result["usage"][role]["requests"] > 0
    assert "judge:openai:smol+judge-v1|decomposer:openai:smol+decompose-v1" in result["signature"]
