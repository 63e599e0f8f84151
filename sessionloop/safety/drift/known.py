"""The baselines that this clone can see. They describe the world, so the newest counts, whichever branch has it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sessionloop.base.core import clock
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.backups.last_stop import read_last_stop, read_saved_handoff
from sessionloop.records.deploys import log
from sessionloop.records.handoff.cached import parse_handoff
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import Handoff, list_baselines
from sessionloop.records.handoff.own_files import HANDOFF_NAME
from sessionloop.repo.checks.baseline import Baseline, choose_newest
from sessionloop.repo.checks.named import list_config_checks, select_baselines
from sessionloop.repo.git import diffs
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.config import Config
from sessionloop.repo.project.project import Project, once_per_project
from sessionloop.repo.project.trunk import find_trunk, is_on_trunk
from sessionloop.safety.drift.checks import list_handoff_checks

_MOST_COMMITTED_VERSIONS = 3


class KnownBaselines(NamedTuple):
    """Those from outside this line's handoff: `recorded` in other handoffs, and `logged` after a deploy."""

    config: Config
    recorded: tuple[Baseline, ...] = ()
    logged: tuple[Baseline, ...] = ()

    def update(self, own: dict[str, Baseline]) -> dict[str, Baseline]:
        """The baselines of the config's checks and of the handoff's `own`, each at its newest."""
        selected = select_baselines(self.config, [*own.values(), *self.recorded, *self.logged])
        newest = {check.key: check.label(baseline) for check, baseline in selected}
        listed = {name: self._update_listed(baseline) for name, baseline in own.items() if not baseline.config}
        return listed | newest

    def _update_listed(self, own: Baseline) -> Baseline:
        """The log outlasts a check that was dropped, so there only what came after the handoff's answer counts."""
        recorded, logged = (
            [old for old in source if old.name == own.name and not old.config]
            for source in (self.recorded, self.logged)
        )
        newest = choose_newest([own, *recorded]) or own
        if not newest.time and not newest.is_recorded:
            return own
        later = [old for old in logged if clock.to_seconds(old.time) > clock.to_seconds(newest.time)]
        return (choose_newest([newest, *later]) or own)._replace(passes=own.passes)


def read_known_baselines(project: Project, own: dict[str, Baseline]) -> KnownBaselines:
    known = KnownBaselines(project.config)
    if not own and not project.config.checks:
        return known
    on_trunk = [
        baseline for handoff in list_trunk_handoffs(project) for baseline in list_baselines(handoff).values()
    ]
    known = known._replace(recorded=tuple(old for old in on_trunk if old.config or not is_on_trunk(project)))
    with project.best_effort():
        known = known._replace(logged=log.read_baselines(project))
    found = known.update(own)
    if any(check.is_observation and check.key not in found for check in list_config_checks(project.config)):
        # Deleting or damaging the handoff must not let the next wrap record whatever a check says now.
        with suppress(Failure):
            for earlier in _list_earlier_handoffs(project):
                recalled = [old for old in list_baselines(earlier).values() if old.config]
                known = known._replace(recorded=(*known.recorded, *recalled))
    return known


def list_deploy_baselines(project: Project, handoff: Handoff) -> dict[str, Baseline]:
    """This line's, and the trunk's observations. Those watch the world, which a deploy from any branch changes."""
    own = list_baselines(handoff)
    if is_on_trunk(project):
        return own
    on_trunk = list_baselines(next(iter(list_trunk_handoffs(project)), Handoff()))
    watching = [check.name for check in list_handoff_checks(on_trunk) if check.is_observation]
    return own | {name: on_trunk[name] for name in watching if name not in own}


@once_per_project
def list_trunk_handoffs(project: Project) -> list[Handoff]:
    """Here and on each remote, the newest first."""
    trunk = find_trunk(project)
    handoffs = []
    for tip in dict.fromkeys(trunk.tips.values()):
        with project.best_effort():
            handoffs.append(read_handoff(CommitView(project, tip, branch=trunk.name)).handoff)
    return sorted(handoffs, key=lambda handoff: -clock.to_seconds(handoff.state and handoff.state.time))


def _list_earlier_handoffs(project: Project) -> Iterator[Handoff]:
    """The last stop's backup, then the newest committed versions."""
    backup = read_last_stop(project)
    if backup and (saved := read_saved_handoff(project, backup)):
        yield saved.handoff
    head = project.resolve_head()
    if head is None or not project.may_start_git:
        return
    path = project.find(HANDOFF_NAME) or HANDOFF_NAME
    for version in diffs.list_versions(project.repo, head, None, [path], most=_MOST_COMMITTED_VERSIONS):
        if data := version.blob and project.history.read_blob(version.blob):
            yield parse_handoff(TextFile(data)).handoff
