"""Where each entry stands on the web page, and which entry a name or a link in a record means."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, unquote

from sessionloop.base.core import text
from sessionloop.base.formats import markdown
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.discovery import locate_ledger
from sessionloop.reports.timeline.entry import EntryKind, TimelineEntry
from sessionloop.reports.timeline.records import TimelineRecords


class Spot(NamedTuple):
    """An entry on the page. It was read from the file at `path`, among the `records`."""

    entry: TimelineEntry
    anchor: str
    records: TimelineRecords
    path: str

    @property
    def href(self) -> str:
        return "#" + quote(self.anchor, safe="@")


class Mention(NamedTuple):
    """`href` is empty if the page leaves the decision out. `branch` is set until the trunk has it."""

    decision: Decision
    name: str
    href: str
    branch: str | None


class Links:
    def __init__(
        self, entries: list[TimelineEntry], all_records: list[TimelineRecords], scrub: Callable[[str], str]
    ) -> None:
        """The trunk's records are the first."""
        self._all_records = all_records
        self._origins = {key: records for records in reversed(all_records) for key in _list_keys(records)}
        self.spots = self._place_entries(entries, scrub)
        # A decision is found by its identity, and a branch's copy of it by its hash.
        self._decisions: dict[object, Spot] = {}
        self._files: dict[tuple[str | None, str, str], Spot] = {}
        ledger = locate_ledger(all_records[0].source)
        for spot in self.spots:
            decision = spot.entry.decision
            if decision:
                self._decisions |= dict.fromkeys([id(decision), *decision.hashes], spot)
            heading = spot.entry.source.partition("\n")[0]
            # A file that holds many entries is linked to by their headings.
            if spot.entry.path and spot.path != ledger:
                self._files[spot.records.branch, spot.path, ""] = spot
            elif heading.startswith("#"):
                self._files[spot.records.branch, spot.path, make_forge_slug(heading.lstrip("# "))] = spot
        self._successors: dict[str, list[Mention]] = {}
        for records in all_records:
            for new in records.decisions:
                for old in records.chains.list_predecessors(new):
                    if spot_of_old := self._find_spot(old):
                        self._successors.setdefault(spot_of_old.anchor, []).append(self._mention(records, new))

    def list_successors(self, spot: Spot) -> list[Mention]:
        return self._successors.get(spot.anchor, [])

    def list_chains(self) -> list[list[Mention]]:
        """Those that have an entry on the page. Each ends at the first decision that another has shown."""
        chains = []
        shown: set[str] = set()
        for records in self._all_records:
            own = set(map(id, records.decisions))
            for decisions in records.chains.list_all():
                if id(decisions[0]) not in own:
                    continue
                chain = [self._mention(records, decisions[0])]
                for decision in decisions[1:]:
                    chain.append(self._mention(records, decision)._replace(branch=None))
                    if decision.hash in shown:
                        break
                    shown.add(decision.hash)
                if any(mention.href for mention in chain):
                    chains.append(chain)
        return chains

    def find_named(self, origin: Spot, name: str) -> Spot | None:
        """The decision of that id or hash, as the ledger beside the `origin` has it."""
        if "@" in name:
            return self._decisions.get(name.partition("@")[2])
        for records in (origin.records, self._all_records[0]):
            if named := records.chains.names.look_up(name):
                return self._find_spot(named[0])
        return None

    def find_linked(self, origin: Spot, href: str) -> Spot | None:
        """The entry that a relative link would lead to on a forge."""
        path, fragment = locate_linked(origin, href), unquote(href.partition("#")[2])
        for branch in (origin.records.branch, None):
            if spot := self._files.get((branch, path, "")) or self._files.get((branch, path, fragment.lower())):
                return spot
        named = self.find_named(origin, fragment) if fragment else None
        return named if named and named.path == path else None

    def _place_entries(self, entries: list[TimelineEntry], scrub: Callable[[str], str]) -> list[Spot]:
        """The oldest choose first, so a new entry never takes the anchor of another."""
        spots = []
        uses: dict[str, int] = {}
        for entry in reversed(entries):
            records = self._origins.get(_get_key(entry), self._all_records[0])
            anchor = "-".join(scrub(_name_anchor(entry, records)).split())
            uses[anchor] = uses.get(anchor, 0) + 1
            if uses[anchor] > 1:
                anchor += f"~{uses[anchor]}"
            spots.append(Spot(entry, anchor, records, entry.path or locate_journal(records.source)))
        return spots[::-1]

    def _find_spot(self, decision: Decision) -> Spot | None:
        keys = (id(decision), *decision.hashes)
        return next((self._decisions[key] for key in keys if key in self._decisions), None)

    def _mention(self, records: TimelineRecords, decision: Decision) -> Mention:
        spot = self._find_spot(decision)
        name = (spot and spot.entry.id) or records.chains.names.choose_name(decision)
        return Mention(decision, name, spot.href if spot else "", records.branch)


def locate_linked(origin: Spot, href: str) -> str:
    """The path in the repo that a relative link names. As on a forge, `/` is the repo's root."""
    path = unquote(re.split("[?#]", href)[0])
    if not path:
        return origin.path
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin.path), path).lstrip("/"))


def make_forge_slug(heading: str) -> str:
    return re.sub(r"[^\w -]", "", markdown.strip_markup(heading).lower()).replace(" ", "-")


def _name_anchor(entry: TimelineEntry, records: TimelineRecords) -> str:
    """A number on a branch may change in the merge. The page's script then finds the decision by its hash."""
    if entry.decision is None:
        return f"{entry.kind}-{entry.id or text.digest(entry.title, entry.time, size=7)}"
    if records.branch and entry.decision.id:
        return f"{entry.decision.id}@{entry.decision.hash}"
    return entry.id or entry.decision.name


def _get_key(entry: TimelineEntry) -> object:
    if entry.decision:
        return entry.decision.hash
    return (entry.path, entry.time) if entry.kind is EntryKind.SESSION else entry.source


def _list_keys(records: TimelineRecords) -> list[object]:
    reports = [(report.path, report.front.ended) for report in records.reports]
    return [*(decision.hash for decision in records.decisions), *(wrap.text for wrap in records.wraps), *reports]
