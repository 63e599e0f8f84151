"""Commits are judged by the config that they bring along. This finds what they relax in it, and what that hides."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import globs
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger.discovery import locate_ledger
from sessionloop.repo.git import diffs
from sessionloop.repo.project.check_config import Check, Severity, Target
from sessionloop.repo.project.config import CONFIG_PATH, Config, load_config
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.commit_range import CommitRange
from sessionloop.safety.gates.finding import Finding, select_blocking
from sessionloop.safety.gates.policy import choose_severities
from sessionloop.safety.gates.protocol import Push
from sessionloop.safety.gates.push import judge_commits

_STRICTNESS = (Severity.OFF, Severity.WARN, Severity.BLOCK)


class ConfigChange(NamedTuple):
    """Each of `relaxed` goes on from "it", as in "allows the path keys/**".

    `let_through` are the findings that would block under the config from before the commits.
    """

    relaxed: tuple[str, ...]
    let_through: tuple[Finding, ...]


def find_config_change(
    project: Project, commits: CommitRange, push: Push, findings: tuple[Finding, ...]
) -> ConfigChange | None:
    """None if the commits leave the config alone."""
    base = commits.base or diffs.empty_tree_id(commits.tip)
    changes = diffs.compare_commits(project.repo, base, commits.tip)
    path = next((path for path in _list_config_paths(project) if path in changes), None)
    if path is None:
        return None
    earlier = _open_with_config(project, changes[path].old)
    later = project
    if commits.tip != project.history.resolve("HEAD"):
        later = _open_with_config(project, changes[path].new)
    relaxed = (*_list_moved_records(earlier, later), *_list_relaxed(earlier.config, later.config))
    if not relaxed:
        return ConfigChange((), ())
    still_blocking = {finding.fingerprint for finding in select_blocking(findings)}
    would_block = select_blocking(judge_commits(earlier, push))
    return ConfigChange(relaxed, tuple(found for found in would_block if found.fingerprint not in still_blocking))


def _list_config_paths(project: Project) -> list[str]:
    """The config may be a link to another file of the repo."""
    real = Path(os.path.realpath(project.path(CONFIG_PATH)))
    return [CONFIG_PATH, real.relative_to(project.root).as_posix()]


def _open_with_config(project: Project, blob: str | None) -> Project:
    """A config that was broken counts as none, so that the commit which mends it can be judged."""
    content = b""
    if blob:
        content = project.require_blob(blob)
    other = Project(project.repo, folder=project.folder, dry_run=True)
    try:
        other.config = load_config(other, lambda limit: content[:limit])
    except BadInput:
        other.config = load_config(other, lambda limit: None)
    return other


def _list_moved_records(earlier: Project, later: Project) -> Iterator[str]:
    """Entries are only guarded in these files. Naming the one that was found anyway, as `init` does, is no move."""
    for name, locate in (("ledger", locate_ledger), ("journal", locate_journal)):
        if getattr(earlier.config, name) != getattr(later.config, name) and locate(earlier) != locate(later):
            yield f"moves the {name} to {locate(later)}"


def _list_relaxed(old: Config, new: Config) -> Iterator[str]:
    severities_before = choose_severities(old, on_push=True)
    for rule, severity in choose_severities(new, on_push=True).items():
        if _STRICTNESS.index(severity) < _STRICTNESS.index(severities_before[rule]):
            yield f"turns the rule {rule} from {severities_before[rule]} to {severity}"
    yield from _list_allowed_paths(old.allow.paths, new.allow.paths)
    for fingerprint in new.allow.fingerprints:
        if fingerprint not in old.allow.fingerprints:
            yield f"allows the finding {fingerprint}"
    for kind, before, after in (("gate", old.gates, new.gates), ("check", old.checks, new.checks)):
        for name, heirs in _find_heirs(before, after).items():
            if not heirs:
                yield f"removes the {kind} {name}"
    yield from _list_relaxed_deploys(old, new)


def _find_heirs(old: dict[str, Check], new: dict[str, Check]) -> dict[str, set[str]]:
    """For each old check, the names under which it goes on: its own, a twin's, or a new one with its command."""
    from sessionloop.repo.checks.presets import build_command

    heirs = {}
    for name, check in old.items():
        twins = {other for other in new if new[other] == check}
        renamed = {other for other in new.keys() - old.keys() if build_command(new[other]) == build_command(check)}
        heirs[name] = twins | ({name} if name in new else renamed)
    return heirs


