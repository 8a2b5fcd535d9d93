"""Runs commands in this process, which is quicker than starting one."""

import io
import json

from andon.faces.cli import run


def json_command(capsys, monkeypatch, typed=()):
    """What it returns gives a command's JSON, and keeps its standard error as `warnings`."""

    def command(*words, code=0, typed=typed):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        capsys.readouterr()
        ended = run([*map(str, words), "--json"])
        printed, command.warnings = capsys.readouterr()
        assert ended == code, printed
        return json.loads(printed)

    return command
