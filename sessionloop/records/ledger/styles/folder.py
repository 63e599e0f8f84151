"""A ledger that is a folder of records, as adr-tools, MADR and log4brains keep them."""

import copy
import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from sessionloop.base.core import text
from sessionloop.base.formats import markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import record_names
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.protocol import Addition
from sessionloop.records.ledger.record_names import RecordName, get_folder, get_language_suffix, get_stem
from sessionloop.records.ledger.references import DecisionIndex
from sessionloop.records.ledger.styles import mentions
from sessionloop.records.ledger.styles.index import find_index
from sessionloop.records.ledger.styles.markups import choose_markup
from sessionloop.records.ledger.styles.new_body import describe_misfit
from sessionloop.records.ledger.styles.new_record import choose_title_line, read_record_body, render_record
from sessionloop.records.ledger.styles.record import Record
from sessionloop.records.ledger.styles.status_edit import set_row_superseded
from sessionloop.records.ledger.styles.status_words import describe_conflicts, find_usual_status
from sessionloop.records.ledger.styles.title_line import name_series

# A file's name may have 255 bytes, and a letter takes up to four.
_LONGEST_FOREIGN_SLUG = 40
_FENCED_RECORD = r"(?m)^```\w*\n(?:# |---)"
_NOT_FOR_RECORDS = r"(?i).*(?:template|readme|\.(?:png|jpe?g|gif|svg|puml|drawio|mmd|excalidraw)$)"


