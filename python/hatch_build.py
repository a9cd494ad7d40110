"""Gives the package the version of the engine that it carries, and refuses to build without one."""

import json
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class EngineVersion(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        manifest = Path(self.root, "src/worldfork/engine/package.json")
        if not manifest.exists():
            raise SystemExit("The engine is not built. Run `npm ci` in the repository first.")
        metadata["version"] = json.loads(manifest.read_bytes())["version"]
