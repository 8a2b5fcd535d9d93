"""Sequences the work centre that holds up most as if it were the only one, and takes the lines' turns from that."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from andon.base.columns import Floats, Ints, greatest, total
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.planning.scoring import TOLERANCE_SECONDS
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.sequence import Queue, improve

_ROUNDS_IN_A_STEP = 25


class Bottleneck:
    def __init__(self, draft: Draft, centre: int) -> None:
        self._draft = draft
        shop, tasks = draft.shop, draft.network.tasks
        plant, scoring, count = shop.plant, shop.scoring, len(shop.plant.orders)
        line = draft.allotment.goals.line[draft.task_goal]
        rows = np.flatnonzero((tasks.centre == centre) & (line != NONE))
        work = total(line[rows], tasks.seconds[rows], count) / plant.centres.machines[centre]
        self._lines = lines = np.flatnonzero(work)
        self._after = (draft.allotment.latest[:count] - greatest(line[rows], tasks.urgency[rows], count, -np.inf))[
            lines
        ]
        self._start = np.argsort(greatest(line[rows], draft.early.end[rows], count, 0)[lines], kind="stable")
        calendar = int(plant.centres.calendar[centre])
        self._calendar = None if calendar == NONE else shop.clocks[calendar]

        # Lines that cost nothing late still prefer to be less late, which also breaks ties.
        rate = scoring.cost_per_second[lines]
        rate = rate + (rate[rate > 0].min() if rate.any() else 1) * 1e-6 * (rate == 0)
        rank = np.minimum(len(scoring.priorities) - 1 - scoring.order_class[plant.orders.number[lines]], 3)
        penalty = scoring.decisive[lines] * (rate.sum() * work.sum() + 1) * 30.0**rank
        due = self._clock(plant.orders.due[lines] - self._after) + TOLERANCE_SECONDS * (penalty > 0)
        self._queue = Queue(work[lines], due, rate, penalty)

    def sequences(self, seed: int) -> Iterator[tuple[Choices, Floats] | None]:
        """Each step gives better choices with the ship times that it expects of them, or nothing."""
        rounds = improve(self._queue, self._start, seed)
        while found := list(islice(rounds, _ROUNDS_IN_A_STEP)):
            better = [sequence for sequence in found if sequence is not None]
            yield self._as_choices(better[-1]) if better else None

    def _as_choices(self, sequence: Ints) -> tuple[Choices, Floats]:
        queue, choices, lines = self._queue, self._draft.choices, self._lines[sequence]
        ends = np.cumsum(queue.work[sequence])
        # As late as the sequence allows, so that lines with time to spare don't crowd the other work centres.
        spare = np.minimum.accumulate(np.maximum(queue.due[sequence] - ends, 0)[::-1])[::-1]
        turns = self._instant(ends + spare) + self._after[sequence]
        ships = self._draft.soonest.copy()
        ships[lines] = self._instant(ends) + self._after[sequence]
        turn = {**choices.turn, **dict(zip(lines.tolist(), turns.tolist(), strict=True))}
        return replace(choices, turn=turn, passes=0), ships

    def _clock(self, instants: Floats) -> Floats:
        now = np.array([self._draft.shop.plant.now])
        return self._calendar.clock(instants) - self._calendar.clock(now) if self._calendar else instants - now

    def _instant(self, seconds: Floats) -> Floats:
        now = np.array([self._draft.shop.plant.now])
        return self._calendar.earliest(seconds + self._calendar.clock(now)) if self._calendar else seconds + now
