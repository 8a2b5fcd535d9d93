"""Fleet tables for tests. A bare time such as 09:30 is on Monday 5 January 2026."""

import json
import re
from datetime import UTC, datetime
from textwrap import dedent

from andon.desks.fleet.measures.report import oee_report
from andon.desks.fleet.tables.reading import read_logs
from andon.faces.cli import run

MONDAY = datetime(2026, 1, 5, tzinfo=UTC).timestamp()
USUAL = {
    "settings": "setting,value\ntimezone,UTC",
    "machines": "machine,ideal_cycle_seconds\nA,10",
    "shifts": "shift,days,start,end\nday,Mon-Fri,09:00,12:00",
}


def at(hours):
    return MONDAY + hours * 3600


def write(folder, **tables):
    folder.mkdir(exist_ok=True)
    for name, text in (USUAL | tables).items():
        if text is not None:
            if name not in ("shifts", "breaks"):
                text = re.sub(r"(?<![\dT:+-])(?<!\d )(\d\d:\d\d)", r"2026-01-05 \1", text)
            (folder / f"{name}.csv").write_text("\n".join(line.strip() for line in dedent(text).split("\n")) + "\n")
    return folder


def report(folder, **tables):
    return oee_report(read_logs(write(folder, **tables)))


def command(capsys, *arguments):
    code = run([*map(str, arguments), "--json"])
    return code, json.loads(capsys.readouterr().out)
