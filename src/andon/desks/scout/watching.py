"""From a turn to a proposal on the desktop. Whoever calls it does so off the turn's thread."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from andon.base.errors import AndonError, system_error
from andon.base.matching.index import Index
from andon.base.matching.models import find_models
from andon.desks.scout.choosing import Choice, choose, choose_hit, index_of
from andon.desks.scout.listings import Catalog, catalog_for
from andon.desks.scout.policy import Policy
from andon.desks.scout.state import IntentSummary, Proposal, add_to_outbox, changing_state, read_state
from andon.ledger.context import Context

# Takes the words, and gives the hits: each a listing's fields with a `score`.
Search = Callable[[str], Sequence[Mapping[str, Any]]]

_FEWEST_WORDS = 2
_LONGEST_TITLE = 120
_UNSEEN = "Neither notify-send nor Herdr showed the last proposal. `andon scout status` lists it."


class Outside(NamedTuple):
    """All that Scout can do outside its own files. It has no way to install anything."""

    open_search: Callable[[str], Search]  # given the memory API's address
    show: Callable[[str, str], str | None]  # given a title and a body, it says what showed them, if anything did


class Scout:
    """Made only for a policy whose standing is ON."""

    def __init__(self, context: Context, policy: Policy, outside: Outside) -> None:
        self._context, self._policy, self._outside = context, policy, outside

    def warm_up(self) -> None:
        """Loads the index and the model while the agent works on its first answer."""
        if self._policy.catalog:
            self._local()[1].search("Is it loaded?")

    def watch(self, text: str) -> None:
        before = read_state()
        if before.quiet_until(self._policy, self._context.clock()):
            return
        try:
            choice = self._search_remotely(text) if self._policy.is_remote else choose(text, *self._local())
            if choice and self._propose(choice):
                return
            problem = before.problem if before.problem == _UNSEEN else None
        except AndonError as error:
            problem = str(error)
        except OSError as error:
            problem = str(system_error(error))
        if problem != before.problem:
            with changing_state() as state:
                state.problem = problem

    def _catalog(self) -> Catalog:
        file = self._policy.catalog_file
        return catalog_for(self._policy.tenant_id, file) if file else Catalog({})

    def _local(self) -> tuple[Catalog, Index]:
        catalog, context = self._catalog(), self._context
        return catalog, index_of(catalog, context, find_models(context.settings, context.data_dir), "catalog")

    def _search_remotely(self, text: str) -> Choice | None:
        context, policy = self._context, self._policy
        search = self._outside.open_search(policy.memory_url)
        intent = IntentSummary(created_at=context.clock(), summary=self._catalog().redactor.outgoing(text))
        if len(intent.summary.split()) < _FEWEST_WORDS:
            return None
        with changing_state() as state:  # recorded first, so that nothing can leave unrecorded
            if not state.may_search(policy, intent.created_at):
                return None
            state.sent.append(intent)
        return choose_hit(text, search(intent.summary), policy, context)

    def _propose(self, choice: Choice) -> bool:
        with changing_state() as state:  # the slot is taken before showing, so that two processes cannot both show
            proposal = self._proposal(choice)
            if not state.may_propose(proposal.listing_id, self._policy, proposal.created_at):
                return False
            state.proposed.append(proposal)
            state.last_shown[proposal.listing_id] = proposal.created_at
        # A desktop reads markup in a body but not in a title, so a listing's own text goes only in the title.
        body = f"{proposal.deep_link}\nThis may cover your task. Nothing was installed."
        proposal.shown_by = self._outside.show(f"Scout: {proposal.title}", body)
        add_to_outbox("proposal_shown" if proposal.shown_by else "proposal_undelivered", proposal)
        with changing_state() as state:
            state.proposed = [proposal if each.proposal_id == proposal.proposal_id else each for each in state.proposed]
            state.problem = None if proposal.shown_by else _UNSEEN
            if not proposal.shown_by:
                state.last_shown.pop(proposal.listing_id, None)
        return True

    def _proposal(self, choice: Choice) -> Proposal:
        policy, id = self._policy, f"prop_{self._context.new_id()}{self._context.new_id()}"
        title = "".join(each if each.isprintable() else " " for each in choice.entry.name[:_LONGEST_TITLE])
        return Proposal(
            proposal_id=id,
            created_at=self._context.clock(),
            tenant_id=policy.tenant_id,
            desktop_id=policy.desktop_id,
            operator_id=policy.operator_id,
            listing_id=choice.entry.id,
            title=title,
            score=round(choice.score, 4),
            matched_by="memory_api" if policy.is_remote else "catalog",
            deep_link=f"m2store://listing/{quote(choice.entry.id, safe='')}?proposal_id={id}&source=scout",
        )