def _list_relaxed_deploys(old: Config, new: Config) -> Iterator[str]:
    # What moves into a target is still gated.
    refs = [ref for target in new.targets.values() for ref in target.refs if not globs.is_exclusion(ref)]
    commands = [command for target in new.targets.values() for command in target.commands]
    yield from _list_dropped_refs(
        [ref for ref in old.deploy_refs if ref not in refs], new.deploy_refs, "deploy_refs"
    )
    for command in old.deploy_commands:
        if command not in (*new.deploy_commands, *commands):
            yield f"drops {command} from deploy_commands"
    for name in old.targets:
        if name in new.targets:
            yield from _list_relaxed_target(old, name, new, new.targets[name])
        elif not _is_renamed_target(old, name, new):
            yield f"removes the target {name}"
    if new.targets and not old.targets:
        chosen = {check for target in new.targets.values() for check in _list_chosen_checks(new, target)}
        for name, heirs in _find_heirs(old.checks, new.checks).items():
            if heirs and heirs.isdisjoint(chosen):
                yield f"leaves the check {name} out of every target"
    if old.share_deploys and not new.share_deploys:
        yield "turns share_deploys off"


def _is_renamed_target(old: Config, name: str, new: Config) -> bool:
    added = [new.targets[other] for other in new.targets.keys() - old.targets.keys()]
    alike = [target for target in added if target.env == old.targets[name].env]
    return any(not any(_list_relaxed_target(old, name, new, target)) for target in alike)


def _list_relaxed_target(old: Config, name: str, new: Config, after: Target) -> Iterator[str]:
    before = old.targets[name]
    yield from _list_dropped_refs(before.refs, after.refs, f"the refs of the target {name}")
    for command in before.commands:
        if command not in after.commands:
            yield f"drops {command} from the commands of the target {name}"
    heirs = _find_heirs(old.checks, new.checks)
    for check in _list_chosen_checks(old, before):
        # One that has no heir is reported as removed.
        if heirs.get(check) and heirs[check].isdisjoint(_list_chosen_checks(new, after)):
            yield f"drops {check} from the checks of the target {name}"
    if after.scratch and not before.scratch:
        yield f"makes the target {name} scratch"


def _list_chosen_checks(config: Config, target: Target) -> tuple[str, ...]:
    return tuple(config.checks) if target.checks is None else target.checks


def _list_dropped_refs(old: Sequence[str], new: Sequence[str], place: str) -> Iterator[str]:
    # Where no ref was gated, an exclusion takes nothing away.
    if all(map(globs.is_exclusion, old)):
        return
    for pattern in old:
        if pattern not in new and not globs.is_exclusion(pattern):
            yield f"drops {pattern} from {place}"
    for pattern in new:
        if pattern not in old and globs.is_exclusion(pattern):
            yield f"adds {pattern} to {place}"
    if _is_reordered(old, new):
        yield f"reorders {place}"


def _list_allowed_paths(old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[str]:
    for pattern in new:
        if pattern not in old and not globs.is_exclusion(pattern):
            yield f"allows the path {pattern}"
    for pattern in old:
        if pattern not in new and globs.is_exclusion(pattern):
            yield f"drops {pattern} from the allowed paths"
    if _is_reordered(old, new):
        yield "reorders the allowed paths"


def _is_reordered(old: Sequence[str], new: Sequence[str]) -> bool:
    """The last pattern that matches wins, so the order counts once there is an exclusion."""
    has_moved = [pattern for pattern in old if pattern in new] != [pattern for pattern in new if pattern in old]
    return has_moved and any(map(globs.is_exclusion, new))
