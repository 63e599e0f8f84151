"""Writes `.claude-plugin/`, which makes this repo a Claude Code plugin and its own marketplace.

The skill is used where it stands. The hooks and the commands are made from those that `install claude` writes.
The version is the program's. Claude Code offers an update only when it changes.
"""

import json
import tomllib
from pathlib import Path
from typing import Any

from sessionloop import __version__
from sessionloop.install.agent_hosts import FLOWS

ROOT = Path(__file__).parent.parent
AUTHOR = {"name": "The sessionloop authors"}
# It stands inside quotes in two shells and in JSON, so it has no quote, backtick, backslash or dollar sign.
MISSING_PROGRAM = (
    "The sessionloop plugin needs the sessionloop program on PATH. In a clone of its repo, run: pipx install ."
)


def build_files() -> dict[Path, str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    summary = {"name": project["name"], "description": project["description"]}
    plugin = {
        **summary,
        "version": __version__,
        "author": AUTHOR,
        "license": project["license"],
        "keywords": project["keywords"],
        "skills": ["./sub/"],
        "commands": {f"session-{flow}": _build_command(flow) for flow in FLOWS},
        "hooks": _build_hooks(),
    }
    marketplace = {**summary, "owner": AUTHOR, "plugins": [{**summary, "source": "./"}]}
    return {
        ROOT / ".claude-plugin/plugin.json": json.dumps(plugin, indent=2) + "\n",
        ROOT / ".claude-plugin/marketplace.json": json.dumps(marketplace, indent=2) + "\n",
    }


def _build_command(flow: str) -> dict[str, str]:
    """The template's front matter becomes a key, and its mark of an installed file goes."""
    text = (ROOT / "templates/command.md").read_text(encoding="utf-8").replace("@FLOW@", flow)
    _, _, content = text.partition("-->")
    return {"description": f"sessionloop: {flow}", "content": content.lstrip()}


def _build_hooks() -> dict[str, Any]:
    """A plugin's user chose it, so at the start they are told that the program is missing."""
    events: dict[str, Any] = json.loads((ROOT / "hooks/claude.json").read_text(encoding="utf-8"))["hooks"]
    [handler] = events["SessionStart"][0]["hooks"]
    answer = json.dumps({"systemMessage": MISSING_PROGRAM})
    for_sh = f"; echo {json.dumps(answer)}; fi;"
    for_powershell = f"catch {{ ConvertTo-Json -Compress @{{systemMessage = '{MISSING_PROGRAM}'}} }}"
    handler["command"] = handler["command"].replace("; fi;", for_sh).replace("catch {}", for_powershell)
    return events


if __name__ == "__main__":
    for path, content in build_files().items():
        path.write_text(content, encoding="utf-8")
