"""Shares a search's steps among the walk, the bottleneck's sequencer and the small moves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices, Score
from andon.desks.supply.recovery.bottleneck import Bottleneck
from andon.desks.supply.recovery.moves import MOVES, Moves
from andon.desks.supply.recovery.trials import Trial, Trials
from andon.desks.supply.recovery.walk import Walk

# A walk keeps the floor for this many steps after each gain.
_WALK_PATIENCE = 30
_MOVES_IN_A_ROUND = 2 * len(MOVES)
# How long the sequencer goes on without a gain: briefly, unless the planner bears out its estimates.
_SEQUENCER_PATIENCE, _TRUSTED_PATIENCE = 2, 150


def improvements(trials: Trials, start: Draft) -> Iterator[None]:
    """Yields after each step, and ends only when nothing is late and nothing extra is spent.

    `start` allows every offer and pull-in that the search may use.
    """
    random = np.random.default_rng(0)
    walk, climb = Walk(trials, start, random).steps(), _Climb(trials, start, random)
    for round_number in count():
        for steps in (
            _while_gaining(trials, walk, _WALK_PATIENCE if round_number < 2 else _WALK_PATIENCE // 2),
            climb.sequence(round_number),
            climb.moves(),
        ):
            if is_perfect(trials.score):
                return
            yield from steps


def is_perfect(score: Score) -> bool:
    return not (any(score.firm_late) or score.unshipped or score.cost or score.late_days)


def _while_gaining(trials: Trials, steps: Iterator[None], patience: int) -> Iterator[None]:
    firm_late, idle = trials.score.firm_late, 0
    while any(firm_late) and idle < patience and next(steps, False) is None:
        idle = 0 if trials.score.firm_late < firm_late else idle + 1
        firm_late = trials.score.firm_late
        yield


class _Climb:
    def __init__(self, trials: Trials, start: Draft, random: np.random.Generator) -> None:
        self._trials, self._start, self._random = trials, start, random
        self._tried, self._gained = np.zeros((2, len(MOVES)))
        self._at, self._moves = trials.best, Moves(trials.best, start.choices, random)

    def _from_best(self) -> Moves:
        if self._at is not self._trials.best:
            self._at = self._trials.best
            self._moves = Moves(self._at, self._start.choices, self._random)
        return self._moves

    def moves(self) -> Iterator[None]:
        """Each move once, then by how often each has helped. Now and then one builds on a move that did not."""
        trials, failed = self._trials, None
        for _ in range(_MOVES_IN_A_ROUND):
            if is_perfect(trials.score):
                return
            chance = (self._gained + 0.5) / (self._tried + 2)
            move = int(
                self._tried.argmin()
                if not self._tried.all()
                else self._random.choice(len(MOVES), p=chance / chance.sum())
            )
            moves = self._from_best()
            if failed and self._tried.all() and self._random.random() < 0.2:
                moves = Moves(Trial(failed, failed), self._start.choices, self._random)
            self._tried[move] += 1
            if choices := MOVES[move](moves):
                before = trials.score
                draft = trials.run(self._with_some_way(choices))
                failed = None if trials.score < before else draft
                self._gained[move] += failed is None
                yield
        yield

    def _with_some_way(self, choices: Choices) -> Choices:
        """While waiting is the best plan, half the moves try their change with every way allowed."""
        ways = self._start.choices
        if choices.rush or choices.pull_ins or self._random.random() < 0.5:
            return choices
        return replace(choices, rush=ways.rush, pull_ins=ways.pull_ins)

    def sequence(self, seed: int) -> Iterator[None]:
        trials, moves = self._trials, self._from_best()
        by_centre = moves.congestion.blame(moves.loss * moves.congestion.savable)[1]
        if not by_centre.any():
            return
        centre = int(
            by_centre.argmax() if seed == 0 else self._random.choice(len(by_centre), p=by_centre / by_centre.sum())
        )
        scoring, patience, idle = trials.shop.scoring, _SEQUENCER_PATIENCE, 0
        for found in Bottleneck(self._at.eager, centre).sequences(seed):
            before = trials.score
            if found:
                choices, expected = found
                ships = trials.run(choices).soonest
                borne_out = np.allclose(scoring.late_seconds(ships), scoring.late_seconds(expected), atol=len(ships))
                patience = min(_TRUSTED_PATIENCE, 2 * len(ships)) if borne_out else _SEQUENCER_PATIENCE
            idle = 0 if trials.score < before else idle + 1
            yield
            if idle >= patience:
                return
