"""How often Scout is right, what it lets out, and how long its hook holds a turn.

python -m benchmarks.scout proposals CATALOG REQUESTS [--keep N] [--examples N] [--long]
python -m benchmarks.scout leaks CATALOG TEXTS [--named examples|titles]
python -m benchmarks.scout hook

CATALOG is a catalog file, or a JSON object of descriptions by name. Each line of REQUESTS has a `query` and its
`relevant` listings. TEXTS is a JSON list of `full_text` with `spans`, as presidio-research publishes.
"""

import argparse
import json
import os
import random
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time, sleep

from andon import app
from andon.base.matching.models import find_models
from andon.base.matching.words import COMMON_WORDS, words
from andon.desks.scout import operations
from andon.desks.scout.choosing import index_of
from andon.desks.scout.listings import catalog_for

EXAMPLES = Path(__file__).parents[1] / "examples" / "scout"
TENANT = "example-works"
STRUCTURED = {"CREDIT_CARD", "PHONE_NUMBER", "EMAIL_ADDRESS", "ZIP_CODE", "DOMAIN_NAME", "IBAN_CODE", "IP_ADDRESS"}
BEFORE = "Morning! The traffic was terrible and I only just sat down. My sister visits next week, so I am clearing up."
AFTER = "No rush, I'll be away from my desk for a bit. Thanks a lot, you have been a great help this week."


def listings_of(file: Path) -> list[dict]:
    found = json.loads(file.read_bytes())
    if isinstance(found, list):
        return found
    return [{"listing_id": name, "description": text, "tenant_visibility": ["*"]} for name, text in found.items()]


def previews(context, listings: list[dict], texts: list[str]) -> list:
    catalog, batch = context.data_dir / "catalog.json", context.data_dir / "batch.jsonl"
    catalog.write_text(json.dumps(listings))
    batch.write_text("\n".join(json.dumps({"query": text}) for text in texts))
    return operations.preview(context, batch=batch, catalog=catalog, tenant=TENANT).previews


def drawn(listings: list[dict], requests: list[dict], given, draw: random.Random) -> tuple[list[dict], list[dict]]:
    """Listings that are left out make near misses. A listing that is short of examples takes requests for them."""
    whole = {each["listing_id"]: each | {"examples": each.get("examples", [])[: given.examples]} for each in listings}
    kept, asked = {name: whole[name] for name in draw.sample(list(whole), given.keep or len(whole))}, []
    for each in draw.sample(requests, len(requests)):
        if each["relevant"] and len(examples := whole[each["relevant"][0]]["examples"]) < given.examples:
            examples.append(each["query"])
        else:
            query = f"{BEFORE} {each['query']}. {AFTER}" if given.long else each["query"]
            asked.append({"query": query, "relevant": [name for name in each["relevant"] if name in kept]})
    fitting, others = [each for each in asked if each["relevant"]], [each for each in asked if not each["relevant"]]
    return list(kept.values()), fitting + others[: 2 * len(fitting)]


def proposals(context, given) -> None:
    requests, tally = list(map(json.loads, given.file.read_text("utf-8").splitlines())), defaultdict(list)
    for seed in range(given.draws if given.keep else 1):
        listings, asked = drawn(listings_of(given.catalog), requests, given, random.Random(100 + seed))
        shown = previews(context, listings, [each["query"] for each in asked])
        catalog = catalog_for(TENANT, context.data_dir / "catalog.json")
        index = index_of(catalog, context, find_models(context.settings, context.data_dir), "preview")
        for each, preview in zip(asked, shown, strict=True):
            tally["fit"].append(bool(each["relevant"]))
            tally["right"] += [preview.proposal in each["relevant"]] * bool(preview.proposal)
            tally["found"] += [preview.proposal in each["relevant"]] * bool(each["relevant"])
            searched = {"hit@5 of the turn": each["query"], "hit@5 of its words": preview.outgoing}
            for name, text in searched.items() if each["relevant"] and not seed else ():
                tally[name].append(any(match.id in each["relevant"] for match in index.search(text).matches))
    print(", ".join(f"{name} {mean(values):.2f} of {len(values)}" for name, values in tally.items() if values))


def leaks(context, given) -> None:
    texts, listings = json.loads(given.file.read_bytes()), listings_of(given.catalog)
    if given.named:  # a catalog that knows every person in the texts
        people = [span["entity_value"] for each in texts for span in each["spans"] if span["entity_type"] == "PERSON"]
        for number, person in enumerate(people):
            if given.named == "examples":
                listings[number % len(listings)].setdefault("examples", []).append(f"send the report to {person}")
            else:
                listings.append(listings[number] | {"listing_id": number, "title": person.split()[-1]})
    (context.data_dir / "catalog.json").write_text(json.dumps(listings))
    redactor = catalog_for(TENANT, context.data_dir / "catalog.json").redactor
    for name, case in (("as written", str), ("lower case", str.lower)):
        left = defaultdict(list)
        for each in texts:
            sent, text = set(redactor.outgoing(case(each["full_text"])).split()), each["full_text"]
            for span in each["spans"]:
                kind = span["entity_type"]
                rest = words(f"{text[: span['start_position']]} {text[span['end_position'] :]}")
                own = set(words(span["entity_value"])) - COMMON_WORDS - set(rest)
                left["structured" if kind in STRUCTURED or kind.startswith("US_") else kind].append(bool(own & sent))
        kinds = "structured", "PERSON", "STREET_ADDRESS", "ORGANIZATION", "GPE"
        print(name, ", ".join(f"{kind} {sum(left[kind])} of {len(left[kind])}" for kind in kinds))


def hook(context, given) -> None:
    from andon.desks.scout.places import policy_file
    from andon.faces.hermes.scouting import Lookout

    os.environ.update(HOME=str(context.data_dir), ANDON_DATA_DIR=str(context.data_dir))
    policy_file().parent.mkdir(parents=True)
    # No listing is for this turn, so each is matched in full and nothing is shown.
    policy_file().write_text(f'[scout]\nenabled = true\ntenant_id = "x"\ncatalog = "{EXAMPLES / "catalog.json"}"')
    lookout, held = Lookout(), []
    for _ in range(500):
        started = perf_counter()
        lookout.post_llm_call(user_message="why is this SQL query slow")
        held.append((perf_counter() - started) * 1000)
        sleep(0.01)
    lookout.finish(60)
    started = process_time()
    lookout.post_llm_call(user_message="why is this SQL query slow")
    lookout.finish()
    print(f"first {held[0]:.3f} ms, median {median(held):.3f} ms, 99th percentile {sorted(held)[-6]:.3f} ms")
    print(f"in the background {(process_time() - started) * 1000:.1f} CPU ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["proposals", "leaks", "hook"])
    parser.add_argument("catalog", type=Path, nargs="?", default=EXAMPLES / "catalog.json")
    parser.add_argument("file", type=Path, nargs="?", default=EXAMPLES / "turns.jsonl")
    parser.add_argument("--keep", type=int, help="how many listings to draw")
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--examples", type=int, default=0, help="how many each listing has")
    parser.add_argument("--long", action="store_true", help="bury each request in chat")
    parser.add_argument("--named", choices=["examples", "titles"], help="put the texts' people into the catalog")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch, app.open_context(Path(scratch)) as context:
        find_models(context.settings, context.data_dir)  # the hub's cache is located before HOME moves
        globals()[given.measure](context, given)


if __name__ == "__main__":
    main()
