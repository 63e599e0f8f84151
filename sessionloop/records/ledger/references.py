"""How entries name each other, and what that does to their status."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property

from sessionloop.base.core import text
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.record_names import get_folder, is_document, parse_name

# One item of a list such as "ADR-1, [ADR 2](0002-elm.md) and @3f9c2ab (Ash)".
_REFERENCE = (
    r"[\[*`(]*"
    r"(?P<name>(?:[^\W\d]{1,12}[ .])?[\w#№§@-]*[\d@][\w@-]*(?:\.\d[\w@]*)?"  # an id, ID@hash or @hash
    r"|(?<=\[)[^\[\]]+(?=\]\())"  # or any text of a link
    r"(?:[^\[\]]*\]\((?P<link>[^)]*)\))?"  # the rest of a link
    r"[\]*`]*"
    r"(?: \([^()]*\))?"  # a title in brackets
    r"(?:,? and |, *| & )?"  # what leads to the next item
)
# "Supersedes ADR-1's second half" leaves ADR-1 in force.
_ONLY_IN_PART = ("'s", "’s", " in part", " partial")
_LONGEST_CLAIM = 1000
# A link's target, an id with letters or a `#`, or a number with leading zeros. Any other number may be a count.
_NAME_IN_STATUS = (
    r"\[([^\[\]]{0,200})\]\(([^()]{1,200})\)"
    r"|(?<![\w-])([\w-]{0,40}@[0-9a-f]{7}|(?:[A-Za-z]{1,12}-?|ADR |#)\d{1,6}|0\d{2,5})(?![\w-])"
)
_STILL_IN_FORCE = (
    r"(?i)accept|approved|\bactive|amend|extend|refine|clarif|updated|revised|modified|implement|\bsee\b|\bpart"
    r"|resolved|closed|fixed|\bdone|\bnot\b|depend|block|parcial|parzial|teilweise|ergänzt|部分|частично"
)
_ID_PART = re.compile(r"[^\W\d_]+|(?!0\d)\d+")


class DecisionIndex:
    """Looks up the decisions of one ledger by the names that people give them."""

    def __init__(self, decisions: list[Decision]) -> None:
        self.decisions = decisions

    def look_up(self, name: str, folder: str = "") -> list[Decision]:
        """The entries that an id, an `ID@hash`, an `@hash` or a file's name can mean, in a record of `folder`."""
        id, _, hash = name.strip().partition("@")
        if hash:
            meanings = self._look_up_hash(id, hash)
        elif is_document(name):
            meanings = self._by_file_name.get(name.rpartition("/")[2], [])
            path = posixpath.normpath(posixpath.join(folder, name))
            meanings = [one for one in meanings if one.path in (path, name)] or meanings
        else:
            meanings = self._look_up_id(id)
        return [one for one in meanings if get_folder(one.path) == folder] or meanings

    def choose_name(self, decision: Decision, folder: str = "") -> str:
        """The shortest name that means only this entry, in a record of `folder`."""
        if decision.id and len(self._by_id[_normalize_id(decision.id)]) > 1:
            is_alone = [one.path for one in self.look_up(decision.id, folder)] == [decision.path]
            return decision.id if is_alone else f"{decision.id}@{decision.hash}"
        return decision.name

    def describe_duplicates(self) -> list[str]:
        """A warning for each id that several entries carry. Each package has its own numbers."""
        warnings = []
        for same_id in (sharing for sharing in self._by_id.values() if len(sharing) > 1):
            for folder in dict.fromkeys(get_folder(one.path) for one in same_id):
                if len(sharing := [one for one in same_id if get_folder(one.path) == folder]) > 1:
                    names = text.join_first([self.choose_name(decision) for decision in sharing])
                    warnings.append(f"{sharing[0].id} is the id of {len(sharing)} decisions; name one as {names}")
        return warnings

    def list_superseded(self, decision: Decision) -> list[Decision]:
        """The other entries that this one says it supersedes."""
        superseded = []
        for claim in decision.supersedes:
            superseded += self._read_claim(claim[:_LONGEST_CLAIM], get_folder(decision.path))
        return [old for old in text.unique(superseded, by=id) if old is not decision]

    def list_in_status(self, decision: Decision) -> list[Decision]:
        """The other entries that this one's status names."""
        named = []
        folder = get_folder(decision.path)
        for label, link, id in re.findall(_NAME_IN_STATUS, decision.status_text[:_LONGEST_CLAIM]):
            # A link's target says more than its text.
            named += (self.look_up(link or id, folder) or self.look_up(label.partition(":")[0], folder))[:1]
        return [other for other in named if other is not decision]

    def knows_all_superseded(self, decision: Decision) -> bool:
        """Whether each claim is nothing but names of entries that are here."""
        for claim in decision.supersedes:
            while reference := re.match(_REFERENCE, claim):
                if not self._look_up_reference(reference):
                    return False
                claim = claim[reference.end() :]
            if claim:
                return False
        return True

    def _read_claim(self, claim: str, folder: str) -> list[Decision]:
        """The entries named at the start of a claim, as in "ADR-1, ADR-2 and ADR-4, because..."."""
        named = []
        while reference := re.match(_REFERENCE, claim):
            claim = claim[reference.end() :]
            meanings = self._look_up_reference(reference, folder)
            if meanings and not claim.startswith(_ONLY_IN_PART):
                # Of two entries with one id, a bare id means the older: it was alone when it was named.
                named.append(meanings[0])
        return named

    def _look_up_reference(self, reference: re.Match[str], folder: str = "") -> list[Decision]:
        """A link's target says more than its text."""
        if reference["link"] and (linked := self.look_up(reference["link"], folder)):
            return linked
        return self.look_up(reference["name"], folder)

    def _look_up_id(self, id: str) -> list[Decision]:
        # In a folder the ids are bare numbers, and people still call them ADR-7.
        bare_id = re.sub(r"(?i)^(?:[a-z]+-)*adr", "", id)
        found = self._by_id.get(_normalize_id(id)) or self._by_id.get(_normalize_id(bare_id))
        return found or self._look_up_spelling(id)

    def _look_up_spelling(self, id: str) -> list[Decision]:
        """`001` still names ARCH-001 once the folder has a second series, and the reverse before that."""
        name = _normalize_id(id)
        alike = self._by_number.get(name.rpartition(" ")[2], [])
        return [decision for decision in alike if name in map(_normalize_id, decision.spellings)]

    def _look_up_hash(self, id: str, hash: str) -> list[Decision]:
        """The start of a hash is enough."""
        if id:
            candidates = self._look_up_id(id)
        else:
            candidates = self._by_hash.get(hash, self.decisions)
        found = [decision for decision in candidates if any(own.startswith(hash) for own in decision.hashes)]
        return found or [decision for decision in candidates if decision.former_hash.startswith(hash)]

    @cached_property
    def _by_id(self) -> dict[str, list[Decision]]:
        by_id: dict[str, list[Decision]] = defaultdict(list)
        for decision in self.decisions:
            if decision.id:
                by_id[_normalize_id(decision.id)].append(decision)
        return by_id

    @cached_property
    def _by_number(self) -> dict[str, list[Decision]]:
        by_number: dict[str, list[Decision]] = defaultdict(list)
        for id, decisions in self._by_id.items():
            by_number[id.rpartition(" ")[2]] += decisions
        return by_number

    @cached_property
    def _by_hash(self) -> dict[str, list[Decision]]:
        by_hash = defaultdict(list)
        for decision in self.decisions:
            for hash in decision.hashes:
                by_hash[hash].append(decision)
        return by_hash

    @cached_property
    def _by_file_name(self) -> dict[str, list[Decision]]:
        by_path = {old.path: old for old in self.decisions if "/" in old.path or parse_name(old.path)}
        by_name = defaultdict(list)
        for old in by_path.values():
            by_name[old.file_name].append(old)
        return by_name


