"""The rules of `/ops`, with senders passed as later hosts pass them, and the accounts that may decide."""

import asyncio
import shutil
from types import SimpleNamespace

import pytest

from andon.faces.hermes import slash
from tests.hermes.host import CHECKOUT, PASSWORD
from tests.hermes.proposals import approver, real_proposal, simulated_proposal, status

AS_ANN = "--as", "Ann", "--password-stdin"
ANN, BEN = (SimpleNamespace(platform=SimpleNamespace(value="telegram"), user_id=id) for id in ("1", "2"))


@pytest.fixture(autouse=True)
def named_workspace(own_hermes, data_dir, monkeypatch):
    monkeypatch.setenv("ANDON_DATA_DIR", str(data_dir))


@pytest.fixture
def admin(andon):
    andon("people", "add", "Ann", "--password-stdin", typed=[PASSWORD])

    def command(*arguments, **how):
        return andon(*arguments, *AS_ANN, typed=[PASSWORD] * 2, **how)

    command("people", "link", "Ann", "telegram:1")
    return command


def ops(text, source=None):
    return asyncio.run(slash.handle(text, source))


def test_with_nobody_enrolled_only_simulated_work_is_decided(andon):
    simulated, real = simulated_proposal(andon), real_proposal(andon)
    assert f"http://127.0.0.1:8765/proposals/{real}" in ops(f"approve {simulated} {real}")
    assert status(andon, simulated) == "pending"
    assert ops(f"Approve `{simulated.upper()}`.").startswith(f"Approved {simulated}.")
    assert (status(andon, simulated), status(andon, real)) == ("approved", "pending")


def test_once_someone_is_enrolled_a_terminal_chat_is_no_person(andon, admin):
    id = simulated_proposal(andon)
    assert ops(f"approve {id}").endswith(f"hermes andon approve {id} --as NAME")
    assert status(andon, id) == "pending"


def test_an_account_decides_until_it_is_unlinked_or_its_person_removed(workspace, andon, admin):
    admin("people", "add", "Ben")
    admin("people", "link", "ben", " Telegram: 2")
    first, second = simulated_proposal(andon), simulated_proposal(andon)
    ops(f"approve {first}", BEN)
    assert approver(andon, first) == "Ben"
    assert [each["account"] for each in andon("people", "links")["items"]] == ["telegram:1", "telegram:2"]
    admin("people", "remove", "Ben")
    admin("people", "unlink", "Ann", "telegram:1")
    for sender in (ANN, BEN):
        assert ops(f"approve {second}", sender).startswith("Nothing is decided")
    assert andon("people", "links")["items"] == []


def test_only_an_admin_links_and_only_an_account_that_proves_its_sender(andon, admin):
    admin("people", "add", "Ben")
    assert andon("people", "link", "Ben", "telegram:2", code=1)["error"]["code"] == "sign_in_required"
    by_ben = andon("people", "link", "Ben", "telegram:2", "--as", "Ben", "--password-stdin", typed=[PASSWORD], code=1)
    assert by_ben["error"]["code"] == "role_required"
    assert "linked to Ann" in admin("people", "link", "Ben", "telegram:1", code=1)["error"]["message"]
    for account in ("2", "telegram:", "telegram:@ben", "email:ben@example.com", "webhook:orders", "slack:\x1b[2J"):
        assert admin("people", "link", "Ben", account, code=1)["error"]["code"] == "bad_input"
    assert admin("people", "link", "Ann", "telegram:1")["linked"]


def test_limits_and_second_approvers_hold_in_a_chat(andon, admin):
    id = real_proposal(andon)
    admin("people", "add", "Ben")
    admin("people", "link", "Ben", "telegram:2")
    admin("people", "limit", "Ben", "10", "SGD")
    admin("people", "second-approver", "100", "SGD")
    assert "SGD 10.00" in ops(f"approve {id}", BEN)
    assert "needs a second person" in ops(f"approve {id}", ANN)
    ops(f"approve {id}", ANN)
    assert status(andon, id) == "pending"


def test_a_message_names_its_sender_once_and_only_for_its_own_words(andon, admin):
    id = real_proposal(andon)

    async def after_the_hook(written, *handled):
        slash.note_sender(event=SimpleNamespace(source=ANN, get_command_args=lambda: written))
        for text in handled:
            await slash.handle(text)

    asyncio.run(after_the_hook(f"show {id}", f"approve {id}"))
    asyncio.run(after_the_hook(f"approve {id}", "list", f"approve {id}"))
    assert "one line" in ops(f"approve\n{id}", ANN)
    assert status(andon, id) == "pending"
    asyncio.run(after_the_hook(f"approve {id}", f"approve {id}"))
    assert approver(andon, id) == "Ann"


@pytest.mark.parametrize(
    "text", ["approve", "approve all", "reject", "show a b", "help", "approve \0", "show " + "x" * 999]
)
def test_a_mistyped_command_decides_nothing_and_says_why(andon, admin, text):
    id = real_proposal(andon)
    assert "fault in Andon" not in ops(text, ANN)
    assert status(andon, id) == "pending"


def test_users_text_stays_text_in_a_chat(andon, tmp_path):
    plant = shutil.copytree(CHECKOUT / "examples" / "orange", tmp_path / "plant")
    for table in plant.glob("*.csv"):
        table.write_text(
            table.read_text().replace("CTRL-01", "``` ![a](https://example.com/a.png) <img src=x> \x1b[2J")
        )
    _, shown, after = ops(f"show {real_proposal(andon, plant)}").split("```")
    assert "example.com/a.png" in shown
    assert not any(markup in shown for markup in ("![", "<img", "\x1b"))
    assert after.startswith("\nAll of it: http")
