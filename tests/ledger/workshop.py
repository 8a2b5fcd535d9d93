"""A small desk and a far side for the ledger's tests. The far side is a file, so that processes can share it."""

import json
from dataclasses import replace

from andon.base.errors import Fault, InputError
from andon.base.messages import Phrase
from andon.base.money import Money
from andon.base.operations import Caller
from andon.ledger import actions, decisions, policy, proposals
from andon.ledger.connector import Done, Reach, Refused
from andon.ledger.context import Context, system_clock
from andon.ledger.desk import Desk
from andon.ledger.kind import Kind
from andon.ledger.records import Draft, Effect, Quantity, Sighting

SAY = Phrase("test.workshop.say", "{text}")
PASSWORD = "correct horse"


class Post:
    """`script` says how each coming send goes; after that, sends succeed."""

    def __init__(self, file):
        self.file = file
        self.reach, self.destination, self.unique_keys = Reach.FILE, "outbox", False
        self.script = []
        self.lookups_lag = False

    def sent(self):
        return [json.loads(line) for line in self.file.read_text().splitlines()] if self.file.exists() else []

    def sent_keys(self):
        return [each["key"] for each in self.sent()]

    def deliver(self, action):
        if not (self.unique_keys and action.id in self.sent_keys()):
            with self.file.open("a") as file:
                file.write(json.dumps({"key": action.id, **action.effect.payload}) + "\n")
        return Done(f"ref-{action.id}")

    def send(self, action):
        return self.script.pop(0)(self, action) if self.script else self.deliver(action)

    def look_up(self, action):
        return Done(f"ref-{action.id}") if action.id in self.sent_keys() and not self.lookups_lag else None


def refuses(post, action):
    return Refused(SAY(text="The mailbox is full."))


def times_out_before(post, action):
    raise TimeoutError("smtp://user:secret@mail")


def times_out_after(post, action):
    post.deliver(action)
    raise TimeoutError


def dies_before(post, action):
    raise SystemExit


def dies_after(post, action):
    post.deliver(action)
    raise SystemExit


class Letter(Kind):
    name = "letter"

    def __init__(self):
        self.stale, self.opted_out, self.spans = set(), set(), {}
        self.heard = []

    def why_stale(self, tx, proposal):
        return SAY(text="The facts have changed.") if proposal.key in self.stale else None

    def why_stop(self, tx, proposal, action):
        return SAY(text="They opted out.") if action.effect.payload["to"] in self.opted_out else None

    def reserves(self, tx, proposal):
        stamps = proposal.payload.get("stamps")
        return [*([Quantity("stamps", stamps, 10)] if stamps else []), *self.spans.get(proposal.key, ())]

    def edit(self, tx, proposal, changes):
        if "@" not in changes["to"]:
            raise InputError([Fault("is not an address", value=changes["to"])])
        return letter(proposal.key, [changes["to"]])

    def changed(self, tx, proposal):
        self.heard.append(proposal.status)


def letter(key="a", to=("ann@example.com",), *, stamps=None, **fields):
    effects = [
        Effect(connector="post", destination="outbox", title=SAY(text=f"Write to {a}"), payload={"to": a}) for a in to
    ]
    draft = Draft(
        desk="workshop",
        kind="letter",
        key=key,
        title=SAY(text=f"Letter to {', '.join(to)}"),
        effects=effects,
        payload={"stamps": stamps} if stamps else {},
        cost=Money(150, "EUR"),
    )
    return replace(draft, **fields)


def sighting(key="a", text="Ann is waiting", **fields):
    return Sighting(desk="workshop", kind="waiting", key=key, title=SAY(text=text), **fields)


class Workshop:
    def __init__(self, data_dir, clock=system_clock, **desk):
        self.post, self.kind = Post(data_dir.parent / "sent.jsonl"), Letter()
        self.desk = Desk(name="workshop", kinds=lambda: [self.kind, policy.Correction()], has_policy=True, **desk)
        self.context = Context(data_dir, desks=[self.desk], connectors={"post": lambda *_: self.post}, clock=clock)

    def signed_in(self, name, password=PASSWORD):
        return self.context.for_caller(Caller(name=name, password=password))

    def offer(self, draft):
        with self.context.write() as tx:
            return proposals.propose(tx, [draft])[0]

    def propose(self, *args, **fields):
        return self.offer(letter(*args, **fields)).proposal.id

    def approved(self, *args, **fields):
        return decisions.approve(self.context, [self.propose(*args, **fields)])[0].id

    def get(self, id):
        with self.context.read() as tx:
            return proposals.get(tx, id)

    def steps(self, id):
        with self.context.read() as tx:
            return [action.status for action in actions.of(tx, proposals.get(tx, id))]
