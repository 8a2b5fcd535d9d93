import random
from datetime import timedelta

from andon.base.listing import Listing
from andon.base.money import Money
from andon.ledger import browsing, decisions, people
from andon.ledger.records import Risk
from tests.ledger.workshop import PASSWORD


def every_page(fetch, **asked):
    first = fetch(Listing(size=7, **asked))
    return [row for page in range(-(-first.total // 7)) for row in fetch(Listing(page=page + 1, size=7, **asked)).rows]


def test_the_views_hold_each_proposal_once_and_the_open_ones_by_urgency(shop, clock):
    draw = random.Random(5)
    ids = [shop.propose(str(n), risk=draw.choice(list(Risk)), cost=Money(draw.randrange(9), "EUR")) for n in range(30)]
    decisions.approve(shop.context, ids[:9])
    decisions.reject(shop.context, ids[9:13], "No")
    decisions.snooze(shop.context, ids[13:16], clock() + timedelta(hours=1))
    with shop.context.read() as tx:
        waiting, snoozed, done = (
            every_page(lambda listing, view=view: browsing.proposal_page(tx, view, listing))
            for view in ("open", "snoozed", "done")
        )
        assert browsing.proposal_page(tx, "open", Listing(page=99, size=7)).listing.page == 4
        assert browsing.waiting(tx, 100) == len(waiting) == 23
    assert sorted(each.id for each in (*waiting, *snoozed, *done)) == sorted(ids)
    ranks = [(each.status == "approved", list(Risk).index(each.risk), each.cost.minor) for each in waiting]
    assert ranks == sorted(ranks, reverse=True)


def test_a_search_finds_a_titles_values_and_takes_wildcards_as_text(shop):
    ids = [shop.propose(name, [name]) for name in ("Đức", "100%_sure", 'say "hi"')]
    with shop.context.read() as tx:

        def found(text):
            return [each.id for each in browsing.proposal_page(tx, "open", Listing(text)).rows]

        assert [found(text) for text in ("đức", "%_S", '"HI"', ids[1], "nobody")] == [
            *([id] for id in ids),
            [ids[1]],
            [],
        ]


def test_a_search_finds_the_first_rows_as_they_read(shop):
    id = shop.propose("a")
    shop.propose("b")
    with shop.context.read() as tx:
        found = browsing.proposal_page(tx, "open", Listing("thu so a"), lambda each: f"Thư số {each.key}")
    assert [each.id for each in found.rows] == [id]


def test_the_audit_trail_sorts_and_searches_by_what_people_read(shop):
    ids = [shop.propose(str(n)) for n in range(10)]
    people.add(shop.context, "Zoë", PASSWORD)
    decisions.approve(shop.signed_in("Zoë"), ids[:8])
    with shop.context.read() as tx:

        def entries(**asked):
            return every_page(lambda listing: browsing.audit_page(tx, listing, str, str), **asked)

        assert [each.seq for each in entries(sort="when")] == list(range(1, 20))
        assert [each.actor for each in entries(sort="who", descending=True)] == ["Zoë"] * 8 + ["unnamed"] * 11
        assert [each.event for each in entries(sort="what")] == sorted(each.event for each in entries(sort="when"))
        assert [each.about for each in entries(sort="when", search="zoe approved")] == ids[:8]
        assert [each.about for each in entries(sort="when", search=ids[0])] == [ids[0]] * 2
