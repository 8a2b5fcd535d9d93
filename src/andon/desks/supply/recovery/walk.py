"""Saves firm orders that queue for machines: they are cut into lots and move up, or an obstacle gives way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from andon.base.columns import Flags, Floats, Ints
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.recovery.congestion import Congestion
from andon.desks.supply.recovery.shedding import shed
from andon.desks.supply.recovery.trials import Trials

_FIRST_LOTS, _MOST_LOTS = 4, 8
# Moving up helps only when few are late. With more, they just push each other back.
_FEW_LATE = 5
_PROGRESS = 0.7
# With this share of the lines late, the plant is overloaded, and many must give way at once.
_MANY_LATE = 0.12
_USABLE_STEP = 0.97
# Lines cut into lots in one step: more would make the plan too large to search.
MOST_CUT = 2000


@dataclass(frozen=True)
class _Jam:
    lateness: float
    late: Flags
    congestion: Congestion
    blame: Floats
    ahead: Floats


class Walk:
    """It takes every step, better or not. `Trials` keeps the best that it passes."""

    def __init__(self, trials: Trials, start: Draft, random: np.random.Generator) -> None:
        self._trials, self._random, self._draft = trials, random, start
        shop, self._choices = trials.shop, start.choices
        scoring, self._due, self._number = shop.scoring, shop.plant.orders.due, shop.plant.orders.number
        self._class = np.where(scoring.decisive, scoring.order_class[self._number], len(scoring.priorities))
        self._worth: Floats = 2.0 ** -np.minimum(self._class, 30)
        self._aside = (shop.last_turn - shop.plant.now) / 4
        self._ahead, self._behind, self._tries = np.zeros((3, len(self._due)))
        self._lots: Ints = np.ones(len(self._due), dtype=np.int64)
        self._usable = 1.0
        if start.extra_spend:
            # In lots they need their parts later, which leaves more of the limit for saving orders.
            line = start.allotment.goals.line[start.task_goal[start.shortages().task]]
            self._lots[np.unique(line[line >= 0])[:MOST_CUT]] = _FIRST_LOTS

    def steps(self) -> Iterator[None]:
        """Ends when no order is left to save or to take back."""
        mildest, newcomer = None, -1
        while True:
            congestion = Congestion(self._draft)
            late = congestion.savable & self._trials.shop.scoring.decisive & (self._behind == 0)
            if late.sum() > max(_MANY_LATE * len(late), 4 * _FEW_LATE) and self._shed():
                mildest = None
            elif late.any():
                blame = congestion.blame(late / late.sum())[0]
                jam = _Jam(congestion.lateness[late].sum(), late, congestion, blame, self._ahead)
                easing = mildest is None or jam.lateness < _PROGRESS * mildest.lateness
                mildest = jam if mildest is None or jam.lateness < mildest.lateness else mildest
                if not self._ease(mildest, easing):
                    self._give_way(mildest, newcomer)
                    mildest = None
            elif self._behind.any():
                mildest, newcomer = None, self._take_back()
            else:
                return
            self._draft = self._trials.run(self._as_choices())
            yield

    def _shed(self) -> bool:
        """Counts on less of the machines' time with each call, since some is always lost to waiting."""
        self._usable *= _USABLE_STEP
        lines = shed(self._draft, -self._class.astype(float), self._worth, self._behind > 0, self._usable)
        self._behind[np.isin(self._number, self._number[lines])] = 4 * self._aside
        return bool(lines.any())

    def _ease(self, jam: _Jam, easing: bool) -> bool:
        late, in_the_way = np.flatnonzero(jam.late)[:MOST_CUT], np.argsort(-jam.blame, kind="stable")[:MOST_CUT]
        in_the_way = in_the_way[jam.blame[in_the_way] > 0]
        mostly_whole = (self._lots[late] == 1).mean() > 0.4
        self._lots[late] = np.minimum(self._lots[late] * _FIRST_LOTS, _MOST_LOTS)
        self._lots[in_the_way] = np.maximum(self._lots[in_the_way], _FIRST_LOTS)
        self._ahead = jam.ahead
        if mostly_whole:
            return True
        if not easing or jam.late.sum() > _FEW_LATE:
            return False
        queue = jam.congestion.queue_seconds
        gain = np.minimum(jam.congestion.lateness, queue) + queue / 5
        self._ahead = jam.ahead + jam.late * gain * self._random.uniform(0, 1.5, len(gain))
        return True

    def _give_way(self, jam: _Jam, newcomer: int) -> None:
        """An order gives way only for one that matters as much, unless it is late whatever the machines do."""
        lost = ((jam.congestion.lateness > 0) & ~jam.congestion.savable) | (self._behind > 0)
        allowed = (self._class >= self._class[jam.late].min()) | lost
        worth = np.where(lost, self._worth.min() / 4, self._worth)
        badness = (jam.blame + jam.late) * allowed / worth * self._random.uniform(0.6, 1, len(worth))
        if newcomer >= 0:
            badness[newcomer] *= 0.3
        worst = np.argsort(-badness, kind="stable")[: 1 + int(jam.late.sum()) // 40]
        lines = np.isin(self._number, self._number[worst[badness[worst] > 0]])
        self._behind[lines] = np.clip(self._behind[lines] * 2, self._aside, 64 * self._aside)
        self._ahead = self._ahead / 2

    def _take_back(self) -> int:
        chance = self._worth * self._random.uniform(0.5, 1, len(self._due)) / (1 + self._tries) ** 2
        line = int(np.argmax(chance * (self._behind > 0)))
        lines = self._number == self._number[line]
        self._behind[lines], self._ahead = 0, self._ahead * ~lines
        self._tries[lines] += 1
        return line

    def _as_choices(self) -> Choices:
        turn = self._due + np.where(self._behind > 0, self._behind, -self._ahead)
        moved, cut = np.flatnonzero(turn != self._due), np.flatnonzero(self._lots > 1)
        return replace(
            self._choices,
            turn=dict(zip(moved.tolist(), turn[moved].tolist(), strict=True)),
            lots=dict(zip(cut.tolist(), self._lots[cut].tolist(), strict=True)),
            passes=1,
        )
