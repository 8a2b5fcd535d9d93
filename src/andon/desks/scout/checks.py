"""What `andon doctor` says of Scout. It calls no server."""

from collections.abc import Iterator

from andon.base.errors import system_error
from andon.desks.scout import messages
from andon.desks.scout.listings import catalog_for
from andon.desks.scout.policy import Policy, Standing, read_policy
from andon.ledger.context import Context
from andon.ledger.health import Finding, Health

_HEALTH = {
    Standing.OFF: Health.SKIPPED,
    Standing.INCOMPLETE: Health.WARNING,
    Standing.REFUSED: Health.FAILED,
    Standing.ON: Health.OK,
}


def scout(context: Context) -> Iterator[Finding]:
    reading = read_policy()
    yield _HEALTH[reading.standing], str(reading.reason)
    if reading.unknown:
        yield Health.WARNING, str(messages.UNKNOWN_KEYS(keys=reading.unknown))
    if reading.standing is Standing.ON:
        try:
            yield from _running(context, reading.policy)
        except OSError as error:
            raise system_error(error) from None


def _running(context: Context, policy: Policy) -> Iterator[Finding]:
    from andon.base.matching.models import find_models
    from andon.desks.scout.state import read_state

    if policy.catalog_file and not catalog_for(policy.tenant_id, policy.catalog_file).entries:
        yield Health.WARNING, str(messages.NOTHING_VISIBLE(tenant=policy.tenant_id))
    if notice := find_models(context.settings, context.data_dir).notice:
        yield Health.WARNING, str(notice)
    if problem := read_state().problem:
        yield Health.WARNING, f"Its last try failed. {problem}"
