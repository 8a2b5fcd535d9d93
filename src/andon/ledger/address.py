"""Where people find the control room."""

from dataclasses import dataclass

from andon.base.settings import Settings

DEFAULT_PORT = 8765


@dataclass(frozen=True)
class WebSettings:
    public_url: str | None = None  # where people reach it, through a proxy or by a name of this machine


def public_url(settings: Settings) -> str | None:
    return settings.section("web", WebSettings).public_url if "web" in settings.sections else None


def room_url(settings: Settings) -> str:
    return (public_url(settings) or f"http://127.0.0.1:{DEFAULT_PORT}").rstrip("/") + "/"


def proposal_link(settings: Settings, id: str) -> str:
    return f"{room_url(settings)}proposals/{id}"