class Folder:
    """See `protocol.Ledger`."""

    questions: tuple[str, ...] = ()
    heading = ""

    def __init__(
        self,
        path: str,
        files: Mapping[str, TextFile],
        *,
        by_date: bool = False,
        read_outer: Callable[[], dict[str, TextFile]] = dict,
    ) -> None:
        """`files` is everything in the folder. `by_date` says how to name the first record of an empty one.

        `read_outer` gives the indexes that stand outside it.
        """
        self._read_outer = read_outer
        self.path = path
        self._files = files
        self._taken_paths = {file_path.lower() for file_path in files}
        self._by_date = by_date
        records = _recognize_records(files)
        self._translations = _find_translations(records)
        self.records = [record for record in records if record.path not in self._translations]

    @cached_property
    def decisions(self) -> list[Decision]:
        if len(self._series) < 2:
            return [record.decision for record in self.records]
        return [one.decision._replace(id=self._spell_id(one.name) or one.decision.id) for one in self.records]

    @cached_property
    def _series(self) -> dict[str, list[Record]]:
        """The numbered records, by the prefixes of their names."""
        series = defaultdict(list)
        for record in self.records:
            if record.name.number:
                series[_name_series(record.name)].append(record)
        return dict(series)

    def _spell_id(self, name: RecordName) -> str:
        """The prefix is part of an id only where it tells two series apart."""
        return name.number and (name.prefix if len(self._series) > 1 else "") + name.number

    @property
    def unexplained(self) -> tuple[str, ...]:
        read = {record.path for record in self.records}
        unread = [path.rpartition("/")[2] for path in self._files if path not in read and self._may_be_record(path)]
        notes = []
        if unread:
            counts = f"{text.count(len(read) + len(unread), 'file')} that may be records, {len(read)} read"
            notes.append(f"{self.path} has {counts}; not read: {text.join_first(unread)}")
        elif others := self._list_files_of_another_use():
            notes.append(f"{self.path} has no records, but holds {text.join_first(others)}, so it may be no ledger")
        for path, ids in self._ids_without_records.items():
            notes.append(f"{path} lists {text.join_first(ids)}, for which no record was read")
        notes += [f"{self.path} {note}" for note in describe_conflicts(self.decisions)]
        if hidden := [one.path for one in self.records if any(key.hides_patterns for key in one.keys.values())]:
            notes.append(f"the scope in {text.join_first(hidden)} was not read; make it a list of quoted patterns")
        return tuple(notes)

    def plan_addition(self, decision: Decision, elsewhere: list[Decision]) -> Addition:
        model = self._choose_model(decision)
        name = model.name
        slug = _make_slug(decision.title, name.separator)
        if " " in name.separator and " " in get_stem(model.path).partition(name.separator)[2]:
            slug = _spell_as_words(slug, decision.title)
        slug += get_language_suffix(model.path)
        if name.number:
            number = str(self._find_highest_number(name, elsewhere) + 1).zfill(len(name.number))
            id = self._spell_id(name._replace(number=number))
            stem = f"{name.prefix}{number}{name.separator}{slug}"
        else:
            id = stem = self._choose_unnumbered_stem(model, decision.date or "", slug)
        status = find_usual_status([old.decision for old in self.records[-20:]])
        decision = decision._replace(id=id, path=self._name_file(model, stem), status_text=status)
        recent = (self._series[_name_series(name)] if len(self._series) > 1 and name.number else self.records)[-6:]
        body = read_record_body(model, recent)
        others = list(dict.fromkeys([*self.records[-20:], model]))
        # adrinaline's records have no `scope` until one needs it. Its template marks the folder.
        usual = "scope" if f"{self.path}/.template.md" in self._files else ""
        content, gaps = render_record(model, others, choose_title_line(model, recent), body, decision, usual)
        warnings = [describe_misfit(body) or self._describe_template(), self._describe_translations(), gaps]
        if len(self._series) > 1:
            warnings.append(f"{self.path} has several series of ids; rename {id} if it belongs to another")
        return Addition(decision.path, _encode_like(model.file, content), id, "; ".join(filter(None, warnings)))

    def plan_additions(self, decisions: Sequence[Decision], elsewhere: list[Decision]) -> list[Addition]:
        # This copy takes note of the new files' names.
        folder = copy.copy(self)
        taken = elsewhere.copy()
        additions = []
        for decision in decisions:
            additions.append(folder.plan_addition(decision, taken))
            taken.append(decision._replace(id=additions[-1].id, path=additions[-1].path))
            folder._taken_paths = {*folder._taken_paths, additions[-1].path.lower()}
        return additions

    @cached_property
    def _other_languages(self) -> set[str]:
        return set(map(get_language_suffix, self._translations))

    def _describe_translations(self) -> str:
        if not self._translations:
            return ""
        example = max(self._translations).rpartition("/")[2]
        return f"{self.path} keeps translations, such as {example}; add the new record's by hand"

    def _describe_template(self) -> str:
        """With no record to follow, the first is in a usual style, which a folder's own rules may not allow."""
        if self.records or self.path == ".":
            return ""
        for path, file in self._files.items():
            if "template" in get_stem(path).lower() or re.search(_FENCED_RECORD, file.text):
                return f"the first record does not follow the template in {path}; compare the two"
        return ""

    def plan_index_rows(self, added: Sequence[Decision]) -> Iterator[Addition]:
        """A write for each index that lacks some of these entries. One with no `data` is only a warning."""
        nearby = [new for new in added if get_folder(new.path) == self.path]
        for path, file in self._read_indexes().items() if nearby else ():
            if get_language_suffix(path) in self._other_languages - {""}:
                yield from _report_translated_index(path, file, self.decisions, nearby[-1])
            else:
                yield from _extend_index(path, file, self.decisions, nearby)

    def _read_indexes(self) -> dict[str, TextFile]:
        """The documents that may be one."""
        return {path: self._files[path] for path, _ in self._list_side_documents()} | self._read_outer()

    def plan_superseded_rows(self, paths: Sequence[str]) -> Iterator[Addition]:
        """A write for each index whose rows give these records another status than "superseded"."""
        decisions = self.decisions
        for path, file in self._read_indexes().items():
            shown = choose_markup(path).make_page(file.lines).shown
            index = find_index(shown, decisions, in_folder=True)
            rows = [row.line for row in index.rows if decisions[row.place].path in paths] if index else []
            data = file.replace_lines({row: set_row_superseded(file.lines, row) for row in rows})
            if data != file.data:
                yield Addition(path, data, None)
            elif index and rows and not index.is_in_one_piece and "supersed" not in file.lines[rows[0]].lower():
                yield Addition(path, b"", None, f"{path} has groups; move the superseded record by hand")

    def _list_files_of_another_use(self) -> list[str]:
        if self.records or self.path == ".":
            return []
        names = [path.rpartition("/")[2] for path in self._files if not record_names.is_document(path)]
        return [name for name in names if "." in name[1:] and not re.match(_NOT_FOR_RECORDS, name)]

    def _list_side_documents(self) -> Iterator[tuple[str, list[Decision]]]:
        """Each document that is no record, with the entries."""
        read = {record.path for record in self.records} | self._translations
        for path, file in self._files.items():
            if path not in read and file.text:
                yield path, self.decisions

    @cached_property
    def _ids_without_records(self) -> dict[str, list[str]]:
        """By the index that lists them. Number 0 is a template's."""
        taken = {0, *(int(record.name.number or 0) for record in self.records)}
        listed = {}
        for path, decisions in self._list_side_documents():
            shown = choose_markup(path).make_page(self._files[path].lines).shown
            index = find_index(shown, decisions, in_folder=True)
            if index and len(taken) > 1:
                listed[path] = [
                    id for id in index.find_unknown_ids(shown).values() if _read_number(id) not in taken
                ]
        return {path: ids for path, ids in listed.items() if ids}

    def _may_be_record(self, path: str) -> bool:
        """A picture or the like belongs to the record with its number."""
        name = path.rpartition("/")[2]
        if path in self._translations or re.match(_NOT_FOR_RECORDS, name):
            return False
        if record_names.is_document(path):
            if not self.records and self.path != ".":
                return not record_names.is_reserved(get_stem(path))
            return _has_decision(Record(path, self._files[path], RecordName()))
        numbered = record_names.parse_name(f"{name}.md")
        return bool(numbered and (numbered.day, numbered.number) not in self._numbers)

    @cached_property
    def _numbers(self) -> set[tuple[str, str]]:
        return {(record.name.day, record.name.number) for record in self.records}

    def _choose_model(self, new: Decision) -> Record:
        """The newest record, in the series of any that is superseded. An empty one shows how to name the first."""
        if len(self._series) > 1:
            olds = {
                old.path
                for old in DecisionIndex(self.decisions).list_superseded(new._replace(path=f"{self.path}/"))
            }
            for records in self._series.values():
                if any(record.path in olds for record in records):
                    return records[-1]
        if self.records:
            return self.records[-1]
        if self._by_date:
            return Record(".md", TextFile(), RecordName(day="20260101"))
        return Record(".md", TextFile(), RecordName(number="0000"))

    def _name_file(self, model: Record, stem: str) -> str:
        return posixpath.normpath(f"{self.path}/{stem}.{model.path.rpartition('.')[2]}")

    def _choose_unnumbered_stem(self, model: Record, day: str, slug: str) -> str:
        stem = slug
        if model.name.day:
            day = day.replace("-", model.name.day[4].strip("01"))
            stem = f"{model.name.prefix}{day}{model.name.separator}{slug}"
        while self._name_file(model, stem).lower() in self._taken_paths:
            suffix = get_language_suffix(model.path)
            stem = f"{stem.removesuffix(suffix)}-again{suffix}"
        return stem

    def _find_highest_number(self, model: RecordName, elsewhere: list[Decision]) -> int:
        """In the model's series if each has a count of its own, which shows when two have the same number."""
        counts = [{int(record.name.number) for record in records} for records in self._series.values()]
        are_apart = sum(map(len, counts)) > len(set().union(*counts))
        names = [record.name for record in self.records]
        listed = [f"{id}.md" for ids in self._ids_without_records.values() for id in ids]
        names += filter(None, map(record_names.parse_name, [*listed, *(old.path for old in elsewhere if old.id)]))
        numbers = [
            int(name.number or 0) for name in names if not are_apart or _name_series(name) == _name_series(model)
        ]
        # adr-tools counts every file that starts with a number, pictures too.
        for name in [
            *(path.rpartition("/")[2] for path in self._taken_paths),
            *(old.id or "" for old in elsewhere),
        ]:
            if (number := re.match(r"\d{1,6}(?!\d)", name)) and not (are_apart and _name_series(model)):
                numbers.append(int(number[0]))
        return max(numbers, default=0)


