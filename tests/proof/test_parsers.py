from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.proof.parsers import PARSERS, attempt

QUICK = ("mail", "mqtt", "mtconnect", "roster", "settings", "delay_notices", "scout_files")


@pytest.mark.parametrize("name", PARSERS)
@pytest.mark.sqlite
def test_spoilt_input_is_read_or_refused_and_never_crashes(name):
    outcomes = []

    @settings(max_examples=100 if name in QUICK else 8, derandomize=True, database=None, deadline=None)
    @given(st.integers(0, 10**9))
    def read(seed):
        outcomes.append(attempt(name, Random(seed)))

    read()
    assert len(outcomes) >= 8
