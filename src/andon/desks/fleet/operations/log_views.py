"""How the results of the commands on logs and feeds read for people."""

from dataclasses import dataclass
from pathlib import Path

from andon.base.views import Cell, Facts, Heading, Table, View
from andon.desks.fleet.feeds.standing import Feeds
from andon.desks.fleet.measures.results import Oee, OeeReport
from andon.desks.fleet.stored.results import Imported

_FIGURES = ("Availability", "Performance", "Quality", "OEE", "Good")
_SHOWN = 40


@dataclass(frozen=True, slots=True)
class Template:
    file: Path
    tables: tuple[str, ...]


def template(result: Template) -> View:
    yield f"Wrote {result.file}. Replace its example rows, then run: andon fleet oee {result.file}"


def oee(report: OeeReport) -> View:
    if report.simulated:
        yield "These machines are simulated."
    if not report.rows:
        yield "No shift has a record."
        return
    yield Facts(list(zip(_FIGURES, _figures(report.total), strict=True)))
    if len(report.machines) > 1 and len(report.rows) > len(report.machines):
        yield Heading("By machine, the lowest OEE first")
        machines = sorted(report.machines, key=lambda each: (each.oee is None, each.oee, each.availability or 0))
        yield Table(("Machine", *_FIGURES), [(each.machine, *_figures(each)) for each in machines], _SHOWN)
    yield Heading("By shift, the latest first")
    rows = [
        (row.machine, f"{row.day} {row.shift}", *_figures(row), ", ".join(row.flags).replace("_", " "))
        for row in sorted(report.rows, key=lambda row: row.shift_start, reverse=True)
    ]
    yield Table(("Machine", "Shift", *_FIGURES, "Flags"), rows, _SHOWN, "--json lists them all.")


def imported(result: Imported) -> View:
    yield Table(("Table", "Rows"), list(result.rows.items()))
    if not result.changed:
        yield "All of it was stored already."
    elif result.dry_run:
        yield f"This was a dry run: nothing was stored. It has {result.new_records:,} new values."
    else:
        yield f"Stored, with {result.new_records:,} new values."
        yield "Next: `andon fleet analyze` says whether the shift will make its target."


def feeds(result: Feeds) -> View:
    if not result.feeds:
        yield "No feed is declared. Add one under [feeds.NAME] in andon.toml, or set IIOT_FLEET_URL."
    yield Table(
        ("Feed", "Type", "Address", "Followed", "Last heard", "Machines"),
        [(each.name, each.type, each.url, each.followed, each.heard_at, each.machines) for each in result.feeds],
    )
    for each in result.feeds:
        if each.simulated:
            yield f"The machines of {each.name} are simulated."
        if each.failure:
            yield each.failure
        if each.skipped:
            yield f"{each.name} has skipped {each.skipped:,} values. The last: {each.last_skipped}."


def _figures(figures: Oee) -> list[Cell]:
    ratios = (figures.availability, figures.performance, figures.quality, figures.oee)
    return [*(None if ratio is None else f"{ratio:.1%}" for ratio in ratios), round(figures.good, 1)]
