"""Click commands made from declarations. They only parse: each returns the request that was typed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from andon.base.operations import Access, AnyOperation, Face
from andon.faces.cli.inputs import click_parameter, help_for, value_type


@dataclass
class Request:
    operation: AnyOperation[Any]
    inputs: dict[str, Any]
    data_dir: Path | None
    as_json: bool
    name: str | None
    password_stdin: bool


class Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """As declared, which is the order in which people use them."""
        return list(self.commands)


class Command(click.Command):
    def __init__(self, operation: AnyOperation[Any]) -> None:
        super().__init__(operation.name.split()[-1], help=operation.description, short_help=operation.summary)
        self.operation = operation

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        # Only the command that was typed pays for reading its signature.
        self.params = [*own_parameters(self.operation), *_shared_options()]
        return super().make_context(*args, **kwargs)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if arguments := argument_help(self.operation):
            with formatter.section("Arguments"):
                formatter.write_dl(arguments)
        super().format_options(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Request:
        inputs, group, root = dict(ctx.params), (ctx.parent or ctx).params, ctx.find_root().params
        data_dir, as_json = (inputs.pop(name) or group[name] or root[name] for name in ("_data_dir", "_json"))
        name, password_stdin = inputs.pop("_name", None), inputs.pop("_password_stdin", False)
        # What was not typed is left to the function's own default.
        typed = {key: value for key, value in inputs.items() if value is not None and value != ()}
        return Request(self.operation, typed, data_dir, as_json, name, password_stdin)


def command_tree(operations: Iterable[AnyOperation[Any]], groups: Mapping[str, str]) -> Group:
    """`groups` gives the summary of each first word that several commands share."""
    root = Group(
        "andon",
        help="The operations control room for a small or mid-size manufacturer.",
        epilog="Run 'andon COMMAND --help' to see what a command takes.",
        params=_shared_options(),
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    click.version_option(package_name="andon", message="%(prog)s %(version)s")(root)
    for operation in operations:
        if Face.CLI not in operation.faces:
            continue
        first, _, second = operation.name.partition(" ")
        if second and first not in root.commands:
            root.add_command(Group(first, short_help=groups.get(first), params=_shared_options()))
        parent = root.commands[first] if second else root
        if not isinstance(parent, Group) or (second or first) in parent.commands:
            raise ValueError(f"The command {operation.name!r} clashes with another")
        parent.help = parent.help or parent.short_help
        parent.add_command(Command(operation))
    return root


def own_parameters(operation: AnyOperation[Any]) -> list[click.Parameter]:
    parameters = [click_parameter(each) for each in operation.parameters if not each.input.secret]
    decides = operation.access is Access.DECIDE
    if decides:
        who = "The person who decides. Needed once anyone is enrolled."
        parameters.append(click.Option(["--as", "_name"], metavar="NAME", help=who))
    secrets = [each.name.replace("_", " ") for each in operation.parameters if each.input.secret]
    if decides or secrets:
        lines = ["the password of the --as person, if any"] * decides + [f"the {secret}" for secret in secrets]
        how = f"Read from standard input, a line each: {', then '.join(lines)}."
        if not secrets:
            how = "Read their password from standard input."
        parameters.append(click.Option(["--password-stdin", "_password_stdin"], is_flag=True, help=how))
    return parameters


def argument_help(operation: AnyOperation[Any]) -> list[tuple[str, str]]:
    arguments = [each for each in operation.parameters if each.positional and not each.input.secret]
    return [(each.input.placeholder or each.name.upper(), help_for(each)) for each in arguments]


def _shared_options() -> list[click.Parameter]:
    """Accepted before the command or after it."""
    where = "The workspace folder. Default: ANDON_DATA_DIR, or your user data folder."
    return [
        click.Option(["--data-dir", "_data_dir"], type=value_type(Path), metavar="DIR", help=where),
        click.Option(["--json", "_json"], is_flag=True, help="Print one JSON object, for programs."),
    ]
