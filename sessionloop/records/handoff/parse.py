"""Reading NEXT_SESSION.md. The prose is read back, so hand edits count."""

import re

from sessionloop.base.core import text
from sessionloop.base.core.errors import BadInput, Failure
from sessionloop.base.formats import markdown, schema, yaml
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.legacy import baselines, escapes
from sessionloop.records.handoff.model import Handoff, HandoffFile, Problem, RecordedState
from sessionloop.records.handoff.own_files import HANDOFF_NAME
from sessionloop.records.handoff.prose import parse_prose, split_prose
from sessionloop.records.handoff.syntax import FORMAT_VERSION, MARK, Title

# Group 1 is our side and group 2 is theirs. The base, where git shows one, stands between them.
_CONFLICT = r"(?ms)^<{7} [^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\n(.*?)^>{7} [^\n]*\n"


def parse_file(file: TextFile, path: str) -> HandoffFile:
    content = _mend_headings(text.clean(file.text))
    if _is_conflicted(content):
        return HandoffFile(_parse_both_sides(content), path, file, Problem.CONFLICTED)
    state_headings = list(re.finditer(rf"(?im)^## +{Title.STATE} *$", content))
    if state_headings:
        return _parse_with_state(file, path, content, state_headings[-1].start())
    if _has_our_sections(content):
        return HandoffFile(parse_prose(*split_prose(_upgrade_escapes(content))), path, file, Problem.STATE_GONE)
    from sessionloop.records.handoff.foreign.reader import parse_foreign_file

    return parse_foreign_file(file, path, content)


def _mend_headings(content: str) -> str:
    """A heading that was pasted, or typed on a phone, can have no-break spaces in it."""
    if "\xa0" not in content:
        return content
    return re.sub(r"(?m)^##[ \xa0].*", lambda heading: heading[0].replace("\xa0", " "), content)


def _is_conflicted(content: str) -> bool:
    if "\n=======\n" not in content:
        return False
    return bool(re.search(_CONFLICT, content) and re.search(r"(?m)^sessionloop: \d", content))


def _parse_both_sides(content: str) -> Handoff:
    """Our side of a conflicted handoff, with the lists of theirs. It has no state."""
    ours = _parse_side(content, r"\1")
    theirs = _parse_side(content, r"\2")
    return ours._replace(
        state=None,
        next=text.merge_unique(ours.next, theirs.next),
        blockers=text.merge_unique(ours.blockers, theirs.blockers),
        threads=text.merge_unique(ours.threads, theirs.threads),
    )


def _parse_side(content: str, group: str) -> Handoff:
    side = re.sub(r"(?m)^[<>]{7} .*\n", "", re.sub(_CONFLICT, group, content))
    return parse_file(TextFile(side.encode()), HANDOFF_NAME).handoff


def _has_our_sections(content: str) -> bool:
    """The session-loop skill writes the same title, and is told by two sections that we never have."""
    if not content.startswith("# Handoff — ") or re.search(r"(?m)^## (Snapshot|Top 3)", content):
        return False
    return bool(re.search(rf"(?m)^## ({Title.START}|{Title.SUMMARY})$", content))


def _parse_with_state(file: TextFile, path: str, content: str, state_start: int) -> HandoffFile:
    # The state is cut off first, so that a fence left open by hand cannot swallow it.
    preamble, sections = split_prose(_upgrade_escapes(content[:state_start]))
    state_section, *later_sections = markdown.split_sections(content[state_start:])[1] or [markdown.Section("", "")]
    fences, stray_text = markdown.split_fences(state_section.body, lambda fence: "sessionloop:" in fence)
    sections += [*later_sections, markdown.Section(Title.NOTES, stray_text)]
    try:
        state, start_digest, seen = _parse_state(next(reversed(fences), ""), path)
    except BadInput as error:
        return HandoffFile(parse_prose(preamble, sections), path, file, Problem.STATE_DAMAGED, error.cause)
    return HandoffFile(parse_prose(preamble, sections, start_digest)._replace(state=state, seen=seen), path, file)


def _upgrade_escapes(prose: str) -> str:
    return prose if MARK in prose else escapes.upgrade_prose(prose)


def _parse_state(block: str, path: str) -> tuple[RecordedState, str, tuple[str, ...]]:
    """The state, with the digest of the recommended start and the marks of the files that were seen."""
    version = re.search(r"(?m)^sessionloop: *(\d{1,9}) *$", block)
    if not version:
        raise BadInput("it has no `sessionloop:` line")
    if int(version[1]) > FORMAT_VERSION:
        raise Failure(
            f"{path} is in format {version[1]}, and this sessionloop reads up to {FORMAT_VERSION}",
            "upgrade sessionloop",
        )
    values = baselines.upgrade_state(yaml.load(block, "state"))
    state = schema.from_data(RecordedState, values, "state", strict=False)
    for commit in (
        state.head,
        state.base,
        state.wrapped_head,
        state.since,
        *state.commits,
        *_list_lost_commits(state),
        *(proof.head for proof in state.evidence),
    ):
        if commit and not re.fullmatch("[0-9a-f]{7,64}", commit):
            raise BadInput(f"`{text.shorten(commit, 20)}` is not a commit id")
    return state, str(values.get("start", "")), tuple(re.findall("[0-9a-f]{12}", str(values.get("seen"))))


def _list_lost_commits(state: RecordedState) -> list[str]:
    return [commit for lost in state.lost for commit in (lost.head, lost.base, lost.since, *lost.commits)]
