"""The remotes of a clone, as its config has them."""

from typing import NamedTuple

from sessionloop.repo.git.traces import Traces

# What people and `gh` call the repo that theirs is a fork of.
FORKED_FROM = "upstream"


class Remote(NamedTuple):
    """`refspecs` say which of its refs a fetch stores here, and under which names."""

    name: str
    url: str
    refspecs: list[str]


class Remotes(NamedTuple):
    """`followed` is the name of the remote that each local branch follows."""

    by_name: dict[str, Remote]
    followed: dict[str, str]

    def list_home(self, trunk: str, named: str = "", *, may_be_fork: bool = True) -> list[Remote]:
        """Those that are the project's own: `origin`, and last the one that has the trunk.

        That is the one `named`, or else the one that the trunk follows. A fork's trunk follows `origin`, as any
        clone's does, so there only the name of the other remote tells.
        """
        hints = [self.followed.get(trunk), FORKED_FROM if may_be_fork else None]
        choices = [named, *(hint for hint in hints if hint and hint != "origin")]
        chosen = next((name for name in choices if name in self.by_name), "origin")
        return [self.by_name[name] for name in dict.fromkeys(["origin", chosen]) if name in self.by_name]


def read_remotes(traces: Traces) -> Remotes:
    urls: dict[str, str] = {}
    refspecs: dict[str, list[str]] = {}
    followed = {}
    for key, value in traces.list_settings():
        match key.split("."):
            case ["remote", *name, "url"]:
                urls.setdefault(".".join(name), value)
            case ["remote", *name, "fetch"]:
                refspecs.setdefault(".".join(name), []).append(value)
            case ["branch", *name, "remote"]:
                followed[".".join(name)] = value
    return Remotes({name: Remote(name, url, refspecs.get(name, [])) for name, url in urls.items()}, followed)
