"""DeBERTa-v3 classifiers on ONNX Runtime: the bare engine, with no calibration."""

import json
import math
import tempfile
import threading
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open
from tokenizers import Tokenizer

from sumtrace.errors import ModelError
from sumtrace.models.hub import HubModel
from sumtrace.models.nli.graph import Array, layer_model
from sumtrace.models.nli.labels import LogOdds, entailment_index
from sumtrace.models.nli.windows import windows
from sumtrace.parallel import ordered_map
from sumtrace.system import usable_cores

WEIGHTS = "model.safetensors"
# Sequences that pass a layer together while its weights are in the processor's cache.
_GROUP = 4
_MOST_THREADS = 16


class DebertaEngine:
    """Each sequence runs unpadded and on one thread, so no result depends on its batch or on the cores."""

    def __init__(self, model: HubModel) -> None:
        self._path = model.file(WEIGHTS, announce=True)
        config_file, tokenizer_file = model.file("config.json"), model.file("tokenizer.json")
        try:
            self._config = json.loads(config_file.read_text(encoding="utf-8"))
            self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
            # Over half of the weights. Only the rows that are used are read.
            weights: Any = safe_open(self._path, "np")
            self._embeddings = weights.get_slice("deberta.embeddings.word_embeddings.weight")
        except Exception as error:  # tokenizers and safetensors raise bare exceptions
            raise ModelError(f"The files in {self._path.parent} are damaged ({error}). Fetch them again.") from None
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A user's "[SEP]" is text.
        self._tokenizer.encode_special_tokens = True
        self._start, self._separator = self._tokenizer.encode("").ids
        self._embedding_norm = self._dense("deberta.embeddings.LayerNorm")
        self._pooler, self._classifier = self._dense("pooler.dense"), self._dense("classifier")
        self.window: int = self._config["max_position_embeddings"]
        labels = self._config.get("id2label", {})
        self._entailment = entailment_index(labels, model.name)
        self._contradiction = next((int(at) for at, name in labels.items() if name.lower() == "contradiction"), None)
        self._layers: dict[bool, list[Any]] = {}
        self._building = threading.Lock()

    def log_odds(self, pairs: Sequence[tuple[str, str]], fast: bool = False) -> list[LogOdds | None]:
        """In the premise's best window. None where the claim alone fills the window.

        `fast` uses 8-bit arithmetic, which moves log-odds by about a tenth.
        """
        sequences = [self._sequences(*pair) for pair in pairs]
        flat = [sequence for each in sequences for sequence in each]
        with self._building:
            if flat and fast not in self._layers:
                try:
                    self._layers[fast] = self._build(fast)
                except Exception as error:  # a missing tensor, a full disk, or the runtime's own errors
                    raise ModelError(f"Could not build the judge from {self._path}: {error}") from error
        threads = min(usable_cores(), _MOST_THREADS, len(flat))
        size = max(1, min(_GROUP, len(flat) // (4 * threads or 1)))
        groups = [flat[start : start + size] for start in range(0, len(flat), size)]
        done = iter([value for group in ordered_map(partial(self._run, fast), groups, jobs=threads) for value in group])
        return [max((next(done) for _ in each), default=None) for each in sequences]

    def _sequences(self, premise: str, claim: str) -> list[list[int]]:
        ids = [
            self._tokenizer.encode(text.encode("utf-8", "replace").decode(), add_special_tokens=False).ids
            for text in (premise, claim)
        ]
        room = self.window - len(ids[1]) - 3
        if room < min(len(ids[0]), self.window // 8):
            return []
        return [[self._start, *part, self._separator, *ids[1], self._separator] for part in windows(ids[0], room)]

    def _run(self, fast: bool, sequences: list[list[int]]) -> list[LogOdds]:
        states = [self._embed(ids) for ids in sequences]
        feeds = [self._positions(len(ids), len(ids)) for ids in sequences]
        *inner, last = self._layers[fast]
        for layer in inner:
            states = [layer.run(None, {"hidden": state, **feed})[0] for state, feed in zip(states, feeds, strict=True)]
        # Only the first token is classified, so the last layer computes no other.
        return [
            self._classify(last.run(None, {"hidden": each, **self._positions(len(each), 1)})[0][0]) for each in states
        ]

    def _embed(self, ids: list[int]) -> Array:
        rows = np.concatenate([self._embeddings[token : token + 1] for token in ids], dtype=np.float32)
        return self._normalize(rows, *self._embedding_norm)

    def _classify(self, first_token: Array) -> LogOdds:
        # Not `@`, whose rounding can follow the number of BLAS threads.
        pooled = np.einsum("ij,j", self._pooler[0], first_token) + self._pooler[1]
        pooled = pooled * np.array([1 + math.erf(value / math.sqrt(2)) for value in pooled.tolist()]) / 2
        logits = np.einsum("ij,j", self._classifier[0], pooled) + self._classifier[1]
        odds = [float(logit - np.logaddexp.reduce(np.delete(logits, at))) for at, logit in enumerate(logits)]
        return LogOdds(odds[self._entailment], -math.inf if self._contradiction is None else odds[self._contradiction])

    def _positions(self, tokens: int, kept: int) -> dict[str, Array]:
        places = np.arange(tokens)
        buckets = self._buckets[places[:kept, None] - places + self.window]
        low, high = buckets.min(), buckets.max() + 1
        heads = self._config["num_attention_heads"]

        def index(rows: Array) -> Array:
            return np.tile((buckets - low + rows * (high - low)).astype(np.int32).ravel(), (heads, 1))

        return {
            "kept": places[:kept].astype(np.int64),
            "low": np.array([low], np.int64),
            "high": np.array([high], np.int64),
            "to_key": index(places[:kept, None]),
            "to_query": index(places),
        }

    @cached_property
    def _buckets(self) -> Array:
        """For each distance, its embedding's row: one each when near, and on a log scale when far."""
        span, farthest = self._config["position_buckets"], self._config.get("max_relative_positions", -1)
        farthest, near = farthest if farthest > 0 else self.window, span // 2
        distance = np.arange(-self.window, self.window + 1)
        size = np.maximum(abs(distance), 1)
        far = np.ceil(np.log(size / near) / np.log((farthest - 1) / near) * (near - 1)) + near
        rows: Array = np.where(size <= near, distance, np.sign(distance) * far) + span
        return rows.clip(0, 2 * span - 1).astype(np.int64)

    def _build(self, fast: bool) -> list[Any]:
        """A session a layer, so that building never holds more than one layer's weights twice."""
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.log_severity_level = 3
        relative = self._weight("deberta.encoder.rel_embeddings.weight")
        positions = self._normalize(relative, *self._dense("deberta.encoder.LayerNorm"))

        def session(number: int) -> Any:
            model = layer_model(
                lambda name: self._weight(f"deberta.encoder.layer.{number}.{name}"), positions, self._config, fast
            )
            # From a file, since a session made from bytes keeps them.
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                (path := Path(folder, "layer.onnx")).write_bytes(model)
                return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

        return [session(number) for number in range(self._config["num_hidden_layers"])]

    def _normalize(self, rows: Array, weight: Array, bias: Array) -> Array:
        centred = rows - rows.mean(axis=1, keepdims=True)
        spread = np.sqrt((centred * centred).mean(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        return np.asarray(centred / spread * weight + bias, dtype=np.float32)

    def _weight(self, name: str) -> Array:
        # Opened each time, so that the file's pages do not stay in this process's memory.
        with safe_open(self._path, "np") as file:
            tensor: Array = file.get_tensor(name)
        return tensor.astype(np.float32)

    def _dense(self, name: str) -> tuple[Array, Array]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
