"""Carrying out approved actions. An effect is never repeated unless it is known not to have happened."""

from collections.abc import Callable, Sequence

from andon.base.errors import AndonError, ConflictError, NotFoundError
from andon.ledger import actions, claims, lifecycle, people, proposal_rows, schema, workspace
from andon.ledger.connector import Answer, Done, Refused, Unknown
from andon.ledger.context import Context
from andon.ledger.messages import DESTINATION_CHANGED, DID_NOT_HAPPEN, HAPPENED, NO_ANSWER, NO_TRACE
from andon.ledger.records import Action, ActionStatus, Proposal, Status
from andon.ledger.refusals import combined, wrong_status
from andon.ledger.transaction import Transaction

_EXECUTABLE = (lifecycle.OPEN - {Status.PENDING}) | {Status.EXECUTED}
_UNDER_WAY = (Status.EXECUTING, Status.UNCERTAIN)
_MAX_ATTEMPTS = 5  # after which an uncertain action is left to a person, even where resending is safe


def execute(context: Context, ids: Sequence[str]) -> list[Proposal]:
    """Sends each action that is approved or has failed. One that is uncertain is left for `reconcile`."""
    with context.read() as tx:
        chosen = executable(tx, ids)
    prepared: dict[tuple[str, str, str], AndonError | None] = {}

    def step(context: Context, proposal: Proposal) -> None:
        if proposal.status is Status.EXECUTED:
            return
        if (key := (proposal.desk, proposal.kind, proposal.sandbox)) not in prepared:
            prepared[key] = _prepare(context, proposal)
        if refusal := prepared[key]:
            raise refusal.with_traceback(None)
        _execute(context, proposal)

    return _for_each(context, chosen, step, "Executing")


def executable(tx: Transaction, ids: Sequence[str]) -> list[Proposal]:
    workspace.refuse_if_moved(tx.db)
    chosen = _owners(tx, ids)
    if refusals := [wrong_status(each, "executed") for each in chosen if each.status not in _EXECUTABLE]:
        raise combined(refusals, "Nothing was sent." if len(chosen) > 1 else None)
    return chosen


def reconcile(context: Context, ids: Sequence[str] | None = None) -> list[Proposal]:
    """Looks up what is in doubt, then finishes the run that was cut short. With no ids, all that are under way."""
    with context.read() as tx:
        under_way = schema.proposals.c.status.in_(list(map(str, _UNDER_WAY)))
        chosen = _owners(tx, ids) if ids else proposal_rows.where(tx, under_way)
    return _for_each(context, chosen, _reconcile, "Reconciling")


def resolve(context: Context, id: str, *, happened: bool, reference: str | None = None) -> Proposal:
    """A person settles an uncertain action. `id` is its own, or its proposal's if it is the only one."""
    with people.deciding(context) as tx:
        proposal = owner(tx, id)
        uncertain = [
            action
            for action in claims.lapse(tx, proposal)
            if action.status is ActionStatus.UNCERTAIN and id.strip().lower() in (proposal.id, action.id)
        ]
        if not uncertain:
            raise ConflictError(f"{id} has nothing uncertain to settle: the proposal is {proposal.status}.")
        if len(uncertain) > 1:
            raise ConflictError(f"Name one of its uncertain actions: {', '.join(action.id for action in uncertain)}.")
        if happened:
            claims.settle(tx, proposal, uncertain[0], ActionStatus.EXECUTED, HAPPENED(), done=Done(reference))
        else:
            claims.settle(tx, proposal, uncertain[0], ActionStatus.FAILED, DID_NOT_HAPPEN())
        return proposal_rows.refresh(tx, proposal)


def owner(tx: Transaction, id: str) -> Proposal:
    """The proposal with this id, or the one whose action has it."""
    id = id.strip().lower()
    if id.count("-") < 2:
        return proposal_rows.get(tx, id)
    proposal = proposal_rows.get(tx, id.rpartition("-")[0])
    if id not in map(proposal.action_id, range(len(proposal.effects))):
        raise NotFoundError(f"There is no action {id!r}. `andon show {proposal.id}` lists them.")
    return proposal


def _owners(tx: Transaction, ids: Sequence[str]) -> list[Proposal]:
    return list({proposal.id: proposal for proposal in (owner(tx, id) for id in ids)}.values())


def _for_each(
    context: Context, chosen: Sequence[Proposal], step: Callable[[Context, Proposal], None], stage: str
) -> list[Proposal]:
    """One that is refused does not hold up the others."""
    if context.transaction is not None:
        raise RuntimeError("A connector is never called with a transaction open")
    refusals = []
    for done, proposal in enumerate(chosen):
        context.caller.progress(stage, done, len(chosen))
        try:
            step(context, proposal)
        except AndonError as refusal:
            refusals.append(refusal)
    if refusals:
        others = len(chosen) - len(refusals)
        raise combined(refusals, f"The rest ({others}) went ahead: see `andon inbox --status all`." if others else None)
    with context.read() as tx:
        return [proposal_rows.refresh(tx, proposal) for proposal in chosen]


