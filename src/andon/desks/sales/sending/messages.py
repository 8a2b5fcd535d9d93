"""The sentences of the desk's proposals."""

from andon.base.messages import Phrase

FOLLOW_UP = Phrase("sales.mail.follow_up", "Follow up with {name}")
OUTREACH = Phrase("sales.mail.outreach", "Reach out to {name}")
WRITE = Phrase("sales.mail.write", "Write to {name}")
SEND_MAIL = Phrase("sales.mail.send", "Send a mail to {to}")
POST = Phrase("sales.slack.post", "Post a message in Slack")
CHANGE_CONTACT = Phrase("sales.hubspot.change", "Change {name} in HubSpot")
REVIEW = Phrase("sales.conversation.review", "Review bot conversation {conversation}")

LEAD_GONE = Phrase("sales.stop.lead_gone", "The lead is no longer there.")
OPTED_OUT = Phrase("sales.stop.opted_out", "The lead has opted out.")
BOUNCED = Phrase("sales.stop.bounced", "Mail to this address has bounced.")
ADDRESS_CHANGED = Phrase("sales.stop.address_changed", "The lead's address has changed since this was drafted.")
REPLIED = Phrase("sales.stop.replied", "The lead has written since this was drafted.")
CLOSED = Phrase("sales.stop.closed", "The lead has been won or lost since this was drafted.")
CONTACTED = Phrase("sales.stop.contacted", "The lead has been contacted since this was drafted.")
DATE_MOVED = Phrase("sales.stop.date_moved", "The order has been saved, or its date has moved again.")
PROVIDER_SAYS = Phrase("sales.provider_says", "{answer}")
