"""An estimate of the policy, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from andon.base.messages import Message
from andon.desks.supply.learning import messages


def slip_sentences(slip: Mapping[str, Any]) -> Iterator[Message]:
    supplier, typical, p90 = slip["supplier"], slip["typical_hours"], slip["p90_hours"]
    if typical:
        yield messages.SLIP(supplier=supplier, typical=_span(typical), p90=_span(p90))
    elif p90:
        yield messages.ORDER_AHEAD(supplier=supplier, p90=_span(p90))
    yield from weekday_sentences(slip)


def weekday_sentences(slip: Mapping[str, Any]) -> Iterator[Message]:
    for phrase, name in ((messages.ORDERED_ON, "ordered_on_hours"), (messages.PROMISED_ON, "promised_on_hours")):
        for day, hours in zip(messages.WEEKDAYS, slip[name], strict=True):
            if hours:
                yield phrase(supplier=slip["supplier"], day=day(), delay=_span(hours))


def cutoff_sentence(cutoff: Mapping[str, Any]) -> Message:
    return messages.CUTOFF(supplier=cutoff["supplier"], cutoff=cutoff["cutoff"], delay=_span(cutoff["delay_hours"]))


def _span(hours: float) -> Message:
    return messages.DAYS(count=round(hours / 24, 1)) if hours >= 24 else messages.HOURS(count=hours)
