"""Keeps the message catalogs in step with the code: `python -m andon.faces.web.catalogs`.

A text belongs to the nearest catalog in its own folder or above it.
"""

import ast
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from andon.base.languages import ENGLISH, LANGUAGES, PACKAGE, forms_of
from andon.base.messages import phrases

_MARKERS = {"_": 1, "_n": 2}  # how many texts each takes


class Text(NamedTuple):
    id: str | None  # a phrase's
    forms: tuple[str, ...]  # for one, then for many, where they differ


def needed(code: str) -> dict[Path, list[Text]]:
    """The texts of each of a language's catalogs."""
    found: dict[Path, dict[Text, None]] = {path: {} for path in PACKAGE.rglob(f"{code}.po")}
    for source in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.html")]):
        above = (folder / f"{code}.po" for folder in source.parents)
        catalog = next((each for each in above if each in found), PACKAGE / f"{code}.po")
        for text in (_in_python if source.suffix == ".py" else _in_template)(source):
            found.setdefault(catalog, {})[text] = None
    return {path: list(texts) for path, texts in found.items()}


def translations(path: Path) -> dict[Text, tuple[str, ...]]:
    if not path.exists():
        return {}
    with path.open("rb") as file:
        return {Text(each.context, forms_of(each.id)): forms_of(each.string) for each in read_po(file) if each.id}


def write(path: Path, code: str, entries: dict[Text, tuple[str, ...]]) -> None:
    catalog = Catalog(code, fuzzy=False)
    for text, forms in entries.items():
        plural = len(text.forms) > 1
        catalog.add(
            text.forms if plural else text.forms[0], forms if plural else forms[0], context=text.id
        ).flags.clear()
    header = f'msgid ""\nmsgstr ""\n"Language: {code}\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n'
    with path.open("wb") as file:
        file.write(f'{header}"Plural-Forms: {catalog.plural_forms}\\n"\n\n'.encode())
        write_po(file, catalog, width=120, omit_header=True)


def update() -> None:
    for code in LANGUAGES.keys() - {ENGLISH.code}:
        for path, texts in needed(code).items():
            known = translations(path)
            entries = {text: known.get(text, ("",)) for text in texts}
            if entries != known:
                write(path, code, entries)
            print(f"{path.relative_to(PACKAGE)}: {sum(not all(each) for each in entries.values())} to translate")


def _in_python(source: Path) -> Iterator[Text]:
    calls = [node for node in ast.walk(ast.parse(source.read_text("utf-8"))) if isinstance(node, ast.Call)]
    named = [(call.func.id, call.args) for call in calls if isinstance(call.func, ast.Name)]
    if any(name == "Phrase" for name, _arguments in named):
        module = import_module(".".join(source.relative_to(PACKAGE.parent).with_suffix("").parts))
        for phrase in phrases():
            if phrase.module == module.__name__:
                yield Text(phrase.id, (phrase.one, phrase.text) if phrase.one else (phrase.text,))
    for name, arguments in named:
        if name in _MARKERS:
            yield Text(None, tuple(map(ast.literal_eval, arguments[: _MARKERS[name]])))


def _in_template(source: Path) -> Iterator[Text]:
    for call in Environment().parse(source.read_text("utf-8")).find_all(nodes.Call):
        if isinstance(call.node, nodes.Name) and call.node.name in _MARKERS:
            yield Text(None, tuple(each.as_const() for each in call.args[: _MARKERS[call.node.name]]))


if __name__ == "__main__":
    update()
