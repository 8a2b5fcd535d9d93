from itertools import islice, permutations

import numpy as np
import pytest

from andon.desks.supply.recovery.sequence import STRETCH, Queue, improve


def random_queue(seed, size):
    random = np.random.default_rng(seed)
    work = random.uniform(0, 100, size) * (random.random(size) > 0.1)
    firm = random.random(size) < random.choice([0, 0.4, 1])
    due = random.uniform(-0.1, 0.7, size) * work.sum()
    return Queue(work, due, ~firm * random.uniform(0, 10, size), firm * random.choice([1e6, 1e8], size))


def found_in(queue, steps, start=None):
    start = np.arange(len(queue)) if start is None else start
    return [start] + [sequence for sequence in islice(improve(queue, start), steps) if sequence is not None]


@pytest.mark.parametrize("seed", range(30))
def test_the_best_sequence_is_that_of_brute_force(seed):
    queue = random_queue(seed, 2 + seed % 6)
    orders = np.array(list(permutations(range(len(queue)))))
    lateness = queue.work[orders].cumsum(axis=1) - queue.due[orders]
    costs = np.where(lateness > 0, lateness * queue.cost_per_second[orders] + queue.penalty[orders], 0)
    assert queue.cost(found_in(queue, 100)[-1]) == pytest.approx(costs.sum(axis=1).min(), rel=1e-12)


@pytest.mark.parametrize("size", [40, STRETCH + 1, 500])
def test_each_sequence_holds_every_order_and_beats_the_last(size):
    queue = random_queue(size, size)
    found = found_in(queue, 150)
    assert len(found) > 2
    assert all(sorted(sequence) == list(range(size)) for sequence in found)
    assert (np.diff([queue.cost(sequence) for sequence in found]) < 0).all()


def test_the_same_steps_give_the_same_sequence():
    queue = random_queue(1, 60)
    assert found_in(queue, 100)[-1].tolist() == found_in(queue, 100)[-1].tolist()


def test_a_hopeless_order_goes_to_the_far_end_of_a_long_queue():
    size = 5 * STRETCH
    work, due = np.append(50.0, np.ones(size)), np.arange(size + 1.0)
    queue = Queue(work, due, np.zeros(size + 1), np.ones(size + 1))
    assert queue.cost(found_in(queue, 100)[-1]) == 1


@pytest.mark.parametrize("size", [0, 1, 5])
def test_the_search_ends_when_nothing_is_late(size):
    queue = Queue(np.ones(size), np.arange(size, 0, -1.0), np.ones(size), np.zeros(size))
    assert queue.cost(found_in(queue, None)[-1]) == 0
