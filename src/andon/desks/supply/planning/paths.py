"""Critical paths: what each task of a schedule waited for."""

import numpy as np

from andon.base.columns import Floats, Ints, greatest
from andon.desks.supply.planning.dispatch import Dispatcher, Schedule
from andon.desks.supply.planning.network import Network
from andon.desks.supply.plant.model import NONE


class Paths:
    def __init__(self, network: Network, dispatcher: Dispatcher, schedule: Schedule, release: Floats) -> None:
        count = len(network.tasks)
        ready = np.maximum(release, greatest(network.after, schedule.end[network.before], count, 0))
        # The task whose end made each one ready; NONE where that was its release. One more entry is for NONE.
        self.previous: Ints = np.full(count + 1, NONE)
        binding = (schedule.end[network.before] == ready[network.after]) & (ready > release)[network.after]
        self.previous[network.after[binding]] = network.before[binding]
        # Waiting for a closed work centre to open is no queue.
        self.queue_seconds: Floats = np.append(schedule.start - dispatcher.next_open(ready), 0)

    def down_from(self, tasks: Ints) -> Ints:
        """A row for each task, filled up with NONE."""
        steps = [tasks]
        while ((tasks := self.previous[tasks]) != NONE).any():
            steps.append(tasks)
        return np.stack(steps, axis=1)
