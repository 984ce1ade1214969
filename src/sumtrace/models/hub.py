"""A model's files, from a folder or from the Hugging Face hub. Once fetched, they are used with no network."""

import hashlib
import re
import textwrap
from contextlib import suppress
from pathlib import Path

from sumtrace.errors import InputError, ModelError
from sumtrace.progress import log

_COMMIT = re.compile(r"[0-9a-f]{40}")
_WEIGHT_SUFFIXES = (".safetensors", ".bin")


class HubModel:
    """`name` is a folder, `OWNER/MODEL` or `OWNER/MODEL@REVISION`. `advice` ends the error if it cannot be had."""

    def __init__(self, name: str, advice: str = "") -> None:
        folder = Path(name).expanduser()
        self.folder = folder.resolve() if folder.is_dir() else None
        self.name, _, self._revision = (name, "", "") if self.folder else name.partition("@")
        self._advice = advice
        if self.folder and not (self.folder / "config.json").is_file():
            raise InputError(f"{name} has no config.json. Name the folder that holds the model's files.")
        if not self.folder and not re.fullmatch(r"\w[\w.-]*(?:/\w[\w.-]*)?", self.name):
            raise InputError(f"There is no folder {name}, and it is not a hub name such as OWNER/MODEL.")

    @property
    def revision(self) -> str:
        """The commit. A branch is resolved once, and then stays at the copy on this machine."""
        if not _COMMIT.fullmatch(self._revision):
            self._revision = self.file("config.json").parent.name
        return self._revision

    @property
    def identity(self) -> str:
        if self.folder:
            return f"{self.folder.name}@{_fingerprint(self.folder)}"
        return f"{self.name}@{self.revision[:12]}"

    def has(self, file: str) -> bool:
        if self.folder:
            return (self.folder / file).is_file()
        from huggingface_hub import file_exists, try_to_load_from_cache

        if isinstance(try_to_load_from_cache(self.name, file, revision=self.revision), str):
            return True
        try:
            return file_exists(self.name, file, revision=self.revision)
        except Exception:  # offline, and each version of the client says so in its own way
            return False

    def file(self, file: str, announce: bool = False) -> Path:
        if self.folder:
            if not (self.folder / file).is_file():
                raise InputError(f"{self.folder} has no {file}. Copy all of the model's files into it.")
            return self.folder / file
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        revision = self._revision or None
        if isinstance(cached := try_to_load_from_cache(self.name, file, revision=revision), str):
            return Path(cached)
        try:
            if announce:
                self.announce()
            return Path(hf_hub_download(self.name, file, revision=revision))
        except Exception as error:  # the client's errors differ with its version and its HTTP library
            raise self.unavailable(error) from None

    def unavailable(self, error: Exception) -> ModelError:
        reason = textwrap.shorten(str(error), 110, placeholder=" …") or type(error).__name__
        return ModelError(
            f"Could not get {self.name} from the Hugging Face hub ({reason}). Check the name and the network, or "
            f"copy the model's files into a folder and name it as hf:FOLDER. {self._advice}".strip()
        )

    @property
    def is_fetched(self) -> bool:
        """Whether weights, in all their parts, and a tokenizer are on this machine."""
        folder = self.file("config.json").parent
        weights = [path.name for path in folder.iterdir() if path.suffix in _WEIGHT_SUFFIXES]
        parts = re.search(r"-of-(\d+)", " ".join(weights))
        tokenizer = any(any(folder.glob(pattern)) for pattern in ("tokenizer.*", "vocab.*", "*.model"))
        return bool(self.folder) or (tokenizer and len(weights) >= (int(parts[1]) if parts else 1))

    def announce(self) -> None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        size = ""
        # Weights in several parts have no one size, and being offline is reported by the download.
        with suppress(Exception):
            url = hf_hub_url(self.name, "model.safetensors", revision=self._revision or None)
            size = f" ({get_hf_file_metadata(url).size / 1e6:,.0f} MB)"  # type: ignore[operator]
        log.warning(f"Downloading {self.name}{size} from the Hugging Face hub. This happens once.")


def _fingerprint(folder: Path) -> str:
    """Of every small file whole, and of weights in blocks spread evenly, which any training changes."""
    digest = hashlib.sha256()
    for path in sorted(each for each in folder.iterdir() if each.is_file() and not each.name.startswith(".")):
        size = path.stat().st_size
        digest.update(f"{path.name}:{size}".encode())
        with path.open("rb") as file:
            for start in range(0, size, 1 << 18 if path.suffix in _WEIGHT_SUFFIXES else 1 << 12):
                file.seek(start)
                digest.update(file.read(1 << 12))
    return digest.hexdigest()[:12]
