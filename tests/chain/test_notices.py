"""Reading a supplier's notice. It was written on Monday 2 November 2026, in week 45."""

import json
from datetime import date, timedelta
from random import Random

import pytest

from andon.desks.supply.delays import letters, pointing, reading, senders
from andon.desks.supply.delays.passages import Index, OpenLine

TODAY = date(2026, 11, 2)


def line(po, item, name, day, promised=None):
    return OpenLine(po, item, name, date(2026, 11, day), date(2026, 11, promised or day))


INDEX = Index(
    [
        line("PO-1042", "CTRL-01", "Controller", 6),
        line("PO-1043", "SEAL-9", "Shaft seal", 10),
        line("4500012345", "HUB-355", "Cast hub", 5),
        line("PO-2000", "MTR-750", "Small motor", 9),
        line("PO-2000", "MTR-1500", "Large motor", 9),
        line("PO-3000", "BLT-M6", "Bolt", 18, promised=4),
        line("PUR-ORD-2026-00017", "NUT-M6", "Nut", 4),
        line("PO-4000", "WSH-M6", "Washer", 4),
        line("PO-4000", "WSH-M6", "Washer", 25),
    ]
)


def read(text, order=None):
    return reading.read(letters.pasted(text, TODAY), INDEX, TODAY, order)


def moves(found):
    return {each.item: f"{day:%m-%d}" for change in found.changes for each, day in change.lines}


def doubts(found):
    return [each.reason.id.rpartition(".")[2] for each in found.doubts]


@pytest.mark.parametrize(
    "words",
    [
        "is delayed to 2026-11-20",
        "is delayed until 20 November",
        "will now arrive on Friday, November 20th, 2026",
        "will now arrive on the 20th of Nov.",
        "has a new delivery date: 20.11.2026",
        "has a new delivery date: 20.11.",
        "has a new ETA of 11/20/26",
        "has a new ETA of 20/11",
        "has slipped to 20-Nov-26",
        "is delayed by two weeks",
        "will be 14 days late",
        "has a 2-week delay",
        "is pushed back a fortnight",
        "is delayed by ten working days",
        "moves to week 47",
        "moves to CW47/2026",
        "moves to the week commencing 16 November",
        "moves from 6 November to 20 November",
        "will arrive on 20 November instead of 6 November",
        "was due on 5 November and will now arrive on 20 November",
        "is delayed by two weeks, to 20 November",
        "is delayed. It ships on 17 November and arrives on 20 November",
        "dated 12 October is delayed to 20 November. We will update you on Thursday",
        "is late. We cannot meet 6 November. The new date is 20 November",
        "will not arrive on 13 November, but on 20 November",
        "will not arrive before 20 November",
        "is late. Due to a strike, delivery is on 20 November",
        "verschiebt sich auf den 20. November 2026",
        "verzögert sich um zwei Wochen",
        "is late. The earliest we can do is Friday 20th Nov",
        "is delayed. Production restarts on 9 November and delivery is planned for 20 November",
        "is late. If all goes well it arrives on 20 November",
        "is held up, and we are looking at Nov 20",
        "is late. Our supplier let us down so we deliver on 20 November",
        "is delayed to 20 November. The invoice is now due 30 November",
        "is delayed to 20 November. We will confirm the date by 9 November",
        "is late. The vessel was cancelled, and the new ETA is 20 November",
        "is late. The balance moves from 6 November to 20 November",
        "sẽ giao trễ, ngày 20 tháng 11",
    ],
)
def test_a_date_is_read_as_people_write_it(words):
    found = read(f"Dear Ann,\n\nYour order PO-1042 {words}.\n\nSorry,\nBo\nTel. +31 20 555 12 11")
    assert (moves(found), doubts(found)) == ({"CTRL-01": "11-20"}, [])


