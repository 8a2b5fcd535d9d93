"""A backup is checked and made safe in a scratch folder, and then replaces the store's rows in one commit."""

from copy import copy
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, func, select, update

from andon.base.messages import Message
from andon.base.settings import SETTINGS_FILE
from andon.ledger import actions, claims, lifecycle, people, proposal_rows, reservations, schema, workspace
from andon.ledger.context import Context
from andon.ledger.keeping import archive, tally
from andon.ledger.keeping.backing_up import back_up
from andon.ledger.keeping.results import Restored
from andon.ledger.messages import RESTORED
from andon.ledger.records import ActionStatus, Status
from andon.ledger.roles import Role
from andon.ledger.transaction import Transaction
from andon.store import copying
from andon.store.database import Store, batches

_UNSETTLED = sorted(map(str, actions.UNSENT | actions.IN_DOUBT))


def restore(context: Context, file: Path) -> Restored:
    with context.read() as tx:
        workspace.refuse_if_moved(tx.db)
        enrolled = people.anyone_enrolled(tx)
    if enrolled or context.caller.name is None:
        people.authorise(context, Role.ADMIN)
    context.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=context.data_dir, prefix=".andon-restore-") as scratch, archive.refusing_damage(file):
        folder = Path(scratch)
        expected, made_at = archive.unpack(file, folder)
        tally.require_of_file(folder, expected)
        with copy(context) as staged:
            staged.store = Store.open(folder)
            if not enrolled and context.caller.name is not None:
                people.authorise(staged, Role.ADMIN)
            with context.write() as live:
                # With writers held off, so that nothing falls between the copy that is kept and the replacing.
                kept = _keep_what_is_replaced(context.for_caller(context.caller))
                uncertain, copied = _replace(live, staged, made_at)
        _put_files_back(context, folder / archive.FILES)
    return Restored(**copied, made_at=made_at, uncertain=uncertain, replaced_kept_in=kept)


def _keep_what_is_replaced(context: Context) -> Path | None:
    with context.read() as tx:
        if tally.is_empty(tx.db):
            return None
    file = context.data_dir / f"before-restore-{context.clock():%Y%m%dT%H%M%S}-{context.new_id()}.zip"
    # A broken trail is one reason to restore.
    return back_up(context, file, verify=False).path


def _replace(live: Transaction, staged: Context, made_at: datetime) -> tuple[list[str], tally.Tally]:
    with staged.write() as tx:
        note = RESTORED(time=made_at)
        _carry_approvals(live, tx, note)
        uncertain = _doubt_actions(live, tx, note)
        for table in (schema.sessions, schema.execution_requests):
            tx.db.execute(delete(table))
        workspace.change(tx.db, id=workspace.of(live.db).id, restored_at=_latest_time(tx), moved_to=None)
        tx.audit("workspace.restored", "workspace", {"made_at": made_at.isoformat()})
    with staged.read() as tx:
        tables = copying.tables(tx.db)
        expected = tally.tally_of(tx.db, tables)
        copying.replace_rows(tx.db, live.db, tables, staged.caller.progress)
    tally.require(live.db, tables, expected, "The restored store")
    return uncertain, expected


def _latest_time(tx: Transaction) -> datetime:
    """Whatever was restored must predate the restore, even if this machine's clock is behind."""
    latest = tx.db.execute(select(*map(func.max, schema.proposals.c["created_at", "approved_at"]))).one()
    return max([tx.now, *filter(None, latest)])


def _carry_approvals(live: Transaction, tx: Transaction, note: Message) -> None:
    """What was pending may have been sent since. The replaced store may know, and otherwise a person is told."""
    rows, sent = schema.proposals.c, schema.actions.c
    pending = rows.status == Status.PENDING.value
    tx.db.execute(update(schema.proposals).where(pending).values(note=note.to_record()))
    gone_out = select(sent.proposal_id).where(sent.status.in_(sorted(map(str, actions.GONE_OUT))))
    for ids in batches(tx.db.scalars(select(rows.id).where(pending)).all()):
        for later in proposal_rows.where(live, rows.id.in_(gone_out.where(sent.proposal_id.in_(ids)))):
            proposal = proposal_rows.get(tx, later.id)
            reservations.hold_again(tx, proposal, reservations.of(live, later.id))
            actions.create(tx, proposal)
            lifecycle.move(tx, proposal, Status.APPROVED, approved_by=later.approved_by, approved_at=later.approved_at)


def _doubt_actions(live: Transaction, tx: Transaction, note: Message) -> list[str]:
    unsettled = select(schema.actions.c.proposal_id).where(schema.actions.c.status.in_(_UNSETTLED))
    found = proposal_rows.where(tx, schema.proposals.c.id.in_(unsettled))
    for proposal in found:
        # The count is the fence: the answer to an earlier attempt must not settle a later one.
        attempts = {action.id: action.attempts for action in actions.of(live, proposal)}
        for action in actions.of(tx, proposal):
            if action.status in _UNSETTLED:
                latest = replace(action, attempts=max(action.attempts, attempts.get(action.id, 0)))
                claims.settle(tx, proposal, latest, ActionStatus.UNCERTAIN, note)
    return [proposal.id for proposal in found]


def _put_files_back(context: Context, folder: Path) -> None:
    for name in archive.own_files(context, folder):
        # This machine's settings say where its store is.
        if not (name == Path(SETTINGS_FILE) and (context.data_dir / name).exists()):
            archive.copy_file(folder / name, context.data_dir / name)
