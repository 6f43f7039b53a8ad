"""Where models live."""

import os
from pathlib import Path

BUNDLED = Path(__file__).parent / "bundled"


def default_cache_dir() -> Path:
    if chosen := os.environ.get("PLAINER_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "plainer"


def model_file(models: Path, name: str) -> Path:
    """A folder that an earlier release trained lacks the newer models, and gets the bundled."""
    return models / name if (models / name).exists() else BUNDLED / name
