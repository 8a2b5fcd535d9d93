import json
import socket
import threading

import pytest

from andon import app
from andon.base.errors import InputError
from andon.base.models import ModelError, Prompt, ask
from tests.servers import QuietHandler, http_server
from tests.tools.agent import agent, andon

__all__ = ["agent", "andon"]

PROMPT = Prompt("test", "Answer.", '{"a": 1}', {"type": "object"})


class Endpoint(QuietHandler):
    def do_POST(self):
        body = json.loads(self.read_body())
        self.server.requests.append((self.path, self.headers["authorization"], body))
        self.server.ready.wait(10)
        status, text = self.server.reply
        self.send_response(status)
        self.send_header("location", "/elsewhere")
        self.end_headers()
        self.wfile.write(text.encode())


def completion(content):
    return 200, json.dumps({"choices": [{"message": {"content": content}}]})


def set_up(data_dir, url, more=""):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.toml").write_text(f'[model]\nbase_url = "{url}"\nname = "small"\n{more}')


def model():
    return app.open_context().model()


@pytest.fixture
def endpoint(data_dir):
    with http_server(Endpoint, requests=[], ready=threading.Event(), reply=completion("fine")) as server:
        server.ready.set()
        server.handle_error = lambda *failure: None
        set_up(data_dir, f"{server.url}/v1/")
        yield server
        server.ready.set()


def test_there_is_no_model_by_default():
    assert model() is None


def test_the_prompt_goes_with_the_key_and_no_tools(endpoint, monkeypatch):
    monkeypatch.setenv("ANDON_MODEL_API_KEY", "sk-secret\n")
    assert ask(model(), PROMPT) == "fine"
    assert endpoint.requests == [
        ("/v1/chat/completions", "Bearer sk-secret", {"model": "small", "messages": PROMPT.messages})
    ]
    assert "sk-secret" not in repr(model())


def test_the_review_uses_the_model_in_the_settings(endpoint, agent):
    answer = {
        "summary": "Late.",
        "evidence_ids": ["E1"],
        "affected_order_ids": ["WR-104", "SO-208"],
        "shortage_units": 6,
    }
    endpoint.reply = completion(json.dumps(answer))
    review = agent("ops_investigate", case_id=agent("ops_seed_demo")["id"])
    assert (review["status"], review["model"], review["summary"]) == ("SUCCEEDED", "small", "Late.")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, "bad key sk-secret"), "ANDON_MODEL_API_KEY"),
        ((307, ""), "answered 307"),
        ((200, "<html>sk-secret"), "did not answer with a chat completion"),
        (completion(None), "did not answer with a chat completion"),
        (completion("x" * 1_100_000), "over 1 MB"),
    ],
    ids=["key", "redirect", "html", "no text", "huge"],
)
def test_a_failure_names_its_cause_quotes_nothing_and_is_not_retried(endpoint, reply, cause):
    endpoint.reply = reply
    with pytest.raises(ModelError, match=cause) as failure:
        ask(model(), PROMPT)
    assert "sk-secret" not in str(failure.value)
    assert len(endpoint.requests) == 1


def test_a_silent_endpoint_times_out(endpoint):
    endpoint.ready.clear()
    with pytest.raises(ModelError, match="did not answer in"):
        ask(model(), Prompt("test", "", "", timeout_seconds=0.1))


def test_an_endpoint_that_is_down_is_reported(data_dir):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        set_up(data_dir, f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        with pytest.raises(ModelError, match="cannot be reached"):
            ask(model(), PROMPT)


@pytest.mark.parametrize("url", ["models.invalid/v1", "ftp://models.invalid", "https://[", "http://models.invalid/v1"])
def test_an_unusable_or_unencrypted_address_is_refused_before_anything_is_sent(data_dir, url):
    set_up(data_dir, url)
    with pytest.raises(InputError, match="base_url"):
        model()


def test_plain_http_beyond_this_machine_must_be_asked_for(data_dir):
    set_up(data_dir, "http://models.invalid/v1", "allow_http = true")
    assert model().name == "small"
