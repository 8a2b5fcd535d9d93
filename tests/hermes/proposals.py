"""Proposals for a person to decide, made with the `andon` fixture."""

from tests.hermes.host import CHECKOUT


def simulated_proposal(andon):
    return _propose(andon, andon("supply", "plan", andon("supply", "seed")["id"]))


def real_proposal(andon, plant=CHECKOUT / "examples" / "orange"):
    return _propose(andon, andon("supply", "open", plant))


def status(andon, id):
    return andon("show", id)["status"]


def approver(andon, id):
    return andon("show", id)["approved_by"]


def _propose(andon, case):
    before = {each["id"] for each in andon("inbox")["items"]}
    andon("supply", "propose", case["id"], "priority", "--expected-revision", case["revision"])
    (id,) = {each["id"] for each in andon("inbox")["items"]} - before
    return id
