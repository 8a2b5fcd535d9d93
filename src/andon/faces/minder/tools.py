"""The connector's four tools. The two that would move a machine only make a proposal."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

from andon.base.errors import InputError
from andon.base.forms import typed_inputs
from andon.base.operations import Access, AnyOperation, Input, operation
from andon.base.schemas import input_schema
from andon.desks.fleet.loop import framing, narrative, requesting, snapshots, stages
from andon.desks.fleet.loop.analysis import is_at_risk
from andon.desks.fleet.loop.skills import SKILLS
from andon.desks.fleet.loop.wording import said, speaker
from andon.faces.minder import replies
from andon.faces.minder.replies import Json
from andon.faces.minder.scenario import scenario
from andon.ledger.context import Context
from andon.ledger.records import Draft

Url = Annotated[str | None, Input("One of the sources in Andon's settings.", max_length=300)]
Lang = Annotated[Literal["en", "vi"], Input("The language of the sentences.")]


class Tool(NamedTuple):
    operation: AnyOperation[Context]
    when_to_use: str
    example: Json
    kind: str | None = None  # of the action that it proposes; then it returns a `Draft`
    undo: str | None = None

    @property
    def described(self) -> Json:
        takes = self.operation.parameters
        return {
            "name": self.operation.name,
            "description": self.operation.summary,
            "parameters": {
                "type": "object",
                "properties": {each.name: input_schema(each) | {"description": each.input.help} for each in takes},
                "required": [each.name for each in takes if each.required],
                "additionalProperties": False,
            },
            "streaming": False,
            "risk": "high" if self.kind else "none",
            "read_only": self.kind is None,
            "reversible": self.undo is not None if self.kind else None,
            "undo": self.undo,
            "idempotent": True,
            "when_to_use": self.when_to_use,
            "examples": [self.example],
        }

    def inputs(self, arguments: Json) -> Json:
        takes = {each.name: each for each in self.operation.parameters}
        given = typed_inputs(takes, arguments, as_text=False)
        if faults := [fault for name, value in given.items() for fault in takes[name].faults(value)]:
            raise InputError(faults)
        return given


def _tool(access: Access, when_to_use: str, example: Json, **more: str) -> Callable[[Callable[..., Any]], Tool]:
    def declare(function: Callable[..., Any]) -> Tool:
        declared = operation(function.__name__, access, view=lambda result: (), faces=())(function)
        return Tool(declared, when_to_use, example, **more)

    return declare


@_tool(Access.READ, "To see which line is at risk, and what could be done.", {"lang": "en"})
def optimize_situation(context: Context, *, url: Url = None, lang: Lang = "en") -> Json:
    """Read the line most at risk: its gap, forecast, ranked alternatives and constraints."""
    situation = snapshots.take(context, url)
    simulated, line = bool(situation.source.simulated), situation.line
    output = {
        "connected": True,
        "simulated": simulated,
        "execution_id": situation.execution_id,
        "plant": situation.plant,
        "summary": framing.prose([narrative.progress(line), *narrative.outlook(line)], lang, simulated=simulated),
        "scn": scenario(situation),
        "at_risk": is_at_risk(line),
    }
    return replies.result(said(output, speaker(lang)))


@_tool(Access.PROPOSE, "To learn why a line is behind, and what to do about it.", {"lang": "vi"})
def optimize_analyze(
    context: Context,
    *,
    url: Url = None,
    lang: Lang = "en",
    execution_id: Annotated[str | None, Input("Read a snapshot that was taken earlier.", max_length=64)] = None,
) -> Json:
    """Run Measure to Recommend on one snapshot. It moves no machine."""
    found = stages.analyze(context, snapshots.chosen(context, execution_id, url, None, None, None), lang)
    last = found.stages[SKILLS["recommend"]]
    score, warnings = last.confidence["score"], last.data_quality["warnings"]
    waiting = found.status == "awaiting_approval"
    return replies.result(found, replies.card("optimize_analysis", found.recommend, score, warnings, review=waiting))


@_tool(Access.PROPOSE, "When a line is starved of material.", {"count": 3}, kind="release")
def optimize_release_product(
    context: Context,
    *,
    count: Annotated[int, Input("How many batches.", minimum=1, maximum=20)] = 1,
    product: Annotated[str | None, Input("By default, that of the line most at risk.", max_length=200)] = None,
) -> Draft:
    """Propose releasing batches from stores. A person must approve."""
    return requesting.release(context, count, product)


@_tool(
    Access.PROPOSE,
    "When a machine is worn.",
    {"machine_id": "M-08"},
    kind="service",
    undo="The machine runs again when the service ends. The time lost does not come back.",
)
def optimize_service_machine(
    context: Context, *, machine_id: Annotated[str, Input("The machine.", max_length=200)]
) -> Draft:
    """Propose a full service of one machine. A person must approve."""
    return requesting.service(context, machine_id)


TOOLS = {
    each.operation.name: each
    for each in (optimize_situation, optimize_analyze, optimize_release_product, optimize_service_machine)
}
ACTIONS = {each.kind: each for each in TOOLS.values() if each.kind}


def arguments_of(draft: Draft) -> Json:
    """Those of the call that proposes it."""
    payload = draft.payload
    return dict(payload["parameters"]) if payload["kind"] == "release" else {"machine_id": payload["machine"]}
