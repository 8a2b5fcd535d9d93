"""Functions that are named now and imported when they are first needed."""

from importlib import import_module
from typing import Any, NamedTuple


class DeferredFunction(NamedTuple):
    module: str
    name: str

    def __call__(self, *arguments: object, **named: object) -> Any:
        return getattr(import_module(self.module), self.name)(*arguments, **named)


class Deferred:
    """Stands for a module of functions. Type checkers are shown the real one, under `if TYPE_CHECKING`."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return DeferredFunction(self._module, name)
