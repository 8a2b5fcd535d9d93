"""Scout's sentences."""

from andon.base.messages import Phrase

NO_POLICY = Phrase("scout.no_policy", "Scout is off. `andon scout init` writes a policy in which you can opt in.")
DISABLED = Phrase("scout.disabled", "Scout is off. To opt in, set enabled = true under [scout] in {file}.")
NO_TENANT = Phrase("scout.no_tenant", "Scout does nothing until {file} has a tenant_id.")
NO_SOURCE = Phrase("scout.no_source", "Scout does nothing until {file} has a catalog or a memory_url.")
REFUSED = Phrase(
    "scout.refused",
    "Scout refuses to start, because {file} sets {flags}. It never collects keystrokes or client data. "
    "Set that to false.",
)
LOCAL = Phrase("scout.local", "Scout is on. It matches on this machine, and no text leaves.")
REMOTE = Phrase("scout.remote", "Scout is on. Only listed words leave, for the memory API.")
UNKNOWN_KEYS = Phrase("scout.unknown_keys", "Scout ignores these keys of its policy: {keys}.")
NOTHING_VISIBLE = Phrase(
    "scout.nothing_visible", 'No published listing has {tenant} or "*" in its tenant_visibility, so none is proposed.'
)
