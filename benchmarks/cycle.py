"""One approval from end to end, beside LangGraph's: python -m benchmarks.cycle

It needs `pip install langgraph langgraph-checkpoint-sqlite`. Both sides use SQLite and sync each commit, and take turns
so that both meet the same machine.
"""

import statistics
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt

from andon.ledger import decisions, execution, proposals
from andon.ledger.context import Context
from benchmarks.ledger import bench_context, draft

ROUNDS, CYCLES = 10, 100


class State(TypedDict, total=False):
    mail: dict[str, Any]
    approved: bool
    reference: str


def andon_cycle(context: Context) -> Callable[[int], object]:
    def cycle(number: int) -> None:
        with context.write() as tx:
            id = proposals.propose(tx, [draft(number)])[0].proposal.id
        decisions.approve(context, [id])
        assert execution.execute(context, [id])[0].status == "executed"

    return cycle


def langgraph_cycle(saver: SqliteSaver) -> Callable[[int], object]:
    graph = StateGraph(State)
    graph.add_node("propose", lambda state: {"mail": state["mail"]})
    graph.add_node("approve", lambda state: {"approved": interrupt(state["mail"])})
    graph.add_node("execute", lambda state: {"reference": "sent"})
    for before, after in ((START, "propose"), ("propose", "approve"), ("approve", "execute"), ("execute", END)):
        graph.add_edge(before, after)
    compiled = graph.compile(saver)

    def cycle(number: int) -> None:
        thread = {"configurable": {"thread_id": str(number)}}
        compiled.invoke({"mail": draft(number).effects[0].payload}, thread, durability="sync")
        assert compiled.invoke(Command(resume=True), thread, durability="sync")["reference"] == "sent"

    return cycle


def main() -> None:
    with (
        TemporaryDirectory() as folder,
        bench_context(Path(folder)) as context,
        SqliteSaver.from_conn_string(f"{folder}/graph.db") as saver,
    ):
        sides, numbers = {"Andon": andon_cycle(context), "LangGraph": langgraph_cycle(saver)}, count()
        taken: dict[str, list[float]] = {name: [] for name in sides}
        for _ in range(ROUNDS):
            for name, cycle in sides.items():
                started = time.process_time()
                for _ in range(CYCLES):
                    cycle(next(numbers))
                taken[name].append((time.process_time() - started) / CYCLES)
    ours, theirs = map(statistics.median, taken.values())
    print(f"CPU a cycle: Andon {ours * 1000:.2f} ms, LangGraph {theirs * 1000:.2f} ms, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
