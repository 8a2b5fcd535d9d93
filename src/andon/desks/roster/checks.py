"""What `andon doctor` says of the roster and its search model."""

from collections.abc import Iterator
from pathlib import Path

from andon.base.matching.models import find_models
from andon.desks.roster import keeping
from andon.desks.roster.messages import EMPTY
from andon.desks.roster.origins import Kind
from andon.ledger.context import Context
from andon.ledger.health import Finding, Health, is_unused


def roster(context: Context) -> Iterator[Finding]:
    if is_unused(context) or not (listed := keeping.listing(context, None)).agents:
        yield Health.SKIPPED, str(EMPTY())
        return
    yield Health.OK, f"It has {listed.agents:,} in all, from {', '.join(each.name for each in listed.sources)}."
    for source in listed.sources:
        if source.kind == Kind.PATH and not Path(source.location).exists():
            yield Health.WARNING, f"{source.location} is not here. Its specialists serve, but cannot be updated."


def search_model(context: Context) -> Iterator[Finding]:
    models = find_models(context.settings, context.data_dir)
    for encoder in filter(None, (models.english, models.multilingual)):
        encoder(["Does it load?"])
    if not models.notice:
        yield Health.OK, f"It loads, for {'many languages' if models.multilingual else 'English'}."
    else:
        needed = not is_unused(context) and keeping.listing(context, None).agents
        yield Health.WARNING if needed else Health.SKIPPED, str(models.notice)
