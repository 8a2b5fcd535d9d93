"""How the reading of a mailbox is reported to people."""

from andon.base.views import Facts, View
from andon.desks.sales.results import Recorded


def recorded(result: Recorded) -> View:
    if not result.messages:
        yield "There is no new mail."
        return
    yield Facts(
        [
            ("Messages read", result.messages),
            ("Newly stored", result.recorded),
            ("Stored before", result.known),
            ("Not about a lead", result.unmatched),
            ("Replies", result.replies),
            ("Bounced addresses", result.bounces),
            ("Opt-outs", result.opt_outs),
        ]
    )
    if result.unmatched:
        yield "Mail that is not about a lead is not kept. After importing more leads, read it again with --again."
