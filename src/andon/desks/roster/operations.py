"""The roster's commands, routes and tools."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import Fault, InputError
from andon.base.operations import Access, Input, operation
from andon.base.tools import Argument, Tool
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.roster import consulting, keeping, searching, views
    from andon.desks.roster.results import (
        Delegated,
        Inspected,
        Instruction,
        Listing,
        Loaded,
        Refreshed,
        Removed,
        Search,
        Searches,
    )
else:
    consulting, keeping, searching, views = (
        Deferred(f"andon.desks.roster.{name}") for name in ("consulting", "keeping", "searching", "views")
    )

_QUERY = Input("What needs doing, in plain words.", max_length=100_000)
_TASK = Input("The task, with all that the specialist must know.", max_length=15_000)
Division = Annotated[str | None, Input("Only this division's specialists.", max_length=200)]
Limit = Annotated[int, Input("How many to list.", minimum=1, maximum=1000)]
Agent = Annotated[str | None, Input("The specialist's slug, name or file.", max_length=300)]
Slug = Annotated[str | None, Input("Another name for the same input.", max_length=300)]

_NAMING = {name: Argument(name, may_be_empty=True) for name in ("agent", "slug")}
_NOT_FOUND = {"not_found": "Use one of the slugs suggested, or call agency_agents_search."}
_SEARCH = Tool(
    "agency_agents_search",
    "Use to find the specialist for a piece of work. Lists the best first. If `confident` is false, none fits well.",
    {"query": "query", "division": Argument("division", may_be_empty=True), "limit": Argument("limit", maximum=25)},
    more="Call agency_agents_inspect for one specialist.",
    after={"not_found": "Use one of those divisions, or leave `division` out."},
    whole=("results",),
)
_INSPECT = Tool(
    "agency_agents_inspect",
    "Use to read about one specialist. Give `agent` or `slug`. `include_body` adds its full instructions.",
    _NAMING | {"include_body": "include_body"},
    after=_NOT_FOUND,
    bodies=("body",),
)
_LOAD = Tool(
    "agency_agents_load",
    "Use to work as one specialist yourself. Give `agent` or `slug`. Returns its prompt, with `task` if given.",
    _NAMING | {"task": Argument("task", may_be_empty=True)},
    after=_NOT_FOUND,
    bodies=("prompt",),
)
_DELEGATE = Tool(
    "agency_agents_delegate",
    "Use to hand a task to a specialist subagent. Give `agent` or `slug`. If `delegated` is false, use `prompt` "
    "yourself. Some hosts cannot limit `toolsets`: `toolsets_honoured` tells.",
    _NAMING | {"task": "task", "toolsets": "toolsets"},
    after=_NOT_FOUND,
    bodies=("answer", "prompt"),
    repeatable=False,
)


@operation("roster add", Access.PROPOSE, view=views.refreshed)
def add(
    context: Context,
    source: Annotated[str, Input("A folder of Markdown files, one such file, an agents.json or a git URL.")],
) -> "Refreshed":
    """Add specialists, and index them.

    The first run downloads the search model (23 MB). Adding a source again reads it afresh.
    """
    return keeping.add(context, source)


@operation("roster update", Access.PROPOSE, view=views.refreshed)
def update(
    context: Context, source: Annotated[str | None, Input("A source's name. By default, all of them.")] = None
) -> "Refreshed":
    """Read the sources again, and download a search model that is missing."""
    return keeping.update(context, source)


@operation("roster list", Access.READ, view=views.listing, route="GET /specialists")
def list_specialists(context: Context, *, division: Division = None) -> "Listing":
    """List the specialists and their sources."""
    return keeping.listing(context, division)


@operation("roster remove", Access.PROPOSE, view=views.removed)
def remove(context: Context, name: Annotated[str, Input("A source's name, path or URL, or a slug.")]) -> "Removed":
    """Remove a source or one specialist.

    No file is deleted. A specialist stays out through updates, until its source is added again.
    """
    return keeping.remove(context, name)


@operation("roster find", Access.READ, view=views.search, faces=(), tool=_SEARCH, route="GET /specialist-search")
def find(context: Context, query: Annotated[str, _QUERY], *, division: Division = None, limit: Limit = 8) -> "Search":
    """Find the specialists that fit a request."""
    return searching.Roster(context).search(query, division, limit)


@operation("roster search", Access.READ, view=views.search)
def search(
    context: Context,
    query: Annotated[str | None, _QUERY] = None,
    *,
    division: Division = None,
    limit: Limit = 8,
    batch: Annotated[Path | None, Input("A JSON Lines file with a `query` in each line.", "FILE")] = None,
) -> "Search | Searches":
    """Find the specialists that fit a request, or learn that none does."""
    from andon.base.matching.batches import read_queries
    from andon.desks.roster.results import Searches

    if query is not None and batch is None:
        return find(context, query, division=division, limit=limit)
    if query is not None or batch is None:
        raise InputError([Fault("Give either a query or --batch FILE")])
    queries, roster, searches = read_queries(batch), searching.Roster(context), []
    for done, each in enumerate(queries):
        context.caller.progress("Searching", done, len(queries))
        searches.append(roster.search(each, division, limit))
    return Searches(searches)


@operation("roster show", Access.READ, view=views.inspected, tool=_INSPECT, route="GET /specialist")
def show(
    context: Context,
    agent: Agent = None,
    *,
    slug: Slug = None,
    include_body: Annotated[bool, Input("Also give its instructions.")] = False,
) -> "Inspected":
    """Describe one specialist."""
    return consulting.inspect(context, slug or agent, with_body=include_body)


@operation("roster prompt", Access.READ, view=views.loaded, tool=_LOAD)
def prompt(
    context: Context, agent: Agent = None, *, slug: Slug = None, task: Annotated[str | None, _TASK] = None
) -> "Loaded":
    """Print a specialist's prompt, to give to any model."""
    return consulting.load(context, slug or agent, task)


@operation("roster delegate", Access.PROPOSE, view=views.delegated, faces=(), tool=_DELEGATE)
def delegate(
    context: Context,
    task: Annotated[str, _TASK],
    *,
    agent: Agent = None,
    slug: Slug = None,
    toolsets: Annotated[tuple[str, ...], Input("The only toolsets that it should have.", max_length=100)] = (),
) -> "Delegated":
    """Hand a task to a specialist, as a subagent of the host."""
    return consulting.delegate(context, slug or agent, task, toolsets)


@operation("roster instruction", Access.READ, view=views.instruction)
def instruction(context: Context) -> "Instruction":
    """Print a project instruction that teaches an agent to use the roster."""
    from andon.desks.roster.messages import INSTRUCTION
    from andon.desks.roster.results import Instruction

    return Instruction(INSTRUCTION)


OPERATIONS = (add, update, list_specialists, remove, search, find, show, prompt, delegate, instruction)
