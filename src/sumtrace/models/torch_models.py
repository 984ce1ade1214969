"""Loading a model with transformers, which the torch extra brings."""

import json
from importlib.util import find_spec
from typing import Any, NamedTuple

from sumtrace.errors import InputError, missing_extra
from sumtrace.models.hub import HubModel


class TorchModel(NamedTuple):
    model: Any
    tokenizer: Any
    window: int | None  # tokens that it reads, if it says


def read_config(source: HubModel) -> dict[str, Any]:
    path = source.file("config.json")
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (ValueError, TypeError):
        raise InputError(f"{path} is damaged. Fetch the model's files again.") from None


def require_torch(name: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise missing_extra(f"hf:{name}", "torch")


def load_torch_model(source: HubModel, auto_class: str) -> TorchModel:
    """On a GPU if there is one. Code that comes with a model is never run."""
    require_torch(source.name)
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    where = {"pretrained_model_name_or_path": str(source.folder or source.name), "trust_remote_code": False}
    where |= {} if source.folder else {"revision": source.revision}
    gpu = torch.cuda.is_available()

    def load(offline: bool) -> tuple[Any, Any]:
        loader = getattr(transformers, auto_class)
        model = loader.from_pretrained(**where, local_files_only=offline, dtype="auto" if gpu else torch.float32)
        return model, transformers.AutoTokenizer.from_pretrained(**where, local_files_only=offline)

    try:
        if source.is_fetched:
            model, tokenizer = load(offline=True)
        else:
            source.announce()
            model, tokenizer = load(offline=False)
    except (OSError, ValueError, ImportError) as error:
        raise source.unavailable(error) from None
    limits = getattr(model.config, "max_position_embeddings", None), tokenizer.model_max_length
    window = min((limit for limit in limits if limit and limit < 10**8), default=None)
    device = "cuda" if gpu else "mps" if torch.backends.mps.is_available() else "cpu"
    return TorchModel(model.to(device).eval(), tokenizer, window)
