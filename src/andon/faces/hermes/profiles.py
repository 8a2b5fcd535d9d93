"""The three agents. Each is a Hermes profile that has some of Andon's toolsets and none of Hermes's own."""

from collections.abc import Iterator
from pathlib import Path

from andon.base.errors import ConflictError
from andon.faces import tools
from andon.faces.hermes import homes, installing
from andon.faces.hermes.config import Config
from andon.ledger.health import Finding, Health

PROFILES = {
    "sales-ops": ("sales", "inbox"),
    "growth": ("sales", "inbox"),
    "ops-lead": ("sales", "inbox", "supply", "fleet"),
}
_MANIFEST, _SOUL, _MARK = "distribution.yaml", "SOUL.md", "author: Andon"
# What a profile needs to reach the user's model. Keys in `.env` are not copied.
_INHERITED = ("model", "providers", "custom_providers", "model_catalog", "security", "timezone")
# A platform's list says what it may have, which also keeps out the toolsets of a later Hermes. A list of what is
# disabled holds on every other platform, and against a command line that asks for more.
_PLATFORMS = "cli cron api_server webhook telegram discord slack whatsapp signal email matrix mattermost"
_HERMES_TOOLSETS = (
    "terminal file code_execution computer_use browser web x_search delegation cronjob kanban project skills memory "
    "session_search todo clarify vision video image_gen video_gen tts homeassistant spotify discord discord_admin "
    "yuanbao feishu_doc feishu_drive"
)
_DISABLED = ("agent", "disabled_toolsets")


def installed(root: Path) -> list[Path]:
    return [home for name in PROFILES if _is_ours(home := root / "profiles" / name)]


def refuse_if_taken(root: Path) -> None:
    for name in PROFILES:
        if (home := root / "profiles" / name).exists() and not _is_ours(home):
            raise ConflictError(
                f"Hermes has a profile {name} that is not Andon's, so nothing was changed. "
                f"Give it another name first: hermes profile rename {name} old-{name}"
            )


def install(root: Path, like: Path) -> bool:
    """Whether anything changed. A new profile takes its model from the home `like`; an old one keeps its own."""
    source, changed = installing.shipped_plugin() / "profiles", False
    for name in PROFILES:
        home = root / "profiles" / name
        home.mkdir(parents=True, exist_ok=True)
        soul = b"\n".join(path.read_bytes() for path in (source / name / _SOUL, source / "RULES.md"))
        files = {_MANIFEST: (source / name / _MANIFEST).read_bytes(), _SOUL: soul, ".no-bundled-skills": b""}
        for file, content in files.items():
            if not (home / file).exists():
                (home / file).write_bytes(content)
                changed = True
        config = Config(home)
        if not config.path.exists():
            config.inherit(Config(like), _INHERITED)
        for platform in _PLATFORMS.split():
            config.include(("platform_toolsets", platform), _toolsets(name, own=True))
        config.include(_DISABLED, _forbidden(name))
        config.save()
        changed = installing.place(home, None) or config.changed or changed
    return changed


def check(root: Path) -> Iterator[Finding]:
    for home in installed(root):
        config = Config(home)
        if homes.PLUGIN not in config.enabled:
            continue
        if allowed := [name for name in _forbidden(home.name) if name not in config.names(_DISABLED)]:
            fix = "Run: andon hermes install --profiles"
            yield Health.WARNING, f"The profile {home.name} may also use {', '.join(allowed)}. {fix}"
        else:
            yield Health.OK, f"The profile {home.name} has only its own toolsets."


def _forbidden(name: str) -> list[str]:
    return [*_HERMES_TOOLSETS.split(), *_toolsets(name, own=False)]


def _toolsets(name: str, *, own: bool) -> list[str]:
    return [f"{homes.PLUGIN}_{each}" for each in tools.toolsets() if (each in PROFILES[name]) == own]


def _is_ours(home: Path) -> bool:
    return (home / _MANIFEST).is_file() and _MARK.encode() in (home / _MANIFEST).read_bytes()
