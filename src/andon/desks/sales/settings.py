"""The table `[sales]` of the settings."""

from dataclasses import dataclass, field
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from annotated_types import Ge, Le

from andon.base.settings import Settings


@dataclass(frozen=True)
class SalesSettings:
    bridge: Literal["local-demo", "composio", "hybrid"] = "local-demo"
    daily_cap: Annotated[int, Ge(0)] = 100  # mails in any 24 hours
    timezone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))  # of times that a file gives without an offset
    date_order: Literal["dmy", "mdy"] | None = None
    follow_up_hours: Annotated[int, Ge(1), Le(24 * 365)] = 48
    most_unanswered_mails: Annotated[int, Ge(1)] = 3
    outreach_batch: Annotated[int, Ge(1), Le(100_000)] = 100
    draft_unasked: bool = False  # the worker runs inbound_sales


def sales_settings(settings: Settings) -> SalesSettings:
    # Checking a section loads pydantic, which takes longer than most commands.
    return settings.section("sales", SalesSettings) if "sales" in settings.sections else SalesSettings()
