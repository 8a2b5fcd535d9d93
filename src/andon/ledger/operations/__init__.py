"""The ledger's operations. They import the store only when they run."""

from andon.base.operations import AnyOperation
from andon.ledger.context import Context
from andon.ledger.operations import access, deciding, keeping, people, records

OPERATIONS: tuple[AnyOperation[Context], ...] = (
    deciding.inbox,
    deciding.show,
    deciding.story,
    deciding.approve,
    deciding.reject,
    deciding.edit,
    deciding.snooze,
    deciding.execute,
    deciding.reconcile,
    deciding.resolve,
    records.audit,
    records.policy_history,
    records.erase,
    keeping.backup,
    keeping.restore,
    keeping.move,
    people.add,
    people.list_people,
    people.role,
    people.password,
    people.remove,
    access.link,
    access.unlink,
    access.links,
    access.limit,
    access.second_approver,
    people.recovery_code,
    people.recover,
    access.add_token,
    access.list_tokens,
    access.revoke_token,
)