def _name_series(name: RecordName) -> str:
    """A folder that went from `0007` to `ADR-0008` has one."""
    return name_series(name.prefix).removeprefix("adr")


def _extend_index(
    path: str, file: TextFile, decisions: list[Decision], added: list[Decision]
) -> Iterator[Addition]:
    shown = choose_markup(path).make_page(file.lines).shown
    index = find_index(shown, decisions, in_folder=True)
    if not index:
        if mentions.names_most(file.lines, decisions) and not mentions.is_named(file.lines, added[-1]):
            yield Addition(path, b"", None, f"{path} names most records; add the new one by hand")
        elif len(decisions) <= len(added) and "template" not in path.lower() and _has_empty_table(shown):
            yield Addition(path, b"", None, f"{path} has an empty table; add the first record to it by hand")
        return
    listed = {decisions[row.place].path for row in index.rows}
    missing = [new for new in added if new.path not in listed]
    if missing and not index.is_in_one_piece:
        yield Addition(path, b"", None, f"{path} lists the records in groups; add the new one by hand")
    elif missing:
        line, rows = index.plan_rows(file.lines, decisions, missing)
        warning = ""
        second = find_index(shown, decisions, in_folder=True, skipped={row.line for row in index.rows})
        if second and len(second.rows) > 2:
            warning = f"{path} names most records in a second place too; add the new one there by hand"
        yield Addition(path, file.splice(line, line, rows), None, warning)


