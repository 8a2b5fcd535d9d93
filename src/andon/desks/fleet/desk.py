"""The fleet desk, as the ledger and the faces see it."""

from andon.base.deferred import Deferred
from andon.desks.fleet.operations import logs
from andon.ledger.desk import Desk
from andon.ledger.health import Check

_feeds = Deferred("andon.desks.fleet.feeds.standing")

DESK = Desk(
    name="fleet",
    summary="See whether a shift will make its target, why not, and what to do.",
    operations=(*logs.OPERATIONS,),
    messages=("andon.desks.fleet.logs.messages", "andon.desks.fleet.measures.messages"),
    checks=(Check("machine feeds", _feeds.check),),
    listen=_feeds.listen,
)
