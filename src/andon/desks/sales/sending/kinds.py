"""The desk's rules for its proposals."""

from andon.desks.sales.sending.drafts import REVIEW_CONVERSATION, SEND_EMAIL, SEND_SLACK, UPDATE_CRM
from andon.ledger.kind import Kind


class SendEmail(Kind):
    name = SEND_EMAIL


class SendSlack(Kind):
    name = SEND_SLACK


class UpdateCrm(Kind):
    name = UPDATE_CRM


class ReviewConversation(Kind):
    name = REVIEW_CONVERSATION
    done_on_approval = True


KINDS = (SendEmail(), SendSlack(), UpdateCrm(), ReviewConversation())
