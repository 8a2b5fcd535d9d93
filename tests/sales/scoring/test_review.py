import polars as pl
import pytest

from andon.desks.sales.review.ranking import review_conversations

OPENING = "customer: Do you sell roof fans? | bot: We do, in eight sizes."


def frame(**conversations):
    turns = [(name, *turn.split(": ", 1)) for name, text in conversations.items() for turn in text.split(" | ")]
    return pl.DataFrame(turns, dict.fromkeys(["conversation", "role", "text"], pl.String), orient="row")


def review(text):
    (only,) = review_conversations(frame(one=text))
    return only


def said(text):
    return " ".join(map(str, review(text).reasons))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Can I speak to a real person?", "asks for a person"),
        ("AGENT", "asks for a person"),
        ("Thanks, but please have someone call me", "asks for a person"),
        ("Cho tôi gặp nhân viên", "asks for a person"),
        ("This is useless", "angry"),
        ("I\u2019m really frustrated now, thank you very much", "angry"),
    ],
)
def test_anger_or_asking_for_a_person_is_always_flagged(text, reason):
    conversation = f"{OPENING} | customer: {text} | bot: Anything else?"
    assert review(conversation).flagged
    assert reason in said(conversation)


@pytest.mark.parametrize(
    "text", ["Is the deposit refundable?", "I am the purchasing manager", "A table for one person", "No, thanks"]
)
def test_ordinary_words_flag_nothing(text):
    assert not review(f"{OPENING} | customer: {text} | bot: Noted.").flagged


@pytest.mark.parametrize(
    "text", ["Not very helpful", "That is not so good", "Great, the parts arrived damaged!", "Hello?!"]
)
def test_a_kind_word_in_a_complaint_is_no_goodwill(text):
    assert review(f"{OPENING} | customer: {text} | bot: Noted.").score > review(OPENING).score


def test_a_fault_that_the_bot_talks_past_is_flagged():
    talk = "customer: My order has not arrived | bot: See our fans. | customer: No, it never arrived | bot: Good day."
    assert review(talk).flagged
    assert "broken, wrong or overdue" in said(talk)


def test_how_a_conversation_ends_counts_for_more_than_how_it_began():
    sour, sweet = "customer: No, try another | bot: This one?", "customer: Perfect! | bot: It is yours."
    assert review(f"{sweet} | {sour}").score > review(f"{sour} | {sweet}").score


def test_a_long_and_choosy_conversation_is_not_flagged():
    turns = (f"customer: No, not {n} | bot: Then {n + 1}?" for n in range(60))
    assert not review(" | ".join(turns) + " | customer: Great, thanks").flagged


def test_a_bot_that_goes_in_circles_is_flagged():
    circle = " | ".join(["customer: What does the large fan cost? | bot: Sorry, I didn't understand."] * 2)
    assert review(circle).flagged
    assert "2 replies failed to understand" in said(circle)
    assert "repeats themselves" in said(circle)


def test_the_flag_goes_once_a_person_has_taken_over_and_returns_with_new_anger():
    handed_over = f"{OPENING} | customer: Useless. Get me a human | staff: Hello, I can help."
    assert not review(handed_over).flagged
    assert review(f"{handed_over} | customer: This is ridiculous").flagged


@pytest.mark.parametrize(
    ("last", "unanswered"),
    [("And the price?", True), ("Thanks. Please send a quote.", True), ("We take ten.", True), ("Thanks, bye", False)],
)
def test_the_customers_last_word_is_unanswered_unless_it_only_closes(last, unanswered):
    assert review(f"{OPENING} | customer: {last}").unanswered is unanswered


def test_the_worst_come_first_and_a_mark_outranks_the_words():
    turns = frame(
        pleased=f"{OPENING} | customer: Perfect, thank you",
        plain=OPENING,
        failing="customer: Do you ship abroad? | bot: Sorry, I cannot help with that.",
        angry=f"{OPENING} | customer: What a waste of time",
        marked=f"{OPENING} | customer: Great, thanks",
    ).with_columns(status=pl.when(pl.col("conversation") == "marked").then(pl.lit("needs_review")))
    ranked = review_conversations(turns)
    assert [each.conversation for each in ranked] == ["marked", "angry", "failing", "plain", "pleased"]
    assert all(each.reasons and 0 < each.score < 1 for each in ranked)


def test_a_conversation_is_scored_the_same_among_others_and_interleaved():
    talks = {"a": f"{OPENING} | customer: No. Do you sell roof fans?", "b": f"{OPENING} | bot: Anything else?"}
    mixed = frame(**talks).sort(pl.int_range(pl.len()).over("conversation"), maintain_order=True)
    assert {each.conversation: each.score for each in review_conversations(mixed)} == {
        name: review(text).score for name, text in talks.items()
    }


def test_no_turns_give_no_reviews():
    assert review_conversations(frame()) == []
