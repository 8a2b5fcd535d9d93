"""A program under a pseudo-terminal, as a person would use it."""

import os
import re
import threading
from contextlib import contextmanager, suppress

_ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07]*\x07)|\r")


class Terminal:
    def __init__(self, keyboard, wait_for):
        self._keyboard, self._wait_for = keyboard, wait_for
        self._output, self._seen = bytearray(), 0

    def watch(self):
        with suppress(OSError):  # the program has ended
            while chunk := os.read(self._keyboard, 65536):
                self._output += chunk

    def screen(self):
        return _ESCAPES.sub("", self._output[self._seen :].decode(errors="replace"))

    def expect(self, text):
        """Waits for it to be printed after the last line that was typed."""
        self._wait_for(lambda: text in self.screen(), self.screen)

    def type(self, line):
        self._seen = len(self._output)
        os.write(self._keyboard, line.encode())

    def answer(self, prompt, line):
        self.expect(prompt)
        self.type(f"{line}\r")

    def say(self, line):
        """Hermes takes a line that comes with its Enter for a paste, and does not send it."""
        self.type(line)
        self.expect(line)
        self.type("\r")


@contextmanager
def at_a_terminal(host, program, *arguments):
    import termios

    keyboard, device = os.openpty()
    termios.tcsetwinsize(device, (50, 200))
    try:
        with host.running(program, *arguments, terminal=device) as wait_for:
            terminal = Terminal(keyboard, wait_for)
            watching = threading.Thread(target=terminal.watch, daemon=True)
            watching.start()
            yield terminal
    finally:
        os.close(device)
        watching.join(5)
        os.close(keyboard)
