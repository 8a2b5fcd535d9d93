"""The README and the manual stay true: their links lead somewhere, and their examples work."""

import io
import json
import re
import shlex
import shutil
import tomllib
from functools import cache
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from andon import app
from andon.base.matching.models import MatchingSettings
from andon.connectors import chat_completions, notices
from andon.connectors.composio.client import ComposioSettings
from andon.connectors.erp.settings import erp_settings
from andon.connectors.mail.settings import mail_settings
from andon.connectors.order_files import _Settings as OrderFileSettings
from andon.desks.fleet.feeds.declared import declared
from andon.desks.fleet.loop.terms import FleetSettings
from andon.desks.sales.settings import SalesSettings
from andon.desks.scout.places import policy_file
from andon.desks.scout.policy import read_policy
from andon.desks.supply.chain.stops import _Settings as SupplySettings
from andon.faces.cli import run
from andon.faces.cli.commands import command_tree, own_parameters
from andon.faces.cli.offered import GROUPS, OPERATIONS
from andon.faces.tools.folders import ToolSettings
from andon.ledger.address import WebSettings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
WRITTEN = [page for page in PAGES if page.name != "commands.md"]
COMMANDS = command_tree(OPERATIONS, GROUPS)

# They run until interrupted, or need something from outside the page. The tests of their own parts run them.
ONLY_PARSED = {
    *("demo", "serve", "worker", "mcp", "fleet simulate", "fleet connector"),
    *("doctor", "hermes install", "people recover"),
}
PLACEHOLDER_OR_ADDRESS = re.compile(r"(?!USD)[A-Z_]{2,}|\$.*|.*://.*")

SHAPES = {
    "composio": ComposioSettings,
    "fleet": FleetSettings,
    "matching": MatchingSettings,
    "order_files": OrderFileSettings,
    "sales": SalesSettings,
    "supply": SupplySettings,
    "tools": ToolSettings,
    "web": WebSettings,
}
# These check more than a shape, and connect to nothing.
READERS = {
    "erp": lambda context: erp_settings(context.settings),
    "feeds": declared,
    "mail": lambda context: mail_settings(context.settings),
    "model": lambda context: chat_completions.from_settings(context.settings),
    "notices": notices.channels,
}


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def spans(page, *kinds):
    return [child for token in tokens(page) for child in token.children or () if child.type in kinds]


def blocks(page, *languages):
    return [each.content for each in tokens(page) if each.type in ("fence", "code_block") and each.info in languages]


