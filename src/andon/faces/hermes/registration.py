"""What Hermes loads as it starts: the entry point, and the plugin folder's `register`. It imports nothing heavy."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

from andon import app
from andon.base.operations import Caller, Face
from andon.faces import tools
from andon.faces.hermes import slash
from andon.faces.hermes.homes import PLUGIN, plugin_workspace
from andon.faces.hermes.scouting import Lookout


def register(ctx: Any) -> None:
    for offer in tools.offers().values():
        ctx.register_tool(
            name=offer.name,
            toolset=f"{PLUGIN}_{offer.toolset}",
            schema=offer.schema,
            handler=_tool(ctx, offer.name),
            description=offer.description,
        )
    # A host that runs plugins in another process, or only inspects them, lacks some of the rest.
    if hasattr(ctx, "register_skill"):
        for desk in app.DESKS:
            if desk.skill:
                ctx.register_skill(desk.name, desk.skill, desk.summary)
    if hasattr(ctx, "register_command"):
        ctx.register_command("ops", slash.handle, description=slash.SUMMARY, args_hint=slash.ARGUMENTS)
        ctx.register_hook("pre_gateway_dispatch", slash.note_sender)
    if hasattr(ctx, "register_hook"):
        lookout = Lookout()
        ctx.register_hook("on_session_start", lookout.on_session_start)
        ctx.register_hook("post_llm_call", lookout.post_llm_call)
    if hasattr(ctx, "register_cli_command"):
        ctx.register_cli_command("ops", app.GROUPS["supply"], _pass_on("supply"), _run_command)
        ctx.register_cli_command(PLUGIN, "Run any Andon command on this Hermes's workspace.", _pass_on(), _run_command)


def _tool(ctx: Any, name: str) -> Callable[..., str]:
    def handle(arguments: object, **ignored: object) -> str:
        from andon.faces.hermes.delegating import delegate
        from andon.faces.hermes.model import HostModel

        model = HostModel(ctx) if hasattr(ctx, "llm") else None
        caller = Caller(Face.HERMES, model=model, delegate=partial(delegate, ctx))
        with app.open_context(plugin_workspace(), caller) as context:
            return tools.call(context, name, arguments).text

    return handle


def _pass_on(*first: str) -> Callable[[ArgumentParser], None]:
    """Our own command line reads every word, --help included. REMAINDER would not take an option that comes first."""

    def set_up(parser: Any) -> None:
        parser.parse_known_args = lambda words, namespace=None: (
            Namespace(func=_run_command, andon_words=[*first, *words]),
            [],
        )

    return set_up


def _run_command(parsed: Namespace) -> None:
    """It exits, since Hermes would ignore a returned code."""
    from andon.faces.cli import main

    main(parsed.andon_words, workspace=plugin_workspace)
