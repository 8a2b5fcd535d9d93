"""What the words in a lead's status, priority and opt-out cells mean."""

from functools import lru_cache

from andon.base.tables.specs import keys_of, name_key
from andon.base.tables.words import read_flag
from andon.desks.sales.records import Stage

_STAGES = {
    Stage.HOT: "hot lead,very hot,nóng",
    Stage.DUE: "needs followup,need followup,followup,followup due,followup needed,to follow up,overdue",
    Stage.WON: "closed won,converted,closed converted,customer,client,evangelist,sold,gewonnen",
    Stage.LOST: "closed lost,closed not converted,not converted,unqualified,disqualified,not qualified,not interested,"
    "dead,junk,junk lead,lost lead,spam,closed,archived,verloren",
}
_STAGE_OF = {key: stage for stage, synonyms in _STAGES.items() for key in keys_of(stage, synonyms)}
_HIGH = keys_of("high", "hot,hot lead,urgent,very high,highest,critical,high priority,top,1,1 high,p0,p1,a,h,hoch,cao")
_REFUSING = keys_of("opted out", "opt out,unsubscribed,unsubscribe,do not contact,do not email,dnc,no consent,stop")
_ALLOWING = keys_of("opted in", "opt in,subscribed,active,ok")


@lru_cache(4096)
def standing(status: str | None, priority: str | None) -> tuple[str, bool]:
    """The stage, and whether the priority is high. Some CRMs say hot in one column and some in the other."""
    stage = _STAGE_OF.get(name_key(status or ""), Stage.OPEN)
    labels = [name_key(each) for each in (priority or "").split(",")]
    if stage is Stage.OPEN:
        stage = next((_STAGE_OF[each] for each in labels if each in _STAGE_OF), stage)
    return stage.value, any(each in _HIGH for each in labels)


def is_closed(status: str) -> bool:
    return _STAGE_OF.get(name_key(status)) in (Stage.WON, Stage.LOST)


def refuses(text: str) -> bool:
    """Whether a status says that the lead wants no mail."""
    return name_key(text) in _REFUSING


def read_opt_out(text: str) -> bool:
    """Whatever is not a clear no, such as the date on which they unsubscribed, counts as yes."""
    return read_flag(text) is not False and name_key(text) not in _ALLOWING


def withholds_consent(text: str) -> bool:
    return read_flag(text) is False or refuses(text)