def anchors(page):
    every = tokens(page)
    headings = [every[index + 1].content for index, token in enumerate(every) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for span in spans(page, "link_open", "image"):
        path, _, anchor = (span.attrGet("href") or span.attrGet("src")).partition("#")
        if "://" not in path:
            yield (page.parent / path).resolve() if path else page, anchor


def examples(page):
    """Each block, with the words of its `andon` commands, which may follow variables or a path."""
    for block in blocks(page, "", "sh"):
        typed = re.findall(r"^(?:[A-Z_]+=.* |sudo .*/bin/)?andon (.*)$", block.replace("\\\n", ""), re.MULTILINE)
        yield block, [shlex.split(line, comments=True) for line in typed]


def parsed(words):
    return COMMANDS.main(list(words), "andon", standalone_mode=False)


@each_of(PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [f"{file.name}#{anchor}" for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    assert set((ROOT / "docs").rglob("*.md")) - {file for file, _ in links(index)} == {index}


def test_the_pages_that_the_code_names_exist():
    files = [file for folder in ("src", "plugin", "benchmarks") for file in (ROOT / folder).rglob("*")]
    texts = [file.read_text("utf-8") for file in files if file.suffix in (".py", ".toml", ".html", ".md", ".yaml")]
    named = {name for text in texts for name in re.findall(r"\bdocs/[\w/-]+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


@each_of(WRITTEN)
def test_the_scripts_and_make_targets_that_a_page_names_exist(page):
    text, makefile = page.read_text("utf-8"), (ROOT / "Makefile").read_text()
    scripts = re.findall(r"-m\s+benchmarks\.([a-z_]+)", text)
    assert [name for name in scripts if not (ROOT / "benchmarks" / f"{name}.py").exists()] == []
    assert [name for name in re.findall(r"`make ([a-z-]+)", text) if f"\n{name}:" not in makefile] == []


@each_of(WRITTEN)
def test_commands_and_options_in_sentences_exist(page):
    for span in spans(page, "code_inline"):
        program, *words = span.content.split()
        if program != "andon" or words[:1] == ["stores"]:  # the architecture's made-up desk
            continue
        command = COMMANDS
        for word in words:
            if isinstance(command, click.Group) and re.fullmatch(r"[a-z][a-z-]*", word):
                assert word in command.commands, span.content
                command = command.commands[word]
        own = [] if isinstance(command, click.Group) else own_parameters(command.operation)
        known = {"--help", *(flag for each in (*COMMANDS.params, *own) for flag in each.opts + each.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", span.content)) <= known, span.content


class Reader:
    """Types a page's commands, with the ids and passwords that its reader would have."""

    def __init__(self, monkeypatch, capsys):
        self.monkeypatch, self.capsys, self.known, self.enrolled = monkeypatch, capsys, {}, False

    def type(self, *words):
        request = parsed(words)
        needs_password = bool(request.name) or any(each.input.secret for each in request.operation.parameters)
        if request.name and not self.enrolled:
            self.type("people", "add", request.name)
        self.enrolled |= request.operation.name == "people add"
        self.monkeypatch.setattr("sys.stdin", io.StringIO("a long password\n" * 2))
        code = run([*words, *["--password-stdin"] * needs_password])
        printed, refusal = self.capsys.readouterr()
        assert code == 0, f"andon {shlex.join(words)}\n{refusal}"
        return printed

    def fill_in(self, words):
        for placeholder, listing, field in (("ID", ["inbox"], "items"), ("CASE", ["supply", "list"], "cases")):
            if placeholder in words and (found := json.loads(self.type(*listing, "--json"))[field]):
                self.known[placeholder] = found[0]["id"]
        return [self.known.get(word, word) for word in words]


@each_of([page for page in WRITTEN if any(commands for _, commands in examples(page))])
def test_examples_parse_and_each_block_runs_as_far_as_it_can(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    reader = Reader(monkeypatch, capsys)
    reader.type("inbox")  # makes the workspace
    for block, commands in examples(page):
        for words, name in [(words, parsed(words).operation.name) for words in commands]:
            filled = reader.fill_in(words)
            if name in ONLY_PARSED or "sudo" in block or any(map(PLACEHOLDER_OR_ADDRESS.fullmatch, filled)):
                break
            assert reader.type(*filled)


def test_every_section_of_the_settings_has_an_example():
    shown = {name for page in WRITTEN for block in blocks(page, "toml") for name in tomllib.loads(block)}
    assert set(app.SECTIONS) == {*SHAPES, *READERS} <= shown


# The layout's example is run by the tests of layouts.
@each_of([page for page in WRITTEN if blocks(page, "toml") and page.name not in ("erp-exports.md", "scout.md")])
def test_examples_of_settings_are_accepted(page, data_dir):
    data_dir.mkdir(exist_ok=True)
    for block in blocks(page, "toml"):
        (data_dir / "andon.toml").write_text(block, "utf-8")
        with app.open_context() as context:
            for name in tomllib.loads(block):
                assert READERS[name](context) if name in READERS else context.settings.section(name, SHAPES[name])


def test_the_example_of_a_policy_turns_scout_on(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    policy_file().parent.mkdir(parents=True)
    policy_file().write_text(*blocks(ROOT / "docs" / "scout.md", "toml"))
    reading = read_policy()
    assert (reading.standing, reading.unknown) == ("on", ())