def mark_superseded(decisions: list[Decision]) -> list[Decision]:
    """The same entries, with the status `superseded` on each that another one supersedes."""
    decisions = _add_claims_of_successors(decisions)
    if not any(decision.supersedes for decision in decisions):
        return decisions
    index = DecisionIndex(decisions)
    # Entries are told apart by identity, since two may be equal in every field.
    superseded: set[int] = set()
    for decision in decisions:
        # A proposed or rejected entry has replaced nothing.
        if decision.status in (DecisionStatus.ACTIVE, DecisionStatus.SUPERSEDED):
            superseded.update(map(id, index.list_superseded(decision)))
    marked = []
    for decision in decisions:
        if id(decision) in superseded:
            decision = decision._replace(status=DecisionStatus.SUPERSEDED)
        marked.append(decision)
    return marked


def _add_claims_of_successors(decisions: list[Decision]) -> list[Decision]:
    """An entry whose status names a later one is superseded by it, in whatever language it says so."""
    naming = [decision for decision in decisions if any(map(str.isdecimal, decision.status_text))]
    if not naming:
        return decisions
    index = DecisionIndex(decisions)
    places = {id(decision): place for place, decision in enumerate(decisions)}
    # The word of the entries that name no other is this ledger's "accepted", as in "Accepted, see also ADR-9".
    plain_words = {_find_first_word(old) for old in decisions if old.is_active and not index.list_in_status(old)}
    claims: dict[int, list[str]] = defaultdict(list)
    for old in naming:
        if old.status is not DecisionStatus.SUPERSEDED and not _may_name_successor(old, plain_words):
            continue
        later = [new for new in index.list_in_status(old) if places[id(new)] > places[id(old)]]
        if later and not any(known is old for known in index.list_superseded(later[0])):
            claims[id(later[0])].append(index.choose_name(old))
    return [_add_claims(decision, claims.get(id(decision), [])) for decision in decisions]


def _may_name_successor(decision: Decision, plain_words: set[str]) -> bool:
    if not decision.is_active or _find_first_word(decision) in plain_words:
        return False
    return not re.search(_STILL_IN_FORCE, decision.status_text)


def _find_first_word(decision: Decision) -> str:
    return "".join(re.findall(r"[^\W\d_]+", decision.status_text[:_LONGEST_CLAIM].casefold())[:1])


def _add_claims(decision: Decision, claims: list[str]) -> Decision:
    if not claims:
        return decision
    return decision._replace(supersedes=(*decision.supersedes, *claims))


def _normalize_id(id: str) -> str:
    """`ADR-007`, `adr 7` and `ADR7` are one id."""
    return " ".join(_ID_PART.findall(id.lower()))
