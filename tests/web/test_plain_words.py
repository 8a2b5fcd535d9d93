import pytest

from andon.faces.web.plain_words import plain, without_commands


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Export these too; `andon supply layouts` names them. One is empty.", "Export these too. One is empty."),
        ('Export it. If it has another header, run: andon supply map "HEADER" a.b', "Export it."),
        ("Case c-1a2b3c4d is closed. `andon supply open` starts another.", "The case is closed."),
        ("Nothing is approved in case c-1a2b3c4d.", "Nothing is approved in the case."),
        ("p-1a2b3c4d will expire. Reject p-1a2b3c4d-2.", "The proposal will expire. Reject the proposal."),
    ],
)
def test_a_page_shows_no_command_and_no_id(written, shown):
    assert plain(written) == shown


def test_a_user_s_own_names_are_left_alone():
    fix = "Did you mean 'p-12345678' of Brandon Steel?"
    assert without_commands(fix) == fix
