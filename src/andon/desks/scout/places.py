"""Scout's files belong to the desktop's user, not to a workspace. The marketplace's programs look for them here."""

from pathlib import Path


def policy_file() -> Path:
    return Path.home() / ".config/m2-market/pull-policy.toml"


def state_file() -> Path:
    return Path.home() / ".local/share/m2-market/scout/state.json"


def outbox_folder() -> Path:
    return state_file().with_name("outbox")
