"""What a record says of itself, and what a new one must say."""

import itertools
import json

import pytest

from sessionloop.base.formats import globs, yaml
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import scopes
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.references import DecisionIndex, mark_superseded
from sessionloop.records.ledger.styles.folder import Folder
from tests.records.ledger.examples import list_ids, parse_ledger

NEW = Decision("Use tabs", date="2026-03-04", context="Habit", author="A")
BODY = "\n## Context\n\nWind.\n\n## Decision\n\nWe do.\n"
TYPED = (
    'affects:\n  - type: path\n    pattern: "src/**"\n    note: see docs/a.md\n  - type: package\n    pattern: a/b'
)
FRONT_SCOPES = {
    "scope: [src/**]": ("src/**",),
    "scope: src/**, lib/*.{js,ts}": ("src/**", "lib/*.{js,ts}"),
    "Files:\n- Makefile\n\n# why\n- 'My Docs/a.md'": ("Makefile", "My Docs/a.md"),
    'paths: [\n  "./src/[id]/",\n  "!src/a.py"\n]': ("./src/[id]/", "!src/a.py"),
    'applies_to:\n  - "[Mm]akefile"\n  - "*.js" # all': ("[Mm]akefile", "*.js"),
    "title: Broken: YAML\nappliesTo: >-\n  lib/": ("lib/",),
    f"scope: org\n{TYPED}": ("src/**",),
    "scope: global\nfiles: [src]": ("src",),
    "scope: global": (),
    "scope: backend team": (),
    "scope: CI/CD pipeline": (),
    "scope: [frontend, backend]": (),
    "scope: n/a": (),
    "review:\n  scope: [src/**]": (),
}
BODY_SCOPES = {
    "**Blast radius:**\n- `src/`\n- `lib/`\n\nAlso see `b.py`.": ("src/", "lib/"),
    "**Affects:** `Makefile`,\n`lib/`\nSee `b.py`.": ("Makefile", "lib/"),
    "### Affects\n\n1. **API** src/a.py\n\n2. lib/*.js": ("src/a.py", "lib/*.js"),
    "- Affects:\n  - `src/`\n  - `lib/`\n- Owner: `b.py`": ("src/", "lib/"),
    "- Affects: `src/`\n- Owner: `b.py`": ("src/",),
}
PATHS = ("src/a.py", "src/[id]/page.ts", "lib/a.js", "Makefile", "My Docs/a.md")


def make_record(front, title="Oak", body=BODY):
    return f"---\n{front}\n---\n# {title}\n{body}"


def make_folder(records):
    return Folder("adr", {f"adr/{name}": TextFile(content.encode()) for name, content in records.items()})


def add(records, new=NEW):
    added = make_folder(records).plan_addition(new, [])
    return added, yaml.load(added.data.decode().split("---\n")[1], "front matter")


@pytest.mark.parametrize(("written", "expected"), [*FRONT_SCOPES.items(), *BODY_SCOPES.items()])
def test_a_scope_is_read_whole_and_the_sieve_misses_none_of_it(written, expected):
    content = make_record(written) if written in FRONT_SCOPES else f"# Oak\n{BODY}\n{written}\n"
    folder = make_folder({"0001-oak.md": content})
    assert (folder.decisions[0].affects, folder.unexplained) == (expected, ())
    fragments = scopes.list_fragments(content)
    passed = {path for path, pieces in itertools.product(PATHS, fragments) if all(one in path for one in pieces)}
    assert passed >= {path for path in PATHS if globs.matches(path, expected)}
    assert bool(expected) == any(globs.matches(path, expected) for path in PATHS)
    assert not any(all(piece in "tools/x.c" for piece in pieces) for pieces in fragments) or "[" in written


@pytest.mark.parametrize("front", ["scope: [**/*.ts]", "scope: all under src/**"])
def test_a_scope_that_cannot_be_read_is_named(front):
    [note] = make_folder({"0001-oak.md": make_record(front)}).unexplained
    assert "the scope in adr/0001-oak.md was not read" in note


