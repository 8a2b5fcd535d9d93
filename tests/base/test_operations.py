from decimal import Decimal
from types import SimpleNamespace
from typing import Annotated

import pytest
from pydantic import TypeAdapter

from andon import app
from andon.base.errors import InputError
from andon.base.operations import Access, Caller, Input, operation
from tests.cli.workshop import Echo, cut

CONTEXT = SimpleNamespace(data_dir=None)


def test_an_operation_is_still_a_function():
    assert cut(CONTEXT, count=2).got["count"] == 2


def test_the_declaration_is_read_from_the_function():
    drawing, count, *_ = cut.parameters
    assert (cut.summary, cut.result_type) == ("Cut parts to length.", Echo)
    assert (drawing.positional, drawing.is_path, drawing.required) == (True, True, False)
    assert (count.positional, count.is_path, count.default, count.input.maximum) == (False, False, 5, 500)


def test_the_type_of_the_context_need_not_be_imported():
    @operation("count", Access.READ, view=list)
    def count(context: "Absent", times: "Annotated[int, Input('How often.')]") -> "Echo": ...  # noqa: F821

    assert (count.parameters[0].annotation, count.result_type) == (int, Echo)


def test_an_input_without_help_is_a_mistake_in_the_declaration():
    @operation("count", Access.READ, view=list)
    def count(context, times: int): ...

    with pytest.raises(TypeError, match="'times' of 'count'"):
        count.run(CONTEXT, {})


@pytest.mark.parametrize(
    ("inputs", "said"),
    [
        ({"count": 501}, "at most 500"),
        ({"length_mm": float("inf")}, "must be a number"),
        ({"length_mm": -1e300}, "at least"),
        ({"budget": Decimal("sNaN")}, "must be a number"),
        ({"tag": ("short", "much too long")}, "longer than 10"),
        ({"tag": ("caf\udce9",)}, "not text"),
        ({"delay": {"a\0": 1}}, "not text"),
    ],
)
def test_bounds_hold_whichever_face_calls(inputs, said):
    with pytest.raises(InputError, match=said):
        cut.run(CONTEXT, inputs)


def test_a_bound_itself_is_allowed():
    assert [cut.run(CONTEXT, {"count": count}).got["count"] for count in (1, 500)] == [1, 500]


def test_a_caller_never_shows_the_password():
    assert "hunter" not in repr(Caller(name="ann", password="hunter"))


@pytest.mark.parametrize("declared", app.OPERATIONS, ids=lambda each: each.name)
def test_every_operation_gives_a_face_what_it_needs(declared):
    assert declared.summary.endswith(".")
    assert declared.result_fields
    for parameter in declared.parameters:
        assert parameter.input.help.endswith(".")
        assert TypeAdapter(parameter.annotation).json_schema()