def _prepare(context: Context, proposal: Proposal) -> AndonError | None:
    try:
        context.kind(proposal.desk, proposal.kind).prepare(context, proposal.sandbox)
    except AndonError as refusal:
        return refusal
    return None


def _execute(context: Context, proposal: Proposal) -> None:
    if proposal.status is Status.APPROVED and proposal.effects:
        # Nothing of it had been tried, and a claim notices if that has changed.
        with context.read() as tx:
            current = actions.of(tx, proposal)
    else:
        with context.write() as tx:
            current = claims.lapse(tx, proposal)
            if not proposal.effects:
                _finish_without_effects(tx, proposal_rows.refresh(tx, proposal))
    if ActionStatus.EXECUTED in _send_all(context, proposal, [a for a in current if a.status in actions.UNSENT]):
        return
    with context.read() as tx:
        proposal = proposal_rows.refresh(tx, proposal)
    if proposal.status not in _EXECUTABLE:
        raise wrong_status(proposal, "executed")


def _finish_without_effects(tx: Transaction, proposal: Proposal) -> None:
    if proposal.status is not Status.APPROVED:
        return
    if void := lifecycle.why_void(tx, proposal):
        lifecycle.close(tx, proposal, *void)
    else:
        lifecycle.move(tx, proposal, Status.EXECUTED)


def _send_all(context: Context, proposal: Proposal, unsent: Sequence[Action]) -> set[ActionStatus]:
    ended: set[ActionStatus] = set()
    for action in unsent:
        if sent := _send(context, proposal, action, first_of_run=not ended):
            ended.add(sent.status)
            # A far side that has stopped answering would otherwise leave every action in doubt.
            if sent.status is ActionStatus.UNCERTAIN:
                break
    return ended


def _send(context: Context, proposal: Proposal, action: Action, *, first_of_run: bool) -> Action | None:
    connector = context.connector(action.effect.connector, action.sandbox)
    with context.write() as tx:
        claimed = claims.claim(tx, proposal, action, first_of_run=first_of_run)
        restored = workspace.predates_restore(tx.db, proposal.created_at)
    if claimed is None or claimed.status is not ActionStatus.EXECUTING:
        return claimed
    try:
        # What was pending in a backup may have been approved and sent since, under this same key.
        found = connector.look_up(claimed) if restored else None
        answer = found if isinstance(found, Done) else connector.send(claimed)
    except Exception as error:
        answer = _no_answer(claimed, error)
    if isinstance(answer, Refused) and action.status is ActionStatus.UNCERTAIN:
        # Refusing the second attempt says nothing about the first.
        answer = Unknown(answer.reason)
    with context.write() as tx:
        return claims.record(tx, proposal, claimed, answer)


def _reconcile(context: Context, proposal: Proposal) -> None:
    if proposal.status not in _UNDER_WAY:
        return
    with context.write() as tx:
        in_doubt = [action for action in claims.lapse(tx, proposal) if action.status in actions.IN_DOUBT]
    for action in in_doubt:
        _look_up(context, proposal, action)
    with context.read() as tx:
        current = actions.of(tx, proposal)
    if not any(action.status in actions.IN_DOUBT for action in current):
        _send_all(context, proposal, [action for action in current if action.status is ActionStatus.APPROVED])


def _look_up(context: Context, proposal: Proposal, action: Action) -> None:
    name, proposed = action.effect.connector, action.effect.destination
    connector = context.connector(name, action.sandbox)
    answer: Answer | None
    if connector.destination != proposed:
        answer = Unknown(DESTINATION_CHANGED(connector=name, proposed=proposed, current=connector.destination))
    else:
        try:
            answer = connector.look_up(action)
        except Exception as error:
            answer = _no_answer(action, error)
    if action.status is ActionStatus.EXECUTING and not isinstance(answer, Done):
        return  # its sender's lease still runs
    if answer is None and connector.unique_keys and action.attempts < _MAX_ATTEMPTS:
        _send(context, proposal, action, first_of_run=True)
        return
    with context.write() as tx:
        claims.record(tx, proposal, action, answer or Unknown(NO_TRACE(connector=name)))


def _no_answer(action: Action, error: Exception) -> Unknown:
    # A library's own message may quote a URL with its password, so only the kind of error is kept.
    told = str(error) if isinstance(error, AndonError) else type(error).__name__
    return Unknown(NO_ANSWER(connector=action.effect.connector, error=told))
