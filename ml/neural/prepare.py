"""Make sure that the base model is in the cache, in the form that serving reads."""

import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from ml.errors import ModelUnavailable

BASE_MODEL = "FacebookAI/roberta-base"
_FORMAT = "int8-1"  # change it when convert.py's output changes


def prepare_masked_lm(cache: Path) -> Path:
    """Download and convert on first use. Later calls do not touch the network."""
    folder = cache / "converted" / f"{BASE_MODEL.replace('/', '--')}-{_FORMAT}"
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _convert_in_child(cache, folder)
    except OSError as error:
        raise ModelUnavailable(
            f"Cannot write to the model cache {cache}: {error}. Set PLAINER_CACHE_DIR to a "
            "writable folder with 1 GB free."
        ) from error
    return folder


def _convert_in_child(cache: Path, folder: Path) -> None:
    # A child, so that the fp32 weights' memory is given back. It draws progress on standard error.
    command = [
        sys.executable,
        "-m",
        "ml.neural.convert",
        str(cache.resolve()),
        str(folder.resolve()),
    ]
    package_root = Path(__file__).parents[2]
    child = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, cwd=package_root, check=False
    )
    if child.returncode:
        cause = child.stdout.strip() or f"Converting {BASE_MODEL} ended with {child.returncode}."
        raise ModelUnavailable(f"{cause} Start again to go on: finished files are kept in {cache}.")
