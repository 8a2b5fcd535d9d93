"""How each supplier has kept its first promises, and what is estimated of it."""

from andon.base.columns import Flags
from andon.base.working_time import DAY
from andon.desks.supply.hindsight.results import Scorecard, SupplierScore, Verdict
from andon.desks.supply.learning.estimates import FEWEST_DELIVERIES
from andon.desks.supply.learning.evidence import History
from andon.desks.supply.learning.lessons import Lesson, lessons_in
from andon.desks.supply.plant.tables import PlantTables
from andon.ledger.records import Json

_LATELY_DAYS = 90


def scorecard(history: History, tables: PlantTables, values: Json, *, simulated: bool) -> Scorecard:
    names = dict(tables.used("suppliers").select("supplier", "name").iter_rows())
    scores = [_score(each, names.get(each.supplier) or "", history.now) for each in lessons_in(history, tables, values)]
    scores.sort(key=lambda each: (each.verdict is Verdict.TOO_FEW, each.on_time, -each.deliveries))
    return Scorecard(simulated, scores, history.unpromised)


def _score(lesson: Lesson, name: str, now: float) -> SupplierScore:
    lines, trial = lesson.lines, lesson.trial if lesson.trial and lesson.trial.deliveries else None
    enough = lines.arrived >= FEWEST_DELIVERIES
    verdict = Verdict.WINS if lesson.wins else Verdict.NO_BETTER if lesson.trial else Verdict.IN_USE
    return SupplierScore(
        supplier=lesson.supplier,
        name=name,
        deliveries=lines.arrived,
        on_time=_share(~lines.late),
        on_time_lately=_share(~lines.late[lines.promised > now - _LATELY_DAYS * DAY]),
        overdue_lines=int(lines.open.sum()),
        typical_slip_days=round(lesson.found.typical, 1) if enough else None,
        p90_slip_days=round(lesson.found.p90, 1) if enough else None,
        patterns=lesson.patterns(),
        verdict=verdict if enough else Verdict.TOO_FEW,
        loss_days=round(trial.loss_days, 2) if trial else None,
        current_loss_days=round(trial.rival_loss_days, 2) if trial else None,
    )


def _share(flags: Flags) -> float | None:
    return round(float(flags.mean()), 3) if len(flags) else None
