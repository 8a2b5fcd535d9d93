"""A sentence model in a folder, which turns a text into a vector."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from andon.base.errors import AndonError
from andon.base.matching.bert import Bert, Floats
from andon.base.matching.entries import digest_of

_MOST_TOKENS = 128
_MOST_CHARACTERS = 2000


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


class Encoder:
    """It loads the model when it is first called."""

    def __init__(self, folder: Path, weights: Path) -> None:
        self._folder, self._weights = folder, weights
        saved = weights.stat()
        self.key = digest_of([str(weights.resolve()), saved.st_size, saved.st_mtime_ns])

    def __call__(self, texts: Sequence[str]) -> Floats:
        # One at a time: a quantised model scales by the batch, so a text's vector would depend on its neighbours.
        return unit(np.array([self._encode(text[:_MOST_CHARACTERS]) for text in texts], np.float32))

    def knows(self, word: str) -> bool:
        """Whether the model has it whole, and need not spell it in pieces."""
        return len(self._tokens(word)) == len(self._tokens("a"))

    def _encode(self, text: str) -> Floats:
        vector: Floats = self._loaded[1](self._tokens(text)).mean(0)
        return vector

    def _tokens(self, text: str) -> list[int]:
        found = self._loaded[0].encode(text)
        tokens: list[int] = found.ids[: min(sum(found.attention_mask), _MOST_TOKENS)]
        return tokens

    @cached_property
    def _loaded(self) -> tuple[Any, Callable[[list[int]], Floats]]:
        from tokenizers import Tokenizer

        try:
            tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
            is_onnx = self._weights.suffix == ".onnx"
            network = _onnx(self._weights) if is_onnx else Bert(self._weights, self._folder / "config.json")
            network([0])
        except Exception as error:  # the libraries have no error class in common
            problem = f"The search model in {self._folder} cannot be loaded ({type(error).__name__})."
            raise AndonError(f"{problem} Replace its files, or delete the folder.", code="bad_model") from error
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer, network  # since tokenizers 1.0


def _onnx(weights: Path) -> Callable[[list[int]], Floats]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # on texts this short, more threads mostly wait for each other
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
    wanted = [each.name for each in session.get_inputs()]

    def run(tokens: list[int]) -> Floats:
        ids = np.array([tokens], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors: Floats = session.run(None, {name: inputs[name] for name in wanted})[0][0]
        return vectors

    return run