@pytest.mark.parametrize(
    ("name", "item"),
    [
        *(
            (each, "CTRL-01")
            for each in ("po-1042", "PO 1042", "PO#1042", "P.O. No. 1042", "purchase order 1042", "PO1042")
        ),
        ("4500012345", "HUB-355"),
        ("PO 4500012345", "HUB-355"),
        ("PUR-ORD-2026-00017", "NUT-M6"),
    ],
)
def test_an_order_is_found_however_it_is_spelled(name, item):
    assert moves(read(f"Sorry, {name} is delayed to 20 November.")) == {item: "11-20"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PO-1042 moves to 20 Nov and PO-1043 to 27 Nov.", {"CTRL-01": "11-20", "SEAL-9": "11-27"}),
        ("New dates: 20 Nov for PO-1042, 27 Nov for PO-1043.", {"CTRL-01": "11-20", "SEAL-9": "11-27"}),
        ("Orders 1042 and 1043 are delayed by one week.", {"CTRL-01": "11-13", "SEAL-9": "11-17"}),
        ("These are delayed by a week:\n- PO-1042\n- PO-1043", {"CTRL-01": "11-13", "SEAL-9": "11-17"}),
        ("PO-1042\nPO-1043\nBoth now arrive on 27 November.", {"CTRL-01": "11-27", "SEAL-9": "11-27"}),
        (
            "PO\tOld\tNew\nPO-1042\t06/11/2026\t20/11/2026\nPO-1043\t10/11/2026\t27/11/2026",
            {"CTRL-01": "11-20", "SEAL-9": "11-27"},
        ),
        ("PO-1042 is delayed to 20 November, but PO-1043 is not affected.", {"CTRL-01": "11-20"}),
        ("PO-1043 is on schedule, while PO-1042 slips by a week.", {"CTRL-01": "11-13"}),
        ("PO-2000 is delayed to 20 November.", {"MTR-750": "11-20", "MTR-1500": "11-20"}),
        ("The large motors on PO-2000 are delayed to 20 November.", {"MTR-1500": "11-20"}),
        ("PO-2000 is delayed.\nMTR-750: 16 Nov\nMTR-1500: 23 Nov", {"MTR-750": "11-16", "MTR-1500": "11-23"}),
        ("PO-2000 is delayed to 20 November. MTR-750 is unaffected.", {"MTR-1500": "11-20"}),
        ("The PO-4000 delivery of 4 November moves to 12 November.", {"WSH-M6": "11-12"}),
        ("Subject: Re: PO-1042\n\nThe new date is next week Wednesday.", {"CTRL-01": "11-11"}),
        ("We are sorry to have to tell you that your order PO-1042 is delayed to 20\nNovember.", {"CTRL-01": "11-20"}),
        ("PO-3000 is delayed by a further two weeks.", {"BLT-M6": "12-02"}),
        ("PO-1042 is delayed to 8 January.", {"CTRL-01": "01-08"}),
        ("PO-1042 is delayed to 05/12/2026.", {"CTRL-01": "12-05"}),
        (
            "From: a@b.example\nDate: Fri, 30 Oct 2026 09:00:00 +0100\n\nPO-1042 will arrive in two weeks.",
            {"CTRL-01": "11-13"},
        ),
    ],
)
def test_each_order_and_item_gets_the_date_that_is_said_of_it(text, expected):
    found = read(text)
    assert (moves(found), doubts(found)) == (expected, [])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("PO-1042 is delayed. We will let you know by Friday.", "no_date"),
        ("PO-1042, delivery date 6 November, has been postponed.", "no_date"),
        ("PO-1042 is delayed because the chips reach us only on 12 November.", "no_date"),
        ("Our plant is shut until 16 November, so PO-1042 will be delayed.", "no_date"),
        ("PO-1042 will not be delivered on 13 November.", "no_date"),
        ("PO-1042, due 6 November, is delayed.", "no_date"),
        ("PO-1042 is delayed, we will confirm a new date by 9 November.", "no_date"),
        ("PO-1042 is late. We hope to have a revised ETA for you on Thursday.", "no_date"),
        ("PO-1042 is late. Our supplier delivers on 16 November, after which we need another two weeks.", "no_date"),
        ("PO-1042 has been cancelled as of 20 November.", "cancelled"),
        ("We have to cancel your order PO-1042.", "cancelled"),
        ("Subject: Automatic reply: PO-1042\n\nI am away until 16 November and will respond later.", "no_date"),
        ("Subject: PO-1042\n\nWe need the drawings. Without them by 9 November we cannot deliver.", "no_date"),
        ("Our quotation for PO-1042 is valid until 30 November.", "no_date"),
        ("PO-1042 is delayed as the machine has been down for 3 days.", "no_date"),
        ("PO-1043 is delayed to 4 November.", "sooner"),
        ("We can deliver 40 pcs of PO-1042 on 6 Nov, the balance will follow on 20 Nov.", "which_line"),
        ("PO-1042 is delayed by 2-3 weeks.", "unclear"),
        ("PO-1042 is delayed by a few days.", "unclear"),
        ("PO-1042 is delayed to mid December.", "unclear"),
        ("PO-1042 is delayed to 20-24 November.", "unclear"),
        ("PO-1042 is delayed to week 47/48.", "unclear"),
        ("PO-1042 is delayed to Monday 20 November.", "unclear"),
        ("PO-1042 is delayed to 31 November.", "unclear"),
        ("PO-1042 is delayed to 11/12/2026.", "two_readings"),
        ("PO-1042 is delayed to next Thursday.", "two_readings"),
        ("PO-1042 will now arrive on 20 November or 4 December.", "several_dates"),
        ("PO-1042 is delayed to 20 October.", "past"),
        ("Line 2 of PO-2000 is delayed to 20 November.", "which_line"),
        ("40 of the 100 on PO-1042 are delayed to 20 November.", "which_line"),
        ("PO-4000 is delayed to 27 November.", "which_line"),
        ("PO-3000 is two weeks late.", "already_shown"),
        ("PO-9999 is delayed to 20 November.", "unknown_order"),
        ("PO-10420 is delayed to 20 November.", "unknown_order"),
        ("Your 1042 controllers are delayed to 20 November.", "no_order"),
    ],
)
def test_what_is_unclear_is_said_and_never_guessed(text, why):
    found = read(text)
    assert (moves(found), doubts(found)) == ({}, [why])


