"""Make sure that a model is in the cache, in the form that serving reads."""

import hashlib
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from ml.errors import ModelUnavailable
from ml.neural.bases import BASE_OF, MASKED_LM
from ml.paths import model_file

_FORMAT = "int8-1"  # change it when convert.py's output changes


def prepare_masked_lm(cache: Path) -> Path:
    return prepare(MASKED_LM, cache)


def prepare_adapted(name: str, cache: Path, models: Path) -> Path:
    return prepare(name, cache, model_file(models, f"{name}.safetensors"))


def prepare_all(cache: Path, models: Path) -> list[Path]:
    adapted = (name for name in BASE_OF if name != MASKED_LM)
    return [prepare_masked_lm(cache), *(prepare_adapted(name, cache, models) for name in adapted)]


def prepare(name: str, cache: Path, adapter: Path | None = None) -> Path:
    """Download, merge and convert on first use. Later calls do not touch the network."""
    key = BASE_OF[name].name.replace("/", "--")
    if adapter:
        key += f"-{name}-{hashlib.sha256(adapter.read_bytes()).hexdigest()[:16]}"
    folder = cache / "converted" / f"{key}-{_FORMAT}"
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _convert_in_child(name, cache, folder, adapter)
    except OSError as error:
        raise ModelUnavailable(
            f"Cannot write to the model cache {cache}: {error}. Set PLAINER_CACHE_DIR to a "
            "writable folder with 2 GB free."
        ) from error
    return folder


def _convert_in_child(name: str, cache: Path, folder: Path, adapter: Path | None) -> None:
    # A child, so that the fp32 weights' memory is given back. It draws progress on standard error.
    paths = (str(path.resolve()) for path in (cache, folder, adapter) if path)
    command = [sys.executable, "-m", "ml.neural.convert", name, *paths]
    package_root = Path(__file__).parents[2]
    child = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, cwd=package_root, check=False
    )
    if child.returncode:
        ended = f"Converting {BASE_OF[name].name} ended with {child.returncode}."
        raise ModelUnavailable(
            f"{child.stdout.strip() or ended} Start again to go on: finished files are kept in "
            f"{cache}."
        )
