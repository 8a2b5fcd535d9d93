"""Puts the plugin's folder and config entry into a Hermes home, takes them out, and checks them."""

import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from andon.base.errors import AndonError, ConflictError
from andon.faces.hermes import homes
from andon.faces.hermes.config import Config
from andon.faces.hermes.environment import find_environment
from andon.ledger.context import Context
from andon.ledger.health import Finding, Health

# Plugins whose work Andon does, under the same tool names. Not all of them list their tools.
_REPLACED = ("agentic-operations", "hbo-plugin")
_INSTALL = "Run: andon hermes install"


def install(home: Path, data_dir: Path | None) -> bool:
    """Whether anything changed. `data_dir` becomes the workspace of every profile."""
    environment = find_environment()
    if environment is None:
        message = "Hermes was not found. Install it, put `hermes` on PATH, and run this again."
        raise AndonError(message, code="hermes_not_found")
    if environment.andon_version is None:
        raise AndonError(environment.lack, code="not_in_hermes_environment")
    return place(home, data_dir)


def place(home: Path, data_dir: Path | None) -> bool:
    """Installs into a Hermes that is known to be able to load it."""
    root, folder = homes.hermes_root(), _own_folder(home)
    configs = {each: Config(each) for each in (home, root)}
    configs[home].enable()
    if data_dir:
        configs[root].choose_data_dir(None if data_dir == homes.own_workspace(root) else data_dir)
    stale = _stale_files(folder)
    for name, content in stale.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return _save(*configs.values()) or bool(stale)


def uninstall(home: Path) -> bool:
    """Whether anything changed. The workspace stays."""
    root, folder = homes.hermes_root(), _own_folder(home)
    configs = {each: Config(each) for each in (home, root)}
    configs[home].forget()
    if homes.homes_with_plugin(root) in ([], [home]):
        configs[root].choose_data_dir(None)
    changed, present = _save(*configs.values()), folder.exists()
    if folder.is_symlink():
        folder.unlink()
    elif present:
        shutil.rmtree(folder)
    return changed or present


def clashes(home: Path) -> Iterator[str]:
    """A warning for each enabled plugin that has tools with our names."""
    ours = _tools(shipped_plugin())
    for name in Config(home).enabled:
        if name != homes.PLUGIN and (name in _REPLACED or ours & _tools(home / "plugins" / name)):
            yield (
                f"The plugin {name} is enabled and has tools with the same names as Andon's, so a call may reach "
                f"either. Run: hermes plugins disable {name}"
            )


def check(context: Context) -> Iterator[Finding]:
    home, environment = homes.hermes_home(), find_environment()
    folder, enabled = homes.plugin_folder(home), homes.PLUGIN in Config(home).enabled
    if not (enabled or folder.exists()):
        unused = f"Andon is not installed in {home}. {_INSTALL}"
        yield Health.SKIPPED, unused if environment else "Hermes was not found. Andon also works without it."
    elif environment is None:
        yield Health.WARNING, f"{home} has the plugin, but Hermes was not found. Put `hermes` on PATH."
    elif environment.andon_version is None:
        yield Health.FAILED, environment.lack
    elif not enabled:
        yield Health.WARNING, f"The plugin is not enabled in {home}. {_INSTALL}"
    elif environment.andon_version != metadata.version("andon"):
        yield Health.WARNING, f"Hermes has another release of Andon, {environment.andon_version}. Make them the same."
    elif _stale_files(folder):
        yield Health.WARNING, f"{folder} is missing or out of date, and the Operations tab needs it. {_INSTALL}"
    else:
        yield Health.OK, f"Hermes {environment.hermes_version} has Andon enabled in {home}."
    if enabled and (shared := homes.shared_workspace(homes.hermes_root())) != context.data_dir:
        yield Health.WARNING, f"Hermes opens another workspace, {shared}, unless it is given ANDON_DATA_DIR."
    yield from ((Health.WARNING, clash) for clash in clashes(home))


def shipped_plugin() -> Path:
    """The wheel holds the checkout's `plugin` folder beside this module."""
    packaged = Path(__file__).parent / "plugin"
    return packaged if packaged.is_dir() else Path(__file__).parents[4] / "plugin"


def _stale_files(folder: Path) -> dict[Path, bytes]:
    source = shipped_plugin()
    files = (path for path in source.rglob("*") if path.is_file() and path.suffix != ".pyc")
    wanted = {path.relative_to(source): path.read_bytes() for path in files}
    return {
        name: content
        for name, content in wanted.items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != content
    }


def _own_folder(home: Path) -> Path:
    folder = homes.plugin_folder(home)
    code = folder / "__init__.py"
    if code.is_file() and b"andon.faces.hermes" not in code.read_bytes():
        raise ConflictError(f"{folder} holds another plugin that is also named andon. Move it away first.")
    return folder


def _save(*configs: Config) -> bool:
    for config in configs:
        config.save()
    return any(config.changed for config in configs)


def _tools(folder: Path) -> set[str]:
    try:
        return set(YAML(typ="safe").load(folder / "plugin.yaml")["provides_tools"])
    except (OSError, YAMLError, LookupError, TypeError):
        return set()
