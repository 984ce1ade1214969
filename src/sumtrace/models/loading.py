"""From a model's name to the model. Each provider is imported only when it is named."""

from sumtrace.errors import InputError
from sumtrace.models.protocols import Decomposer, Judge

DEFAULT_CONCURRENCY = 4


def load_judge(
    name: str | None = None, *, base_url: str | None = None, concurrency: int = DEFAULT_CONCURRENCY
) -> Judge:
    """The default judge, `hf:NAME_OR_FOLDER` or `openai:NAME`. Weights load on first use."""
    provider, _, model = (name or "default").partition(":")
    if provider == "openai" and model:
        from sumtrace.models.server.judge import ServerJudge

        return ServerJudge(model, base_url=base_url, concurrency=concurrency)
    if provider == "hf" and model:
        from sumtrace.models.nli.choice import hub_judge

        return hub_judge(model)
    if name in (None, "default"):
        from sumtrace.models.nli.choice import default_judge

        return default_judge()
    raise InputError(f"There is no judge {name!r}. Use default, hf:NAME_OR_FOLDER or openai:NAME.")


def load_decomposer(
    name: str | None = None, *, base_url: str | None = None, concurrency: int = DEFAULT_CONCURRENCY
) -> Decomposer:
    """The built-in decomposer, `hf:NAME_OR_FOLDER` or `openai:NAME`."""
    provider, _, model = (name or "default").partition(":")
    if provider in ("openai", "hf") and model:
        from sumtrace.models.prompted import prompted_decomposer

        return prompted_decomposer(provider, model, base_url=base_url, concurrency=concurrency)
    if name in (None, "default"):
        from sumtrace.models.splitter.decomposer import BuiltinDecomposer

        return BuiltinDecomposer()
    raise InputError(f"There is no decomposer {name!r}. Use default, hf:NAME_OR_FOLDER or openai:NAME.")
