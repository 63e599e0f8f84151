"""Reading the handoff's sections, with whatever a person has done to them."""

import re

from sessionloop.base.core import text
from sessionloop.base.formats import escaping, markdown
from sessionloop.records.handoff import lists
from sessionloop.records.handoff.model import Handoff, ParkedTrack
from sessionloop.records.handoff.syntax import MARK, TASK_LABEL, Title, digest_start

_TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d(?: UTC[-+\d:]*| [A-Z]{1,4}T\b)?"
_TITLE = rf"(?m)^# +(?P<before>.*?)Handoff — {_TIME}(?P<after>.*)\n?"
_OUR_HEADING = rf"(?m)^(?=## (?:{'|'.join(Title)})$)"
_PARKED_TRACK = r"(?m)^- (.*) \(\[plan\]\((.+)\)\)\n  Next: (.*)\n?"
_KEPT_RESOURCE = r"(?m)^- .*, until \d{4}-\d\d-\d\dT.*\n?"
_RESULT = r"(?:Passed|Failed) (?:on|in) "
_COMMAND = r"(?m)^\$ (\S.*(?:\n> .*)*)"


def split_prose(content: str) -> tuple[str, list[markdown.Section]]:
    """The text above the first section, and the sections."""
    if not markdown.has_unclosed_block(content.split("\n")):
        return markdown.split_sections(content)
    # A fence that was left open would pair with one of ours, and hide the headings in between.
    above, *parts = re.split(_OUR_HEADING, content)
    preamble, sections = markdown.split_sections(above)
    for part in parts:
        sections += markdown.split_sections(part)[1]
    return preamble, sections


def parse_prose(preamble: str, sections: list[markdown.Section], start_digest: str = "") -> Handoff:
    """What a person added to a section that we fill from other sources moves to the notes for the next session."""
    bodies, extra = _sort_sections(sections)
    title_note, rest_of_preamble = _split_title(preamble.replace(MARK, ""))
    task, summary = _split_task(bodies[Title.SUMMARY])
    start, about_start = lists.split_asides(bodies[Title.START])
    scripts, about_checks = markdown.split_fences(
        bodies[Title.COMMANDS], lambda fence: bool(re.search(_COMMAND, fence))
    )
    _, about_files = markdown.split_fences(bodies[Title.DIRTY], lambda fence: bool(re.search(r"(?m)^ \S", fence)))
    _, about_evidence = markdown.split_fences(bodies[Title.EVIDENCE], lambda fence: bool(re.match(_RESULT, fence)))
    about_tracks = re.sub(_PARKED_TRACK, "", bodies[Title.PARKED]).strip()
    about_resources = re.sub(_KEPT_RESOURCE, "", bodies[Title.RESOURCES]).strip()
    added = (about_start, about_checks, about_tracks, about_resources, about_evidence, about_files)
    tasks = lists.parse_tasks(bodies[Title.TASKS])
    steps = lists.parse_texts(bodies[Title.NEXT])
    # A formatter may have spelled it another way.
    spellings = (start, escaping.unescape(start), escaping.escape(escaping.unescape(start)))
    if start_digest not in map(digest_start, spellings):
        steps = _add_typed_start(start, steps, [task.title for task in tasks])
    handoff = Handoff(
        task=task,
        summary=summary,
        stopped_at=bodies[Title.STOPPED_AT],
        notes=text.join_paragraphs(bodies[Title.NOTES], *added),
        next=steps,
        blockers=lists.parse_texts(bodies[Title.BLOCKERS]),
        threads=lists.parse_texts(bodies[Title.THREADS]),
        tasks=tasks,
        parked=_parse_parked_tracks(bodies[Title.PARKED]),
        resources=markdown.parse_items("".join(re.findall(_KEPT_RESOURCE, bodies[Title.RESOURCES]))),
        commands=_parse_commands(scripts),
        title_note=title_note,
        preamble=rest_of_preamble,
        extra=extra,
    )
    # An earlier release escaped less, so its lists are written anew.
    if MARK not in preamble:
        return handoff
    return handoff._replace(as_typed=_select_edited_lists(handoff, bodies))


def _sort_sections(sections: list[markdown.Section]) -> tuple[dict[Title, str], tuple[tuple[str, str], ...]]:
    """The body of each of our sections, and the sections that a person added. Those with one title are joined."""
    joined: dict[str, tuple[str, str]] = {}
    for title, body in sections:
        first_title, earlier_body = joined.get(title.lower(), (title, ""))
        joined[title.lower()] = (first_title, text.join_paragraphs(earlier_body, body))
    ours: dict[Title, str] = {
        title: joined.pop(title.lower(), (title, ""))[1] for title in Title if title is not Title.STATE
    }
    return ours, tuple(joined.values())


def _split_title(preamble: str) -> tuple[str, str]:
    """What a person added to our title, and the rest of the text above the first section."""
    title = re.search(_TITLE, preamble) or re.search(r"(?im)^# +(?P<before>)Handoff\b(?P<after>.*)\n?", preamble)
    if title is None:
        return "", preamble.strip()
    rest = text.join_paragraphs(preamble[: title.start()].strip(), preamble[title.end() :].strip())
    return f"{title['before'].strip()} {title['after'].strip()}".strip(), rest


def _split_task(body: str) -> tuple[str, str]:
    """The task, and the summary under it."""
    label = re.match(re.escape(TASK_LABEL) + r" *(.*)\n*", body)
    if label is None:
        return "", body
    return escaping.unescape(label[1].strip()), body[label.end() :]


def _add_typed_start(start: str, steps: tuple[str, ...], task_titles: list[str]) -> tuple[str, ...]:
    """A recommended start that we did not write is the reader's own first step."""
    first_step = next(iter([*steps, *task_titles]), "")
    our_lines = set(escaping.escape(first_step).split("\n")) - {""}
    lines = start.split("\n")
    if our_lines.issubset(lines):
        # They typed beside our text, and did not replace it.
        lines = [line for line in lines if line not in our_lines]
    typed = escaping.unescape(markdown.join_trimmed(lines)).strip()
    if not typed:
        return steps
    rest = list(steps)
    if typed in rest:
        rest.remove(typed)
    return (typed, *rest)


def _select_edited_lists(handoff: Handoff, bodies: dict[Title, str]) -> dict[str, str]:
    """The lists that do not stand as we would write them."""
    ours = {
        Title.NEXT: lists.render_steps(handoff.next, ""),
        Title.TASKS: lists.render_tasks(handoff.tasks, ""),
        Title.BLOCKERS: lists.render_texts(handoff.blockers, ""),
        Title.THREADS: lists.render_texts(handoff.threads, ""),
    }
    return {title: bodies[title] for title, body in ours.items() if bodies[title] != body}


def _parse_parked_tracks(body: str) -> tuple[ParkedTrack, ...]:
    return tuple(
        ParkedTrack(escaping.unescape(task), escaping.unescape(step), path)
        for task, path, step in re.findall(_PARKED_TRACK, body)
    )


def _parse_commands(scripts: list[str]) -> tuple[str, ...]:
    commands = (command for script in scripts for command in re.findall(_COMMAND, script))
    return tuple(command.replace("\n> ", "\n").strip() for command in commands)
