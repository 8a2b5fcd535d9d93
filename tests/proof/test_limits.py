"""benchmarks/limits.py times these refusals."""

import pytest

from andon.faces.cli import run
from tests.proof.limits import LIMITS


@pytest.mark.parametrize("name", LIMITS)
def test_input_past_a_limit_is_refused_in_words_that_name_it(name, tmp_path, capsys):
    case, says = LIMITS[name]
    with case(tmp_path) as attempt:
        if not callable(attempt):
            assert run(["--data-dir", str(tmp_path / "data"), *attempt]) == 1
        assert says in (attempt() if callable(attempt) else capsys.readouterr().err)
