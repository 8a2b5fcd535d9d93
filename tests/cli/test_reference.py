from andon import app
from andon.base import operations, views
from andon.faces.cli.command_line import CommandLine
from andon.faces.cli.offered import OPERATIONS
from andon.faces.cli.reference import reference
from andon.ledger.context import Context
from tests.cli import workshop


def test_the_command_reference_is_up_to_date(pytestconfig):
    written = (pytestconfig.rootpath / "docs" / "commands.md").read_text("utf-8")
    assert written == reference(OPERATIONS), "Run `make docs`"


def test_the_reference_gives_usage_inputs_and_fields():
    page = reference(workshop.OPERATIONS)
    assert "    andon settle ID... --happened|--did-not-happen [--as NAME] [--password-stdin]\n" in page
    assert "| `--grade GRADE` | The finish. One of: fine, rough. Default: fine. |" in page
    assert "JSON fields: `names`." in page
    assert "review" not in page


def test_the_example_declaration_in_the_docs_works(pytestconfig, capsys):
    page = (pytestconfig.rootpath / "docs" / "architecture.md").read_text("utf-8")
    names = vars(operations) | vars(views) | {"Context": Context}
    exec(page.split("```python")[1].split("```")[0], names)
    assert CommandLine([names["shelves"]], {}, app.open_context).run(["stores", "shelves", "B", "--count", "2"]) == 0
    assert capsys.readouterr().out.split() == ["Shelf", "-----", "B-1", "B-2"]
