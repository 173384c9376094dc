"""Files from Hugging Face: from disk when they are there, else downloaded with progress."""

import json
import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import huggingface_hub
from huggingface_hub import errors
from platformdirs import user_cache_path

from ..errors import ModelUnavailable, one_line
from ..formats.files import write_text

log = logging.getLogger(__name__)

_SMALL_FILES = ("*.json", "*.txt", "*.model", "*.jinja")
_WEIGHTS = ("*.safetensors", "pytorch_*.bin")  # the first kind that a repository has
_OTHER_FORMATS = ("onnx/*", "openvino/*", "runs/*", "original/*")
_SPLIT = re.compile(r"(?P<stem>.*)-\d{5}-of-(?P<count>\d{5})\.gguf")
_LISTING_SECONDS = 20
_LARGE = 10**9


def models_folder() -> Path:
    """Where converted models live: apart from TELLAPART_HOME, so that every home shares them."""
    return Path(os.environ.get("TELLAPART_MODELS") or user_cache_path("tellapart") / "models")


@dataclass(frozen=True)
class Repository:
    name: str
    kind: str = "model"

    def files(self) -> list[str]:
        with self._explained():
            info = huggingface_hub.HfApi().repo_info(self.name, repo_type=self.kind, timeout=_LISTING_SECONDS)
        return sorted(file.rfilename for file in info.siblings or ())

    def size(self, file: str) -> int:
        with self._explained():
            url = huggingface_hub.hf_hub_url(self.name, file, repo_type=self.kind)
            return huggingface_hub.get_hf_file_metadata(url).size or 0

    def on_disk(self, file: str) -> Path | None:
        found = huggingface_hub.try_to_load_from_cache(self.name, file, repo_type=self.kind)
        return Path(found) if isinstance(found, str) else None

    def download(self, files: Sequence[str]) -> list[Path]:
        """Fetch all the files, or raise. Their size is logged first, and a file that was cut short is resumed."""
        size = sum(self.size(file) for file in files if not self.on_disk(file))
        if size >= _LARGE:
            log.warning("Fetching %s (%.1f GB, once) ...", self.name, size / 1e9)
        else:
            log.info("Fetching %s (%.0f MB, once) ...", self.name, size / 1e6)
        paths = []
        for file in files:
            with self._explained():
                paths.append(Path(huggingface_hub.hf_hub_download(self.name, file, repo_type=self.kind)))
        return paths

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except errors.GatedRepoError:
            raise ModelUnavailable(
                f"{self.name} is gated. Accept its licence on its Hugging Face page, "
                "then set HF_TOKEN or run `hf auth login`."
            ) from None
        except errors.RepositoryNotFoundError:
            raise ModelUnavailable(
                f"Hugging Face has no {self.name}. Check the name. If it is private, set HF_TOKEN."
            ) from None
        except Exception as error:  # the client passes on those of several HTTP libraries
            again = "run `tellapart models pull`" if self.kind == "model" else "try again"
            raise ModelUnavailable(
                f"Cannot download {self.name} ({_reason(error)}). Check the name and your connection, then {again}. "
                "It goes on where it stopped."
            ) from error


def gguf_parts(name: str) -> list[str]:
    """The files of a GGUF model, given any one of them. A large model is split into several."""
    split = _SPLIT.fullmatch(name)
    if not split or not int(split["count"]):
        return [name]
    return [f"{split['stem']}-{part:05d}-of-{split['count']}.gguf" for part in range(1, int(split["count"]) + 1)]


def fetch_gguf(repo: str, filename: str, *, offline: bool) -> Path:
    """The model's first file, with any others beside it."""
    repository = Repository(repo)
    parts = gguf_parts(filename)
    paths = [path for path in map(repository.on_disk, parts) if path]
    if len(paths) < len(parts):
        check_may_download(f"{repo}/{filename}", offline)
        _check_listed(repository, parts)
        paths = repository.download(parts)
    return paths[0]


def _check_listed(repository: Repository, parts: Sequence[str]) -> None:
    """This also fails at once without a network, where a download would go on trying."""
    listed = repository.files()
    if missing := [part for part in parts if part not in listed]:
        models = dict.fromkeys(gguf_parts(file)[0] for file in listed if file.endswith(".gguf"))
        remedy = f"Name one of: {', '.join(models)}." if models else "It holds no GGUF model."
        raise ModelUnavailable(f"{repository.name} has no file {missing[0]}. {remedy}")


def fetch_folder(repo: str, *, offline: bool) -> Path:
    """A transformers model: a local folder as it is, or the repository's configuration, tokenizer and weights."""
    if Path(repo).is_dir():
        return Path(repo)
    repository = Repository(repo)
    folder = completed(repo)
    if folder and _has_its_weights(folder):
        return folder
    try:
        check_may_download(repo, offline)
        files = _model_files(repository)
    except ModelUnavailable:
        configuration = repository.on_disk("config.json")
        if configuration and _has_its_weights(configuration.parent):  # another program fetched it
            return configuration.parent
        raise
    first_path = repository.download(files)[0]
    root = first_path.parents[files[0].count("/")]  # the file may lie in a subfolder
    return mark_completed(repo, root)


def completed(repo: str) -> Path | None:
    """What a finished download left. The hub's own cache cannot tell that from one that was cut short."""
    with suppress(OSError):
        path = Path(_marker(repo).read_text(encoding="utf-8"))
        if path.exists():
            return path
    return None


def mark_completed(repo: str, path: Path) -> Path:
    write_text(_marker(repo), str(path))
    return path


def check_may_download(name: str, offline: bool) -> None:
    if offline:
        raise ModelUnavailable(
            f"{name} is not on disk, and --offline forbids downloads. Run `tellapart models pull` first, "
            "with the same model flags."
        )


def _marker(repo: str) -> Path:
    return models_folder() / "complete" / repo.replace("/", "--")


def _model_files(repository: Repository) -> list[str]:
    files = [file for file in repository.files() if not _matches(file, _OTHER_FORMATS)]
    for kind in _WEIGHTS:
        if weights := [file for file in files if fnmatch(file, kind)]:
            return [file for file in files if _matches(file, _SMALL_FILES)] + weights
    raise ModelUnavailable(f"{repository.name} has no weights that transformers can read. Name another model.")


def _matches(file: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(file, pattern) for pattern in patterns)


def _has_its_weights(folder: Path) -> bool:
    for index in folder.glob("*.index.json"):
        shards = json.loads(index.read_text(encoding="utf-8")).get("weight_map", {}).values()
        if all((folder / shard).exists() for shard in shards):
            return True
    whole_files = [path for kind in _WEIGHTS for path in folder.glob(kind) if "-of-" not in path.name]
    return any(path.exists() for path in whole_files)


def _reason(error: Exception) -> str:
    response = getattr(error, "response", None)
    return one_line(error, 90) if response is None else f"HTTP {response.status_code}"
