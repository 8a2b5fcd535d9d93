import io
import json

import pytest

from andon.base.errors import ConflictError, ForbiddenError
from andon.base.money import Money
from andon.faces.cli import run
from andon.ledger import decisions, limits, people, sessions, tokens
from andon.ledger.roles import Role
from tests.ledger.workshop import PASSWORD


def euros(major):
    return Money(major * 100, "EUR")


@pytest.fixture
def team(shop):
    """Ann is the admin, and Bob and Cat approve."""
    people.add(shop.context, "Ann", PASSWORD)
    for name in ("Bob", "Cat"):
        people.add(shop.signed_in("Ann"), name, PASSWORD)
    return [shop.signed_in(name) for name in ("Ann", "Bob", "Cat")]


def holder(shop, secret):
    with shop.context.read() as tx:
        person = sessions.holder(tx, secret)
    return person and person.name


def code_of(action, *arguments):
    with pytest.raises(ForbiddenError) as refused:
        action(*arguments)
    return refused.value.code


def test_a_person_approves_up_to_their_limit_in_its_currency(shop, team):
    ann, bob, _ = team
    limits.set_limit(ann, "bob", euros(100))
    within, above = shop.propose("a", cost=euros(100)), shop.propose("b", cost=Money(10_001, "EUR"))
    assert code_of(decisions.approve, bob, [within, above]) == "over_limit"
    assert code_of(decisions.approve, bob, [shop.propose("c", cost=Money(1, "USD"))]) == "over_limit"
    assert code_of(limits.set_limit, bob, "bob", None) == "role_required"
    assert shop.get(within).status == "pending"
    assert decisions.approve(bob, [within])[0].status == decisions.approve(ann, [above])[0].status == "approved"


def test_above_the_amount_two_different_people_approve(shop, team):
    ann, bob, _ = team
    limits.set_threshold(ann, euros(100))
    id = shop.propose("a", cost=euros(101))
    assert decisions.approve(bob, [shop.propose("b", cost=euros(100))])[0].status == "approved"
    for _again in range(2):
        assert decisions.approve(bob, [id])[0].status == "pending"
    assert shop.steps(id) == []
    (approved,) = decisions.approve(ann, [id])
    assert (approved.status, approved.first_approved_by, approved.approved_by) == (
        "approved",
        bob.person_id,
        ann.person_id,
    )


def test_a_first_approval_lapses_with_its_givers_right_or_with_an_edit(shop, team):
    ann, bob, cat = team
    limits.set_threshold(ann, euros(1))
    kept, edited = shop.propose("a"), shop.propose("b")
    decisions.approve(bob, [kept, edited])
    new = decisions.edit(cat, edited, {"to": "eve@example.com"})
    assert decisions.approve(cat, [new.id])[0].status == "pending"
    people.set_role(ann, "bob", Role.VIEWER)
    assert decisions.approve(cat, [kept])[0].status == "pending"
    assert decisions.approve(ann, [kept])[0].status == "approved"


def test_signing_an_unnamed_approval_obeys_the_limits_too(shop):
    id = shop.approved(cost=euros(500))
    people.add(shop.context, "Ann", PASSWORD)
    ann = shop.signed_in("Ann")
    with pytest.raises(ConflictError, match="two people"):
        limits.set_threshold(ann, euros(100))
    people.add(ann, "Bob", PASSWORD)
    limits.set_threshold(ann, euros(100))
    limits.set_limit(ann, "Bob", euros(100))
    assert decisions.approve(ann, [id])[0].approved_by == "unnamed"
    assert code_of(decisions.approve, shop.signed_in("Bob"), [id]) == "over_limit"


def test_a_session_ends_with_time_a_new_password_or_removal(shop, team, clock):
    secrets = {name: sessions.sign_in(shop.context, name, PASSWORD, "here") for name in ("ann", "bob", "cat")}
    assert [holder(shop, each) for each in secrets.values()] == ["Ann", "Bob", "Cat"]
    people.set_password(team[0], "bob", "another password")
    people.remove(team[0], "cat")
    assert [holder(shop, each) for each in secrets.values()] == ["Ann", None, None]
    clock.advance(hours=12)
    assert holder(shop, secrets["ann"]) is None


def test_five_wrong_passwords_stop_that_name_from_that_address_for_a_while(shop, team, clock):
    for name in ("ann", "nobody"):
        codes = [code_of(sessions.sign_in, shop.context, name, "a guess", "there") for _ in range(6)]
        assert codes == ["bad_credentials"] * 5 + ["throttled"]
    assert code_of(sessions.sign_in, shop.context, " ANN", PASSWORD, "there") == "throttled"
    assert holder(shop, sessions.sign_in(shop.context, "ann", PASSWORD, "here")) == "Ann"
    clock.advance(minutes=15)
    assert holder(shop, sessions.sign_in(shop.context, "ann", PASSWORD, "there")) == "Ann"


def test_guesses_that_are_spread_out_are_stopped_too(shop, team, monkeypatch):
    monkeypatch.setattr(sessions, "TRIES_FOR_A_NAME", 3)
    monkeypatch.setattr(sessions, "TRIES_FROM_AN_ADDRESS", 3)
    assert [code_of(sessions.sign_in, shop.context, "ann", "guess", each) for each in "abcd"][-1] == "throttled"
    assert [code_of(sessions.sign_in, shop.context, each, "guess", "e") for each in "abcd"][-1] == "throttled"


def test_the_ledger_itself_refuses_a_tokens_decision_and_a_token_ends_with_its_issuer(shop, team):
    ann, bob, _ = team
    issued = tokens.issue(ann, "bot", read_only=False)
    program = shop.signed_in("Ann")
    program.token_id = issued.id
    assert code_of(decisions.approve, program, [shop.propose()]) == "person_required"
    people.set_role(ann, "bob", Role.ADMIN)
    people.remove(bob, "ann")
    with shop.context.read() as tx:
        assert tokens.find(tx, issued.token) is None


def test_the_terminal_obeys_the_limits_and_recovers_a_sole_admin(capsys, monkeypatch):
    def andon(command, *secrets):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in secrets)))
        run([*command.split(), *["--password-stdin"] * bool(secrets), "--json"])
        result = json.loads(capsys.readouterr().out)
        return result["error"]["code"] if "error" in result else result

    code = andon("people add ann", "soon forgotten")["recovery_code"]
    assert andon("people recover ann", "a guess", PASSWORD) == "bad_recovery_code"
    assert andon("people recover ann", code.upper().replace("-", " "), PASSWORD)["recovery_code"] != code
    assert andon("people recover ann", code, PASSWORD) == "bad_recovery_code"
    assert andon("people add bob --as ann", PASSWORD, PASSWORD)["recovery_code"] is None
    assert andon("people limit bob 100 --as ann", PASSWORD) == "bad_input"
    assert andon("people limit bob 100 sgd --as ann", PASSWORD)["limit_minor"] == 10_000
    andon("people second-approver 200 SGD --as ann", PASSWORD)
    case = andon(f"supply plan {andon('supply seed')['id']}")
    select = f"supply select {case['id']} economy --expected-revision {case['revision']} --as "
    assert andon(select + "bob", PASSWORD) == "over_limit"
    assert andon(select + "ann", PASSWORD)["state"] == "READY"
    andon("people limit bob --none --as ann", PASSWORD)
    assert andon(select + "bob", PASSWORD)["state"] == "EXECUTING"
