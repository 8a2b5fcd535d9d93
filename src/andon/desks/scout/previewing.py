"""What turns would lead to, with no effect."""

from collections.abc import Sequence
from pathlib import Path

from andon.base.errors import Fault, InputError
from andon.base.matching.models import ready_models
from andon.desks.scout import messages
from andon.desks.scout.choosing import choose, index_of
from andon.desks.scout.listings import catalog_for
from andon.desks.scout.places import state_file
from andon.desks.scout.policy import read_policy
from andon.desks.scout.redacting import Redactor
from andon.desks.scout.results import Preview, Previews
from andon.ledger.context import Context


def preview(context: Context, texts: Sequence[str], file: Path | None, tenant: str | None) -> Previews:
    if file is None or tenant is None:
        policy = read_policy().policy
        file, tenant = file or policy.catalog_file, policy.tenant_id if tenant is None else tenant
    if file is None:
        redactor = Redactor()
        return Previews([Preview(redactor.outgoing(text), None, None) for text in texts], None)
    if not tenant.strip():
        raise InputError([Fault("Scout proposes nothing without a tenant", fix="Give one with --tenant.")])
    caller, catalog = context.caller, catalog_for(tenant.strip(), file)
    models = ready_models(context.settings, context.data_dir, warn=caller.warn, progress=caller.progress)
    if notice := models.notice if catalog.entries else messages.NOTHING_VISIBLE(tenant=tenant):
        caller.warn(notice)
    index = index_of(catalog, context, models, "preview")
    muted, previews = _muted(), []
    for done, text in enumerate(texts):
        caller.progress("Matching", done, len(texts))
        choice = choose(text, catalog, index)
        id, title = (choice.entry.id, choice.entry.name) if choice and choice.entry.id not in muted else (None, None)
        previews.append(Preview(catalog.redactor.outgoing(text), id, title))
    return Previews(previews, len(catalog.entries))


def _muted() -> list[str]:
    if not state_file().exists():
        return []
    from andon.desks.scout.state import read_state

    return read_state().muted
