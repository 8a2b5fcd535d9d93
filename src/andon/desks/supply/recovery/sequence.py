"""Orders the work that queues at one bottleneck, so that lateness costs least.

Iterated local search. Each step prices every swap and every move within a stretch of the queue, and makes the best
set of them that don't overlap. A longer queue is worked stretch by stretch, with far moves in between.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

import numpy as np

from andon.base.columns import Columns, Floats, Ints

STRETCH = 128  # a step's time and memory grow with the square of this
_SWAPS_IN_A_KICK = 6
_KICKS_BEFORE_GOING_BACK = 5
_KICKS_IN_A_STRETCH = 3
_FAR_MOVE_CELLS = 60_000  # orders times places priced between two yields
_NOISE = 1e-13  # of the total cost: a smaller gain may be a rounding error


@dataclass(frozen=True, eq=False, repr=False)
class Queue(Columns):
    """One row for each order. Work starts at second 0 and never pauses. Nothing but `due` is negative."""

    work: Floats  # seconds
    due: Floats  # finite; work that ends after this is late
    cost_per_second: Floats
    penalty: Floats  # for being late at all

    def cost(self, sequence: Ints) -> float:
        return float(_costs(np.cumsum(self.work[sequence]) - self.due[sequence], self.take(sequence)).sum())


def improve(queue: Queue, start: Ints, seed: int = 0) -> Iterator[Ints | None]:
    """Yields every few milliseconds at most: a sequence that beats all before it, or None.

    It ends only when nothing is left to gain, so the caller decides when to stop.
    """
    least = queue.cost(start)
    if len(queue) < 2 or least == 0:
        return
    by_urgency = np.argsort(-queue.cost_per_second / np.maximum(queue.work, 1e-9), kind="stable")
    first = min(start, np.argsort(queue.due, kind="stable"), by_urgency, _giving_up_the_cheapest(queue), key=queue.cost)
    search = _kick_and_descend if len(queue) <= STRETCH else _sweep
    for sequence in search(queue, first, np.random.default_rng(seed)):
        if sequence is not None and (cost := queue.cost(sequence)) < least * (1 - _NOISE):
            least = cost
            yield sequence
        else:
            yield None
        if least == 0:
            return


def _giving_up_the_cheapest(queue: Queue) -> Ints:
    """Due order, where each overrun sends to the back the orders that cost least for the time that they free."""
    worth = ((queue.penalty + queue.cost_per_second * queue.work.sum()) / np.maximum(queue.work, 1e-9)).tolist()
    work, due = queue.work.tolist(), queue.due.tolist()
    kept: list[tuple[float, int]] = []
    given_up, end = np.zeros(len(queue), bool), 0.0
    for order in np.argsort(queue.due, kind="stable").tolist():
        heappush(kept, (worth[order] if work[order] <= due[order] else -1, order))
        end += work[order]
        while kept and end > due[order]:
            _, cheapest = heappop(kept)
            given_up[cheapest] = True
            end -= work[cheapest]
    return np.lexsort((np.where(given_up, np.negative(worth), queue.due), given_up))


def _kick_and_descend(queue: Queue, best: Ints, random: np.random.Generator) -> Iterator[Ints | None]:
    yield best
    current, least = best, np.inf
    for kicks in count(1):
        current = yield from _descend(queue, current)
        if (cost := queue.cost(current)) <= least:
            best, least = current, cost
        yield current
        current = _kick(queue, best if kicks % _KICKS_BEFORE_GOING_BACK == 0 else current, random)


def _kick(queue: Queue, sequence: Ints, random: np.random.Generator) -> Ints:
    """Puts neighbours that are on time either way in due order, which frees slack, and then swaps at random."""
    order: list[int] = sequence.tolist()
    work, due = queue.work.tolist(), queue.due.tolist()
    end = work[order[0]]
    for place in range(1, len(order)):
        before, after = order[place - 1], order[place]
        end += work[after]
        if end <= due[after] < due[before]:
            order[place - 1], order[place] = after, before
    for one, other in random.integers(len(order), size=(random.integers(2, _SWAPS_IN_A_KICK + 1), 2)).tolist():
        order[one], order[other] = order[other], order[one]
    return np.array(order)


def _sweep(queue: Queue, sequence: Ints, random: np.random.Generator) -> Iterator[Ints | None]:
    yield sequence
    for sweeps in count():
        for tried, order in enumerate(random.permutation(len(queue)).tolist(), 1):
            sequence = _move_far(queue, sequence, order)
            if tried % max(1, min(32, _FAR_MOVE_CELLS // len(queue))) == 0:
                yield sequence
        for low in range(-int(random.integers(STRETCH // 2)), len(queue) - 1, STRETCH // 2):
            kicks = min(sweeps, _KICKS_IN_A_STRETCH)
            sequence = yield from _rework(queue, sequence, slice(max(low, 0), low + STRETCH), kicks, random)
            yield sequence


def _rework(
    queue: Queue, sequence: Ints, stretch: slice, kicks: int, random: np.random.Generator
) -> Generator[None, None, Ints]:
    """Reordering a stretch moves nothing outside it, so it is a queue of its own."""
    orders = sequence[stretch]
    begins = queue.work[sequence[: stretch.start]].sum()
    part = Queue(queue.work[orders], queue.due[orders] - begins, queue.cost_per_second[orders], queue.penalty[orders])
    best = yield from _descend(part, np.arange(len(part)))
    for _ in range(kicks if part.cost(best) else 0):
        best = min((yield from _descend(part, _kick(part, best, random))), best, key=part.cost)
    reworked = sequence.copy()
    reworked[stretch] = orders[best]
    return reworked


def _move_far(queue: Queue, sequence: Ints, order: int) -> Ints:
    """Moves one order to its best place in the whole queue."""
    place = int(np.argmax(sequence == order))
    rest = np.delete(sequence, place)
    others, work = queue.take(rest), queue.work[order]
    ends = np.concatenate([[0], np.cumsum(others.work)])
    lateness = ends[1:] - others.due
    spared = np.concatenate([[0], np.cumsum(_costs(lateness + work, others) - _costs(lateness, others))])
    costs = _costs(ends + work - queue.due[order], queue.take(np.array([order]))) - spared
    best = int(costs.argmin())
    return np.insert(rest, best, order) if costs[best] < costs[place] else sequence


def _descend(queue: Queue, sequence: Ints) -> Generator[None, None, Ints]:
    last, last_cost = sequence, np.inf
    while True:
        lined_up = queue.take(sequence)
        ends = np.cumsum(lined_up.work)
        costs = _costs(ends - lined_up.due, lined_up)
        cost = costs.sum()
        if cost >= last_cost:
            return last
        if cost == 0 or len(queue) < 2:
            return sequence
        changes = _price_moves(lined_up, ends, costs)
        yield None
        moves = _best_apart(changes, len(queue), cost * _NOISE)
        if not moves:
            return sequence
        last, last_cost, sequence = sequence, cost, _apply(sequence, moves)


def _costs(lateness: Floats, queue: Queue) -> Floats:
    costs: Floats = (lateness > 0) * (lateness * queue.cost_per_second + queue.penalty)
    return costs


@lru_cache(maxsize=4)
def _pairs(size: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Each pair of places, the earlier first, and the pair's two cells in a flattened square."""
    early, late = np.triu_indices(size, 1)
    return early, late, early * size + late, late * size + early


