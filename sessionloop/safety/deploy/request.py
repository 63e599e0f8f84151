"""What is to be deployed, and where. The four ways in differ only in the request that they make."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sessionloop.base.core.command_line import join_command
from sessionloop.base.core.errors import BadInput
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.repo.checks.named import require_target
from sessionloop.repo.checks.secret_answers import hide_in_command
from sessionloop.repo.project.config import Config


class PushedRef(NamedTuple):
    """`new` is None if the ref is deleted, and `old` if the remote does not have it yet."""

    remote: str
    ref: str
    new: str | None
    old: str | None


class DeployRequest(NamedTuple):
    """`command` is as the log has it. With neither that nor a `target`, the question is asked of every target.

    A request that `stops_early` runs no check once it is refused. `blind_to` are rows that its caller knows to
    be wrong.
    """

    target: str = ""
    command: str = ""
    push: PushedRef | None = None
    override: str = ""
    is_checks_only: bool = False
    is_strict: bool = False
    fetches: bool = False
    stops_early: bool = False
    blind_to: tuple[str, ...] = ()

    @property
    def deletes_a_ref(self) -> bool:
        return self.push is not None and self.push.new is None


def spell_for_log(words: Sequence[str]) -> str:
    return sanitize_text(hide_in_command(join_command(words)))


def read_override(reason: str) -> str:
    if not sanitize_text(reason):
        raise BadInput("an override needs a reason", "say why, in words that your team can read tomorrow")
    return sanitize_text(reason)


def choose_target(config: Config, given: str | None, words: Sequence[str]) -> str:
    """The target of `drift -- COMMAND`. Empty if the config has none, or there is no command."""
    if given is not None:
        require_target(config, given)
    if not config.targets or not words:
        return given or ""
    from sessionloop.base.shell.listed import runs_listed

    commands = [listed for target in config.targets.values() for listed in target.commands]
    owners = list_owners(config, [listed for listed in commands if runs_listed(words, listed)])
    if given and owners and given not in owners:
        raise BadInput(f"that command deploys to {', '.join(owners)}, and not to {given}", "leave out --target")
    if given or len(owners) == 1:
        return given or owners[0]
    cause = "several targets list that command" if owners else "no target lists that command"
    raise BadInput(cause, f"add --target with one of {', '.join(owners or config.targets)}")


def list_owners(config: Config, matched: Collection[str]) -> list[str]:
    """The targets that list these commands. One that says more hides another, as `ship staging` hides `ship`."""
    words = {listed: set(listed.split()) for listed in matched}
    exact = {listed for listed in matched if not any(words[listed] < other for other in words.values())}
    return [name for name, target in config.targets.items() if exact.intersection(target.commands)]
