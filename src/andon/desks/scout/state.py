"""What Scout remembers between turns, for every process of this user, and its outbox."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Literal

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from andon.base.errors import AndonError
from andon.desks.scout.places import outbox_folder, state_file
from andon.desks.scout.policy import Policy

_LOCK_SECONDS = 10
_KEPT = 1000  # of each list, which is as many as the highest cap counts
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


class _Stored(BaseModel):
    model_config = ConfigDict(extra="allow", serialize_by_alias=True)  # another release's keys are kept


class IntentSummary(_Stored):
    format: Literal["m2.scout.intent_summary.v1"] = Field(default="m2.scout.intent_summary.v1", alias="schema")
    created_at: AwareDatetime
    summary: str


class Proposal(_Stored):
    format: Literal["m2.scout.proposal.v1"] = Field(default="m2.scout.proposal.v1", alias="schema")
    proposal_id: str
    created_at: AwareDatetime
    tenant_id: str
    desktop_id: str
    operator_id: str
    listing_id: str
    title: str
    score: float
    matched_by: str
    deep_link: str
    shown_by: str | None = None


class State(_Stored):
    muted: list[str] = []
    proposed: list[Proposal] = []  # oldest first
    last_shown: dict[str, AwareDatetime] = {}  # by listing
    sent: list[IntentSummary] = []
    problem: str | None = None  # of the latest turn that got as far as matching

    def quiet_until(self, policy: Policy, now: datetime) -> datetime | None:
        """None if a proposal may be made now."""
        times = [each.created_at for each in self.proposed]
        until = max(
            _room_at(times, policy.max_proposals_per_hour, _HOUR, now),
            _room_at(times, policy.max_proposals_per_day, _DAY, now),
            _room_at(times, 1, timedelta(minutes=policy.cooldown_minutes), now),
        )
        return until if until > now else None

    def may_search(self, policy: Policy, now: datetime) -> bool:
        return _room_at([each.created_at for each in self.sent], policy.max_searches_per_hour, _HOUR, now) <= now

    def may_propose(self, listing_id: str, policy: Policy, now: datetime) -> bool:
        last = self.last_shown.get(listing_id)
        resting = last and now < last + timedelta(days=policy.listing_cooldown_days)
        return not (listing_id in self.muted or resting or self.quiet_until(policy, now))


def _room_at(times: list[datetime], most: float, span: timedelta, now: datetime) -> datetime:
    """When fewer than `most` of the times will lie within the last `span`."""
    if most < 1:
        return now + span
    return sorted(times)[-int(most)] + span if span and len(times) >= int(most) else now


def read_state() -> State:
    try:
        return State.model_validate_json(state_file().read_bytes())
    except FileNotFoundError:
        return State()
    except ValueError:
        # Starting afresh would forget the mutes and lift the caps.
        problem = f"{state_file()} is damaged, so Scout stays quiet. Mend it, or delete it and mute listings again."
        raise AndonError(problem, code="bad_state") from None


@contextmanager
def changing_state() -> Iterator[State]:
    """No other process changes it meanwhile. It is saved whole or not at all."""
    with _locked():
        state = read_state()
        yield state
        del state.proposed[:-_KEPT], state.sent[:-_KEPT]
        new = state_file().with_suffix(".new")
        with new.open("wb") as file:
            file.write(state.model_dump_json().encode())
            file.flush()
            os.fsync(file.fileno())
        new.replace(state_file())


def add_to_outbox(event: str, proposal: Proposal) -> None:
    line = json.dumps({"event": event, **proposal.model_dump(mode="json")})
    with _locked():
        outbox_folder().mkdir(exist_ok=True)
        with (outbox_folder() / f"{proposal.created_at.astimezone(UTC).date()}.jsonl").open("a") as file:
            file.write(f"{line}\n")


def _locked() -> FileLock:
    state_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(state_file().with_suffix(".lock"), timeout=_LOCK_SECONDS)
