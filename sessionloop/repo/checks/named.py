"""The checks that apply, under their names and for each target, and the baseline that belongs to each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import spell_command
from sessionloop.base.core.errors import BadInput
from sessionloop.base.secrets.scan import redact
from sessionloop.repo.checks import presets
from sessionloop.repo.checks.baseline import Baseline, choose_newest
from sessionloop.repo.project.check_config import Check, CommandSource, Target
from sessionloop.repo.project.config import Config

_LONGEST_NAME = 40


class NamedCheck(NamedTuple):
    """A check from the config, the handoff or the ledger. `decision` and `reason` are of a ledger's entry."""

    name: str
    settings: Check
    source: CommandSource
    decision: str = ""
    target: str = ""
    env: Mapping[str, str] = {}
    reason: str = ""

    @property
    def key(self) -> str:
        """The name of its baseline."""
        return f"{self.name}@{self.target}" if self.target else self.name

    @property
    def short_name(self) -> str:
        """What `--accept` and `--drop-check` also know it by."""
        if len(self.name) <= _LONGEST_NAME:
            return self.name
        return f"{text.slug(self.name, 'check', 16)}-{text.digest(self.name, size=4)}"

    @property
    def command(self) -> str:
        return presets.build_command(self.settings)

    @property
    def approved_text(self) -> str:
        """A variable can make a program run other code, so the target's are approved along with the command."""
        variables = [f"{name}={spell_command('', value).lstrip()}" for name, value in sorted(self.env.items())]
        return " ".join([*variables, self.command])

    @property
    def is_terraform(self) -> bool:
        return self.settings.preset in presets.TERRAFORMS

    @property
    def is_observation(self) -> bool:
        """Whether it is compared with its last good answer."""
        settings = self.settings
        if settings.has_limits:
            return settings.grows or bool(settings.tolerance)
        return settings.compare != "exit" and settings.expect is None and not self.is_terraform

    @property
    def is_requirement(self) -> bool:
        return not self.is_observation or self.settings.has_limits

    @property
    def can_be_accepted(self) -> bool:
        """What the config or a decision states is changed there."""
        return self.is_observation or (self.settings.compare == "exit" and self.source is not CommandSource.LEDGER)

    def label(self, baseline: Baseline) -> Baseline:
        """The baseline as this check's."""
        return baseline._replace(
            name=self.key,
            run=redact(self.command),
            config=self.source is CommandSource.CONFIG,
            passes=self.source is CommandSource.HANDOFF and self.is_requirement,
            target=self.target,
            env=text.digest(sorted(self.env.items()), size=8) if self.env else "",
        )


def require_target(config: Config, name: str) -> Target:
    if name in config.targets:
        return config.targets[name]
    if not config.targets:
        raise BadInput(f"there is no target named `{name}`", "list it under `targets` in the config")
    raise BadInput(f"there is no target named `{name}`", f"use one of {', '.join(config.targets)}")


def list_config_checks(config: Config, only: str = "") -> list[NamedCheck]:
    """Those of one target. Or else those of every target, and those that no target has."""
    checks = [
        NamedCheck(name, settings, CommandSource.CONFIG, target=target_name, env=target.env)
        for target_name, target in ({only: require_target(config, only)} if only else config.targets).items()
        for name, settings in config.checks.items()
        if target.checks is None or name in target.checks
    ]
    if only:
        return checks
    picked = {check.name for check in checks}
    rest = {name: settings for name, settings in config.checks.items() if name not in picked}
    return checks + [NamedCheck(name, settings, CommandSource.CONFIG) for name, settings in rest.items()]


def select_baselines(config: Config, candidates: Sequence[Baseline]) -> list[tuple[NamedCheck, Baseline]]:
    """Each of the config's checks that has a baseline, with the newest. That may be under an earlier name."""
    checks = list_config_checks(config)
    keys = {check.key for check in checks}
    ours = [baseline for baseline in candidates if baseline.config]
    selected = []
    for check in checks:
        wanted = check.label(Baseline("", ""))
        named = [old for old in ours if old.name == wanted.name]
        alike = [old for old in ours if old.run == wanted.run and (old.name not in keys or _is_of(old, check))]
        newest = choose_newest([*named, *(old for old in alike if old.target == wanted.target)])
        # A new or renamed target starts from what the same question got elsewhere.
        if newest := newest or choose_newest(old for old in alike if old.env == wanted.env):
            selected.append((check, newest))
    return selected


def _is_of(baseline: Baseline, check: NamedCheck) -> bool:
    return baseline.name.removesuffix(f"@{baseline.target}") == check.name
