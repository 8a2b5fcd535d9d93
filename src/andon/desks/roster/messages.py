"""The roster's sentences."""

from andon.base.messages import Phrase

EMPTY = Phrase(
    "roster.empty",
    "The roster has no specialists yet. Add a folder, a git URL or an agents.json with `andon roster add SOURCE`.",
)

INSTRUCTION = """\
This project has a roster of specialists, behind the agency_agents tools of the andon plugin.
When a piece of work calls for expertise, describe that piece to agency_agents_search.
If the reply is confident, take the best slug: agency_agents_load to work as that specialist
yourself, or agency_agents_delegate to hand the piece over. If it is not, carry on without one.
Search afresh for each discipline or phase, and fetch a specialist only when its turn comes.
Never load the whole roster, and never list it under skills.external_dirs."""
