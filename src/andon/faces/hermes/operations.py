"""The commands that put Andon into Hermes and take it out."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.errors import InputError
from andon.base.operations import Access, Input, operation
from andon.base.views import Facts, View
from andon.faces.hermes import homes
from andon.ledger.context import Context
from andon.ledger.health import Check, Finding, has_people

if TYPE_CHECKING:
    from andon.ledger.results import Recoverable

_RESTART = "Restart Hermes (its chat, gateway and dashboard) for this to take effect."


@dataclass(frozen=True)
class Uninstalled:
    changed: bool
    plugin: Path
    workspace: Path


@dataclass(frozen=True)
class Installed(Uninstalled):
    anyone_enrolled: bool
    enrolled_now: "Recoverable | None"
    profiles: tuple[str, ...] = ()


def _installed(result: Installed) -> View:
    from andon.ledger.operations import people_views

    yield "Andon is installed in Hermes." if result.changed else "Andon was already installed in Hermes."
    yield Facts([("Plugin", result.plugin), ("Workspace", result.workspace)])
    if result.profiles:
        yield f"The profiles are {', '.join(result.profiles)}. Start one with: hermes -p {result.profiles[-1]} chat"
        yield "If a profile lacks your model's key, give it with: hermes -p NAME model"
        yield "While Hermes's gateway runs, the morning briefing goes to its home channel. See: hermes cron list"
    if result.enrolled_now:
        yield from people_views.recoverable(result.enrolled_now)
    elif not result.anyone_enrolled:
        yield "Nobody is enrolled, so an agent with a shell could approve for itself. Run: andon people add NAME"
    yield _RESTART


def _uninstalled(result: Uninstalled) -> View:
    yield f"Andon is removed from Hermes. {_RESTART}" if result.changed else "Andon was not installed in Hermes."
    if result.workspace.exists():
        yield f"Its data stays in {result.workspace}"


@operation("hermes install", Access.PROPOSE, view=_installed)
def install(
    context: Context,
    *,
    profiles: Annotated[
        bool, Input("Also add the profiles sales-ops, growth and ops-lead, and a morning briefing.")
    ] = False,
) -> Installed:
    """Add the plugin to Hermes and enable it.

    It goes into the active profile, or the one that HERMES_HOME names. All profiles share one workspace: give
    --data-dir to choose it. At a terminal this offers to enrol the first person.
    """
    from andon import app
    from andon.base.settings import named_data_dir
    from andon.faces.hermes import installing, morning
    from andon.faces.hermes import profiles as agents

    home, root = homes.hermes_home(), homes.hermes_root()
    if profiles:
        agents.refuse_if_taken(root)
    changed = installing.install(home, named_data_dir(context.given_data_dir))
    if profiles:
        changed |= agents.install(root, like=home) | morning.schedule(home)
    for clash in installing.clashes(home):
        context.caller.warn(clash)
    workspace = homes.shared_workspace(root)
    if workspace != context.data_dir and context.data_dir.exists():
        context.caller.warn(
            f"To share your earlier workspace instead: andon --data-dir {context.data_dir} hermes install"
        )
    with app.open_context(workspace, context.caller) as shared:
        enrolled = has_people(shared)
        first = _offer_to_enrol(shared) if sys.stdin.isatty() and not enrolled else None
    added = tuple(agents.PROFILES) if profiles else ()
    return Installed(changed, homes.plugin_folder(home), workspace, enrolled or bool(first), first, added)


@operation("hermes uninstall", Access.PROPOSE, view=_uninstalled)
def uninstall(
    context: Context, *, profiles: Annotated[bool, Input("Also remove it from Andon's three profiles.")] = False
) -> Uninstalled:
    """Remove the plugin and the morning briefing from Hermes. The workspace stays."""
    from andon.faces.hermes import installing, morning
    from andon.faces.hermes import profiles as agents

    home, workspace = homes.hermes_home(), homes.shared_workspace(homes.hermes_root())
    others = agents.installed(homes.hermes_root()) if profiles else []
    changed = [installing.uninstall(each) | morning.unschedule(each) for each in (*others, home)]
    return Uninstalled(any(changed), homes.plugin_folder(home), workspace)


def _offer_to_enrol(context: Context) -> "Recoverable | None":
    import click

    from andon.ledger import people

    if not click.confirm("Only a person can approve what an agent prepares. Enrol one now?", default=True, err=True):
        return None
    while True:
        name = click.prompt("Name", err=True)
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
        try:
            return people.add(context, name, password)
        except InputError as error:
            context.caller.warn(str(error))


def _check(context: Context) -> Iterable[Finding]:
    from andon.faces.hermes import installing, profiles

    yield from installing.check(context)
    yield from profiles.check(homes.hermes_root())


OPERATIONS = (install, uninstall)
GROUPS = {"hermes": "Add Andon to Hermes Agent, or remove it."}
CHECKS = (Check("hermes", _check),)
