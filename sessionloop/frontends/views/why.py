"""The answer of `why`."""

from typing import Any

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.frontends.views.columns import indent, join_lines, join_paragraphs, render_section
from sessionloop.frontends.views.decision_details import details_to_json
from sessionloop.frontends.views.log import entry_to_json
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.rows import shorten_author
from sessionloop.records.journal.dead_ends import DeadEnd
from sessionloop.records.ledger.decision import Decision
from sessionloop.repo.git import quoting
from sessionloop.repo.git.path_history import PathCommit
from sessionloop.reports.timeline import wrap_story
from sessionloop.reports.timeline.chains import Chains
from sessionloop.reports.timeline.entry import get_decider, unescape_lines
from sessionloop.reports.timeline.why import Explanation, WrapOnPath

_MOST_COMMITS_OF_A_WRAP = 3
_MOST_OTHER_COMMITS = 5
_LONGEST_NOTE = 400
_MOST_REJECTED = 5


def render_why(answer: Explanation, *, as_json: bool) -> Reply:
    """A long answer is costly to render, so only the form that is wanted is made."""
    if as_json:
        return Reply("", _answer_to_json(answer))
    chains = answer.chains
    title = quoting.quote(answer.path)
    if answer.former_names:
        title += f", earlier {text.join_first(_list_former_places(answer))}"
    if answer.later_name:
        title += f", since renamed to {quoting.quote(answer.later_name)}"
    message = join_paragraphs(
        title,
        render_section("Governed by", (_render_decision(chains, decision) for decision in answer.governing))
        or "No decision governs it.",
        render_section("Dead ends", (_render_dead_end(answer, dead_end) for dead_end in answer.dead_ends)),
        render_section("Wraps that changed it", map(_render_wrap, answer.wraps)) or "No wrap has changed it.",
        render_section("Mentioned in", (_render_title(chains, decision) for decision in answer.mentioning)),
        render_section(
            "Commits without a wrap", map(_describe_other_commit, answer.other_commits), _MOST_OTHER_COMMITS
        ),
    )
    return Reply(message, is_paged=True)


def _answer_to_json(answer: Explanation) -> dict[str, Any]:
    chains = answer.chains
    return {
        "path": quoting.quote(answer.path),
        "former_names": [quoting.quote(name) for name in answer.former_names],
        "decisions": [details_to_json(chains, decision) for decision in answer.governing],
        "mentions": [details_to_json(chains, decision) for decision in answer.mentioning],
        "dead_ends": [_dead_end_to_json(answer, dead_end) for dead_end in answer.dead_ends],
        "entries": list(map(_wrap_to_json, answer.wraps)),
        "other_commits": list(map(_commit_to_json, answer.other_commits)),
    }


def _list_former_places(answer: Explanation) -> list[str]:
    """For a folder, the folders that its files came from."""
    names = answer.former_names
    if answer.path.endswith("/"):
        names = list(dict.fromkeys(name[: name.rfind("/") + 1] or name for name in names))
    return [quoting.quote(name) for name in names]


def _render_decision(chains: Chains, decision: Decision) -> str:
    """Of a long record only the start of each part, so that the next one's answer is in sight."""
    notes = [("decision", decision.decision), ("context", decision.context)]
    notes += [("rejected", alternative) for alternative in decision.rejected]
    shown = [
        (label, text.shorten(note, _LONGEST_NOTE) if len(note) > _LONGEST_NOTE else note) for label, note in notes
    ]
    del shown[2 + _MOST_REJECTED :]
    if shown != notes:
        shown.append(("whole", show_command("sessionloop decisions", chains.names.choose_name(decision))))
    shown += [("supersedes", f"{chains.names.choose_name(old)} {old.title}") for old in chains.trace_back(decision)]
    return join_lines(_render_title(chains, decision), *(_render_note(label, note) for label, note in shown))


def _render_title(chains: Chains, decision: Decision) -> str:
    author = shorten_author(get_decider(decision))
    return "  ".join(filter(None, [chains.names.choose_name(decision), decision.date, author, decision.title]))


def _render_dead_end(answer: Explanation, dead_end: DeadEnd) -> str:
    author = shorten_author(answer.authors.get(dead_end.entry, ""))
    return "  ".join(filter(None, [dead_end.time[:10], author, dead_end.text]))


def _dead_end_to_json(answer: Explanation, dead_end: DeadEnd) -> dict[str, Any]:
    paths = [quoting.quote(path) for path in dead_end.paths]
    return {
        "text": dead_end.text,
        "paths": paths,
        "entry": dead_end.entry or None,
        "time": dead_end.time or None,
        "author": answer.authors.get(dead_end.entry) or None,
    }


def _render_wrap(wrap: WrapOnPath) -> str:
    entry = wrap.entry
    story = unescape_lines(wrap_story.find_story(entry.source)).replace("**Task:**", "task:", 1)
    title = entry.title
    paragraphs = story.split("\n\n")
    # The title is the summary, cut short if that is long.
    if title.endswith("…"):
        title = next((whole for whole in map(text.one_line, paragraphs) if whole.startswith(title[:-1])), title)
    paragraphs = [paragraph for paragraph in paragraphs if text.one_line(paragraph) != title]
    commits = text.join_first(list(map(_describe_commit, wrap.commits)), _MOST_COMMITS_OF_A_WRAP)
    return join_lines(
        "  ".join(filter(None, [entry.day, shorten_author(entry.author), entry.branch, title])),
        *map(indent, paragraphs),
        _render_note("why", unescape_lines(wrap_story.find_reason(entry.source))),
        _render_note("commits", commits or "none yet at that wrap"),
    )


def _render_note(label: str, note: str) -> str:
    if not note:
        return ""
    return indent(f"{label}: {indent(note).lstrip()}")


def _describe_commit(commit: PathCommit) -> str:
    return f"{commit.id[:7]} {commit.subject}"


def _describe_other_commit(commit: PathCommit) -> str:
    return f"{_describe_commit(commit)} ({shorten_author(commit.name)})"


def _wrap_to_json(wrap: WrapOnPath) -> dict[str, Any]:
    reason = unescape_lines(wrap_story.find_reason(wrap.entry.source))
    return {**entry_to_json(wrap.entry), "why": reason, "commits": list(map(_commit_to_json, wrap.commits))}


def _commit_to_json(commit: PathCommit) -> dict[str, str]:
    return {"id": commit.id, "subject": commit.subject, "author": commit.name}
