"""Andon's plugin folder. Its code is the `andon` package, which must be in Hermes's Python environment."""

import sys

try:
    from andon.faces.hermes.registration import register
except ModuleNotFoundError as error:
    raise ImportError(
        f"Andon is not installed in Hermes's Python environment ({error}). "
        f"Run: {sys.executable} -m pip install PATH_OR_GIT_URL_OF_ANDON"
    ) from error

__all__ = ["register"]
