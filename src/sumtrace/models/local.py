"""An encoder-decoder or decoder-only language model, run on this machine."""

from functools import cached_property
from typing import Any

from sumtrace.errors import InputError
from sumtrace.models.chat import INPUT_CUT, Message, Reply, Request
from sumtrace.models.hub import HubModel
from sumtrace.models.lazy import LazyModel
from sumtrace.models.torch_models import TorchModel, load_torch_model, read_config


class LocalModel(LazyModel[TorchModel]):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._source = HubModel(name)

    @cached_property
    def identity(self) -> str:
        return f"hf:{self._source.identity}"

    @cached_property
    def _config(self) -> dict[str, Any]:
        return read_config(self._source)

    @property
    def summary_prefix(self) -> str | None:
        """What an encoder-decoder wants before an article. None for a model that needs a prompt."""
        if not self._is_encoder_decoder:
            return None
        return str((self._config.get("task_specific_params") or {}).get("summarization", {}).get("prefix") or "")

    @property
    def _is_encoder_decoder(self) -> bool:
        kinds = " ".join(self._config.get("architectures") or ())
        return bool(
            self._config.get(
                "is_encoder_decoder", "ForConditionalGeneration" in kinds and "text_config" not in self._config
            )
        )

    def _load(self) -> TorchModel:
        return load_torch_model(
            self._source, "AutoModelForSeq2SeqLM" if self._is_encoder_decoder else "AutoModelForCausalLM"
        )

    def complete(self, request: Request) -> Reply | None:
        import torch

        model, tokenizer, _ = self.loaded
        ids, cut = self._encode(list(request.messages), request.max_tokens)
        tokens = torch.tensor([ids], device=model.device)
        own = model.generation_config
        with torch.inference_mode():
            output = model.generate(
                input_ids=tokens,
                attention_mask=torch.ones_like(tokens),
                num_beams=request.beams,
                max_new_tokens=request.max_tokens,
                min_length=min(own.min_length or 0, request.max_tokens),
                do_sample=False,
                num_beam_groups=1,
                num_return_sequences=1,
                return_dict_in_generate=False,
            )[0]
        new = output[1 if self._is_encoder_decoder else len(ids) :]
        text = tokenizer.decode(new, skip_special_tokens=True)
        return Reply(text, len(new) >= request.max_tokens, (INPUT_CUT,) if cut else ())

    def _encode(self, messages: list[Message], new_tokens: int) -> tuple[list[int], bool]:
        _, tokenizer, window = self.loaded
        templated = bool(tokenizer.chat_template) and not self._is_encoder_decoder
        if templated:
            text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        else:
            text = "\n\n".join(message["content"] for message in messages)
        text = text.encode("utf-8", "replace").decode()
        ids: list[int] = tokenizer(text, add_special_tokens=not templated)["input_ids"]
        room = len(ids) if window is None else window - (0 if self._is_encoder_decoder else new_tokens)
        if len(ids) <= room:
            return ids, False
        if self._is_encoder_decoder:
            return tokenizer(text, truncation=True, max_length=room)["input_ids"], True
        if room < 32:
            raise InputError(f"{self._source.name} reads {window} tokens, too few to write {new_tokens} more.")
        # The end of a prompt says what to write, so the cut falls before it.
        ending = min(128, room // 4)
        return ids[: room - ending] + ids[-ending:], True
