"""Writing a handoff as Markdown."""

from collections.abc import Sequence

from sessionloop.base.core import clock, text
from sessionloop.base.formats import escaping, markdown, schema, yaml
from sessionloop.records.handoff import lists
from sessionloop.records.handoff.model import Handoff, ParkedTrack, Proof, RecordedState
from sessionloop.records.handoff.syntax import FORMAT_VERSION, MARK, TASK_LABEL, Title, digest_start
from sessionloop.records.journal.file import AUTHOR_LABEL

_MOST_DIRTY_FILES = 50
# A section with no body is left out, so a person's empty one gets this.
_EMPTY_BODY = "<!-- -->"
# Prettier formats YAML inside a fence, by each repo's own settings. This makes it leave the document alone.
_FORMATTER_HINT = "# prettier-ignore\n---\n"


def render_handoff(handoff: Handoff) -> str:
    opening = text.join_paragraphs(f"# {render_title(handoff)}", MARK, handoff.preamble)
    return markdown.render_document(opening, list_sections(handoff))


def list_sections(handoff: Handoff) -> list[tuple[str, str]]:
    """Each title with its body, which may be empty."""
    start = next(iter(handoff.steps), "")
    return [
        (Title.START, escaping.escape(start)),
        (Title.SUMMARY, text.join_paragraphs(render_task_line(handoff.task), handoff.summary)),
        (Title.STOPPED_AT, handoff.stopped_at),
        (Title.NEXT, lists.render_steps(handoff.next, handoff.as_typed.get(Title.NEXT, ""))),
        (Title.TASKS, lists.render_tasks(handoff.tasks, handoff.as_typed.get(Title.TASKS, ""))),
        (Title.BLOCKERS, lists.render_texts(handoff.blockers, handoff.as_typed.get(Title.BLOCKERS, ""))),
        (Title.THREADS, lists.render_texts(handoff.threads, handoff.as_typed.get(Title.THREADS, ""))),
        (Title.PARKED, "\n".join(map(_render_parked_track, handoff.parked))),
        (Title.RESOURCES, markdown.render_bullets(handoff.resources)),
        (Title.EVIDENCE, _render_evidence(handoff.state)),
        (Title.COMMANDS, _render_commands(handoff)),
        (Title.DIRTY, _render_dirty_files(handoff.state)),
        (Title.NOTES, handoff.notes),
        *((title, body or _EMPTY_BODY) for title, body in handoff.extra),
        (Title.STATE, _render_state(handoff.state, start, handoff.seen)),
    ]


def render_task_line(task: str) -> str:
    if not task:
        return ""
    return f"{TASK_LABEL} {escaping.escape_line(task)}"


def render_title(handoff: Handoff) -> str:
    moment = None
    if handoff.state:
        moment = clock.parse(handoff.state.time)
    return f"Handoff — {moment or clock.now():%Y-%m-%d %H:%M %Z} {handoff.title_note}".rstrip()


def _render_parked_track(track: ParkedTrack) -> str:
    return (
        f"- {escaping.escape_line(track.task)} ([plan]({track.path}))\n  Next: {escaping.escape_line(track.next)}"
    )


def describe_evidence(evidence: Sequence[Proof]) -> list[str]:
    """A line for each result, with the code that it is of."""
    lines = []
    for proof in evidence:
        code = (proof.head or "")[:7] or "no commit"
        if proof.dirty:
            code += f" with {text.count(len(proof.dirty), 'uncommitted file')}"
        for result in proof.results:
            outcome = "Passed" if result.passed else "Failed"
            place = "in the transcript" if result.transcript else f"on {code}"
            if result.accepted:
                place += ", which was accepted"
            lines.append(f"{outcome} {place}: {text.one_line(result.name)}")
    return lines


def _render_evidence(state: RecordedState | None) -> str:
    return markdown.render_fence("\n".join(describe_evidence(state.evidence if state else ())))


def _render_commands(handoff: Handoff) -> str:
    commands = handoff.commands
    if handoff.state:
        commands = tuple(dict.fromkeys(baseline.run for baseline in handoff.state.checks))
    return markdown.render_fence("\n".join("$ " + command.replace("\n", "\n> ") for command in commands))


def _render_dirty_files(state: RecordedState | None) -> str:
    if state is None:
        return ""
    lines = list(state.dirty)[:_MOST_DIRTY_FILES]
    if len(state.dirty) > _MOST_DIRTY_FILES:
        lines.append(f"… and {len(state.dirty) - _MOST_DIRTY_FILES} more")
    # The space keeps a file's name from reading as a conflict marker.
    return markdown.render_fence("\n".join(f" {line}" for line in lines))


def _render_state(state: RecordedState | None, start: str, seen: tuple[str, ...]) -> str:
    if state is None:
        return ""
    always_written = {
        "sessionloop": FORMAT_VERSION,
        "kind": "",
        "status": "",
        "time": "",
        "branch": None,
        "head": None,
    }
    values = {**always_written, **schema.to_data(state), "start": digest_start(escaping.escape(start))}
    if seen:
        values["seen"] = " ".join(seen)
    # ASCII reads the same in whatever encoding the file is saved.
    return markdown.render_fence(_FORMATTER_HINT + yaml.dump(values, ascii_only=True), "yaml")


def describe_outcome(state: RecordedState) -> list[str]:
    """The status, how git stood, and who stopped."""
    commit = "no commit yet"
    if state.head:
        commit = state.head[:7]
    tree = "clean"
    if state.dirty:
        tree = f"uncommitted: {text.join_first([markdown.render_code(path) for path in state.dirty], 10)}"
    lines = [f"{state.status}: {state.reason}", f"{state.branch or 'Detached HEAD'} at {commit}, {tree}"]
    if state.author:
        lines.append(AUTHOR_LABEL + state.author)
    return lines
