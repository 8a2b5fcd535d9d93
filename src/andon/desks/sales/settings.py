"""The table `[sales]` of the settings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge

from andon.base.settings import Settings


@dataclass(frozen=True)
class SalesSettings:
    bridge: Literal["local-demo", "composio", "hybrid"] = "local-demo"
    daily_cap: Annotated[int, Ge(0)] = 100  # mails in any 24 hours


def sales_settings(settings: Settings) -> SalesSettings:
    return settings.section("sales", SalesSettings)
