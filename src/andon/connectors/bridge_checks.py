"""What `andon doctor` finds of mail and Composio. Each check signs in, and sends nothing."""

from collections.abc import Iterator

from andon.base.errors import AndonError
from andon.connectors.bridge import Bridge
from andon.connectors.composio import sheets
from andon.connectors.composio.app import App
from andon.connectors.composio.client import LATEST, Composio
from andon.connectors.mail.office import Office
from andon.desks.sales.sending.drafts import HUBSPOT, MAIL, SLACK
from andon.ledger.context import Context
from andon.ledger.health import Finding, Health
from andon.ledger.post import post_office


def sending(context: Context) -> Iterator[Finding]:
    bridge, settings = Bridge(context, MAIL), Office(context).settings
    if not bridge.is_open:
        yield Health.SKIPPED, 'The sales bridge is local-demo, so the desk sends nothing. To send, set it to "hybrid".'
    elif bridge.destination:
        bridge.require_ready()
        yield Health.OK, f"The sales desk sends through {bridge.destination}."
    else:
        yield Health.FAILED, f"The sales bridge is {bridge.mode}, but neither [mail] nor Composio is set up for it."
    if settings.smtp:
        from andon.connectors.mail import smtp

        try:
            with smtp.session(settings.smtp, settings):
                yield Health.OK, f"{settings.smtp} answers."
        except (OSError, ValueError) as error:
            raise AndonError(f"{settings.smtp} cannot be used: {smtp.cause(error)}") from None


def reading(context: Context) -> Iterator[Finding]:
    if not (mailboxes := post_office(context).mailboxes()):
        health = Health.WARNING if Bridge(context, MAIL).is_open else Health.SKIPPED
        yield health, "None is set up, so replies, bounces and opt-outs by mail go unseen. Set imap_url under [mail]."
        return
    from andon.connectors.mail.imap import Imap

    for mailbox in mailboxes:
        if isinstance(mailbox, Imap):
            yield Health.OK, f"{mailbox.name} opens. It reads {', '.join(mailbox.folders())}."
        else:
            next(mailbox.read(None), None)
            yield Health.OK, f"{mailbox.name} opens."


def composio(context: Context) -> Iterator[Finding]:
    bridges = [Bridge(context, name) for name in (MAIL, SLACK, HUBSPOT)]
    apps = [each.way for each in bridges if each.is_open and each.destination and isinstance(each.way, App)]
    if not apps:
        yield Health.SKIPPED, "It is not in use."
        return
    client = Composio(context.settings)
    tools = {tool: given for app in apps for tool, given in app.tools.items()} | sheets.TOOLS
    unknown = {tool: sorted(given - client.arguments_of(tool)) for tool, given in tools.items()}
    if changed := [f"{tool} does not take {', '.join(names)}." for tool, names in unknown.items() if names]:
        yield Health.FAILED, f"{' '.join(changed)} Choose another version under [composio.versions]."
    else:
        yield Health.OK, f"The key is accepted, and {len(tools)} tools take the arguments that Andon gives."
    if loose := [app.title.lower() for app in apps if client.version(app.title.lower()) == LATEST]:
        yield Health.WARNING, f"Pin {', '.join(loose)} under [composio.versions], or their tools may change."