def _price_moves(queue: Queue, ends: Floats, costs: Floats) -> Floats:
    """For each pair of places, the change in cost from: a swap, the earlier moving behind, the later moving ahead."""
    early, late, above, below = _pairs(len(queue))
    work, lateness = queue.work[:, None], ends - queue.due
    # Rows: a place. Columns: the order that comes to end, or to start, where that place's order does.
    ending = (_costs(ends[:, None] - queue.due, queue) - costs).take(below)
    starting = (_costs(ends[:, None] - work + (queue.work - queue.due), queue) - costs).take(above)
    # Rows: the order that moves. Columns: the orders that it passes, summed from the front.
    sooner = np.cumsum(_costs(lateness - work, queue) - costs, axis=1)
    passed = _costs(lateness + work, queue) - costs
    later = np.cumsum(passed, axis=1) - passed
    total = np.cumsum(costs)
    between = _shifted_costs(queue, lateness) - (total - costs).take(late) + total.take(early)
    swap = ending + starting + between
    behind = ending + sooner.take(above) - sooner.diagonal().take(early)
    ahead = starting + later.diagonal().take(late) - later.take(below)
    return np.stack([swap, behind, ahead])


def _shifted_costs(queue: Queue, lateness: Floats) -> Floats:
    """What the orders between each pair cost once it is swapped, from sums over place and rank in lateness."""
    size = len(queue)
    early, late, _, _ = _pairs(size)
    shift = queue.work.take(late) - queue.work.take(early)
    by_slack = np.argsort(-lateness)
    late_then = np.searchsorted(-lateness[by_slack], shift)
    # Cell (place, n): over the n latest orders that stand before the place. Complex, to carry two sums in one pass.
    terms = lateness * queue.cost_per_second + queue.penalty + 1j * queue.cost_per_second
    sums = np.zeros((size + 1, size + 1), complex)
    np.cumsum((by_slack < np.arange(size + 1)[:, None]) * terms[by_slack], axis=1, out=sums[:, 1:])
    between = sums.take(late * (size + 1) + late_then) - sums.take((early + 1) * (size + 1) + late_then)
    costs: Floats = between.real + between.imag * shift
    return costs


def _best_apart(changes: Floats, size: int, noise: float) -> list[tuple[int, int, int]]:
    """The moves (kind, earlier place, later place) that gain most together and don't overlap."""
    best = changes.min(axis=0)
    gaining = np.flatnonzero(best < -noise)
    if len(gaining) > 2 * size:
        gaining = gaining[np.argpartition(best[gaining], 2 * size)[: 2 * size]]
    early, late, _, _ = _pairs(size)
    columns = late[gaining], early[gaining], best[gaining], changes[:, gaining].argmin(axis=0)
    # For each place, the best that can be done before it.
    before: list[tuple[float, list[tuple[int, int, int]]]] = [(0.0, [])]
    for last, first, change, kind in sorted(zip(*(column.tolist() for column in columns), strict=True)):
        before += [before[-1]] * (last + 2 - len(before))
        total, moves = before[first]
        if total + change < before[-1][0]:
            before[-1] = total + change, [*moves, (kind, first, last)]
    return before[-1][1]


def _apply(sequence: Ints, moves: list[tuple[int, int, int]]) -> Ints:
    order: list[int] = sequence.tolist()
    for kind, early, late in moves:
        if kind == 0:
            order[early], order[late] = order[late], order[early]
        elif kind == 1:
            order.insert(late, order.pop(early))
        else:
            order.insert(early, order.pop(late))
    return np.array(order)
