"""What `--send` and `take` have done."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import REFUSED
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import join_lines, render_field, render_section
from sessionloop.frontends.views.reply import Reply, choose_verb
from sessionloop.frontends.views.rows import shorten_author
from sessionloop.frontends.views.waiting import describe_time, render_waiting, waiting_to_json
from sessionloop.records.sent.parcel import Parcel
from sessionloop.repo.git import quoting
from sessionloop.repo.project.project import Project

if TYPE_CHECKING:
    from sessionloop.stops.travel.send import Sent
    from sessionloop.stops.travel.take import Taken

_MOST_FILES = 100


def add_sent(project: Project, reply: Reply, sent: "Sent") -> Reply:
    parcel = sent.parcel
    left = {quoting.quote(path): why for path, why in sent.left.items()}
    what = f"{parcel.branch} to {parcel.remote}, with {text.count(sent.commits, 'unpushed commit')}"
    message = join_lines(
        reply.text,
        render_field(choose_verb(project, done="Sent", dry_run="Would send"), what, marks.GOOD),
        _render_files("Files", _list_files(parcel)),
        render_section(
            "Stayed behind",
            [f"{path}, because {why}" for path, why in left.items()],
            _MOST_FILES,
            "--json lists them",
            marks.DOUBTFUL,
        ),
        f"Whoever can read {parcel.remote} can read them.",
        f"To continue elsewhere, run {show_command('sessionloop take', parcel.branch)}.",
    )
    data = {
        "branch": parcel.branch,
        "remote": parcel.remote,
        "commits": sent.commits,
        "files": _list_files(parcel),
        "left": left,
    }
    return reply._replace(text=message, data={**reply.data, "sent": data})


def render_taken(project: Project, taken: "Taken") -> Reply:
    parcel = taken.parcel
    origin = (
        f"{parcel.branch}, which {shorten_author(parcel.author) or 'someone'} sent {describe_time(parcel.time)}"
    )
    data = {
        "taken": {
            "branch": parcel.branch,
            "author": parcel.author or None,
            "time": parcel.time,
            "new": taken.is_new,
            "files": _list_files(parcel),
            "left": parcel.left,
            "conflicts": _quote(taken.conflicts),
            "away": _quote(taken.away),
        },
        "backup": taken.backup,
        "waiting": list(map(waiting_to_json, taken.waiting)),
    }
    if not taken.is_new:
        said = f"This worktree has already had {origin}.\n`sessionloop drift` tells whether any of it is gone."
        return Reply(join_lines(said, render_waiting(taken.waiting, 5)), data)

    away = ""
    if taken.away:
        back = show_command("sessionloop take", taken.left)
        away = f"The sent files of {taken.left} have left the worktree, and {back} brings them back."
    message = join_lines(
        render_field(choose_verb(project, done="Took", dry_run="Would take"), origin, marks.GOOD),
        _render_files("Files", _list_files(parcel)),
        _render_files("Stayed with the sender", list(parcel.left)),
        render_section(
            "Conflicts to settle, marked in the file or saved beside it as NAME.sent",
            _quote(taken.conflicts),
            colour=marks.BAD,
        ),
        away,
        *(render_field("Next", text.shorten(step, 300), marks.NEXT) for step in parcel.headline.next[:1]),
        render_waiting(taken.waiting, 5),
    )
    if taken.conflicts:
        return Reply(
            message,
            data,
            REFUSED,
            f"the work is taken, with a conflict in {text.count(len(taken.conflicts), 'file')}",
        )
    return Reply(message, data)


def _list_files(parcel: Parcel) -> list[str]:
    return _quote(sorted({*parcel.files, *parcel.staged, *parcel.private}))


def _quote(paths: Iterable[str]) -> list[str]:
    return list(map(quoting.quote, paths))


def _render_files(title: str, paths: list[str]) -> str:
    return render_section(title, paths, _MOST_FILES, "--json lists them")
