"""From a model's name to the model. Each provider is imported only when it is named."""

from sumtrace.errors import InputError
from sumtrace.models.chat import Generator
from sumtrace.models.protocols import Decomposer, Judge

DEFAULT_CONCURRENCY = 4


def load_judge(
    name: str | None = None, *, base_url: str | None = None, concurrency: int = DEFAULT_CONCURRENCY
) -> Judge:
    """The default judge, `default:FOLDER`, `hf:NAME_OR_FOLDER` or `openai:NAME`. Weights load on first use."""
    provider, _, model = (name or "default").partition(":")
    if provider == "default":
        from sumtrace.models.nli.onnx_judges import ClinicalJudge

        return ClinicalJudge(model) if model else ClinicalJudge()
    if provider == "hf" and model:
        return _hub_judge(model)
    if provider == "openai" and model:
        from sumtrace.models.prompted import PromptedJudge

        return PromptedJudge(load_generator(f"{provider}:{model}", base_url, concurrency))
    raise InputError(f"There is no judge {name!r}. Use default, hf:NAME_OR_FOLDER or openai:NAME.")


def load_decomposer(
    name: str | None = None, *, base_url: str | None = None, concurrency: int = DEFAULT_CONCURRENCY
) -> Decomposer:
    """The built-in decomposer, `hf:NAME_OR_FOLDER` or `openai:NAME`."""
    if name is None or name == "default":
        from sumtrace.models.splitter.decomposer import BuiltinDecomposer

        return BuiltinDecomposer()
    if names_a_generator(name):
        from sumtrace.models.prompted import PromptedDecomposer

        return PromptedDecomposer(load_generator(name, base_url, concurrency))
    raise InputError(f"There is no decomposer {name!r}. Use default, given, hf:NAME_OR_FOLDER or openai:NAME.")


def names_a_generator(name: str) -> bool:
    provider, _, model = name.partition(":")
    return provider in ("hf", "openai") and bool(model)


def load_generator(name: str, base_url: str | None, concurrency: int) -> Generator:
    provider, _, model = name.partition(":")
    if provider == "openai":
        from sumtrace.models.server import ServerModel

        return ServerModel(model, base_url, concurrency)
    from sumtrace.models.local import LocalModel
    from sumtrace.models.torch_models import require_torch

    require_torch(model)
    return LocalModel(model)


def _hub_judge(name: str) -> Judge:
    from sumtrace.models.hub import HubModel
    from sumtrace.models.nli import labels, onnx_judges, torch_judges
    from sumtrace.models.torch_models import read_config, require_torch

    source = HubModel(name, "--judge none still gives citation scores.")
    config = read_config(source)
    kinds = " ".join(config.get("architectures") or ())
    if "ForSequenceClassification" not in kinds and config.get("is_encoder_decoder"):
        require_torch(name)
        return torch_judges.TextToTextJudge(name)
    labels.entailment_index(config.get("id2label", {}), name)
    if onnx_judges.runs_on_onnx(config) and source.has("model.safetensors") and source.has("tokenizer.json"):
        return onnx_judges.OnnxJudge(name)
    require_torch(name)
    return torch_judges.ClassifierJudge(name)
