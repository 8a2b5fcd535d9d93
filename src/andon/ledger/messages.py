"""The ledger's sentences."""

from andon.base.messages import Phrase

ERASED = Phrase("ledger.erased", "(erased)")
REJECTED = Phrase("ledger.rejected", "Rejected: {reason}")
EXPIRED = Phrase("ledger.expired", "It was not carried out before it expired.")
REPLACED = Phrase("ledger.replaced", "It was replaced by {proposal}.")
CAUSE_GONE = Phrase("ledger.cause_gone", "What called for it has been resolved.")
DESTINATION_CHANGED = Phrase(
    "ledger.destination_changed", "It was made for {proposed}, but {connector} now sends to {current}."
)
POLICY_MOVED = Phrase("ledger.policy_moved", "It corrects policy {proposed}, but the policy is now version {current}.")
LEASE_LAPSED = Phrase("ledger.lease_lapsed", "The process that was sending it did not report back.")
NO_ANSWER = Phrase("ledger.no_answer", "{connector} gave no clear answer ({error}).")
NO_TRACE = Phrase("ledger.no_trace", "{connector} shows no trace of it yet, which does not prove that it was not sent.")
NOT_RESENT = Phrase("ledger.not_resent", "There is no trace of it, and it was not sent again. {reason}")
DID_NOT_HAPPEN = Phrase("ledger.did_not_happen", "A person found that it did not happen.")
HAPPENED = Phrase("ledger.happened", "A person found that it happened.")
NEEDS_SECOND = Phrase(
    "ledger.needs_second", "Your approval is recorded. Above {above}, a second person must approve too."
)
