"""Which sentence models a workspace uses, where they are, and their download."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from andon.base.errors import AndonError
from andon.base.matching.encoders import Encoder
from andon.base.messages import Message, Phrase
from andon.base.progress import Progress, unwatched
from andon.base.settings import SETTINGS_FILE, Settings

_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx", "model.safetensors")

_WORDS_ALONE = Phrase(
    "matching.words_alone",
    "The search model is not on this machine, so search is by words alone. `andon roster update` downloads it.",
)
_ENGLISH_ALONE = Phrase(
    "matching.english_alone",
    "The multilingual model is not downloaded, so only English is understood. `andon roster update` downloads it.",
)


class Published(NamedTuple):
    name: str
    files: tuple[str, ...]  # the weights come last, so a model that has them is whole
    megabytes: int


ENGLISH = Published("Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model_quantized.onnx"), 23)
MULTILINGUAL = Published(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ("tokenizer.json", "config.json", "model.safetensors"),
    480,
)


@dataclass(frozen=True)
class MatchingSettings:
    download: bool = True
    model_folder: Path | None = None
    multilingual: bool = False
    multilingual_folder: Path | None = None


class Models(NamedTuple):
    """Those that are on this machine. With none, search is by words alone."""

    english: Encoder | None = None
    multilingual: Encoder | None = None
    missing: tuple[Published, ...] = ()  # wanted, and not downloaded
    may_download: bool = True

    @property
    def notice(self) -> Message | None:
        return _WORDS_ALONE() if ENGLISH in self.missing else _ENGLISH_ALONE() if self.missing else None


def find_models(settings: Settings, data_dir: Path) -> Models:
    """It never uses the network."""
    # Checking a section loads pydantic, which would take longer than the search.
    chosen = settings.section("matching", MatchingSettings) if "matching" in settings.sections else MatchingSettings()
    wanted = {ENGLISH: chosen.model_folder}
    if chosen.multilingual or chosen.multilingual_folder:
        wanted[MULTILINGUAL] = chosen.multilingual_folder
    found = {
        model: _in_folder(data_dir / folder.expanduser()) if folder else _downloaded(model)
        for model, folder in wanted.items()
    }
    missing = tuple(model for model, encoder in found.items() if encoder is None)
    return Models(found[ENGLISH], found.get(MULTILINGUAL), missing, chosen.download)


def ready_models(
    settings: Settings, data_dir: Path, *, warn: Callable[[str], None], progress: Progress = unwatched
) -> Models:
    """Downloads those that are missing into the hub's own cache, which every workspace shares. A failure only warns."""
    models = find_models(settings, data_dir)
    for model in models.missing if models.may_download else ():
        try:
            _download(model, progress)
        except Exception as error:  # its HTTP library, and so its errors, differ between releases
            warn(f"{model.name} could not be downloaded from Hugging Face ({type(error).__name__}).")
    return find_models(settings, data_dir)


def _download(model: Published, progress: Progress) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    stage = f"Downloading the search model ({model.megabytes} MB)"
    progress(stage, 0, None)
    # With no network this fails at once, where a download keeps trying for half a minute. A busy hub is worth that.
    with suppress(HfHubHTTPError):
        get_hf_file_metadata(hf_hub_url(model.name, model.files[0]), token=False)
    for file in model.files:
        hf_hub_download(model.name, file, token=False, tqdm_class=_bar(stage, progress))


def _bar(stage: str, progress: Progress) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *, total: float | None = None, initial: float = 0, **unused: object) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())

        def display(self, *unused: object, **more: object) -> None:
            progress(stage, self.n, self.total)

    return Bar


def _downloaded(model: Published) -> Encoder | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    # The documented layout of the hub's cache. The client's own look-up takes 0.1 s to import.
    home = Path(HF_HUB_CACHE, f"models--{model.name.replace('/', '--')}")
    try:
        folder = home / "snapshots" / (home / "refs" / "main").read_text().strip()
    except OSError:
        return None
    return _encoder(folder, model.files[-1]) if all((folder / file).is_file() for file in model.files) else None


def _in_folder(folder: Path) -> Encoder:
    weights = next((name for name in _WEIGHTS if (folder / name).is_file()), None)
    if weights is None or not (folder / "tokenizer.json").is_file():
        raise AndonError(
            f"{folder}, named under [matching] in {SETTINGS_FILE}, holds no model. "
            f"It needs tokenizer.json and one of {', '.join(_WEIGHTS)}.",
            code="bad_model",
        )
    return _encoder(folder, weights)


def _encoder(folder: Path, weights: str) -> Encoder:
    return _shared(folder, folder / weights, (folder / weights).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _shared(folder: Path, weights: Path, modified: int) -> Encoder:
    """A process loads each model once."""
    return Encoder(folder, weights)
