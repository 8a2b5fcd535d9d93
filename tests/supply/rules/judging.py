"""Plans for tests: each is written out, passed by the checker, and put in terms that are easy to assert on."""

from collections import Counter
from math import inf

import polars as pl
import pytest

from andon.desks.supply.checking.reading import plan_in
from andon.desks.supply.checking.verdict import rule_of, verify
from andon.desks.supply.plan_files import tables_in_slices
from andon.desks.supply.recovery.options import Budget
from andon.desks.supply.recovery.search import recover
from andon.desks.supply.recovery.usual import plan_as_usual
from tests.supply.plants import plant_of

SETTINGS = {"as_of", "timezone", "calendar", "expedite_limit", "overdue_days", "safety_margin_days"}


def tables(**given):
    """Rows may be separated by " | ", and settings given by name. None leaves one out. The margin starts at 0."""
    given = {name: value for name, value in ({"safety_margin_days": 0} | given).items() if value is not None}
    settings = [given.pop("settings", "setting,value"), *(f"{name},{given.pop(name)}" for name in SETTINGS & {*given})]
    return {name: text.replace(" | ", "\n") for name, text in given.items()} | {"settings": "\n".join(settings)}


def plant(**given):
    return plant_of(**tables(**given))


def check(**given):
    model = plant(**given)
    return Judged(model, plan_as_usual(model))


def recovered(**given):
    return Options(plant(**given), steps=40)


def plan_tables(plant, plan):
    return {name: pl.concat(slices) for name, slices in tables_in_slices(plant, plan).items()}


def written(plant, plan):
    """The plan's tables, with the six decimals that their files have."""
    frames = plan_tables(plant, plan)
    return plan_in({name: frame.with_columns(pl.col(pl.Float64).round(6)) for name, frame in frames.items()})


class Judged:
    """A plan that breaks no rule but those `excused`, and whose figures the checker confirms."""

    def __init__(self, plant, plan, excused=()):
        self.plant, self.plan, self.written = plant, plan, written(plant, plan)
        self.verdict = verdict = verify(plant, self.written)
        assert [str(breach) for breach in verdict.breaches if rule_of(breach) not in excused] == []
        assert verdict.ships == pytest.approx(plan.ships.tolist(), abs=1, rel=0)
        assert verdict.late_orders == set(plant.orders.order[plan.late])
        assert (len(verdict.late_orders), len(verdict.unshipped_orders)) == (plan.orders_late, plan.score.unshipped)
        assert verdict.late_days == pytest.approx(plan.score.late_days, abs=0.001)
        assert verdict.late_cost == pytest.approx(plan.late_cost, abs=0.01)
        assert verdict.extra_spend == pytest.approx(plan.extra_spend, abs=0.005)
        assert verdict.purchase_value == pytest.approx(plan.score.purchase_value, abs=0.005)

    def _time(self, instant):
        return "never" if instant == inf else f"{self.plant.moment(instant):%m-%d %H:%M}"

    @property
    def purchases(self):
        rows = self.written.purchases
        return [
            (row.supplier, row.item, row.quantity, self._time(row.ordered), self._time(row.arrives)) for row in rows
        ]

    @property
    def bought(self):
        return [(row.item, row.quantity) for row in self.written.purchases]

    @property
    def jobs(self):
        rows = sorted(self.written.jobs, key=lambda row: row.start)
        return [(row.item, row.work_center, row.quantity, self._time(row.start), self._time(row.end)) for row in rows]

    @property
    def made(self):
        by_step = Counter()
        for row in self.written.jobs:
            by_step[row.item, row.step] += row.quantity
        return {item: quantity for (item, _), quantity in by_step.items()}

    @property
    def ships(self):
        """For each order, when its last line ships."""
        lines = sorted(zip(self.verdict.ships, self.plant.orders.order, strict=True))
        return {order: self._time(instant) for instant, order in lines}

    @property
    def causes(self):
        return {self.plant.orders.order[line]: cause for line, cause in self.plan.causes.items()}

    @property
    def late(self):
        return {order: (cause.kind, cause.subject) for order, cause in self.causes.items()}

    @property
    def unsupplied(self):
        return {self.plant.items.id[finding.item]: finding.quantity for finding in self.plan.unsupplied}

    @property
    def at_risk(self):
        pos, orders = self.plant.purchase_orders.po, self.plant.orders.order
        return {pos[row]: [orders[line] for line in lines] for row, lines in self.plan.at_risk.items()}


class Options(dict):
    """The judged plan of each option, by id. The checker agrees on which can be approved."""

    def __init__(self, plant, steps):
        self.recovery = recover(plant, Budget(seconds=None, steps=steps))
        self.named = {option.id: option for option in self.recovery.options}
        for option in self.recovery.options:
            self[option.id] = Judged(plant, option.plan, excused=("unapproved", "over_limit"))
            assert self[option.id].verdict.valid == option.approvable
        self.recommended = self.recovery.recommended
        self.best = self[self.recommended]
        self.feasible = {name for name, option in self.named.items() if option.feasible}
        self.barred = {name for name, option in self.named.items() if not option.approvable}

    def reasons(self, name):
        return " ".join(map(str, self.named[name].reasons))
