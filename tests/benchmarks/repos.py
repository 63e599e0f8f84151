"""The repos and files that the benchmark measures on."""

import contextlib
import io
import json
import multiprocessing
import random
import subprocess
import time
from pathlib import Path

_WORDS = "value index result config request handler token parse build update items error name path".split()


def git(repo, *words, stdin=None):
    return subprocess.run(["git", *words], cwd=repo, input=stdin, check=True, capture_output=True).stdout.decode()


def _source(dice, lines):
    body = [
        f"    {'_'.join(dice.sample(_WORDS, 2))} = {dice.choice(_WORDS)}({dice.randrange(999)})\n"
        for _ in range(lines)
    ]
    return "def work():\n" + "".join(body) + "    # TODO: tidy this\n" * (dice.random() < 0.01)


def make(path: Path, files: int, commits: int) -> Path:
    """Built in another process: a child's peak memory counts from the size of its parent."""
    builder = multiprocessing.Process(target=_make, args=(path, files, commits))
    builder.start()
    builder.join()
    return path


def _make(path, files, commits):
    """One commit with all the files, then commits that each rewrite three. A bare remote has all of it."""
    dice, stream = random.Random(1), []
    for number in range(commits):
        stream.append(
            f"commit refs/heads/main\ncommitter A <a@example.invalid> {10**9 + number} +0000\ndata 4\nWork\n"
        )
        for file in dice.sample(range(files), 3) if number else range(files):
            content = _source(dice, 20)
            stream.append(f"M 100644 inline src/d{file // 250}/f{file}.py\ndata {len(content)}\n{content}\n")
    git(path.parent, "init", "-q", "-b", "main", path.name)
    git(path, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(path, "reset", "-q", "--hard")
    git(path, "clone", "-q", "--bare", ".", f"../{path.name}.git")
    git(path, "remote", "add", "origin", f"../{path.name}.git")
    git(path, "fetch", "-q")
    git(path, "branch", "-qu", "origin/main")


def add_small_commits(repo: Path, count: int) -> None:
    """Each leaves two lines in one of the first 100 files."""
    stream = ["reset refs/heads/main\nfrom refs/heads/main^0\n"]
    for number in range(count):
        content = f"def work_{number}():\n    return {number}\n"
        stream.append(
            f"commit refs/heads/main\ncommitter A <a@example.invalid> {int(time.time())} +0000\ndata 4\nWork\n"
            f"M 100644 inline src/d0/f{number % 100}.py\ndata {len(content)}\n{content}\n"
        )
    git(repo, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(repo, "reset", "-q", "--hard")


def add_untracked_files(repo: Path, count: int) -> None:
    """As in a `node_modules` that nobody has ignored."""
    dice = random.Random(4)
    for number in range(count):
        path = repo / f"node_modules/p{number // 100}/lib{number % 4}/f{number}.js"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_source(dice, 20))


def fill_records(repo: Path, entries: int) -> None:
    decision = "## AD-{0:03} · 2026-01-01 · Choice {0} of many\n\n**Context:** Reason {0}\n\n"
    decision += "**Blast radius:** `src/d{1}/**`\n\n**Author:** A\n\n"
    update = "## 2026-01-01 — Day {0}\n\n### What\n\nWork {0}\n\n### State at wrap\n\n- COMPLETE\n\n"
    (repo / "DECISIONS.md").write_text(
        "# Decisions\n\n" + "".join(decision.format(n + 1, n % 50) for n in range(entries))
    )
    (repo / "UPDATES.md").write_text("# Updates\n\n" + "".join(map(update.format, range(entries))))
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Records")


_WRAP = """\
## {day} — Work on {words}

<!-- sessionloop: {number:012x} {time} -->

### What

Work on {words}

Commits:

- {commit} Work

Changed: {files}

### Why

The {words} was slow.

### State at wrap

- INCOMPLETE: 1 next step
- main at {commit}, clean
- Author: A

Next steps:

1. Go on

"""


def fill_timeline(repo: Path, wraps: int, decisions: int) -> None:
    """Entries as a wrap writes them, spread evenly over the commits."""
    fill_records(repo, decisions)
    dice = random.Random(3)
    log = git(repo, "log", "--reverse", "--name-only", "--format=%x00%H %cI", "HEAD^")
    commits = [commit.split() for commit in log.split("\0")[2:]]
    entries = []
    for number in range(wraps):
        id, stamp, *files = commits[number * len(commits) // wraps]
        facts = {
            "commit": id[:7],
            "time": stamp,
            "day": stamp[:10],
            "files": ", ".join(f"`{path}`" for path in files),
        }
        entries.append(_WRAP.format(number=number, words="_".join(dice.sample(_WORDS, 2)), **facts))
    (repo / "UPDATES.md").write_text("# Updates\n\n" + "".join(reversed(entries)))
    git(repo, "commit", "-qam", "Journal")


def fill_facts(repo: Path, decisions: int, wraps: int) -> None:
    """Each decision has a scope of its own, and every ninth wrap has a dead end."""
    decision = "## AD-{0:03} · 2026-01-01 · Choice {0}\n\n**Context:** Reason {0}\n\n"
    decision += "**Blast radius:** `area{0}/**`\n\n"
    (repo / "DECISIONS.md").write_text("# Decisions\n\n" + "".join(map(decision.format, range(1, decisions + 1))))
    facts = {"day": "2026-01-01", "time": "2026-01-01T10:00:00+00:00", "commit": "0123abc", "words": "it"}
    with open(repo / "UPDATES.md", "w") as journal:
        journal.write("# Updates\n\n")
        for number in range(wraps):
            files = f"`src/d{number // 9 // 250}/f{number // 9}.py`"
            journal.write(_WRAP.format(number=number, files=files, **facts))
            journal.write(f"### Dead ends\n\n- Attempt {number} was slow\n  Files: {files}\n\n" * (number % 9 == 0))
    git(repo, "commit", "-qam", "Records")


def fill_record_folder(repo: Path, decisions: int) -> None:
    """In place of the repo's ledger."""
    (repo / "DECISIONS.md").unlink()
    (repo / ".sessionloop/config.yaml").write_text("ledger: docs/adr\n")
    (repo / "docs/adr").mkdir(parents=True)
    for number in range(1, decisions + 1):
        record = f"# {number}. Choice {number}\n\n## Status\n\nAccepted\n\n## Context\n\nReason {number}\n\n"
        (repo / f"docs/adr/{number:04}-choice.md").write_text(f"{record}## Blast radius\n\n`area{number}/**`\n")
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Records")


def transcript(path: Path, megabytes: int) -> Path:
    with open(path, "w") as file:
        file.write(json.dumps({"type": "user", "message": {"content": "fix login"}}) + "\n")
        while file.tell() < megabytes << 20:
            id = str(file.tell())
            use = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": f"cat file{id}"}}
            result = {"type": "tool_result", "tool_use_id": id, "content": "line of output\n" * 150}
            file.write(
                json.dumps(
                    {"type": "assistant", "message": {"id": id, "content": [use], "usage": {"output_tokens": 9}}}
                )
                + "\n"
            )
            file.write(json.dumps({"type": "user", "message": {"content": [result]}}) + "\n")
    return path


def _in_another_python(function, *args):
    """The benchmark's own Python lacks sessionloop. One process runs it many times, which saves the start-ups."""
    code = f"import repos, sys; repos.{function.__name__}(repos.Path(sys.argv[1]), int(sys.argv[2]))"
    subprocess.run(["python", "-c", code, *map(str, args)], cwd=Path(__file__).parent, check=True)


def _sessionloop(repo, *words):
    from sessionloop.__main__ import run

    with contextlib.redirect_stdout(io.StringIO()):
        assert run(["-C", str(repo), *words]) == 0


def add_branches(repo: Path, count: int) -> None:
    """Each changes three files, and has a wrap of its own. The trunk moves on between them."""
    _in_another_python(_add_branches, repo, count)


def _add_branches(repo, count):
    dice = random.Random(2)
    files = git(repo, "ls-files", "src").split()
    for number in range(count):
        for branch in (["main"], ["-c", f"work/{number}"]):
            git(repo, "switch", "-q", *branch)
            for path in dice.sample(files, 3):
                (repo / path).write_text(_source(dice, 20))
            git(repo, "commit", "-qam", "Work")
        _sessionloop(repo, "wrap", "--task", f"Task {number}", "-m", "Half done", "--next", "Test it", "--commit")
    git(repo, "gc", "-q")


def add_pending_files(repo: Path, count: int) -> None:
    """Merged branches that nobody has collected. Of five files, one is a decision and one opens a thread."""
    _in_another_python(_add_pending_files, repo, count)


def _add_pending_files(repo, count):
    for number in range(count // 5):
        git(repo, "switch", "-qc", f"work/{number}", "main")
        _sessionloop(repo, "decide", f"Choice {number}", "--context", "A reason")
        for notes in (
            ["--next", "Go on"],
            ["--blocker", "Review"],
            ["--open", f"Question {number}"],
            ["--complete"],
        ):
            _sessionloop(repo, "wrap", "--task", f"Task {number}", "-m", f"Work on {notes[0]}", *notes)
        git(repo, "add", "-A")
        git(repo, "commit", "-qm", "Notes")
    git(repo, "switch", "-q", "main")
    branches = git(repo, "for-each-ref", "--format=%(refname:short)", "refs/heads/work").split()
    for branch in branches:
        git(repo, "cherry-pick", branch)
    git(repo, "branch", "-qD", *branches)
    git(repo, "gc", "-q")


def add_deploys(repo: Path, count: int) -> None:
    """Copies of the repo's one deploy, up to `count` in all. A shared log gets them as one commit."""
    _in_another_python(_add_deploys, repo, count)


def _add_deploys(repo, count):
    from sessionloop.records.deploys import log, shared

    project = _open_project(repo)
    with log.lock(project):
        log.add(project, [record for records in _repeat_deploy(project, count - 1) for record in records])
        assert not project.config.share_deploys or shared.push(project)
    assert len(list(log.list_deploys(project))) == count


def add_deploy_commits(repo: Path, count: int) -> None:
    """The same on the remote only, and as a team leaves it: one commit for each start, and one for each end."""
    _in_another_python(_add_deploy_commits, repo, count)


def _add_deploy_commits(repo, count):
    from sessionloop.records.deploys import model, sealed, shared

    remote = repo.with_suffix(".git")
    stream = [f"reset {shared.REF}\nfrom {git(remote, 'rev-parse', shared.REF)}".encode()]
    for records in _repeat_deploy(_open_project(repo), count - 1):
        message = b"\n".join(
            [b"chore: record a deploy", b"", sealed.spell_heading(), *map(model.encode, records), b""]
        )
        head = f"commit {shared.REF}\ncommitter A <a@example.invalid> now\n"
        stream.append(b"%sdata %d\n%s\n" % (head.encode(), len(message), message))
    git(remote, "fast-import", "--quiet", "--date-format=now", stdin=b"".join(stream))
    git(remote, "gc", "-q")
    assert int(git(remote, "rev-list", "--count", shared.REF)) == 2 * count


def _repeat_deploy(project, count):
    """Each deploy's start, and then its end with the baseline that it moved."""
    from sessionloop.records.deploys import log
    from sessionloop.records.deploys.model import Answers, DeployState

    [deploy], baselines = log.list_deploys(project), log.read_baselines(project)
    first = int(log.make_id(project).partition("-")[0])
    for order in range(first, first + 2 * count, 2):
        ended = deploy._replace(id=f"{order:017d}-000000")
        yield [ended._replace(state=DeployState.STARTED, exit=None)]
        yield [Answers(f"{order + 1:017d}-000000", deploy.target, baselines), ended]


def _open_project(repo):
    from sessionloop.repo.git import discover
    from sessionloop.repo.project.project import Project

    return Project(discover.find(repo))
