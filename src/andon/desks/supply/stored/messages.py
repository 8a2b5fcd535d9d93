"""What the reading of a stored plant adds, and why an ERP refuses a document."""

from andon.base.messages import Phrase

SIMULATED = Phrase("supply.stored.simulated", "SIMULATED: sandbox {sandbox}. Nothing here is a real order.")
KEPT_TABLES = Phrase("supply.stored.kept_tables", "Kept from earlier imports, the oldest as of {as_of}: {tables}.")
ESTIMATES = Phrase("supply.stored.estimates", "The estimates of policy {version} are applied.")
COUNTED = Phrase(
    "supply.stored.counted",
    "{count} purchases that Andon placed are not in the tables yet, and count as on order.",
    one="1 purchase that Andon placed is not in the tables yet, and counts as on order.",
)
DOUBTFUL = Phrase(
    "supply.stored.doubtful",
    "{count} of them may be counted twice. `andon supply placed` says why, and `andon supply settle` settles them.",
    one="1 of them may be counted twice. `andon supply placed` says why, and `andon supply settle` settles it.",
)
OLDER_EXPORT = Phrase(
    "supply.stored.older_export", "These tables are as of {as_of}, earlier than the stored ones, as of {stored}."
)

CANNOT_WRITE = Phrase("supply.erp.cannot_write", "Nothing could be written in {folder}: {cause}.")
KEY_TAKEN = Phrase("supply.erp.key_taken", "The simulated ERP already has another document under the key {key}.")
NOT_ON_OFFER = Phrase("supply.erp.not_on_offer", "The simulated supplier has no offer {offer}.")

MAY_BE = Phrase("supply.stored.may_be", "It may be {candidates}, which differs from what was ordered.")
UNNAMED_RECEIPT = Phrase("supply.stored.unnamed_receipt", "a receipt that names no purchase order")
UNSEEN = Phrase("supply.stored.unseen", "It should have come, and no table shows it.")
