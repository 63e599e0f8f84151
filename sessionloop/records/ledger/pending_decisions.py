"""Decisions that wait in pending files for their numbers."""

from sessionloop.base.core import text
from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.likeness import is_recorded_as
from sessionloop.records.pending import folder
from sessionloop.records.pending.document import Document
from sessionloop.records.pending.names import PendingKind, PendingName
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project

_TITLE_START = "Decision: "
_CONTEXT = "Context"
_DECISION = "Decision"
_REJECTED = "Alternatives rejected"
_DETAILS = "Details"


def add_pending_decision(project: Project, decision: Decision) -> PendingName:
    document = _render(decision)
    return folder.add_file(project, PendingKind.DECISION, text.digest(document, find_line(project).key), document)


def list_pending_decisions(project: Project, numbered: list[Decision]) -> list[Decision]:
    """Oldest first, without those that the ledger has by now, and without a second copy of any."""
    names = [name for name in folder.list_files(project) if name.kind is PendingKind.DECISION]
    if not names:
        return []
    folder.read_ahead(project, names)
    known = RecordedDecisions(numbered)
    pending = []
    for name in names:
        decision = parse_decision(name, folder.read_file(project, name))
        if decision and not known.find(decision):
            known.add(decision)
            pending.append(decision._replace(path=project.show_path(name.path)))
    return pending


class RecordedDecisions:
    """Tells whether a pending decision is one of these."""

    def __init__(self, decisions: list[Decision]) -> None:
        self._by_title: dict[str, list[Decision]] = {}
        for decision in decisions:
            self.add(decision)

    def add(self, decision: Decision) -> None:
        self._by_title.setdefault(text.keep_letters(decision.title), []).append(decision)

    def find(self, pending: Decision) -> Decision | None:
        candidates = self._by_title.get(text.keep_letters(pending.title), [])
        return next((old for old in candidates if is_recorded_as(pending, old)), None)


def parse_decision(name: PendingName, document: Document) -> Decision | None:
    """None if not even a title is left."""
    title = escaping.unescape(document.title.removeprefix(_TITLE_START).strip())
    if not title:
        return None
    sections = dict(markdown.split_sections(document.prose)[1])
    details = dict(_split_detail(line) for line in sections.get(_DETAILS, "").split("\n"))
    return Decision(
        title,
        date=dates.find(details.get("Date", "")) or f"{name.time[:4]}-{name.time[4:6]}-{name.time[6:8]}",
        context=escaping.unescape(sections.get(_CONTEXT, "")),
        decision=escaping.unescape(sections.get(_DECISION, "")),
        rejected=markdown.parse_items(sections.get(_REJECTED, "")),
        supersedes=tuple(filter(None, [details.get("Supersedes")])),
        affects=tuple(markdown.find_code_spans(details.get("Blast radius", ""))),
        reversibility=details.get("Reversibility", ""),
        check=next(iter(markdown.find_code_spans(details.get("Check", ""))), ""),
        revisit=dates.find(details.get("Revisit", "")),
        author=escaping.unescape(details.get("Author", "")),
        path=name.path,
        text=text.join_paragraphs(title, document.prose),
        is_pending=True,
    )


def _split_detail(line: str) -> tuple[str, str]:
    label, _, value = line.lstrip("-*+ ").partition(": ")
    return label, value.strip()


def _render(decision: Decision) -> Document:
    details = {
        "Name": markdown.render_code(decision.name),
        "Date": decision.date,
        "Author": escaping.escape_line(decision.author),
        "Supersedes": ", ".join(decision.supersedes),
        "Blast radius": ", ".join(map(markdown.render_code, decision.affects)),
        "Reversibility": decision.reversibility,
        "Check": decision.check and markdown.render_code(decision.check),
        "Revisit": decision.revisit,
    }
    sections = [
        (_CONTEXT, escaping.escape_prose(decision.context)),
        (_DECISION, escaping.escape_prose(decision.decision)),
        (_REJECTED, markdown.render_bullets(decision.rejected)),
        (_DETAILS, "\n".join(f"- {label}: {value}" for label, value in details.items() if value)),
    ]
    title = _TITLE_START + escaping.escape_line(decision.title)
    return Document(title, markdown.render_document("", sections).rstrip("\n"))
