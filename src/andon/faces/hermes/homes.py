"""Where Hermes keeps its files, and which workspace belongs to them.

A home is one profile's folder. The root is the default profile's home, and holds the others.
"""

import os
import sys
from pathlib import Path

PLUGIN = "andon"
CONFIG_FILE = "config.yaml"


def hermes_root() -> Path:
    home, usual = _named_home(), _usual_root()
    if home is None or home.resolve().is_relative_to(usual.resolve()):
        return usual
    return home.parent.parent if home.parent.name == "profiles" else home


def hermes_home() -> Path:
    """The one that a plain `hermes` command would use."""
    home, root = _named_home(), hermes_root()
    if home and home.parent.name == "profiles":
        return home
    chosen = root / "active_profile"
    profile = chosen.read_text("utf-8").strip() if chosen.is_file() else ""
    return root / "profiles" / profile if profile not in ("", "default") else home or root


def plugin_folder(home: Path) -> Path:
    return home / "plugins" / PLUGIN


def homes_with_plugin(root: Path) -> list[Path]:
    return [home for home in (root, *root.glob("profiles/*")) if os.path.isdir(plugin_folder(home))]  # noqa: PTH112


def own_workspace(root: Path) -> Path:
    """The usual root shares the user's own data folder. Any other keeps a workspace to itself."""
    if root == _usual_root():
        from andon.base.settings import user_data_dir

        return user_data_dir()
    return root / "plugin-data" / PLUGIN


def shared_workspace(root: Path) -> Path:
    """What every profile under the root opens, unless ANDON_DATA_DIR is set."""
    config = root / CONFIG_FILE
    # Parsing YAML would slow every command, for a setting that few have.
    if config.is_file() and b"data_dir" in config.read_bytes():
        from andon.faces.hermes.config import Config

        if chosen := Config(root).data_dir:
            return chosen
    return own_workspace(root)


def plugin_workspace() -> Path:
    from andon.base.settings import named_data_dir

    return named_data_dir() or shared_workspace(hermes_root())


def command_workspace() -> Path | None:
    """The `andon` command opens the same workspace as the plugin, once Hermes has it."""
    if os.environ.get("ANDON_DATA_DIR"):
        return None
    root = hermes_root()
    in_use = homes_with_plugin(root) or (root != _usual_root() and own_workspace(root).is_dir())
    return shared_workspace(root) if in_use else None


def _named_home() -> Path | None:
    named = os.environ.get("HERMES_HOME", "").strip()
    return Path(named).expanduser().absolute() if named else None


def _usual_root() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local") / "hermes"
    return Path.home() / ".hermes"
