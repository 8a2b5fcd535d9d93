"""What the command line offers: the application's operations, and those that start or set up another face."""

from andon import app
from andon.base.operations import AnyOperation
from andon.faces.doctor import doctor
from andon.faces.hermes import operations as hermes
from andon.faces.mcp import operations as mcp
from andon.faces.minder.operations import connector
from andon.faces.web import operations as web
from andon.faces.worker.operations import worker
from andon.ledger.context import Context

OPERATIONS: tuple[AnyOperation[Context], ...] = (
    *web.OPERATIONS,
    *app.OPERATIONS,
    connector,
    worker,
    *mcp.OPERATIONS,
    *hermes.OPERATIONS,
    doctor,
)
GROUPS = app.GROUPS | hermes.GROUPS
