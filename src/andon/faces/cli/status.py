"""What a running command shows on stderr: warnings, and at a terminal a progress bar for long work."""

import sys
import threading
from contextlib import suppress

from andon.base.messages import Message
from andon.faces.cli.text import printable

QUIET_SECONDS = 0.5


class Status:
    def __init__(self) -> None:
        self._watched = sys.stderr.isatty()
        self._latest: tuple[str, float, float | None] = ("", 0, None)
        self._drawing: threading.Thread | None = None
        self._stop = threading.Event()

    def warn(self, warning: str | Message) -> None:
        self.close()
        with suppress(OSError):  # a worker must outlive the disk that its stderr fills
            print(printable(str(warning)), file=sys.stderr)

    def progress(self, stage: str, done: float, total: float | None, /) -> None:
        self._latest = (stage, done, total)
        if self._watched and self._drawing is None:
            self._stop.clear()
            self._drawing = threading.Thread(target=self._draw, daemon=True)
            self._drawing.start()

    def close(self) -> None:
        """Wipes the bar. Further progress brings it back."""
        if self._drawing:
            self._stop.set()
            self._drawing.join()
            self._drawing = None

    def _draw(self) -> None:
        if self._stop.wait(QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False) as bar:
            while not self._stop.is_set():
                # A task cannot go back to an unknown total, so each frame has its own.
                for task in bar.task_ids:
                    bar.remove_task(task)
                stage, done, total = self._latest
                bar.add_task(printable(stage), total=total and 100, completed=int(100 * done / total) if total else 0)
                self._stop.wait(0.1)
