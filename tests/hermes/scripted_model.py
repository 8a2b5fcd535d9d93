"""An OpenAI-compatible endpoint on loopback that plays a script in place of a model."""

import json
from contextlib import contextmanager

from tests.servers import QuietHandler, http_server

FINISHED = "The script is finished."


class ScriptedModel:
    """A script is a generator: it yields `(tool, arguments)` and is sent the tool's reply."""

    def __init__(self):
        self.turns = []  # the requests that offered tools
        self.questions = []  # the others
        self.answer = lambda request: "A title"
        self.play(step for step in ())

    def play(self, script):
        self._script, self._started, self._failure, self._finished = script, False, None, False

    def check(self):
        """A script runs in the server's thread, where a failed assertion would go unseen."""
        if self._failure:
            raise self._failure
        assert self._finished, "Hermes stopped before the script did"

    @contextmanager
    def serving(self):
        with http_server(_Handler, model=self) as server:
            self.port = server.server_port
            yield self

    def reply(self, request):
        if not request.get("tools"):
            self.questions.append(request)
            return {"content": self.answer(request)}
        self.turns.append(request)
        try:
            name, arguments = self._script.send(_tool_reply(request) if self._started else None)
        except StopIteration:
            self._finished = True
            return {"content": FINISHED}
        except Exception as failure:
            self._failure = failure
            return {"content": FINISHED}
        self._started = True
        function = {"name": name, "arguments": json.dumps(arguments)}
        return {"tool_calls": [{"index": 0, "id": f"call_{len(self.turns)}", "type": "function", "function": function}]}


def _tool_reply(request):
    text = next(message["content"] for message in reversed(request["messages"]) if message["role"] == "tool")
    try:
        return json.JSONDecoder().raw_decode(text)[0]  # Hermes may append advice of its own
    except ValueError:
        return text


class _Handler(QuietHandler):
    def do_POST(self):
        body = self.read_body()
        if self.path != "/v1/chat/completions":
            return self.send_error(404)
        request = json.loads(body)
        message = {"role": "assistant", **self.server.model.reply(request)}
        streamed = request.get("stream")
        reason = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "delta" if streamed else "message": message, "finish_reason": reason}
        text = json.dumps({"id": "scripted", "created": 0, "model": "scripted", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        return self.wfile.write((f"data: {text}\n\ndata: [DONE]\n\n" if streamed else text).encode())
