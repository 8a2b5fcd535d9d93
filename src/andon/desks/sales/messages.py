"""The sentences of the sales desk's imports, signals and runs."""

from andon.base.messages import Phrase

KEPT_COLUMNS = Phrase("sales.import.kept", "Kept with each lead, for scoring and export: {columns}.")
NO_EMAIL_COLUMN = Phrase("sales.import.no_email", "{file} has no column of addresses. If it has one, name it email.")
PASSED_OVER = Phrase("sales.import.passed_over", "Passed over, as they hold no leads or conversations: {sheets}.")
ADDED = Phrase("sales.lead.added", "Added to Andon")

NO_FOLLOW_UP = Phrase("sales.signal.no_follow_up", "{name} has high priority, and no follow-up since {since}")
NEVER_CONTACTED = Phrase("sales.signal.never_contacted", "{name} has high priority, and has never been contacted")
UNANSWERED = Phrase("sales.signal.unanswered", "{name} has waited for an answer since {since}")
UNANSWERED_IN = Phrase(
    "sales.signal.unanswered_in", "The customer in conversation {conversation} has waited for an answer since {since}"
)
BOT_QA = Phrase("sales.signal.bot_qa", "Conversation {conversation} needs a person's review")

IS_HOT = Phrase("sales.why.hot", "The lead is marked as hot.")
IS_DUE = Phrase("sales.why.due", "The lead is marked as needing a follow-up.")
CHANCE = Phrase("sales.why.chance", "Going by past leads, the chance of winning this one is {percent}%.")
POINTS = Phrase("sales.why.points", "By plain rules, the lead has {points} points of 100.")
BY_MODEL = Phrase("sales.why.model", "A model wrote this text. Read all of it before you approve.")
BY_AGENT = Phrase("sales.why.agent", "The agent's reason: {reason}")
TAKEN_OVER = Phrase("sales.why.taken_over", "Another mail to this lead was proposed in its place.")

UNREACHABLE = Phrase(
    "sales.run.unreachable",
    "{count} leads are due but have no address that works.",
    one="1 lead is due but has no address that works.",
)
OPTED_OUT = Phrase(
    "sales.run.opted_out", "{count} leads are due but have opted out.", one="1 lead is due but has opted out."
)
GONE_QUIET = Phrase(
    "sales.run.gone_quiet",
    "{count} leads have not answered several mails, and get no more.",
    one="1 lead has not answered several mails, and gets no more.",
)
ALREADY_PROPOSED = Phrase(
    "sales.run.already_proposed",
    "{count} already have a proposal, open or decided.",
    one="1 already has a proposal, open or decided.",
)
BATCH_FULL = Phrase(
    "sales.run.batch_full", "The batch holds {size}. The next is drafted a day later, as these are sent or rejected."
)
NO_PROFILE = Phrase(
    "sales.run.no_profile", "The drafts name no sender or product. Fill in the business profile, and run this again."
)
NO_MODEL = Phrase("sales.run.no_model", "No model is set up, so the templates were used.")
MODEL_WROTE = Phrase("sales.run.model_wrote", "The model wrote {count} of the drafts, and the templates the rest.")
MODEL_FAILED = Phrase("sales.run.model_failed", "{error} The templates were used from there on.")

SUMMARY = Phrase("sales.briefing.summary", "Open signals: {signals}. Waiting for approval: {pending}.")
SUMMARY_WITH_SIMULATED = Phrase(
    "sales.briefing.summary_simulated",
    "Open signals: {signals}. Waiting for approval: {pending}. Simulated signals and proposals besides: {simulated}.",
)
NAMED = Phrase("sales.briefing.named", "{title}")
MORE_SIGNALS = Phrase("sales.briefing.more_signals", "More open signals of the {desk} desk: {count}")
IN_DOUBT = Phrase("sales.briefing.in_doubt", "May or may not have gone out: {title}")
FAILED = Phrase("sales.briefing.failed", "Failed: {title}")
HIGH_RISK = Phrase("sales.briefing.high_risk", "High risk, and not decided: {title}")
EXPIRING = Phrase("sales.briefing.expiring", "Expires within a day: {title}")
MORE_LIKE_IT = Phrase("sales.briefing.more_like_it", "And {count} more like that")
BACKLOG = Phrase("sales.briefing.backlog", "Signals of the {desk} desk open for more than {days} days: {count}")
MORE_PENDING = Phrase("sales.briefing.more_pending", "More proposals of the {desk} desk: {count}")
NEW_SIGNAL = Phrase("sales.briefing.new_signal", "New: {title}")
RAISED = Phrase("sales.briefing.raised", "Signals raised at the {desk} desk: {count}")
RESOLVED = Phrase("sales.briefing.resolved", "Signals resolved at the {desk} desk: {count}")
PROPOSED = Phrase("sales.briefing.proposed", "Proposals made: {count}")
APPROVED = Phrase("sales.briefing.approved", "Proposals approved: {count}")
REJECTED = Phrase("sales.briefing.rejected", "Proposals rejected: {count}")
EXECUTED = Phrase("sales.briefing.executed", "Proposals carried out: {count}")
EXPIRED = Phrase("sales.briefing.expired", "Proposals that expired: {count}")
LEADS_ADDED = Phrase("sales.briefing.leads_added", "Leads added: {count}")
LEADS_WROTE = Phrase("sales.briefing.leads_wrote", "Leads who wrote: {count}")
DO_RECONCILE = Phrase("sales.briefing.do_reconcile", "Reconcile what is in doubt ({count}), starting with: {title}")
DO_RETRY = Phrase("sales.briefing.do_retry", "Try again or reject what failed ({count}), starting with: {title}")
DO_EXECUTE = Phrase("sales.briefing.do_execute", "Execute what is approved ({count}), starting with: {title}")
DO_DECIDE = Phrase("sales.briefing.do_decide", "Decide what waits in the inbox ({count}), starting with: {title}")
DO_LOOK = Phrase(
    "sales.briefing.do_look", "See to the {desk} signals that have no proposal ({count}), starting with: {title}"
)
DO_INBOUND = Phrase("sales.briefing.do_inbound", "Run inbound_sales, to draft the follow-ups and reviews that are due")

# Notices about late orders
TELL = Phrase("sales.notice.tell", "Tell {customer} the new date of {order}")
TELL_BY_HAND = Phrase("sales.notice.tell_by_hand", "Tell the customer yourself that {order} is late")
CONTACT = Phrase(
    "sales.notice.contact",
    "{customer} has {count} contacts. {name} was chosen by status, then by who was last in touch.",
    one="{name} is the contact at {customer}.",
)
RESTS_ON_PLAN = Phrase("sales.notice.rests_on_plan", "The date assumes that the proposed recovery plan is followed.")
NO_CONTACT = Phrase("sales.notice.no_contact", "No contact is known at {customer}. Import a lead with that company")
CONTACT_UNREACHABLE = Phrase(
    "sales.notice.unreachable", "Each contact at {customer} has no address, has bounced or has opted out"
)
NO_CUSTOMER = Phrase("sales.notice.no_customer", "The order names no customer")
NO_DATE_TO_GIVE = Phrase("sales.notice.no_date", "There is no new date to give the customer")
