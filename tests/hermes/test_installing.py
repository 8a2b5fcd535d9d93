"""`andon hermes install`, `uninstall` and `doctor`. Most need only an environment that says it holds Hermes."""

import re
import shutil
import sqlite3
import subprocess
import venv
from contextlib import closing
from importlib import metadata

import pytest
from ruamel.yaml import YAML

from andon.faces.cli import run
from tests.hermes.host import CHECKOUT, PASSWORD
from tests.hermes.terminal import at_a_terminal

CONFIGS = {
    "as Hermes writes it": "model:\n  default: x\n  base_url: null\ncli:\n- one\nplugins:\n  enabled:\n  - other\n",
    "by hand": '# Mine\nplugins:\n  enabled:\n    - other  # keep\nkey: "${SECRET}"\nmode: off\nname: Thư\n# End\n',
    "on one line": "plugins: {enabled: [other]}\nagent: {max_turns: 9}\n",
    "from Windows": "model:\r\n  default: x\r\nplugins:\r\n  enabled:\r\n    - other\r\n",
    "indented by four": "model:\n    default: x\nplugins:\n    enabled:\n        - other\n",
    "with no plugins": "model:\n  default: x\n",
}

pytestmark = pytest.mark.sqlite


def add_distribution(environment, name, version, entry_points=""):
    (packages,) = environment.glob("lib/*/site-packages")
    (info := packages / f"{name}-{version}.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    (info / "entry_points.txt").write_text(entry_points)


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """Another Python environment, whose `hermes` is on PATH by a link, as pipx leaves it."""
    folder = tmp_path / "hermes environment"
    venv.create(folder, symlinks=True)
    add_distribution(folder, "hermes_agent", "0.19.0")
    (folder / "bin" / "hermes").touch(0o755)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "hermes").symlink_to(folder / "bin" / "hermes")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return folder


@pytest.fixture
def home(environment, tmp_path):
    add_distribution(environment, "andon", metadata.version("andon"), "[hermes_agent.plugins]\nandon = andon\n")
    (tmp_path / "hermes").mkdir()
    return tmp_path / "hermes"


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def settings(home):
    return YAML(typ="safe").load(home / "config.yaml")


def findings(report, name):
    return [(each["status"], each["detail"]) for each in report["checks"] if each["name"] == name]


@pytest.mark.parametrize("config", CONFIGS.values(), ids=CONFIGS)
def test_installing_adds_only_our_folder_and_entry_and_uninstalling_takes_them_back(home, andon, config):
    (home / "config.yaml").write_bytes(config.encode())
    (home / "config.yaml").chmod(0o640)
    (home / "plugins" / "other").mkdir(parents=True)
    (home / "plugins" / "other" / "plugin.yaml").write_text("name: other")
    before = files(home)

    assert andon("hermes", "install")["changed"]
    after = files(home)
    assert {name for name in after if not name.startswith("plugins/andon/")} == set(before)
    assert "plugins/andon/dashboard/manifest.json" in after
    assert settings(home)["plugins"]["enabled"][-1] == "andon"
    assert (home / "config.yaml").stat().st_mode & 0o777 == 0o640
    assert not andon("hermes", "install")["changed"]
    assert files(home) == after

    assert andon("hermes", "uninstall")["changed"]
    assert files(home) == before
    assert not andon("hermes", "uninstall")["changed"]


@pytest.mark.parametrize("config", [None, "", "# Nothing yet", "plugins:\n", "plugins:\n  disabled: [andon]\n"])
def test_installing_enables_the_plugin_whatever_the_config_lacks(home, andon, config):
    if config is not None:
        (home / "config.yaml").write_text(config)
    andon("hermes", "install")
    assert settings(home) == {"plugins": {"enabled": ["andon"]}}
    assert ("Nothing yet" in (home / "config.yaml").read_text()) == (config == "# Nothing yet")


