"""The three profiles and the morning briefing, on the real Hermes."""

import json
from contextlib import closing

import pytest

from andon.faces import tools
from andon.faces.hermes.profiles import PROFILES
from tests.hermes.host import HERE, PASSWORD
from tests.sales.sending.servers import Smtp

INSTALL = "andon", "hermes", "install", "--profiles"


@pytest.fixture
def leads(tmp_path):
    (path := tmp_path / "leads.csv").write_text(
        "name,email,priority,last_contact\nMai Tran,mai@example.org,high,2020-01-06"
    )
    return path


def offered(host):
    return {tool["function"]["name"] for tool in host.model.turns[-1]["tools"]}


def own_tools(profile):
    return {offer.name for offer in tools.offers().values() if offer.toolset in PROFILES[profile]}


def test_three_profiles_with_only_their_own_tools_run_the_loop_on_one_workspace(bare_host, andon, leads):
    host, seen = bare_host, {}
    assert host.json(*INSTALL)["profiles"] == ["sales-ops", "growth", "ops-lead"]
    andon("sales", "import", leads)
    andon("people", "add", "Ann", "--password-stdin", typed=[PASSWORD])

    def sales_ops():
        assert (yield "hbo_run_workflow", {"workflow": "inbound_sales"})["proposals_created"] == 1
        seen["id"] = (yield "hbo_list_actions", {})["items"][0]["id"]
        assert (yield "hbo_approve_action", {"actionId": seen["id"]})["status"] == "awaiting_approval"

    def growth():
        assert (yield "hbo_get_action", {"actionId": seen["id"]})["status"] == "pending"
        assert (yield "hbo_execute_action", {"actionId": seen["id"]})["error"]["code"] == "not_approved"

    def ops_lead():
        assert "Mai Tran" in json.dumps((yield "hbo_generate_briefing", {}))
        assert (yield "hbo_execute_action", {"actionId": seen["id"]})["status"] == "executed"
        assert "proposal.executed" in json.dumps((yield "hbo_list_audit_events", {}))

    host.chat(sales_ops(), "-p", "sales-ops")
    assert offered(host) == own_tools("sales-ops")
    assert "# Sales Ops" in host.model.turns[-1]["messages"][0]["content"]
    host.chat(growth(), "-p", "growth", "-t", "andon_sales,andon_inbox,andon_supply,terminal,file,code_execution")
    assert offered(host) == own_tools("growth")

    with closing(Smtp()) as smtp:
        settings = (
            f'[sales]\nbridge = "hybrid"\n[mail]\nsmtp_url = "smtp://127.0.0.1:{smtp.port}"\nsender = "a@example.com"'
        )
        (host.workspace / "andon.toml").write_text(settings)
        host.env["ANDON_TEST_PORTS"] += f" {smtp.port}"
        andon("approve", seen["id"], "--as", "Ann", "--password-stdin", typed=[PASSWORD])
        host.chat(ops_lead(), "-p", "ops-lead")
        assert [mail["To"] for mail in smtp.mails] == ["mai@example.org"]
    assert offered(host) == own_tools("ops-lead")


def test_the_gateway_posts_the_morning_briefing_to_the_home_chat_with_no_model(bare_host, andon, leads):
    host, chat = bare_host, bare_host.folder / "chat"
    chat.mkdir()
    host.add_plugin(HERE / "fake_platform", "platforms:\n  fakechat:\n    enabled: true\n")
    host.run(*INSTALL)
    andon("sales", "import", leads)
    stored = json.loads((file := host.home / "cron" / "jobs.json").read_text())
    (job,) = stored["jobs"]
    assert job["schedule"]["expr"] == "0 7 * * *"
    job["next_run_at"] = job["created_at"]  # it is morning
    file.write_text(json.dumps(stored))

    with host.running("hermes", "gateway", "run", FAKECHAT_FOLDER=str(chat), FAKECHAT_HOME_CHANNEL="home") as wait_for:
        wait_for(lambda: (chat / "home.reply").exists() and "briefing" in (chat / "home.reply").read_text())
    posted = (chat / "home.reply").read_text()
    assert ("Priorities" in posted, "Mai Tran" in posted, host.model.turns) == (True, True, [])


def test_installing_again_keeps_the_users_edits_and_takes_the_terminal_back(bare_host):
    host, growth = bare_host, bare_host.home / "profiles" / "growth"
    host.run(*INSTALL)
    assert not host.json(*INSTALL)["changed"]
    (growth / "SOUL.md").write_text("Mine")
    locked = (growth / "config.yaml").read_text().replace("scripted", "another")
    (growth / "config.yaml").write_text(locked.replace("    - terminal\n", ""))
    assert "growth may also use terminal" in host.run("andon", "doctor", "--json", code=1).stdout
    host.run(*INSTALL)
    assert sorted((growth / "config.yaml").read_text().split()) == sorted(locked.split())
    assert (growth / "SOUL.md").read_text() == "Mine"

    host.run("andon", "hermes", "uninstall", "--profiles")
    assert list(host.home.glob("**/plugins/andon")) == []
    assert json.loads((host.home / "cron" / "jobs.json").read_text())["jobs"] == []


def test_somebody_elses_profile_is_left_alone(bare_host, andon):
    (bare_host.home / "profiles" / "growth").mkdir(parents=True)
    assert "hermes profile rename growth" in andon(*INSTALL[1:], code=1)["error"]["message"]
    assert [each.name for each in bare_host.home.glob("p*/*")] == ["growth"]