def _report_translated_index(
    path: str, file: TextFile, decisions: list[Decision], new: Decision
) -> Iterator[Addition]:
    """Its row would link to a translation that is yet to be written."""
    for addition in _extend_index(path, file, decisions, [new]):
        yield Addition(addition.path, b"", None, f"{path} is a translated index; add the new record to it by hand")


def _has_empty_table(shown: list[str]) -> bool:
    return any(markdown.is_table_rule(line) and "|" not in below for line, below in pairwise([*shown, ""]))


def _read_number(id: str) -> int:
    return int(re.findall(r"\d+", id)[-1])


def _recognize_records(files: Mapping[str, TextFile]) -> list[Record]:
    """Oldest first. Where files are named by their titles, the records are those that hold a decision."""
    names = {path: record_names.parse_name(path) for path in files if record_names.is_document(path)}
    named = [Record(path, files[path], name) for path, name in names.items() if name]
    # A title too can start with a number, as in `3-replicas.md`, but not with a padded one.
    if not any(record.name.day or record.name.number.startswith("0") for record in named):
        titled = [Record(path, files[path], RecordName()) for path, name in names.items() if not name]
        titled = [one for one in titled if _has_decision(one) and not record_names.is_of_a_month(one.path)]
        if len(titled) >= len(named):
            titled += [Record(record.path, record.file, RecordName()) for record in named]
            return sorted(titled, key=lambda record: (record.decision.date or "", record.path))
    return sorted(named, key=lambda record: (record.name.day, int(record.name.number or 0), record.path))


def _has_decision(record: Record) -> bool:
    if record_names.is_reserved(get_stem(record.path)) or "template" in record.path.rpartition("/")[2].lower():
        return False
    return len(record.fields.keys() & {"status", "context", "decision"}) > 1


def _make_slug(title: str, separator: str) -> str:
    slug = text.slug(title, "")
    words = "".join(map(_keep_in_slug, title.lower())).split()
    # Most letters of another script have no ASCII form.
    if len(slug) * 4 < len("-".join(words)[:60]) * 3:
        slug = "-".join(words)[:_LONGEST_FOREIGN_SLUG].strip("-")
    slug = slug or "decision"
    if separator == "_":
        slug = slug.replace("-", "_")
    # A record called `0007-template` would never be read again.
    if record_names.is_reserved(slug):
        slug += "-choice"
    return slug


def _spell_as_words(slug: str, title: str) -> str:
    """With spaces, and the title's capitals."""
    spellings = {word.lower(): word for word in re.findall(r"\w+", title)}
    return " ".join(spellings.get(word, word) for word in slug.split("-"))


def _keep_in_slug(character: str) -> str:
    """Letters, their marks and digits stay. All else parts two words."""
    if unicodedata.category(character)[0] in "LMN":
        return character
    return " "


def _encode_like(model: TextFile, content: str) -> bytes:
    """A new record is always UTF-8. If the model is too, its line ends and byte order mark are copied."""
    is_utf8 = model.rewrite("é").endswith("é".encode())
    if is_utf8:
        return model.rewrite(content)
    return TextFile().rewrite(content)


def _find_translations(records: list[Record]) -> set[str]:
    """The paths of the records that repeat one in the main language.

    That is the commonest. In a tie it is the one with no suffix, and then English.
    """
    languages = {record.path: get_language_suffix(record.path) for record in records}
    counts = Counter(languages.values())
    if len(counts) < 2:
        return set()
    main = max(counts, key=lambda suffix: (counts[suffix], not suffix, suffix.lower().startswith(".en")))
    originals = {_identify(record) for record in records if languages[record.path] == main}
    return {record.path for record in records if languages[record.path] != main and _identify(record) in originals}


def _identify(record: Record) -> tuple[str, str]:
    """Where there is a number, the rest of the name may be translated too."""
    if record.name.number:
        return get_folder(record.path), record.name.prefix + record.name.number
    return get_folder(record.path), get_stem(record.path).removesuffix(get_language_suffix(record.path))
