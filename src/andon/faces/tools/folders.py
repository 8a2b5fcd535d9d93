"""The folders that the user lets tools read."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from andon.base.errors import AndonError, ForbiddenError, NotFoundError
from andon.base.settings import SETTINGS_FILE, load_settings
from andon.ledger.context import Context


@dataclass(frozen=True)
class ToolSettings:
    folders: tuple[Path, ...] = ()


def allowed_folders(context: Context) -> list[Path]:
    """Read at each call, so that allowing a folder or taking it back needs no restart."""
    settings = load_settings(context.data_dir)
    named = settings.section("tools", ToolSettings).folders if "tools" in settings.sections else ()
    return [_real(context.data_dir / each.expanduser()) for each in named]


def allowed_path(context: Context, given: str) -> Path:
    """A relative path is looked for in each allowed folder. Nothing is said of what lies outside them."""
    folders = allowed_folders(context)
    typed = os.path.expanduser(given)  # noqa: PTH111 (Path's raises on an unknown user)
    places = [folder / typed for folder in folders] + [folder for folder in folders if folder.name == given]
    inside = [path for path in map(_real, places) if _within(path, folders)]
    if not inside:
        listed = ", ".join(map(str, folders)) or "none"
        raise ForbiddenError(
            f"Tools may not read {given!r}. The allowed folders are: {listed}. The user can add one to `folders` "
            f"under [tools] in {context.data_dir / SETTINGS_FILE}.",
            code="folder_not_allowed",
        )
    path = next((each for each in inside if os.path.exists(each)), None)  # noqa: PTH110 (Path's raises on a long name)
    if path is None:
        raise NotFoundError(f"There is no {given!r} in {', '.join(map(str, folders))}.")
    for entry in path.iterdir() if path.is_dir() else ():
        if entry.is_symlink() and not _within(_real(entry), folders):
            raise ForbiddenError(f"{entry} is a link out of the allowed folders.", code="folder_not_allowed")
    return path


def contents(context: Context) -> list[Path]:
    """What may be a set of tables: an allowed folder with tables of its own, and its folders and workbooks."""
    found = []
    with suppress(AndonError, OSError):  # this is only advice
        for folder in filter(Path.is_dir, allowed_folders(context)):
            entries = sorted(folder.glob("[!.~]*"))
            found += [folder] * any(each.suffix.lower() in (".csv", ".tsv") for each in entries)
            found += [each for each in entries if each.is_dir() or each.suffix.lower() == ".xlsx"]
    return found


def _real(path: Path) -> Path:
    """`Path.resolve` raises on a loop of links before Python 3.13."""
    return Path(os.path.realpath(path))


def _within(path: Path, folders: list[Path]) -> bool:
    return any(map(path.is_relative_to, folders))
