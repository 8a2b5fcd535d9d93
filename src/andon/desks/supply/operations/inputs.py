"""Inputs that several of the desk's operations take."""

from typing import Annotated

from andon.base.operations import Input

ID_LENGTH = 128

CaseId = Annotated[str, Input("The case's id.", "ID", max_length=ID_LENGTH)]
OptionId = Annotated[str, Input("The option's id.", max_length=ID_LENGTH, alias="plan_id")]
SeenRevision = Annotated[int, Input("The revision that you looked at.", "N")]
SkipFaulty = Annotated[bool, Input("Hold back only the orders that faulty rows touch.")]
Sure = Annotated[
    float | None,
    Input("Recommend the cheapest plan with each order this sure, such as 90.", "PERCENT", minimum=0, maximum=99),
]
TimeLimit = Annotated[float, Input("Seconds to search and weigh chances.", "S", minimum=0, maximum=3600)]
