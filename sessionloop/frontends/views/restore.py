"""The outcome of `restore`, and the list of backups."""

from collections.abc import Sequence
from typing import Any

from sessionloop.base.core import clock, text
from sessionloop.base.core.advice import show_command, spell_command
from sessionloop.base.core.errors import REFUSED
from sessionloop.frontends.views.columns import join_lines, render_columns, render_section
from sessionloop.frontends.views.reply import Reply, choose_verb
from sessionloop.records.backups.manifest import Backup
from sessionloop.repo.git.quoting import quote
from sessionloop.repo.project.local_state import LOCAL_FOLDER
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.advice import list_arguments
from sessionloop.stops.recovery.plan import RestoreObstacle
from sessionloop.stops.recovery.restore import Restored, RestoreRequest

_MOST_ROWS = 30
_WHY_LEFT = {
    RestoreObstacle.CHANGED: "it has other changes now",
    RestoreObstacle.RECREATED: (
        "the backup has it as deleted, but it has new content; delete it yourself if you like"
    ),
    RestoreObstacle.DAMAGED: "its copy is damaged; `sessionloop restore --list` may show an earlier one",
    RestoreObstacle.NOT_SAVED: "it was left out of the backup",
    RestoreObstacle.IRREPLACEABLE: "no backup can hold what it has now; move it away first",
    RestoreObstacle.OUTSIDE: "its path leads through a link, or out of the worktree",
    RestoreObstacle.FOLDER: "a folder is in its place; move that away first",
    RestoreObstacle.UNWRITABLE: "it could not be written",
}


def render_restored(project: Project, request: RestoreRequest, result: Restored) -> Reply:
    restored = [quote(path) for path in result.restored]
    left = [f"{quote(path)}: {_WHY_LEFT[obstacle]}" for path, obstacle in result.left.items()]
    message = join_lines(
        render_section(choose_verb(project, done="Restored", dry_run="Would restore"), restored, _MOST_ROWS),
        _describe_nothing(result),
        _describe_overwritten(project, result),
        _describe_passed_over(result),
        render_section("Left as it is", left, _MOST_ROWS),
        _advise_forcing(project, request, result),
    )
    data = {"restored": restored, "left": [quote(path) for path in result.left], "backup": result.backup}
    if left:
        return Reply(message, data, REFUSED, text.join_first(left))
    return Reply(message, data)


def render_backups(backups: Sequence[Backup], *, with_ages: bool) -> Reply:
    rows = [_list_cells(backup, with_age=with_ages) for backup in backups]
    message = render_columns(rows) or "There is no backup yet. Each `wrap`, `checkpoint` and `decide` takes one."
    return Reply(message, {"backups": [_backup_to_json(backup) for backup in backups]})


def _describe_nothing(result: Restored) -> str:
    if result.elsewhere:
        return (
            "The last stop went on to another branch; "
            f"{show_command('sessionloop restore --backup', result.elsewhere)} copies it."
        )
    if result.restored or result.left:
        return ""
    if not result.sources:
        return "This branch has no backup. `sessionloop restore --list` shows those of the others."
    subject = "Nothing that was saved" if result.has_gaps else "Nothing"
    return f"{subject} has vanished since backup {result.sources[-1]}."


def _describe_overwritten(project: Project, result: Restored) -> str:
    if result.backup is None or not result.overwritten:
        return ""
    paths = list_arguments(project, result.overwritten)
    command = spell_command("sessionloop restore --backup", result.backup, "--force", *paths)
    return f"What was overwritten is in backup {result.backup}; `{command}` brings it back."


def _describe_passed_over(result: Restored) -> str:
    if not result.passed_over:
        return ""
    paths = text.join_first([quote(path) for path in result.passed_over])
    return f"These were committed or worked on since, so they are restored only if you name them: {paths}"


def _advise_forcing(project: Project, request: RestoreRequest, result: Restored) -> str:
    changed = [path for path, obstacle in result.left.items() if obstacle is RestoreObstacle.CHANGED]
    if not changed:
        return ""
    source = ["--backup", result.sources[0]] if request.backup else []
    command = show_command("sessionloop restore", *source, "--force", *list_arguments(project, changed))
    return f"{command} takes a backup, and then overwrites."


def _list_cells(backup: Backup, *, with_age: bool) -> tuple[str, ...]:
    time = backup.time[:16].replace("T", " ")
    if with_age and (moment := clock.parse(backup.time)):
        time = clock.describe_age(moment)
    return backup.id, time, backup.kind, backup.branch or "(detached)", _sum_up(backup)


def _sum_up(backup: Backup) -> str:
    return text.join_first([quote(path) for path in {**backup.files, **backup.lost}]) or "notes only"


def _backup_to_json(backup: Backup) -> dict[str, Any]:
    paths = [*backup.files, *(path for path in backup.records if not path.startswith(LOCAL_FOLDER))]
    return {
        "id": backup.id,
        "time": backup.time,
        "branch": backup.branch,
        "kind": backup.kind,
        "files": sorted(map(quote, paths)),
        "left_out": sorted(map(quote, backup.left_out)),
    }
