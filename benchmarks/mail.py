"""Times drafting, sending and reading mail: python -m benchmarks.mail [MESSAGES]"""

import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from andon import app
from andon.base.operations import Caller
from andon.desks.sales.leads import rows
from andon.desks.sales.leads.importing import import_contacts
from andon.desks.sales.sending import fetching
from andon.desks.sales.sending.drafts import Drafts, Purpose, Recipient
from andon.ledger import decisions, execution, people, proposals
from tests.sales.sending.office import PASSWORD, SENDER, mbox, message
from tests.sales.sending.servers import Smtp

LEADS, SENT = 20_000, 100
TEXT = "Thank you for the drawings. Could you quote 400 brackets in zinc-plated steel for March?\n" * 5


@contextmanager
def timed(label):
    start = time.thread_time()  # which leaves out the server
    yield
    print(f"{label}: {time.thread_time() - start:.2f} CPU s")


def mailbox(count):
    """Five messages for each lead, of which three are the lead's, and quote the one before."""
    for number in range(count):
        lead, id = f"lead{SENT + number // 5 % (LEADS - SENT)}@example.org", f"<{number}@example.org>"
        quoted = "".join(f"> {line}\n" for line in TEXT.splitlines())
        sender, to = (SENDER, lead) if number % 5 % 2 else (lead, SENDER)
        yield message(sender, text=f"{TEXT}\nOn 16 Nov 2026, Sales wrote:\n{quoted}", to=to, Message_ID=id)


def main(count):
    with TemporaryDirectory() as name, closing(Smtp()) as smtp:
        folder = Path(name)
        settings = f'[sales]\nbridge = "hybrid"\n[mail]\nsmtp_url = "smtp://127.0.0.1:{smtp.port}"\nsender = "{SENDER}"'
        (folder / "andon.toml").write_text(settings)
        with app.open_context(folder) as context:
            people.add(context, "Ann", PASSWORD)
            import_contacts(context, [{"name": f"Lead {n}", "email": f"lead{n}@example.org"} for n in range(LEADS)])
            with context.write() as tx:
                leads, make = (
                    [Recipient(each.id, each.name, each.email) for each in rows.where(tx)],
                    Drafts(tx, "growth"),
                )
                with timed(f"Build {LEADS:,} drafts"):
                    drafts = [make.mail(each.lead, each, "Brackets", TEXT, Purpose.OUTREACH) for each in leads]
                ids = [each.proposal.id for each in proposals.propose(tx, drafts[:SENT])]
            ann = context.for_caller(Caller(name="Ann", password=PASSWORD))
            decisions.approve(ann, ids[:1])
            with timed(f"Approve {SENT - 1}, one at a time"):
                for id in ids[1:]:
                    decisions.approve(ann, [id])
            with timed(f"Send {SENT}"):
                execution.execute(context, ids)
            assert len(smtp.raw) == SENT
            (folder / "all.mbox").write_bytes(mbox(*mailbox(count)))
            for label in (f"Read {count:,} messages", "Read them again"):
                with timed(label):
                    fetching.mail(context, folder / "all.mbox")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
