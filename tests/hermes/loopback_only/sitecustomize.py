"""Loaded into every process of the tests' Hermes, so that it can reach the tests' own servers and nothing else."""

import os
import sys

_PORTS = {int(port) for port in os.environ["ANDON_TEST_PORTS"].split()}


def _refuse_others(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"The tests do not let Hermes look up {arguments[0]}")
    if event in ("socket.connect", "socket.sendto") and arguments[1] not in [("127.0.0.1", port) for port in _PORTS]:
        raise ConnectionRefusedError(f"The tests do not let Hermes reach {arguments[1]}")


sys.addaudithook(_refuse_others)
