"""Small changes to a draft's choices, each aimed at something that makes it late or dear."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from andon.base.columns import Floats, Ints, greatest, total
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.congestion import Congestion
from andon.desks.supply.recovery.savings import shared_out
from andon.desks.supply.recovery.shedding import shed
from andon.desks.supply.recovery.trials import Trial
from andon.desks.supply.recovery.walk import MOST_CUT

_MOST_LOTS = 16
_Value = TypeVar("_Value")


class Moves:
    """Each move returns new choices, or None where it has nothing to work on."""

    def __init__(self, trial: Trial, ways: Choices, random: np.random.Generator) -> None:
        self._eager, self._thrifty, self._ways, self._random = trial.eager, trial.thrifty, ways, random
        self._choices, self._shop = trial.eager.choices, trial.eager.shop
        self._due = self._shop.plant.orders.due
        self._turn = trial.eager.allotment.latest[: len(self._due)].clip(max=self._shop.horizon)
        self._lateness = self._shop.scoring.late_seconds(trial.thrifty.ships)

    @cached_property
    def congestion(self) -> Congestion:
        return Congestion(self._eager)

    @cached_property
    def loss(self) -> Floats:
        """How much each late line matters, on a scale where the worst of each kind is 1."""
        scoring, late = self._shop.scoring, self._shop.scoring.is_late(self._thrifty.ships)
        cost = self._lateness * scoring.cost_per_second
        rank = np.minimum(scoring.order_class[self._shop.plant.orders.number], 30)
        firm = np.where(scoring.decisive, 2.0**-rank, 0.01)
        return np.where(late, firm + np.sqrt(cost / (cost.max(initial=0) or 1)), 0.0)

    @cached_property
    def _spend(self) -> Floats:
        """Each line's share of the extra spend."""
        draft = self._thrifty
        if not draft.extra_spend:
            return np.zeros(len(self._due))
        shortages = draft.shortages()
        item, _, quantity = np.array(shortages.claims, dtype=np.int64).reshape(-1, 3).T
        costs = {short: shortage.cheapest().cost for short, shortage in shortages.by_item.items()}
        line = draft.allotment.goals.line[draft.task_goal[shortages.task]]
        return total(line + 1, shared_out(costs, item, quantity), len(self._due) + 1)[1:]

    def _some(self, weights: Floats) -> Ints:
        """Anything from one to all of the weighted rows, the heavier more likely."""
        rows = np.flatnonzero(weights > 0)
        count = int((len(rows) + 1) ** (self._random.random() ** 2))
        return rows[np.argsort(self._random.exponential(size=len(rows)) / weights[rows])[:count]]

    def _with_turns(self, lines: Ints, turns: Floats) -> Choices | None:
        return replace(self._choices, turn=_updated(self._choices.turn, lines, turns.tolist())) if len(lines) else None

    def _with_lots(self, lines: Ints) -> Choices | None:
        lines = self._random.permutation(lines)[:MOST_CUT]
        lots = [min(2 * self._choices.lots.get(line, 2), _MOST_LOTS) for line in lines.tolist()]
        cut = _updated(self._choices.lots, lines, lots)
        can_cut = self._shop.routes.unit_seconds.any()
        return replace(self._choices, lots=cut) if can_cut and cut != self._choices.lots else None

    def cut_the_late(self) -> Choices | None:
        return self._with_lots(np.flatnonzero(self.congestion.savable))

    def cut_the_dear(self) -> Choices | None:
        """In lots, the first steps can start later, so that less has to be rushed."""
        return self._with_lots(np.flatnonzero(self._spend))

    def move_up(self) -> Choices | None:
        lines = self._some(self.loss * self.congestion.savable)
        gain = np.minimum(self.congestion.lateness, self.congestion.queue_seconds)[lines]
        return self._with_turns(lines, self._turn[lines] - gain * self._random.uniform(0.3, 2, len(lines)))

    def jump_the_queue(self) -> Choices | None:
        """Far enough ahead to take stock from other orders."""
        lines, now = self._some(self.loss + self._spend / (self._spend.max(initial=0) or 1)), self._shop.plant.now
        turns = now + np.maximum(np.minimum(self._turn, self._due)[lines] - now, 1) * self._random.uniform(
            -0.3, 1, len(lines)
        )
        return self._with_turns(lines, turns)

    def serve_by_priority(self) -> Choices | None:
        """The orders that are due up to some late one share out their turns by how much they matter."""
        scoring, orders = self._shop.scoring, self._shop.plant.orders
        if not len(late := self._some(self.loss)):
            return None
        lines = np.flatnonzero(self._due <= self._due[late].max())
        rank = np.lexsort(
            (self._due[lines], orders.priority[lines], -scoring.cost_per_second[lines], ~scoring.decisive[lines])
        )
        return self._with_turns(lines[rank], np.sort(self._due[lines]) + np.arange(len(lines)))

    def move_back_obstacles(self) -> Choices | None:
        victims = self._some(self.loss * self.congestion.savable)
        if not len(victims):
            return None
        weights = np.zeros(len(self._due))
        weights[victims] = self.loss[victims]
        rate = self._shop.scoring.cost_per_second
        cheapness = 1 / np.maximum(rate / (rate.max() or 1) + self._shop.scoring.decisive, 0.02)
        lines = self._some((self.congestion.blame(weights)[0] * cheapness) ** 2)[: len(victims)]
        shift = self.congestion.queue_seconds[victims].mean() + self.congestion.run_seconds[victims].mean()
        return self._with_turns(lines, self._turn[lines] + shift * self._random.exponential(1, len(lines)))

    def shed_the_cheap(self) -> Choices | None:
        """Under overload, those that cost least for their work go last."""
        scoring, now = self._shop.scoring, self._shop.plant.now
        if not (self.congestion.savable & ~scoring.firm).sum() > 1:
            return None
        worth, gone = scoring.cost_per_second + 1e-12, self._turn > self._shop.last_turn
        chosen = shed(self._eager, scoring.decisive.astype(np.float64), worth, gone, self._random.uniform(0.9, 1.1))
        lines = np.flatnonzero(chosen & ~scoring.decisive)
        return self._with_turns(lines, self._turn[lines] + (self._shop.last_turn - now) * self._random.uniform(0.1, 1))

    def move_back_the_late(self) -> Choices | None:
        """A line that is late anyway need not hold stock or machines before it can use them."""
        lines = self._some(self._lateness)
        return self._with_turns(lines, self._thrifty.ships[lines] + self._lateness[lines] * self._random.random())

    def bring_back(self) -> Choices | None:
        lines = self._some(np.maximum(self._turn - self._due, 0) * (self._lateness > 0))
        return self._with_turns(
            lines, self._due[lines] + (self._turn - self._due)[lines] * self._random.random(len(lines))
        )

    def forget_turns(self) -> Choices | None:
        moved = np.array(list(self._choices.turn), dtype=np.int64)
        forgotten = set(moved[self._some(np.ones(len(moved)))].tolist())
        turn = {line: time for line, time in self._choices.turn.items() if line not in forgotten}
        waits = {line: time for line, time in self._choices.wait_until.items() if self._random.random() < 0.5}
        changed = forgotten or waits != self._choices.wait_until
        return replace(self._choices, turn=turn, wait_until=waits) if changed else None

    def wait_a_little(self) -> Choices | None:
        """Until the next cheaper delivery, which may be worth less lateness than it saves."""
        draft, scoring = self._thrifty, self._shop.scoring
        lines = self._some(self._spend * (~scoring.decisive | (self._lateness > 0)))
        if not len(lines):
            return None
        shortages = draft.shortages()
        steps = [shortages.by_item[item].starts[period + 1] for item, period, _ in shortages.claims]
        wait = np.nan_to_num(np.array(steps) - shortages.time, posinf=0)
        line = draft.allotment.goals.line[draft.task_goal[shortages.task]]
        wait = greatest(line, wait * (self._random.random(len(wait)) < 0.6), len(self._due) + 1, 0)[lines]
        return replace(
            self._choices, wait_until=_updated(self._choices.wait_until, lines, (draft.deadline[lines] + wait).tolist())
        )

    def change_ways(self) -> Choices | None:
        """Rules out an offer or a pull-in that is used, or allows one again."""
        choices, (rush, pulled) = self._choices, self._eager.used
        offers = [*rush.row.tolist(), *(self._ways.rush.keys() - choices.rush.keys())]
        leader = self._shop.sources.pull_in_leader
        lines = sorted({leader[line] for line in pulled | (self._ways.pull_ins - choices.pull_ins)})
        if not (offers or lines):
            return None
        chosen = self._some(np.ones(len(offers) + len(lines))).tolist()
        allowed = choices.rush.keys() ^ {offers[row] for row in chosen if row < len(offers)}
        changed = self._shop.sources.pulled_lines([lines[row - len(offers)] for row in chosen if row >= len(offers)])
        return replace(
            choices, rush=dict.fromkeys(sorted(allowed), np.inf), pull_ins=choices.pull_ins ^ set(changed.tolist())
        )

    def change_passes(self) -> Choices | None:
        if (self._eager.network.tasks.centre == NONE).all():
            return None
        return replace(self._choices, passes=(self._choices.passes + int(self._random.integers(1, 3))) % 3)

    def change_batches(self) -> Choices | None:
        if not (self._shop.routes.setup_seconds.any() and self.congestion.savable.any()):
            return None
        span = self._shop.last_turn - self._shop.plant.now
        return replace(self._choices, batch_seconds=float(span * self._random.random() ** 4))


Move = Callable[[Moves], Choices | None]

# The first few nearly always help, so a search with little time tries them in this order.
MOVES: tuple[Move, ...] = (
    Moves.cut_the_late,
    Moves.shed_the_cheap,
    Moves.cut_the_dear,
    Moves.change_passes,
    Moves.serve_by_priority,
    Moves.move_back_the_late,
    Moves.move_back_obstacles,
    Moves.move_up,
    Moves.jump_the_queue,
    Moves.bring_back,
    Moves.wait_a_little,
    Moves.change_ways,
    Moves.change_batches,
    Moves.forget_turns,
)


def _updated(mapping: Mapping[int, _Value], lines: Ints, values: list[_Value]) -> dict[int, _Value]:
    return {**mapping, **dict(zip(lines.tolist(), values, strict=True))}
