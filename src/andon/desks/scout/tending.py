"""Setting Scout up, muting listings, and seeing what it has done."""

from contextlib import suppress

from andon.base.errors import AndonError, Fault, InputError, NotFoundError
from andon.desks.scout import messages
from andon.desks.scout.listings import catalog_for
from andon.desks.scout.places import outbox_folder, policy_file
from andon.desks.scout.policy import Standing, read_policy, write_template
from andon.desks.scout.results import Initialised, Mutes, Proposed, Sent, Status
from andon.desks.scout.state import changing_state, read_state
from andon.ledger.context import Context


def initialise(context: Context) -> Initialised:
    from andon.base.matching.models import ready_models

    created = write_template()
    ready_models(context.settings, context.data_dir, warn=context.caller.warn, progress=context.caller.progress)
    return Initialised(policy_file(), created)


def mute(context: Context, listing_id: str) -> Mutes:
    if not listing_id.strip():
        raise InputError([Fault("Give the listing_id of the listing to mute")])
    with changing_state() as state:
        state.muted = sorted({*state.muted, listing_id})
    with suppress(AndonError, OSError):  # a mute must work even while the policy or the catalog is faulty
        policy = read_policy().policy
        file = policy.catalog_file if policy.catalog else None
        if file and listing_id not in catalog_for(policy.tenant_id, file).entries:
            context.caller.warn(f"Your catalog has no listing_id {listing_id!r} at present.")
    return Mutes(state.muted)


def unmute(listing_id: str) -> Mutes:
    with changing_state() as state:
        if listing_id not in state.muted:
            raise NotFoundError(f"{listing_id!r} is not muted. `andon scout status` lists those that are.")
        state.muted.remove(listing_id)
    return Mutes(state.muted)


def status(context: Context, limit: int) -> Status:
    reading, state = read_policy(), read_state()
    policy, running = reading.policy, reading.standing is Standing.ON
    if reading.unknown:
        context.caller.warn(messages.UNKNOWN_KEYS(keys=reading.unknown))
    return Status(
        status=reading.standing,
        reason=reading.reason,
        tenant_id=policy.tenant_id or None,
        source=str(policy.catalog_file) if policy.catalog else policy.memory_url or None,
        quiet_until=state.quiet_until(policy, context.clock()) if running else None,
        problem=state.problem if running else None,
        muted=state.muted,
        sent=[Sent(each.created_at, each.summary) for each in reversed(state.sent[-limit:])],
        proposals=[
            Proposed(each.created_at, each.listing_id, each.title, each.shown_by, each.deep_link)
            for each in reversed(state.proposed[-limit:])
        ],
        policy_file=policy_file(),
        outbox=outbox_folder(),
    )
