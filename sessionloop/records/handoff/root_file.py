"""Reading NEXT_SESSION.md itself, or the file that stands in for it, whether or not it is this branch's handoff."""

from sessionloop.base.core import text
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.secrets.scan import redact
from sessionloop.records.handoff.cached import parse_handoff
from sessionloop.records.handoff.model import Handoff, HandoffFile
from sessionloop.records.handoff.own_files import HANDOFF_NAME
from sessionloop.records.handoff.stand_ins import find_picked, list_stand_ins, mark_as_seen
from sessionloop.repo.project.project import Project


def read_root_file(project: Project, *, redacted: bool = False) -> HandoffFile:
    """Ours always counts. One that is not ours gives way to the file that the config picks."""
    root = read_next_session(project, redacted=redacted)
    if root.file is None or (root.reading and find_picked(project)):
        return _read_stand_in(project, redacted=redacted) or root
    return root


def read_next_session(project: Project, *, redacted: bool = False) -> HandoffFile:
    path = locate_root_file(project)
    file = project.read(path)
    if file is None or not file.text.strip():
        return HandoffFile(Handoff(), path)
    # Many branches have the same file.
    known: dict[tuple[str, bytes], HandoffFile] = project.base.cache.setdefault(read_root_file, {})
    parsed = known.get((path, file.data)) or known.setdefault((path, file.data), parse_handoff(file, path))
    if redacted and (without_secrets := redact(content := text.clean(file.text))) != content:
        return _parse_again(parsed, file, without_secrets)
    return parsed


def locate_root_file(project: Project) -> str:
    return project.find(HANDOFF_NAME) or HANDOFF_NAME


def _read_stand_in(project: Project, *, redacted: bool) -> HandoffFile | None:
    """The file is not ours, so one that cannot be read stops no command."""
    for path in list_stand_ins(project):
        with project.best_effort():
            file = project.read(path)
            if file and file.text.strip():
                return _parse_stand_in(file, path, redacted=redacted)
    return None


def _parse_stand_in(file: TextFile, path: str, *, redacted: bool) -> HandoffFile:
    """It is read as someone else's whatever it looks like, and no state or check in it counts."""
    from sessionloop.records.handoff.foreign.reader import parse_foreign_file

    content = text.clean(file.text)
    parsed = parse_foreign_file(file, path, redact(content) if redacted else content)
    handoff = parsed.handoff._replace(state=None, seen=(mark_as_seen(path, file),))
    return parsed._replace(handoff=handoff, file=None, borrowed=file)


def _parse_again(parsed: HandoffFile, file: TextFile, content: str) -> HandoffFile:
    if parsed.reading is None:
        return parsed._replace(handoff=parse_handoff(TextFile.from_text(content)).handoff)
    from sessionloop.records.handoff.foreign.reader import parse_foreign_file

    return parse_foreign_file(file, parsed.path, content)
