"""Bundles the page, and moves it, the templates and the migrations into the wheel's `app`."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundlePage(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a checkout serves these folders where they stand
            return
        npm = shutil.which("npm")
        if not npm:
            raise RuntimeError("Building Plainer needs npm. Install Node.js 20 or later.")
        if not Path(self.root, "node_modules").exists():
            subprocess.run([npm, "ci", "--omit=dev", "--no-audit"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
        for folder in ("static/dist", "templates", "migrations"):
            build_data["force_include"][folder] = f"app/{folder}"
