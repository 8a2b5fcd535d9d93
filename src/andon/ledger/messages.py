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
MORE_STEPS = Phrase("ledger.more_steps", "{count} more like it")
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
MAIL_NOT_SENT = Phrase("ledger.mail_not_sent", "{server} did not take the mail: {cause}")
NO_SUCH_ADDRESS = Phrase("ledger.no_such_address", "{server} says that the address does not exist: {cause}")
MAIL_IN_DOUBT = Phrase("ledger.mail_in_doubt", "{server} was given the whole mail and did not answer.")
NO_MAILBOX = Phrase(
    "ledger.no_mailbox",
    "There is no mailbox to search. Look for {message_id} in the mail server's log, or set imap_url under [mail].",
)
NOT_SENT = Phrase("ledger.not_sent", "The worker could not send it. {reason}")
RESTORED = Phrase("ledger.restored", "It comes from a backup of {time}, and may have been sent since.")
