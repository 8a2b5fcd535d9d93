"""Scoring a file of leads and ranking a file of conversations. Neither stores anything."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation

if TYPE_CHECKING:
    from andon.desks.sales.operations import scoring_views as views
    from andon.desks.sales.operations.scoring_views import Reviewed, Scored
    from andon.ledger.context import Context
else:
    views = Deferred("andon.desks.sales.operations.scoring_views")


@operation("sales score", Access.READ, view=views.scored)
def score(
    context: "Context",
    file: Annotated[Path, Input("A sheet of leads, decided and open.")],
    *,
    label: Annotated[str, Input("The column that says won or lost.", "COLUMN")],
    won: Annotated[tuple[str, ...], Input("A label of your own that means won.", "LABEL")] = (),
    lost: Annotated[tuple[str, ...], Input("A label of your own that means lost.", "LABEL")] = (),
    keep: Annotated[tuple[str, ...], Input("Trust that this column is known before the outcome.", "COLUMN")] = (),
    ignore: Annotated[tuple[str, ...], Input("Do not learn from this column.", "COLUMN")] = (),
    out: Annotated[Path | None, Input("Write the scores to this .csv or .xlsx file.", "FILE", writes=True)] = None,
) -> "Scored":
    """Score open leads by learning from won and lost ones.

    Columns that give the outcome away are left out and named. With too little history, or one that predicts no
    better than chance, the scores are points from plain rules. Nothing is stored.
    """
    from andon.desks.sales.leads.labelled import read_labelled
    from andon.desks.sales.operations import scoring_views
    from andon.desks.sales.scoring.leads import score_leads

    progress = context.caller.progress
    leads = read_labelled(file, label, won, lost, progress)
    columns = leads.columns.drop(leads.headers(ignore))
    scores = score_leads(columns, leads.won, keep=leads.headers(keep), for_rules=leads.standard, progress=progress)
    return scoring_views.report(leads, scores, file, out)


@operation("sales review", Access.READ, view=views.reviewed)
def review(context: "Context", file: Annotated[Path, Input("A sheet with a row for each message.")]) -> "Reviewed":
    """Rank conversations by how soon they need a person.

    Each comes with its reasons. Nothing is stored.
    """
    from andon.desks.sales.conversations.reading import read_turns
    from andon.desks.sales.operations.scoring_views import Reviewed
    from andon.desks.sales.review.ranking import review_conversations
    from andon.desks.sales.settings import sales_settings

    turns = read_turns(file, sales_settings(context.settings))
    reviews = review_conversations(turns.frame)
    return Reviewed(sum(each.flagged for each in reviews), reviews, turns.faults, turns.notes)


OPERATIONS = (score, review)
