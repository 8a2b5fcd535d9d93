"""Inputs that several of the desk's operations take."""

from typing import Annotated

from andon.base.operations import Input

Sample = Annotated[bool, Input("Work on the simulated sample company, which `andon demo` sets up.")]
Limit = Annotated[int, Input("How many to list.", minimum=1, maximum=10_000)]
Offset = Annotated[int, Input("How many to skip.", minimum=0, maximum=10**9)]
LeadName = Annotated[str, Input("Its id in Andon or in your own file, or its address.", max_length=300)]


def sandbox_of(sample: bool) -> str:
    from andon.desks.sales.records import SAMPLE_SALES
    from andon.ledger.records import REAL

    return SAMPLE_SALES if sample else REAL
