"""The morning briefing: a job of Hermes's scheduler whose script needs no model, and whose output goes to the chat."""

import json
import os
import subprocess
from pathlib import Path

from andon.base.errors import AndonError
from andon.faces.hermes.environment import find_environment
from andon.faces.hermes.homes import plugin_workspace

JOB = "andon-morning-briefing"
_SCHEDULE = "0 7 * * *"
_SCRIPT = "andon_morning_briefing.py"
_PATIENCE_SECONDS = 120


def schedule(home: Path) -> bool:
    """Whether anything changed. A job that is there stays as the user left it, paused or moved."""
    script = home / "scripts" / _SCRIPT
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(f"from {__name__} import main\n\nmain()\n")
    if _jobs(home):
        return False
    # With no chat of origin, Hermes delivers to the home channel.
    _cron(home, "create", _SCHEDULE, "--name", JOB, "--script", _SCRIPT, "--no-agent", "--deliver", "origin")
    if not _jobs(home):
        raise AndonError(
            "Hermes did not keep the morning briefing's job. See `hermes cron list`.", code="hermes_failed"
        )
    return True


def unschedule(home: Path) -> bool:
    for id in (ids := _jobs(home)):
        _cron(home, "remove", id)
    (home / "scripts" / _SCRIPT).unlink(missing_ok=True)
    return bool(ids)


def main() -> None:
    from andon import app
    from andon.desks.sales.workflows.running import run
    from andon.faces.hermes.deciding import quoted

    with app.open_context(plugin_workspace()) as context:
        context.unattended = True
        briefing = run(context, "daily_ops_briefing").briefing
    assert briefing
    parts = {
        "Priorities": briefing.priorities,
        "Risks": briefing.risks,
        "Waiting for approval": briefing.pending,
        "Since yesterday": briefing.changes,
        "Next": briefing.next_actions,
    }
    lines = [str(briefing.summary)]
    for title, points in parts.items():
        lines += ["", title] * bool(points)
        lines += [f"- {'[simulated] ' * each.simulated}{each.text}{f' ({each.id})' * bool(each.id)}" for each in points]
    print(quoted(lines))


def _jobs(home: Path) -> list[str]:
    try:
        jobs = json.loads((home / "cron" / "jobs.json").read_bytes())["jobs"]
        return [job["id"] for job in jobs if job.get("script") == _SCRIPT]
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return []


def _cron(home: Path, *arguments: str) -> None:
    if (environment := find_environment()) is None:
        return
    command = [str(environment.python), "-m", "hermes_cli.main", "cron", *arguments]
    env = os.environ | {"HERMES_HOME": str(home)}
    try:
        subprocess.run(
            command,
            env=env,
            cwd=home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        message = f"`hermes cron {arguments[0]}` failed for the morning briefing. See what `hermes cron list` says."
        raise AndonError(message, code="hermes_failed") from None
