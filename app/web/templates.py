"""Jinja, with every value escaped."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.paths import TEMPLATES

ENVIRONMENT = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.filters["figure"] = lambda value, places=1: (
    "–" if value is None else f"{value:.{places}f}"
)
ENVIRONMENT.filters["time"] = lambda moment: moment.strftime("%Y-%m-%d %H:%M UTC")
