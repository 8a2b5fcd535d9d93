import json

import pytest

from andon import app
from andon.base.operations import Caller, Face
from andon.faces import tools
from tests.supply.cases.conftest import andon

__all__ = ["agent", "andon"]


class Agent:
    """Calls tools in this process. The `andon` fixture is the person beside it."""

    face, model = Face.MCP, None

    def __call__(self, name, **arguments):
        reply = self.reply(name, arguments)
        assert not reply.refused, reply.text
        return json.loads(reply.text)

    def refusal(self, name, **arguments):
        reply = self.reply(name, arguments)
        assert reply.refused, reply.text
        error = json.loads(reply.text)["error"]
        assert error["next"]
        return error

    def reply(self, name, arguments):
        with app.open_context(None, Caller(self.face, model=self.model)) as context:
            reply = tools.call(context, name, arguments)
        assert len(reply.text.encode()) < 8000
        return reply

    def propose(self, option="economy"):
        """A new reference case, and the reply to choosing that option."""
        case = self("ops_plan", case_id=self("ops_seed_demo")["id"])
        return case, self("ops_select_plan", case_id=case["id"], plan_id=option, expected_revision=case["revision"])


@pytest.fixture
def agent(andon):
    return Agent()
