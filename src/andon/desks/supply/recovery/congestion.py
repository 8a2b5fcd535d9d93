"""Reads a draft's earliest schedule: which late lines queue for machines, and whose work is in their way."""

import numpy as np

from andon.base.columns import Flags, Floats, Ints, starts_run, total
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.paths import Paths
from andon.desks.supply.plant.model import NONE


class Congestion:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        shop, tasks = draft.shop, draft.network.tasks
        self._paths = Paths(draft.network, draft.dispatcher, draft.early, draft.early_release)
        # For each order line:
        self.lateness: Floats = shop.scoring.late_seconds(draft.soonest)
        self.queue_seconds: Floats = np.zeros(len(self.lateness))
        self.run_seconds: Floats = np.zeros(len(self.lateness))
        late = np.flatnonzero(self.lateness)
        path = self._paths.down_from(draft.goal_tasks[late])
        self.queue_seconds[late] = self._paths.queue_seconds[path].sum(axis=1)
        running = (draft.early.end - draft.early.start) * (tasks.centre != NONE)
        self.run_seconds[late] = np.append(running, 0)[path].sum(axis=1)
        # Late lines that machine time could save, with no change in their material.
        self.savable: Flags = (self.lateness > 0) & (self.lateness < self.queue_seconds + self.run_seconds)

    def blame(self, weights: Floats) -> tuple[Floats, Floats]:
        """Machine seconds on the critical paths of the weighted lines, queues included: by line and by work centre."""
        draft, tasks, lines = self._draft, self._draft.network.tasks, len(self.lateness)
        weight = np.zeros(len(tasks) + 1)
        weight[draft.goal_tasks[:lines]] = weights
        ahead = np.where(self._paths.queue_seconds > 0, self._on_machine_before(), self._paths.previous)
        ahead %= len(weight)
        # Each round doubles how far down its path a weight has been passed.
        while (ahead[weight > 0] < len(tasks)).any():
            weight += total(ahead, weight, len(weight))
            weight[-1], ahead = 0, ahead[ahead]
        seconds = weight[:-1] * tasks.seconds * (tasks.centre != NONE)
        line = draft.allotment.goals.line[draft.task_goal]
        centres = len(draft.shop.plant.centres)
        return total(line + 1, seconds, lines + 1)[1:], total(tasks.centre + 1, seconds, centres + 1)[1:]

    def _on_machine_before(self) -> Ints:
        centre, schedule = self._draft.network.tasks.centre, self._draft.early
        order = np.lexsort((schedule.start, schedule.machine, centre))
        before = np.full(len(order) + 1, NONE)
        before[order] = np.where(starts_run(centre[order], schedule.machine[order]), NONE, np.roll(order, 1))
        return before
