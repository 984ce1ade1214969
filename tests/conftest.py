from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test sees another's verdicts, the user's cache or the user's server."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("SUMTRACE_CACHE", str(folder))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    return folder


@pytest.fixture(scope="session")
def clinical_pairs():
    lines = (Path(__file__).parent / "data" / "clinical_pairs.tsv").read_text(encoding="utf-8").splitlines()
    return [
        (kind, label == "1", premise, claim) for kind, label, premise, claim in (line.split("\t") for line in lines[1:])
    ]


@pytest.fixture(scope="session")
def llama_url(tmp_path_factory):
    from llama_server import serve

    with serve("HuggingFaceTB/SmolLM2-135M-Instruct", tmp_path_factory.mktemp("llama")) as url:
        yield url
