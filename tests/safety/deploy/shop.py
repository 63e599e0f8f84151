"""A repo that deploys by copying app.py to a file beside it."""

import json

from tests.support import Repo

TARGETS = """\
checks:
  version: cat ../$STAGE.live
targets:
  prod: {env: {STAGE: prod}, refs: [production], commands: [./deploy.sh prod]}
  staging: {env: {STAGE: staging}, commands: [./deploy.sh staging], scratch: true}
"""


class Shop(Repo):
    @classmethod
    def open(cls, repo, folder, settings):
        shop = cls(repo.path)
        shop.write("deploy.sh", "#!/bin/sh\ncp app.py ../$STAGE.live\n", mode=0o755)
        for stage in ("prod", "staging"):
            (folder / f"{stage}.live").write_text("nothing yet\n")
        shop.config(settings)
        shop.commit("Set up")
        shop.ok("trust", "--yes")
        shop.ok("wrap", "--commit")
        return shop

    def join(self, name, *options):
        """Another clone of the remote."""
        other = Shop(Repo(self.path.parent / "remote.git").clone(self.path.parent / name, *options).path)
        other.git("config", "user.name", name)
        other.ok("trust", "--yes")
        return other

    def deploy(self, *flags, to="prod"):
        return self.sessionloop("drift", *flags, "--", "./deploy.sh", to)

    def objections(self, *flags, to="prod"):
        answer = self.sessionloop("drift", "--dry-run", "--json", *flags, "--", "./deploy.sh", to).json
        return {row["name"]: row["verdict"] for row in answer["drift"] if row["verdict"] not in FINE}

    def guard(self, command):
        call = {"session_id": "s", "cwd": str(self.path), "tool_name": "Bash", "tool_input": {"command": command}}
        return self.spawn("hook", "claude", "shell", stdin=json.dumps(call)).stdout

    def list_deploys(self):
        return [entry for entry in self.json("log")["entries"] if entry["kind"] == "deploy"]


FINE = ("matched", "expected")
