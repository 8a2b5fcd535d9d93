"""Finding and downloading models, and the encoder for those that come as safetensors."""

import hashlib
import json
import math
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from andon.base.errors import AndonError
from andon.base.matching.bert import Bert
from andon.base.matching.cache import open_index
from andon.base.matching.entries import Entry
from andon.base.matching.models import find_models, ready_models
from andon.base.settings import Settings
from tests.servers import QuietHandler, http_server

READY = """
from pathlib import Path
from andon.base.matching.models import ready_models
from andon.base.settings import Settings
"""


def run_against(port, code, folder):
    env = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(folder / "hub"), "HF_TOKEN": "x"}
    env |= {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True)


def chosen(**matching):
    return Settings(None, 1, {"matching": matching})


@pytest.fixture
def model_folder(search_model, tmp_path):
    (snapshot,) = Path(search_model).glob("models--Xenova--all-MiniLM-L6-v2/snapshots/*")
    return shutil.copytree(snapshot, tmp_path / "model")


def test_a_missing_model_is_said_to_be_missing(tmp_path):
    warnings = []
    models = ready_models(chosen(), tmp_path, warn=warnings.append)
    assert models.english is None
    assert "by words alone" in str(models.notice)
    assert "could not be downloaded" in warnings[0]
    ready_models(chosen(download=False), tmp_path, warn=pytest.fail)


def test_the_model_downloads_once_with_progress_and_without_the_users_token(model_folder, tmp_path):
    asked = []

    class Hub(QuietHandler):
        def do_GET(self):
            asked.append((self.command, self.headers["Authorization"]))
            if "/resolve/" not in self.path:
                return self.send_error(404)
            content = (model_folder / self.path.split("/", 5)[5]).read_bytes()
            self.send_response(200)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return self.wfile.write(content * (self.command == "GET"))

        do_HEAD = do_GET

    code = READY + "ready_models(Settings(None, 1, {}), Path(), warn=exit, progress=print).english(['hello'])"
    with http_server(Hub) as hub:
        first = run_against(hub.server_port, code, tmp_path)
        requests = len(asked)
        second = run_against(hub.server_port, code, tmp_path)
    size = (model_folder / "onnx" / "model_quantized.onnx").stat().st_size
    assert first.stdout.splitlines()[-1] == f"Downloading the search model (23 MB) {size} {size}"
    assert (second.stdout, len(asked)) == ("", requests)
    assert {token for _method, token in asked} == {None}


def test_a_hub_that_cannot_be_reached_is_not_tried_again_and_again(tmp_path):
    code = f"{READY}ready_models(Settings(None, 1, {{}}), Path(), warn=print)"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = run_against(deaf.getsockname()[1], code, tmp_path)
    assert "could not be downloaded" in done.stdout
    assert "Retrying" not in done.stderr


def test_a_model_comes_from_a_folder_that_the_user_names(model_folder, tmp_path):
    models = find_models(chosen(model_folder="model"), tmp_path)
    car, automobile, soup = models.english(["car", "automobile", "soup"])
    assert models.notice is None
    assert car @ automobile > 0.7 > car @ soup


def test_a_folder_without_a_sound_model_is_refused_by_name(model_folder, tmp_path):
    with pytest.raises(AndonError, match=r"elsewhere, named under .* holds no model"):
        find_models(chosen(model_folder="elsewhere"), tmp_path)
    (model_folder / "onnx" / "model_quantized.onnx").write_bytes(b"cut short")
    with pytest.raises(AndonError, match="cannot be loaded"):
        find_models(chosen(model_folder="model"), tmp_path).english(["car"])


def test_the_second_model_reads_only_requests_that_are_not_english(model_folder, tmp_path):
    models = find_models(chosen(multilingual_folder="model"), tmp_path)
    entries = [Entry("tax", "Tax Adviser", "Lowers a company's taxes.")]
    index = open_index(tmp_path / "index", "1", lambda: entries, models)
    queries = "compare freight prices for heavy machines", "wie senken wir unsere Steuern", "公司怎么节税"
    assert [index.search(each).method for each in queries] == ["hybrid", "multilingual", "multilingual"]


def test_bert_agrees_with_its_definition_worked_token_by_token(tmp_path):
    draw, width, tokens = np.random.default_rng(1), 4, [2, 0, 1]
    weights = {f"embeddings.{name}_embeddings.weight": (3, width) for name in ("word", "position", "token_type")}
    layer = "encoder.layer.0."
    for name in ("self.query", "self.key", "self.value", "output.dense"):
        weights |= {f"{layer}attention.{name}.weight": (width, width), f"{layer}attention.{name}.bias": (width,)}
    for name, shape in (("intermediate", (8, width)), ("output", (width, 8))):
        weights |= {f"{layer}{name}.dense.weight": shape, f"{layer}{name}.dense.bias": shape[:1]}
    for name in ("embeddings", f"{layer}attention.output", f"{layer}output"):
        weights |= {f"{name}.LayerNorm.weight": (width,), f"{name}.LayerNorm.bias": (width,)}
    weights = {name: draw.normal(size=shape).astype("<f4") for name, shape in weights.items()}

    def linear(name, x):
        return weights[f"{layer}{name}.weight"] @ x + weights[f"{layer}{name}.bias"]

    def normal(name, x):
        return (x - x.mean()) / x.std() * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, position, kind = list(weights.values())[:3]
    states = [normal("embeddings", word[token] + position[at] + kind[0]) for at, token in enumerate(tokens)]
    queries, keys, values = (
        [linear(f"attention.self.{name}", x) for x in states] for name in ("query", "key", "value")
    )
    expected = []
    for state, query in zip(states, queries, strict=True):
        mixed = []
        for head in (slice(0, 2), slice(2, 4)):
            shares = [math.exp(query[head] @ key[head] / math.sqrt(2)) for key in keys]
            mixed.extend(np.average([value[head] for value in values], axis=0, weights=shares))
        state = normal(f"{layer}attention.output", state + linear("attention.output.dense", mixed))
        widened = [x * (1 + math.erf(x / math.sqrt(2))) / 2 for x in linear("intermediate.dense", state)]
        expected.append(normal(f"{layer}output", state + linear("output.dense", widened)))
    assert saved(weights, tmp_path)(tokens) == pytest.approx(np.array(expected), abs=0.005)


def saved(weights, folder):
    header, content = {"__metadata__": {"format": "pt"}}, b""
    for name, each in weights.items():
        header[name] = {"dtype": "F32", "shape": each.shape, "data_offsets": [len(content), len(content) + each.nbytes]}
        content += each.tobytes()
    text = json.dumps(header).encode()
    (folder / "weights").write_bytes(len(text).to_bytes(8, "little") + text + content)
    (folder / "config").write_text('{"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}')
    return Bert(folder / "weights", folder / "config")
