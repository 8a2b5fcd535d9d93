import pytest

from andon.base.prose import keeps_to

COMPUTED = {"order": "SO-208", "units": 6, "value": 1200.5, "late": True, "why": ["26 are due 2026-11-19 04:00."]}


@pytest.mark.parametrize(
    "prose",
    ["Nothing.", "SO-208's 6 units", "six, or 6.0", "a 6-unit gap", "1,200.50", "twenty-six", "by 2026-11-19 04:00."],
)
def test_computed_figures_may_be_repeated(prose):
    assert keeps_to(prose, COMPUTED)


@pytest.mark.parametrize(
    "prose",
    [
        "7",
        "208 units",
        "SO-209",
        "19 days",
        "6%",
        "6.5",
        "$60",
        "6k",
        "Seven",
        "six hundred",
        "dozens",
        "½",
        "\u0667",
        "one",
    ],
)
def test_any_other_figure_spoils_the_prose(prose):
    assert not keeps_to(prose, COMPUTED)