@pytest.mark.parametrize("config", [b"key: [sk-secret", b"- a list", b"plugins: 3", b"plugins: {enabled: x}", b"\xff"])
def test_a_config_that_cannot_be_read_is_left_alone(home, andon, config):
    (home / "config.yaml").write_bytes(config)
    error = andon("hermes", "install", code=1)["error"]
    assert (error["code"], files(home)) == ("bad_hermes_config", {"config.yaml": config})
    assert "secret" not in error["message"]


def test_another_plugin_with_our_name_is_neither_overwritten_nor_removed(home, andon):
    (home / "plugins" / "andon").mkdir(parents=True)
    (home / "plugins" / "andon" / "__init__.py").write_text("theirs = 1")
    for verb in ("install", "uninstall"):
        assert "another plugin" in andon("hermes", verb, code=1)["error"]["message"]
    assert files(home) == {"plugins/andon/__init__.py": b"theirs = 1"}


def test_installing_says_how_to_get_andon_into_hermess_environment(environment, andon, tmp_path):
    error = andon("hermes", "install", code=1)["error"]
    assert error["code"] == "not_in_hermes_environment"
    assert f"'{environment}/bin/python' -m pip install " in error["message"]
    (tmp_path / "bin" / "hermes").unlink()
    assert andon("hermes", "install", code=1)["error"]["code"] == "hermes_not_found"
    assert not (tmp_path / "hermes").exists()


def test_a_plugin_with_the_same_tool_names_is_warned_of(home, andon):
    (home / "config.yaml").write_text("plugins:\n  enabled: [agentic-operations, renamed, harmless]\n")
    for name, tool in (("renamed", "hbo_list_actions"), ("harmless", "weather")):
        (home / "plugins" / name).mkdir(parents=True)
        (home / "plugins" / name / "plugin.yaml").write_text(f"provides_tools: [{tool}]")
    andon("hermes", "install")
    warnings = andon.warnings.splitlines()
    assert [each.split()[-1] for each in warnings] == ["agentic-operations", "renamed"]
    andon("people", "add", "Ann", "--password-stdin", typed=[PASSWORD])
    assert findings(andon("doctor"), "hermes")[1:] == [("warning", each) for each in warnings]


def test_the_usual_hermes_shares_the_users_own_workspace(home, andon, monkeypatch):
    monkeypatch.delenv("HERMES_HOME")
    andon("supply", "seed")
    installed = andon("hermes", "install")
    assert installed["plugin"] == str(home.parent / ".hermes" / "plugins" / "andon")
    assert andon("supply", "list", "--data-dir", installed["workspace"])["total"] == 1


def test_a_chosen_workspace_is_kept_for_every_profile_until_the_last_is_uninstalled(home, andon):
    chosen, profile = home.parent / "chosen", home / "profiles" / "buyer"
    profile.mkdir(parents=True)
    andon("hermes", "install", "--data-dir", chosen)
    (home / "active_profile").write_text("buyer\n")
    installed = andon("hermes", "install")
    assert (installed["plugin"], installed["workspace"]) == (str(profile / "plugins" / "andon"), str(chosen))
    andon("supply", "seed")
    andon("hermes", "uninstall")
    assert andon("supply", "list")["total"] == 1
    (home / "active_profile").unlink()
    assert andon("hermes", "uninstall")["workspace"] == str(chosen)
    assert (settings(home), andon("supply", "list", "--data-dir", chosen)["total"]) == ({}, 1)


def test_doctor_fails_until_a_person_is_enrolled_and_creates_nothing(home, andon):
    andon("hermes", "install")
    before = files(home)
    report = andon("doctor", code=1)
    assert report["error"]["message"].startswith("These checks failed: people.")
    assert [findings(report, name)[0][0] for name in ("people", "hermes")] == ["failed", "ok"]
    assert files(home) == before
    andon("people", "add", "Ann", "--password-stdin", typed=[PASSWORD])
    assert {each["status"] for each in andon("doctor")["checks"]} <= {"ok", "skipped"}

    (home / "plugins" / "andon" / "dashboard" / "index.js").write_text("// an older release's")
    assert "out of date" in findings(andon("doctor"), "hermes")[0][1]
    assert andon("hermes", "install")["changed"]
    assert findings(andon("doctor"), "hermes")[0][0] == "ok"


