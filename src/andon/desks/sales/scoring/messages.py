"""What scoring says."""

from andon.base.messages import Phrase

LEARNED = Phrase(
    "sales.score.learned",
    "Each score is the chance of winning, learned from {won} won and {lost} lost leads. "
    "On leads that it had not seen, it put a won lead above a lost one {percent}% of the time.",
)
NO_HISTORY = Phrase("sales.score.no_history", "No lead is marked won or lost yet, so the scores are points from rules.")
LITTLE_HISTORY = Phrase(
    "sales.score.little_history",
    "Learning needs {least} won and {least} lost leads, and there are {won} and {lost}. "
    "The scores are points from rules.",
)
CHANCE = Phrase(
    "sales.score.chance",
    "Nothing in the {won} won and {lost} lost leads tells them apart better than chance. "
    "The scores are points from rules.",
)

LEFT_OUT = Phrase("sales.score.left_out", "The column {column} is left out. {reason}")
ONLY_WON = Phrase("sales.score.only_won", "It is filled in only for leads that were won.")
ONLY_LOST = Phrase("sales.score.only_lost", "It is filled in only for leads that were lost.")
TELLS = Phrase("sales.score.tells", "By itself it all but tells who was won, so it was probably set afterwards.")
WORKED = Phrase("sales.score.worked", "Its name says that it records how the sale went.")
ABSENT = Phrase("sales.score.absent", "The open leads do not have it yet.")
DIFFERENT = Phrase("sales.score.different", "The open leads have quite other values than the decided ones.")
IDENTIFIES = Phrase("sales.score.identifies", "Nearly every lead has a value of its own.")
CONSTANT = Phrase("sales.score.constant", "It is the same for every decided lead.")

IS = Phrase("sales.score.is", "{column} is {value}")
BETWEEN = Phrase("sales.score.between", "{column} is from {low} to {high}")
BLANK = Phrase("sales.score.blank", "{column} is blank")
GIVEN = Phrase("sales.score.given", "{column} is given")
UNCOMMON = Phrase("sales.score.uncommon", "{column} has a less common value")
DOMAIN = Phrase("sales.score.domain", "{column} is at {value}")
WEEKEND = Phrase("sales.score.weekend", "{column} is at a weekend")
WEEKDAY = Phrase("sales.score.weekday", "{column} is on a weekday")
BOTH = Phrase("sales.score.both", "{first} and {second}")
RAISES = Phrase("sales.score.raises", "Higher because {fact} ({won} of {leads} such leads won).")
LOWERS = Phrase("sales.score.lowers", "Lower because {fact} ({won} of {leads} such leads won).")
TYPICAL = Phrase("sales.score.typical", "Nothing sets it far apart ({won} of all {leads} leads won).")

START = Phrase("sales.score.start", "Every lead starts with {points} points.")
MORE = Phrase("sales.score.more", "{points} points more because {fact}.")
FEWER = Phrase("sales.score.fewer", "{points} points fewer because {fact}.")
HIGH_PRIORITY = Phrase("sales.score.high_priority", "its priority is high")
LOW_PRIORITY = Phrase("sales.score.low_priority", "its priority is low")
HOT = Phrase("sales.score.hot", "it is hot or qualified")
COLD = Phrase("sales.score.cold", "it is cold")
REFERRED = Phrase("sales.score.referred", "it was referred")
CAME_TO_US = Phrase("sales.score.came_to_us", "it came to you")
WORK_ADDRESS = Phrase("sales.score.work_address", "it has a work address")
HAS_PHONE = Phrase("sales.score.has_phone", "it has a phone number")
HAS_COMPANY = Phrase("sales.score.has_company", "its company is known")
OPTED_OUT = Phrase("sales.score.opted_out", "it has opted out")

OPEN_LABELS = Phrase(
    "sales.score.open_labels",
    "Leads whose {column} is {values} count as open. If one of those means won or lost, name it with --won or --lost.",
)
