"""What the words in a lead's status, priority and opt-out cells mean."""

from functools import lru_cache

from andon.base.tables.specs import keys_of, name_key
from andon.base.tables.words import read_flag
from andon.desks.sales.records import Stage
from andon.desks.sales.scoring.outcomes import read_outcome

_STAGES = {
    Stage.HOT: "hot lead,very hot,nóng",
    Stage.DUE: "needs followup,need followup,followup,followup due,followup needed,to follow up,overdue",
    Stage.WON: "evangelist",
    Stage.LOST: "junk lead,lost lead,not qualified,spam,closed,archived",
}
_STAGE_OF = {key: stage for stage, synonyms in _STAGES.items() for key in keys_of(stage, synonyms)}
_HIGH = keys_of("high", "hot,hot lead,urgent,very high,highest,critical,high priority,top,1,1 high,p0,p1,a,h,hoch,cao")
_REFUSING = keys_of("opted out", "opt out,unsubscribed,unsubscribe,do not contact,do not email,dnc,no consent,stop")
_ALLOWING = keys_of("opted in", "opt in,subscribed,active,ok")


@lru_cache(4096)
def standing(status: str | None, priority: str | None) -> tuple[str, bool]:
    """The stage, and whether the priority is high. Some CRMs say hot in one column and some in the other."""
    stage = _stage(status or "")
    labels = (priority or "").split(",")
    if stage is Stage.OPEN:
        stage = next((each for each in map(_stage, labels) if each is not Stage.OPEN), stage)
    return stage.value, any(name_key(each) in _HIGH for each in labels)


def is_closed(status: str) -> bool:
    return _stage(status) in (Stage.WON, Stage.LOST)


def refuses(text: str) -> bool:
    """Whether a status says that the lead wants no mail."""
    return name_key(text) in _REFUSING


def read_opt_out(text: str) -> bool:
    """Whatever is not a clear no, such as the date on which they unsubscribed, counts as yes."""
    return read_flag(text) is not False and name_key(text) not in _ALLOWING


def withholds_consent(text: str) -> bool:
    return read_flag(text) is False or refuses(text)


def _stage(text: str) -> Stage:
    # As a status or a priority, a bare 1 or yes tells of no outcome.
    if any(map(str.isalpha, text)) and read_flag(text) is None and (won := read_outcome(text)) is not None:
        return Stage.WON if won else Stage.LOST
    return _STAGE_OF.get(name_key(text), Stage.OPEN)
