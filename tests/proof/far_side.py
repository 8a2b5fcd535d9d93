"""The outside world: it refuses, times out, carries a request out late, and is slow to show what it has."""

from collections import Counter

from andon.ledger.connector import Done, Reach, Refused
from tests.ledger.workshop import SAY


class FarSide:
    reach, destination = Reach.FILE, "outbox"

    def __init__(self, scheduler, random, *, unique_keys):
        self.scheduler, self.random, self.unique_keys = scheduler, random, unique_keys
        self.troubled = True
        self.script = []  # how the next sends go, whatever the seed says
        self.effects = Counter()
        self.shown_from = {}  # the turn from which a lookup finds the key
        self.travelling = []  # the turn and key of each request that its sender has given up on
        self.refused = set()
        self.watcher = None

    def send(self, action):
        self.scheduler.step("before a send")
        self.watcher.sending(self.scheduler.current, action.id, action.effect.payload)
        way = self.random.choices(["answer", "refuse", "time out"], [86, 8, 6])[0] if self.troubled else "answer"
        way = self.script.pop(0) if self.script else way
        if way == "refuse":
            self.refused.add(action.id)
            answer = Refused(SAY(text="No."))
        elif way == "time out":
            self.travelling.append((self.scheduler.turn + self.random.randrange(300), action.id))
            raise TimeoutError
        else:
            self._carry_out(action.id)
            answer = Done(f"ref-{action.id}")
        self.scheduler.step("after a send")
        return answer

    def look_up(self, action):
        self.scheduler.step("before a lookup")
        if self.shows(action.id):
            answer = Done(f"ref-{action.id}")
        else:
            answer = Refused(SAY(text="No.")) if action.id in self.refused and not self.may_have(action.id) else None
        self.scheduler.step("after a lookup")
        return answer

    def shows(self, key):
        return key in self.effects and (self.shown_from[key] <= self.scheduler.turn or not self.troubled)

    def awaits(self, key):
        """It is on its way, or a process that is still alive is about to send it."""
        claimed = any(key in process.claims for process in self.scheduler.running.values())
        return claimed or any(key == each for _, each in self.travelling)

    def may_have(self, key):
        return key in self.effects or self.awaits(key)

    def catch_up(self):
        for turn, key in list(self.travelling):
            if turn <= self.scheduler.turn or not self.troubled:
                self.travelling.remove((turn, key))
                self._carry_out(key)

    def _carry_out(self, key):
        if not (self.unique_keys and key in self.effects):
            self.effects[key] += 1
            self.shown_from[key] = self.scheduler.turn + self.random.choice([0, 0, 0, 200])
            self.watcher.happened(key)