def test_the_date_of_a_bill_moves_no_delivery():
    found = read("PO-1042 is not delayed. Invoice due 30 November.")
    assert (found.changes, found.doubts, found.unchanged) == ([], [], ["PO-1042"])


def test_the_plants_date_order_settles_two_readings():
    assert [moves(read("PO-1042 is delayed to 11/12/2026.", each)) for each in ("dmy", "mdy")] == [
        {"CTRL-01": "12-11"},
        {"CTRL-01": "11-12"},
    ]


def test_an_order_with_words_of_its_own_does_not_take_its_neighbours_date():
    found = read("PO-1042 is delayed by two weeks and PO-1043 by three.")
    assert (moves(found), doubts(found)) == ({"CTRL-01": "11-20"}, ["no_date"])


def test_an_unknown_orders_date_is_not_given_to_a_known_one():
    found = read("PO-1042 is delayed. PO-9999 now arrives on 20 November.")
    assert (moves(found), doubts(found)) == ({}, ["no_date", "unknown_order"])


@pytest.mark.parametrize("text", ["PO-1042 will be delivered on 6 November.", "There is no delay to PO-1042."])
def test_a_date_that_the_tables_have_changes_nothing(text):
    found = read(text)
    assert (found.changes, found.doubts, len(found.unchanged)) == ([], [], 1)


@pytest.mark.parametrize(
    "earlier",
    [
        "On 28 Oct 2026, Bo wrote:\n> PO-1043 is delayed to 13 November.",
        "-----Original Message-----\nPO-1043 is delayed to 13 November.",
        "From: Bo\nSent: 28 October 2026\n\nPO-1043 is delayed to 13 November.",
    ],
)
def test_quoted_earlier_mail_is_not_news(earlier):
    assert moves(read(f"PO-1042 is delayed to 20 November.\n\n{earlier}")) == {"CTRL-01": "11-20"}


def test_a_forwarded_notice_is_read_without_what_it_quotes_and_keeps_its_forwarder():
    text = (
        "From: ann@ours.example\nSubject: Fwd: news\n\nFYI\n---------- Forwarded message ---------\n"
        "From: Bo <bo@acme.example>\nSubject: PO-1042\n\nDelayed to 20 November.\n\n> Delayed to 13 November."
    )
    assert moves(read(text)) == {"CTRL-01": "11-20"}
    assert letters.pasted(text, TODAY).sender == "ann@ours.example"


@pytest.mark.parametrize(
    ("sender", "known", "matches"),
    [
        ("bo@acme.example", "Orders <orders@Acme.example>", True),
        ("bo@eu.acme.example", "x@other.example; orders@acme.example", True),
        ("bo@notacme.example", "orders@acme.example", False),
        ("bo@acme.example.evil.example", "orders@acme.example", False),
        ("bo@gmail.com", "acme@gmail.com", False),
    ],
)
def test_a_sender_matches_by_address_or_by_the_firms_own_domain(sender, known, matches):
    assert senders.matches(sender, known) is matches


@pytest.mark.parametrize(
    ("quote", "words", "expected"),
    [
        ("The truck is booked for 25 November.", "25 November", {"CTRL-01": "11-25"}),
        ("The truck is booked for 26 November.", "26 November", {}),
        ("The truck is booked for 25 November.", "26 November", {}),
        ("5 November.", "5 November", {}),
    ],
)
def test_a_model_can_only_point_at_words_that_are_there(quote, words, expected):
    class Pointing:
        def complete(self, prompt):
            orders = [{"po": po, "quote": quote, "date": words} for po in ("PO-1042", "PO-1043")]
            return json.dumps({"orders": orders})

    letter = letters.pasted("PO-1042 is delayed. The truck is booked for 25 November.", TODAY)
    found = reading.read(letter, INDEX, TODAY)
    pointing.settle_doubts(Pointing(), letter, INDEX, TODAY, None, found)
    assert (moves(found), bool(found.doubts)) == (expected, not expected)


def test_any_jumble_is_read_with_every_quote_in_the_text_and_no_date_in_the_past():
    pieces = (
        "PO-1042 PO-2000 PO-77777 MTR-750 order delayed by to from week 46 99 0 two weeks months 31 Feb Nov. 20th 2026 "
        "9999 11/12 1.2. next Friday tomorrow end of and , . ; \n \n- > İ ß instead not affected tháng 13 2026-13-45"
    )
    words = pieces.split(" ")
    for seed in range(1500):
        random = Random(seed)
        text = " ".join(random.choices(words, k=random.randint(1, 25)))
        for change in read(text).changes:
            assert all(quote in " ".join(text.split()) or ">" in text for quote in change.quotes)
            assert all(TODAY <= day <= TODAY + timedelta(731) for _, day in change.lines)
