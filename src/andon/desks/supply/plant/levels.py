"""Each item's depth in the bill of materials, and the cycles that would leave it without one."""

import numpy as np

from andon.base.columns import Flags, Ints
from andon.desks.supply.plant.draft import Draft

MOST_LEVELS = 500


def find_levels(draft: Draft) -> Ints:
    """The rows that close a cycle are marked as faults."""
    rows, count = draft.rows["bom"], len(draft.items)
    parent, component = draft.item_of("bom", "parent"), draft.item_of("bom", "component")
    level, stuck = _peel(parent, component, rows.kept, count)
    if stuck.any():
        stuck = _peel(component, parent, stuck, count)[1]
        closing = _cycles(draft, np.flatnonzero(stuck))
        fix = "Remove one of these rows."
        is_closing = np.isin(np.arange(len(rows)), list(closing))
        rows.add(is_closing, "component", lambda position: f"closes a cycle: {closing[position]}", fix)
        level, stuck = _peel(parent, component, rows.kept, count)
        if stuck.any():
            problem = f"The bill of materials has more than {MOST_LEVELS} levels"
            rows.add(np.arange(len(rows)) == np.argmax(stuck), "component", problem, quote=False)
            draft.fatal.append(rows.faults.pop())
    return level


def _peel(upper: Ints, lower: Ints, links: Flags, count: int) -> tuple[Ints, Flags]:
    """Takes away, level by level, the links whose upper item is below nothing. Gives the links that remain."""
    level, left = np.zeros(count, dtype=np.int64), np.flatnonzero(links)
    for depth in range(1, MOST_LEVELS + 1):
        below = np.zeros(count, dtype=bool)
        below[lower[left]] = True
        level[below] = depth
        blocked = left[below[upper[left]]]
        if len(blocked) == len(left):
            break
        left = blocked
    remaining = np.zeros(len(links), dtype=bool)
    remaining[left] = True
    return level, remaining


def _cycles(draft: Draft, positions: Ints) -> dict[int, str]:
    """A depth-first walk: each row that leads back to an item on the path, with the cycle in words."""
    parent, component = draft.item_of("bom", "parent").tolist(), draft.item_of("bom", "component").tolist()
    unvisited: dict[int, list[int]] = {}
    for position in reversed(positions.tolist()):
        unvisited.setdefault(parent[position], []).append(position)
    closing = {}
    for root in reversed(list(unvisited)):
        path, depth_of = [root], {root: 0}
        while path:
            if not unvisited.get(path[-1]):
                del depth_of[path.pop()]
                continue
            position = unvisited[path[-1]].pop()
            item = component[position]
            if item in depth_of:
                start = depth_of[item]
                names = [draft.items.ids[step] for step in path[start : start + 20]]
                names += ["..."] * (len(path) > start + 20)
                closing[position] = " needs ".join([*names, names[0]])
            else:
                depth_of[item] = len(path)
                path.append(item)
    return closing
