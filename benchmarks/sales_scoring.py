"""Accuracy and speed of lead scoring and conversation review, on public sets that you supply.

python -m benchmarks.sales_scoring --leads xeducation_leads.csv --dialogues SGD.txt
"""

import argparse
import time
from pathlib import Path

import numpy as np
import polars as pl

from andon.desks.sales.review.ranking import review_conversations
from andon.desks.sales.scoring.leads import score_leads
from andon.desks.sales.scoring.validation import auc
from tests.sales.scoring.histories import hidden, history

LEAKY = r"^(Tags|Lead Quality|Last (Notable )?Activity|Lead Profile|Asymmetrique.*)$"
SHUFFLES = {60: 300, 300: 300, 3000: 50}  # by the number of leads


def x_education(path: Path) -> None:
    table = pl.read_csv(path, infer_schema=False)
    won, leads = table["Converted"] == "1", table.drop("Converted")
    clean = leads.select(pl.exclude(LEAKY))
    print(f"Without the leaky columns: AUC {score_leads(clean, won).auc:.3f}")
    whole = score_leads(leads, won)
    print(f"With them: AUC {whole.auc:.3f}, leaving out {[each.column for each in whole.left_out if each.leaks]}")
    order = np.random.default_rng(0).permutation(len(won))
    outcomes, is_open = hidden(won[order].to_numpy())
    scores, truth = score_leads(clean[order], outcomes).scores, won[order].to_numpy()[is_open]
    gaps = [abs(scores[tenth].mean() - truth[tenth].mean()) for tenth in np.array_split(scores.argsort(), 10)]
    print(f"A hidden quarter: AUC {auc(scores, truth):.3f}, each tenth off by {np.mean(gaps):.3f} on average")
    for size, times in SHUFFLES.items():
        passed = sum(
            score_leads(clean.sample(size, seed=seed), won.sample(size, seed=times + seed, shuffle=True)).usable
            for seed in range(times)
        )
        print(f"Shuffled labels on {size} leads: {passed} of {times} taken as usable")


def dialogues(path: Path) -> None:
    turns, unhappy = [], []
    for number, dialogue in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
        *lines, overall = (line.split("\t") for line in dialogue.strip("\n").split("\n"))
        unhappy.append(np.mean([int(rating) for rating in overall[3].split(",")]) < 3)
        turns += [(str(number), "customer" if line[0] == "USER" else "bot", line[1]) for line in lines]
    started = time.process_time()
    reviews = review_conversations(pl.DataFrame(turns, ["conversation", "role", "text"], orient="row"))
    seconds = time.process_time() - started
    print(f"{len(turns):,} turns in {seconds:.2f} CPU s, {sum(each.flagged for each in reviews)} flagged")
    scores = np.array([each.score for each in sorted(reviews, key=lambda each: int(each.conversation))])
    for name, part in (("All", np.s_[:]), ("1st, 3rd ...", np.s_[::2]), ("2nd, 4th ...", np.s_[1::2])):
        print(f"{name}: AUC {auc(scores[part], np.array(unhappy)[part]):.3f}")


def invented() -> None:
    for rows in (5_000, 100_000):
        leads, won, chances = history(rows)
        outcomes, is_open = hidden(won)
        started = time.process_time()
        scores = score_leads(leads, outcomes).scores
        seconds = time.process_time() - started
        found, best = auc(scores, won[is_open]), auc(chances[is_open], won[is_open])
        print(f"{rows:,} invented leads in {seconds:.2f} CPU s: AUC {found:.3f}, and {best:.3f} by the true chances")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=Path, help="The X Education leads, as CSV.")
    parser.add_argument("--dialogues", type=Path, help="A file of the User Satisfaction Simulation set.")
    arguments = parser.parse_args()
    if arguments.leads:
        x_education(arguments.leads)
    if arguments.dialogues:
        dialogues(arguments.dialogues)
    invented()