@pytest.mark.parametrize("front", ["scope: global\nfiles:\n  - docs/*.md\n  - src/**", TYPED])
def test_a_scope_in_front_matter_reaches_every_reader(repo, remote, front):
    record = make_record(f"status: accepted\n{front}", "No direct SQL", f"{BODY}\nCheck: `test ! -e src/bad.py`\n")
    repo.commit("Record", {"docs/adr/0001-sql.md": record, "src/a.py": "1\n"})
    repo.git("push", "-q")
    repo.ok("trust", "--yes")
    repo.ok("wrap", "--next", "Go on")

    def hook(event, **payload):
        payload |= {"session_id": "one", "cwd": str(repo.path)}
        return repo.sessionloop("hook", "claude", event, stdin=json.dumps(payload)).output

    hook("start")
    assert "No direct SQL" in repo.ok("why", "src/a.py").stdout
    assert "No direct SQL" in hook("edit", tool_name="Edit", tool_input={"file_path": str(repo.path / "src/a.py")})
    assert "No direct SQL" not in hook(
        "edit", tool_name="Edit", tool_input={"file_path": str(repo.path / "app.py")}
    )
    repo.write("src/bad.py", "2\n")
    assert "No direct SQL" in hook("stop")
    assert "No direct SQL" in repo.sessionloop("catchup").stdout
    repo.commit()
    assert "broken-decision" in repo.rules("--range", "HEAD^..HEAD", "--run-checks")


@pytest.mark.parametrize(
    "claim", ["supersedes: [1, 2]", 'supersedes:\n  - "0001"\n  - ADR-2', "supersedes: [One](0001-a.md), ADR-2"]
)
def test_a_list_of_superseded_records_is_read_whole(claim):
    plain = make_record("status: accepted\nsuperseded_by: []")
    folder = make_folder({"0001-a.md": plain, "0002-a.md": plain, "0003-a.md": make_record(claim)})
    assert [one.status for one in mark_superseded(folder.decisions)] == ["superseded", "superseded", "active"]


def test_a_list_under_a_label_is_read_whole():
    ledger = parse_ledger("## D-1: Oak\n\n## D-2: Elm\n\n## D-3: Ash\n\n**Supersedes:**\n- D-1\n- D-2\n")
    assert [one.status for one in mark_superseded(ledger.decisions)] == ["superseded", "superseded", "active"]


@pytest.mark.parametrize(
    ("status", "mention", "expected", "is_named"),
    [
        ("**Status:** Accepted", "- ADR-9 (superseded by this ADR)", "active", False),
        ("", "- ADR-9 (superseded by this ADR)", "active", False),
        ("**Status:** Accepted", "- `Superseded by NNNN` is a status.", "active", False),
        ("**Status:** Accepted", "Superseded by ADR-9.", "active", True),
        ("**Status:** Proposed", "- ADR-9 supersedes this ADR", "proposed", True),
        ("", "Superseded by ADR-9.", "superseded", False),
        ("## Status\n\nAccepted\n\nSuperceded by [9. Elm](0009-elm.md)", "", "superseded", False),
    ],
)
def test_a_status_wins_over_a_mention_which_is_then_named(status, mention, expected, is_named):
    folder = make_folder({"0001-oak.md": f"# Oak\n\n{status}\n{BODY}\n{mention}\n"})
    assert (folder.decisions[0].status, bool(folder.unexplained)) == (expected, is_named)


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("Keep 1 queues", "Keep 1 queues"),
        ("Choice 1", "Choice 1"),
        ("Keep 1, drop 2", "Keep 1, drop 2"),
        ("1. Queues", "Queues"),
        ("ADR 1 Queues", "Queues"),
        ("RFC 1: Queues", "Queues"),
        ("Choice 0001 Queues", "Queues"),
        ("Service 001 owns its schema", "Service 001 owns its schema"),
    ],
)
def test_a_number_in_a_heading_is_an_id_only_if_it_looks_like_one(heading, title):
    assert make_folder({"0001-oak.md": f"# {heading}\n{BODY}"}).decisions[0].title == title


@pytest.mark.parametrize(("heading", "misread"), [("Keep 1 queues", "queues"), ("Choice 1", "")])
def test_the_hash_of_a_title_that_was_misread_still_names_it(heading, misread):
    index = DecisionIndex(make_folder({"0001-oak.md": f"# {heading}\n{BODY}"}).decisions)
    assert index.look_up(f"0001@{Decision(misread).hash}") == index.decisions


