"""A situation in the shapes that a Minder host reads: the scenario, and its graph."""

from andon.desks.fleet.loop import framing, items, narrative
from andon.desks.fleet.loop.figures import exact, ratio
from andon.desks.fleet.loop.situation import Situation
from andon.faces.minder.replies import Json


def scenario(situation: Situation) -> Json:
    line = situation.line
    return {
        "recId": situation.execution_id,
        "line": line.line,
        "targetMachine": situation.machine.machine,
        "wo": None,
        "shift": situation.shift,
        "problem": narrative.condition(situation.machine),
        "target": exact(line.target),
        "current": exact(line.good) if line.heard else None,
        "forecastBase": exact(line.forecast),
        "gap": exact(line.gap),
        "attainBefore": None if line.ratio is None else ratio(min(line.ratio, 1)),
        "attainProb": ratio(line.chance),
        "minutesRemaining": exact(line.minutes_remaining),
        "machineHealth": ratio(situation.machine.health),
        "losses": [
            {
                "type": loss.cause,
                "short": narrative.loss_name(loss),
                "min": exact(loss.minutes),
                "units": exact(loss.units),
            }
            for loss in situation.losses
        ],
        "alternatives": [
            {"id": each.action_id, "kind": each.kind, **items.alternative(situation, each)}
            for each in situation.alternatives
        ],
        "constraints": [{"c": check.constraint, "r": check.result} for check in situation.recommended.checks],
        "evidence": situation.event_ids,
        "versions": framing.VERSIONS,
    }


def graph(situation: Situation, node: str | None, depth: int) -> Json:
    """With a `node`, only what lies within `depth` edges of it."""
    root, target = f"scenario:{situation.execution_id}", situation.machine.machine
    labels: dict[str, object] = {root: situation.line.line, f"machine:{target}": target}
    edges = {(root, f"machine:{target}"): "targets"}
    for each in situation.alternatives:
        name = each.machine or target
        labels |= {f"machine:{name}": name, f"action:{each.action_id}": each.title}
        edges.setdefault((root, f"machine:{name}"), "involves")
        edges[f"machine:{name}", f"action:{each.action_id}"] = "candidate"
    kept = set(labels) if node is None else {node}
    for _ in range(depth):
        kept |= {end for edge in edges if kept.intersection(edge) for end in edge}
    return {
        "available": True,
        "simulated": bool(situation.source.simulated),
        "nodes": [
            {"id": id, "type": id.partition(":")[0], "label": label} for id, label in labels.items() if id in kept
        ],
        "edges": [{"from": a, "to": b, "rel": rel} for (a, b), rel in edges.items() if a in kept and b in kept],
    }
