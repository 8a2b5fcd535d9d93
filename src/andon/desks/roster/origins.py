"""Where specialists come from: a path, a git repository or Andon's own samples."""

import os
import re
import subprocess
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from andon.base.errors import AndonError, Fault, InputError, NotFoundError
from andon.base.progress import Progress
from andon.desks.roster.reading import Reading, read

_GIT_URL = re.compile(r"[a-z]+://|[\w.]+@[\w.-]+:")
_SIGN_IN = re.compile(r"(?<=://)[^/\s]*@")
_CLONE_SECONDS = 600


class Kind(StrEnum):
    PATH = "path"
    GIT = "git"
    SAMPLES = "samples"


class Origin(NamedTuple):
    kind: Kind
    location: str

    @property
    def kept(self) -> "Origin":
        """Without the password or token that a web address may hold."""
        return self._replace(location=_SIGN_IN.sub("", self.location)) if self.location.startswith("http") else self

    @property
    def name(self) -> str:
        last = re.split(r"[/\\:]", self.location.rstrip("/"))[-1]
        return re.sub(r"\.(git|json|md)$", "", last) or self.kind.value


SAMPLES = Origin(Kind.SAMPLES, "")


def origin_of(given: str) -> Origin:
    if _GIT_URL.match(given):
        return Origin(Kind.GIT, given)
    if not given.strip():
        raise InputError([Fault("The source is empty", fix="Give a folder, a file or a git URL.")])
    path = Path(os.path.expanduser(given)).resolve()  # noqa: PTH111 (Path's own raises for an unknown user)
    is_bare_repository = (path / "HEAD").is_file() and (path / "objects").is_dir()
    return Origin(Kind.GIT if is_bare_repository else Kind.PATH, str(path))


def fetch(origin: Origin, progress: Progress) -> Reading:
    progress("Reading the specialists", 0, None)
    if origin.kind is Kind.GIT:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _clone(origin, folder)
            found = read(Path(folder))
    else:
        path = Path(__file__).parent / "samples" if origin.kind is Kind.SAMPLES else Path(origin.location)
        if not path.exists():
            raise NotFoundError(f"{path} does not exist. A source is a folder, a file or a git URL.")
        found = read(path)
    if not found.specialists:
        fix = "A specialist is a Markdown file whose front matter has a name and a description."
        raise InputError([*found.faults, Fault("It holds no specialist", origin.kept.location, fix=fix)])
    return found


def _clone(origin: Origin, folder: str) -> None:
    # A link in a stranger's repository could point at any file here, and other protocols run programs.
    command = ["git", "-c", "core.symlinks=false", "clone", "--quiet", "--depth=1", "--", origin.location, folder]
    env = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file"}
    try:
        done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=_CLONE_SECONDS)
    except FileNotFoundError:
        raise AndonError("git is not installed. Install it, or add a downloaded folder.", code="no_git") from None
    except subprocess.TimeoutExpired:
        problem = f"It took more than {_CLONE_SECONDS // 60} minutes."
    else:
        if not done.returncode:
            return
        problem = _SIGN_IN.sub("", done.stderr.decode(errors="replace").strip().partition("\n")[0])
    raise AndonError(f"{origin.kept.location} could not be cloned. {problem}", code="clone_failed")
