"""A BERT encoder in numpy, for a model that its hub publishes as safetensors and not as ONNX."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Bert:
    def __init__(self, weights: Path, config: Path) -> None:
        shape = json.loads(config.read_bytes())
        self._layers, self._heads = shape["num_hidden_layers"], shape["num_attention_heads"]
        self._epsilon = shape["layer_norm_eps"]
        self._weights = _mapped(weights)

    def __call__(self, tokens: list[int]) -> Floats:
        """A vector for each token."""
        state = self._weights["embeddings.word_embeddings.weight"][tokens]
        state += self._weights["embeddings.position_embeddings.weight"][: len(tokens)]
        state += self._weights["embeddings.token_type_embeddings.weight"][0]
        state = self._normalised("embeddings", state)
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            attended = self._linear(f"{layer}.attention.output.dense", self._attend(f"{layer}.attention.self", state))
            state = self._normalised(f"{layer}.attention.output", state + attended)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", state))
            state = self._normalised(f"{layer}.output", state + self._linear(f"{layer}.output.dense", widened))
        return state

    def _attend(self, name: str, state: Floats) -> Floats:
        query, key, value = (
            self._linear(f"{name}.{part}", state).reshape(len(state), self._heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        logits = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(logits - logits.max(-1, keepdims=True))
        mixed: Floats = shares @ value / shares.sum(-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(state.shape)

    def _linear(self, name: str, state: Floats) -> Floats:
        return (self._weights[f"{name}.weight"] @ state.T).T + self._weights[f"{name}.bias"]

    def _normalised(self, name: str, state: Floats) -> Floats:
        centred = state - state.mean(-1, keepdims=True)
        scaled: Floats = centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + self._epsilon)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(state: Floats) -> Floats:
    """The usual approximation by tanh, since numpy has no error function."""
    return np.asarray(0.5 * state * (1 + np.tanh(state * (0.7978846 + 0.0356774 * state * state))), np.float32)


def _mapped(file: Path) -> dict[str, Floats]:
    """Mapped and not read: most of the file is word vectors, of which a request needs a few."""
    content = np.asarray(np.memmap(file, mode="r"))
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    return {
        name: content[start:][slice(*tensor["data_offsets"])].view(np.float32).reshape(tensor["shape"])
        for name, tensor in json.loads(content[8:start].tobytes()).items()
        if tensor.get("dtype") == "F32"
    }
