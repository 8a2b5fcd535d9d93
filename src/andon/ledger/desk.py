"""How a desk plugs into the ledger."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pathlib import Path
    from threading import Event

    from andon.base.operations import AnyOperation
    from andon.ledger.context import Context
    from andon.ledger.health import Check
    from andon.ledger.kind import Kind
    from andon.ledger.pages import Pages
    from andon.ledger.records import Signal
    from andon.ledger.transaction import Transaction


class Job(NamedTuple):
    """Work that is safe to repeat, and to run in two processes at once."""

    name: str
    interval_seconds: float
    run: Callable[[Context], object]


@dataclass(frozen=True, kw_only=True)
class Desk:
    """Every command loads each desk's value, so its functions import what they need when they are called."""

    name: str
    summary: str = ""
    operations: Sequence[AnyOperation[Context]] = ()
    kinds: Callable[[], Sequence[Kind]] = tuple
    # Its proposals' payloads name the `agent` that they are for and their `source`, and lists show them.
    attributed: bool = False
    jobs: Callable[[], Sequence[Job]] = tuple
    # Hears a source that pushes, until the event is set. It has a thread wherever jobs run, and is called again a
    # while after it fails or returns.
    listen: Callable[[Context, Event], object] | None = None
    has_policy: bool = False  # whether it plans with estimates that corrections change
    # What it keeps in the data folder that cannot be rebuilt, and so belongs in a backup.
    files: Sequence[str] = ()
    # The modules that hold the phrases of its stored messages.
    messages: Sequence[str] = ()
    # By kind of signal, any desk's: called in the transaction that raises or resolves one.
    reactions: Mapping[str, Callable[[Transaction, Signal], None]] = field(default_factory=dict)
    # Blanks a subject in the desk's own tables, and says whether it was there.
    erase: Callable[[Transaction, str], bool] | None = None
    checks: Sequence[Check] = ()  # for `andon doctor`
    # A SKILL.md that teaches an agent which of its tools to call, and when.
    skill: Path | None = None
    pages: Callable[[], Pages] | None = None
    # Adds its part of the sample company to the workspace, unless that is already there.
    demo: Callable[[Context], object] | None = None
    # Its main job from end to end, for a terminal. It takes no inputs.
    walkthrough: AnyOperation[Context] | None = None
