"""The desk's names for things, in plain words. A pair is a name and its tone."""

from andon.base.languages import _

STAGES = {
    "hot": (_("Hot"), "warn"),
    "due": (_("Follow-up due"), "info"),
    "open": (_("In play"), "neutral"),
    "won": (_("Won"), "good"),
    "lost": (_("Lost"), "neutral"),
}
SEGMENTS = {"top": _("Best prospects"), "middle": _("Fair prospects"), "rest": _("The rest")}
SPEAKERS = {"customer": _("Customer"), "bot": _("Bot"), "staff": _("Your team"), "notice": _("Automatic notice")}
SIGNALS = {"missed_followup": _("Missed follow-ups"), "bot_qa": _("Conversations to review")}
# Each with what it does.
WORKFLOWS = {
    "inbound_sales": (
        _("Inbound sales"),
        _("Drafts a follow-up for each hot or due lead, and asks for a review of each flagged conversation."),
    ),
    "outbound_growth": (
        _("Outbound growth"),
        _("Scores the leads, and drafts a batch of introductions to the best that nobody is talking to."),
    ),
    "daily_ops_briefing": (
        _("Daily briefing"),
        _("Sums up every desk: priorities, risks, what waits for approval and what has changed."),
    ),
}
TEMPLATES = {
    "follow_up": (_("Follow-up"), _("For a lead who is hot, or due to hear from you.")),
    "reply": (_("Reply"), _("For a lead who wrote and has had no answer.")),
    "outreach": (_("Introduction"), _("For a lead whom nobody is talking to yet.")),
    "late_order": (
        _("Late order"),
        _("For a customer whose order cannot be saved. It also has: order, items, due, new_date."),
    ),
}
