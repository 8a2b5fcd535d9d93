"""A scratch home with its own notify-send, Herdr socket and memory API."""

import json
import threading
from pathlib import Path
from socketserver import StreamRequestHandler, UnixStreamServer

from tests.servers import QuietHandler, http_server, in_background

CATALOG = Path(__file__).parents[2] / "examples" / "scout" / "catalog.json"
INVOICES = "check these supplier invoices against the purchase orders and goods receipts"
LABELS = "print barcode labels for the pallets and bins"
ROSTER = "build the weekly shift roster and find cover for absences"
QUOTE = "estimate the machine time and price of this machined part from its drawing"


class Desktop:
    def __init__(self, home):
        self.home, self.programs = home, home / "bin"
        self.policy = home / ".config/m2-market/pull-policy.toml"
        self.state = home / ".local/share/m2-market/scout/state.json"
        self.programs.mkdir()
        self.program("notify-send")
        self.program("m2-market")

    def program(self, name, code=0):
        (self.programs / name).write_text(f'#!/bin/sh\nprintf "%s\\0" "$@" END >> "$0.calls"\nexit {code}\n')
        (self.programs / name).chmod(0o700)

    def calls(self, name="notify-send"):
        log = self.programs / f"{name}.calls"
        return [call.split("\0")[:-1] for call in log.read_text().split("END\0")[:-1]] if log.exists() else []

    def opt_in(self, **keys):
        keys = {"enabled": True, "tenant_id": "acme", "catalog": str(CATALOG)} | keys
        self.policy.parent.mkdir(parents=True, exist_ok=True)
        self.policy.write_text("[scout]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))

    def outbox(self):
        files = sorted(self.state.parent.glob("outbox/*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_text().splitlines()]

    def proposed(self):
        return [each["listing_id"] for each in self.outbox()]


class _Herdr(StreamRequestHandler):
    def handle(self):
        self.server.requests.append(json.loads(self.rfile.readline()))
        self.wfile.write(f"{json.dumps(self.server.reply)}\n".encode())


class _Memory(QuietHandler):
    def do_POST(self):
        body = json.loads(self.read_body())
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.server.answering.wait(10)
        self.send_response(self.server.code)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(self.server.reply).encode())


def fake_herdr(path):
    shown = {"id": "andon_scout", "result": {"type": "notification_show", "shown": True, "reason": "shown"}}
    server = UnixStreamServer(str(path), _Herdr)
    server.requests, server.reply = [], shown
    return in_background(server)


def fake_memory():
    answering = threading.Event()
    answering.set()
    return http_server(_Memory, requests=[], reply={"results": []}, code=200, answering=answering)


def hit(listing_id="invoice-match", score=0.8, **changes):
    listing = next(each for each in json.loads(CATALOG.read_text()) if each["listing_id"] == listing_id)
    return {"score": score, "metadata": listing | changes}