def test_series_are_kept_apart_and_bare_numbers_still_name_them(repo):
    ids = ("ARCH-001", "ARCH-002", "CI-001")
    rows = "".join(f"| [{id}]({id}-rule.md) | Rule {id[-1]}{id[0]} | Accepted |\n" for id in ids)
    files = {
        f"docs/adr/{id}-rule.md": make_record(f"id: {id}\nstatus: accepted", f"Rule {id[-1]}{id[0]}") for id in ids
    }
    repo.commit("Records", files | {"docs/adr/README.md": f"| ADR | Title | Status |\n|-|-|-|\n{rows}"})
    listing = repo.json("decisions")
    assert (sorted(list_ids(listing["decisions"])), listing["warnings"]) == (list(ids), [])
    assert "Rule 2A" in repo.ok("decisions", "002").stdout
    assert "ARCH-001, CI-001" in repo.sessionloop("decisions", "001").output
    added = repo.json("decide", "Cache", "--supersedes", f"001@{Decision('Rule 1C').hash}")
    assert added["id"] == "CI-002" and "several series" in added["warnings"][0]
    assert "id: CI-002\nstatus: accepted\n---\n" in repo.read("docs/adr/CI-002-cache.md")
    assert "Rule 1C | Superseded |\n| [CI-002](CI-002-cache.md) | Cache | Accepted |" in repo.read(
        "docs/adr/README.md"
    )
    assert repo.json("decide", "Layers", "--supersedes", "ARCH-1")["id"] == "ARCH-003"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("ARCH-001", "CI-002", "ARCH-003"), "ARCH-004"),
        (("ARCH-001", "ARCH-002"), "003"),
        (("001", "ADR-002"), "003"),
    ],
)
def test_one_count_goes_on_whatever_its_prefixes(names, expected):
    records = {f"{name}-rule.md": make_record("status: accepted") for name in names}
    assert add(records)[0].id == expected
    assert DecisionIndex(make_folder(records).decisions).look_up(names[1])[0].file_name == f"{names[1]}-rule.md"


def test_evidence_follows_a_record_whose_id_gains_its_prefix(repo):
    repo.commit("Record", {"docs/adr/ARCH-001-a.md": f"# Oak\n{BODY}\nCheck: `true`\n"})
    repo.ok("trust", "--yes")
    repo.write("a.py", "1\n")
    repo.ok("wrap", "--next", "Go on")
    repo.write("docs/adr/CI-001-a.md", f"# Elm\n{BODY}")
    assert [row["name"] for row in repo.json("catchup")["evidence"]] == ["ARCH-001"]


def test_a_new_record_has_the_keys_that_the_others_share():
    shared = (
        "id: ADR-00{n}\nstatus: accepted\ntype: adr\npriority: p{m}\ndeciders: [a]\ntags: []\ncreated: 2026-01-0{n}"
    )
    records = {f"ADR-00{n}-a.md": make_record(f"{shared.format(n=n, m=n * 2)}\nonly{n}: x") for n in (1, 2)}
    added, front = add(records)
    filled = {"id": "ADR-003", "status": "accepted", "type": "adr", "created": "2026-03-04"}
    assert front == filled | {"priority": "", "deciders": [], "tags": []}
    assert "fill in priority, deciders in adr/ADR-003-use-tabs.md" in added.warning
    assert "check type in" in added.warning


def test_the_labels_that_the_others_share_are_named():
    records = {f"000{n}-a.md": f"# Oak\n\nStatus: Accepted\nArea: Trees\nOnly{n}: x\n{BODY}" for n in (1, 2)}
    assert "fill in Area in" in make_folder(records).plan_addition(NEW, []).warning


@pytest.mark.parametrize(
    ("front", "affects", "key"),
    [
        ("scope: global\napplies_to: [lib/]", ("src/**", "!src/a.py"), "applies_to"),
        ("scope: []", ("**/*.{js,ts}",), "scope"),
        (f"scope: org\n{TYPED}", ("src/**", "!src/a.py"), "affects"),
        ("scope: [lib/]", ("Makefile",), "scope"),
        ("scope: global", ("src/**",), None),
    ],
)
def test_affects_goes_in_their_key_and_is_read_back(front, affects, key):
    added, written = add({"0001-oak.md": make_record(front)}, NEW._replace(affects=affects))
    assert [name for name, value in written.items() if value] == [key] * bool(key)
    assert make_folder({"0002-new.md": added.data.decode()}).decisions[0].affects == affects