def test_a_failed_doctor_still_prints_every_check(capsys):
    assert run(["doctor"]) == 1
    printed, refusal = capsys.readouterr()
    assert "data folder ok" in " ".join(printed.split())
    assert "andon people add NAME" in refusal


def test_doctor_warns_of_a_section_that_nothing_reads(data_dir, capsys):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.toml").write_text("[mial]\n[sales]\n")
    run(["doctor", "--data-dir", str(data_dir)])
    assert re.findall(r"Nothing reads (\S+)", capsys.readouterr().out) == ["[mial]"]


def test_doctor_names_what_is_broken(environment, andon, tmp_path):
    def failed(folder):
        return andon("doctor", "--data-dir", folder, code=1)["error"]["message"].splitlines()[0]

    folder = tmp_path / "data"
    andon("people", "add", "Ann", "--password-stdin", "--data-dir", folder, typed=[PASSWORD])
    assert findings(andon("doctor", "--data-dir", folder), "hermes")[0][0] == "skipped"
    with closing(sqlite3.connect(folder / "andon.db")) as db, db:
        for (trigger,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        db.execute("UPDATE audit_entries SET actor = 'someone else'")
    assert failed(folder) == "These checks failed: audit trail."
    (folder / "andon.db").write_text("not a database" * 100)
    assert "database" in failed(folder)
    assert "data folder" in failed(folder / "andon.db" / "inside")
    shutil.copytree(CHECKOUT / "plugin", tmp_path / "hermes" / "plugins" / "andon")
    assert "hermes" in failed(folder)


def test_at_a_terminal_installing_offers_to_enrol_the_first_person(bare_host, andon):
    with at_a_terminal(bare_host, "andon", "hermes", "install") as terminal:
        terminal.answer("Enrol one now?", "")
        for password in ("short", PASSWORD):
            terminal.answer("Name:", "Ann")
            terminal.answer("Password:", password)
            terminal.answer("confirmation:", password)
        terminal.expect("Restart Hermes")
        assert "Recovery code" in terminal.screen()
    assert [each["name"] for each in andon("people", "list")["items"]] == ["Ann"]
    assert findings(bare_host.json("andon", "doctor"), "hermes")[0][1].startswith("Hermes 0.19.0 has Andon enabled")


def test_hermes_installs_the_repositorys_folder_itself(bare_host, tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(CHECKOUT / "plugin", repository / "plugin")
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m plugin"):
        subprocess.run(["git", *command.split()], cwd=repository, check=True, capture_output=True)
    bare_host.run("hermes", "plugins", "install", f"file://{repository}#plugin", "--enable")
    assert bare_host.json("hermes", "ops", "list")["cases"] == []
    assert not bare_host.json("andon", "hermes", "install")["changed"]


def test_profiles_and_the_andon_command_share_a_workspace_and_other_roots_do_not(host, andon):
    profile, other = host.make_home(host.home / "profiles" / "buyer"), host.make_home(host.folder / "other")
    for home in (profile, other):
        host.run("andon", "hermes", "install", HERMES_HOME=str(home))
    seeded = host.json("hermes", "-p", "buyer", "ops", "seed")["id"]
    assert host.json("hermes", "andon", "supply", "case", seeded)["id"] == seeded
    assert andon("supply", "case", seeded)["id"] == seeded
    unknown = host.json("hermes", "ops", "case", seeded, code=1, HERMES_HOME=str(other))
    assert unknown["error"]["code"] == "not_found"


def test_hermes_passes_every_word_to_our_command_line(host):
    assert "Find the orders that will be late" in host.run("hermes", "ops", "--help").stdout
    assert '"orders_late": 1' in host.run("hermes", "ops", "--json", "check", CHECKOUT / "examples" / "orange").stdout
    assert "No such command" in host.run("hermes", "andon", "nonsense", code=2).stderr
