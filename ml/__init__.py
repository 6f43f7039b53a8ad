"""Plainer's language engine. `Engine` is the public interface; the rest is internal."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ml.engine import Engine

__all__ = ["Engine"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a command such as `plainer users` starts quickly.
    if name == "Engine":
        from ml.engine import Engine

        return Engine
    raise AttributeError(f"module 'ml' has no attribute {name!r}")
