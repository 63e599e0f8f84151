"""The benchmark: `python3 tests/benchmarks/run.py [WORD...]`. docs/security.md has its main rows.

It installs a wheel of this checkout into a scratch folder and times whole processes. The commands of one row
take turns, so that all meet the same load. With words, only the groups whose name holds one are run.
gitleaks and adr-tools are measured if they are on PATH. Peak memory is that of the largest process, git included,
and cannot read below the benchmark's own 16 MB.
"""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import repos
from repos import git

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = 31
_counter = itertools.count()


class Run(NamedTuple):
    """`{n}` in a word or in `stdin` becomes a new number each time, so that no run is a repeat."""

    folder: Path
    command: str
    stdin: str = ""

    @property
    def words(self):
        return self.command.replace("{n}", str(next(_counter))).split()

    def once(self):
        words = self.words
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as said:
            given.write(self.stdin.replace("{n}", str(next(_counter))).encode())
            given.seek(0)
            began = time.perf_counter()
            child = subprocess.Popen(words, cwd=self.folder, stdin=given, stdout=subprocess.DEVNULL, stderr=said)
            _, status, usage = os.wait4(child.pid, 0)
            took = time.perf_counter() - began
            child.returncode = status
            said.seek(0)
            if status:
                sys.exit(f"{self.command} failed: {said.read().decode()}")
        return took * 1000, usage.ru_maxrss / (1024 if sys.platform == "linux" else 1 << 20)


class EditingRun(Run):
    """Twenty files change before each run, so that a backup has all of them to store anew."""

    def once(self):
        for number in range(20):
            with open(self.folder / f"src/d0/f{number}.py", "a") as file:
                file.write(f"    result_{next(_counter)} = update(items)\n")
        return super().once()


class FreshRun(Run):
    """In a new shallow clone of the folder's remote each time, as in CI. The clone is not timed."""

    def once(self):
        clone = self.folder.with_name("fresh")
        shutil.rmtree(clone, ignore_errors=True)
        git(self.folder, "clone", "-q", "--depth=1", self.folder.with_suffix(".git").as_uri(), clone)
        Run(clone, "sessionloop trust --yes --only config").once()
        return Run(clone, self.command).once()


def measure(*runs, rounds=ROUNDS):
    """Each command's fewest milliseconds, and the first one's peak megabytes.

    A shared core flips between two speeds, so two medians can come from different ones, and their ratio with them.
    """
    samples = [[run.once() for run in runs] for _ in range(rounds + 1)][1:]
    return [min(ms for ms, _ in column) for column in zip(*samples, strict=True)], max(row[0][1] for row in samples)


def judge(is_met):
    if is_met:
        return "met"
    return "**missed**"


def row(name, run, times=0, plus=(), rounds=ROUNDS):
    """The target is `times` bare Python, plus some multiple of another command."""
    floors = [Run(run.folder, "python -I -c pass"), *(Run(run.folder, command) for _, command in plus)]
    (took, bare, *others), peak = measure(run, *floors, rounds=rounds)
    most = times * bare + sum(factor * other for (factor, _), other in zip(plus, others, strict=True))
    target = " + ".join([f"{times}", *(f"{factor} `{' '.join(command.split()[:2])}`" for factor, command in plus)])
    verdict = f"{target} = {most:.0f} ms: {judge(took <= most)}" if times else "peer"
    print(f"| {name} | {took:.0f} | {took / bare:.1f} | {peak:.0f} | {verdict} |", flush=True)


def growth(name, small, large, megabytes=150, times=0):
    (took, before, bare), peak = measure(large, small, Run(small.folder, "python -I -c pass"), rounds=5)
    verdict = judge(took <= 12 * before and peak <= megabytes)
    if times:
        verdict += f"; {times}: {judge(took <= times * bare)}"
    print(
        f"| {name} | {took:.0f} | {took / bare:.1f} | {peak:.0f} | "
        f"Ten times the input takes {took / before:.1f} times as long (limit: 12), "
        f"within {megabytes} MB: {verdict} |",
        flush=True,
    )


def prepare(scratch):
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    pip = [scratch / "venv/bin/python", "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True, stderr=subprocess.DEVNULL
    )
    subprocess.run(
        [*pip, "install", *scratch.glob("*.whl"), "pre-commit", "lefthook", "prek"],
        check=True,
        stderr=subprocess.DEVNULL,
    )
    # setuptools leaves a start-up file that would slow bare Python, and so flatter every ratio.
    for path in (scratch / "venv").glob("lib/*/site-packages/*.pth"):
        path.unlink()
    (scratch / ".gitconfig").write_text("[user]\nname = A\nemail = a@example.invalid\n[gc]\nauto = 0\n")
    for name in [name for name in os.environ if name.startswith(("GIT_", "WRAP_", "XDG_"))]:
        del os.environ[name]
    path = os.pathsep.join([str(scratch / "venv/bin"), os.environ["PATH"]])
    os.environ.update(HOME=str(scratch), PATH=path, GIT_CONFIG_NOSYSTEM="1", EDITOR="true", VISUAL="true")


def in_use(scratch, name, files, commits, layout="root"):
    """A repo after `init`, a decision and a wrap, with one commit of work that is not pushed."""
    repo = scratch / name
    if not repo.exists():
        repos.make(repo, files, commits)
        for words in (f"init --{layout}", "decide Postgres --affects billing/**", "wrap -m Began --next Continue"):
            Run(repo, f"sessionloop {words}").once()
        git(repo, "add", "-A")
        git(repo, "commit", "-qm", "Set up")
        git(repo, "push", "-q", "--no-verify")
        (repo / "src/d0/f0.py").write_text("changed = True\n")
        git(repo, "commit", "-qam", "Change")
        time.sleep(1)
        git(repo, "status")
    return repo


def pushing(repo, commits, hook=".git/hooks/pre-push"):
    new, old = git(repo, "rev-parse", "HEAD", f"HEAD~{commits}").split()
    return Run(
        repo,
        f"{hook} {'origin' if commits == 1 else 'other'} url",
        f"refs/heads/main {new} refs/heads/main {old}\n",
    )


def hook(repo, event, transcript):
    payload = {
        "session_id": "s",
        "transcript_path": str(transcript),
        "prompt": "go on",
        "tool_input": {"command": "ls"},
    }
    return Run(repo, f"sessionloop hook claude {event}", json.dumps(payload))


def with_checks(scratch, name, files, commits, layout):
    """The same, with a check and a deploy command in its config. In the team layout, the work is on a branch."""
    repo = in_use(scratch, name, files, commits, layout)
    with open(repo / ".sessionloop/config.yaml", "a") as config:
        config.write("checks:\n  replicas: echo 3\ndeploy_commands: [helm upgrade]\n")
    Run(repo, "sessionloop trust --yes").once()
    git(repo, "commit", "-qam", "Add a check")
    git(repo, "push", "-q", "--no-verify")
    if layout == "team":
        git(repo, "switch", "-qc", "work")
    Run(repo, "sessionloop wrap -m Checked --next Continue --commit").once()
    git(repo, "push", "-qu", "--no-verify", "origin", "HEAD")
    (repo / "src/d0/f0.py").write_text("changed = 2\n")
    git(repo, "commit", "-qam", "Change")
    return repo


def against_gitleaks(name, repo, commits, times=0, rounds=ROUNDS):
    """The pre-push hook. gitleaks scans the same commits."""
    if shutil.which("gitleaks") is None:
        row(name, pushing(repo, commits), times, rounds=rounds)
        return
    scan = Run(repo, f"gitleaks detect --log-opts=HEAD~{commits}..HEAD")
    (took, peer, bare), peak = measure(pushing(repo, commits), scan, Run(repo, "python -I -c pass"), rounds=rounds)
    verdict = f"under gitleaks' {peer / bare:.1f}: {judge(took < peer)}"
    if times:
        verdict = f"{times}: {judge(took <= times * bare)}; {verdict}"
    print(f"| {name} | {took:.0f} | {took / bare:.1f} | {peak:.0f} | {verdict} |", flush=True)


def daily(scratch):
    talk = repos.transcript(scratch / "talk.jsonl", 20)
    for layout in ("root", "team"):
        repo = with_checks(scratch, f"daily-{layout}", 100, 50, layout)
        against_gitleaks(f"pre-push hook, 1 commit, {layout}", repo, 1, 6.5)
        for event in ("prompt", "shell"):
            row(f"{event} hook, {layout}", hook(repo, event, talk), 1.8)
        targets = {"status": 8, "catchup --no-verify": 11, "drift": 10, "wrap -m {n}": 15, "decide {n}": 15}
        for words, times in targets.items():
            row(f"`{words.split()[0]}`, {layout}", Run(repo, f"sessionloop {words}"), times)
    light = with_checks(scratch, "light", 100, 50, "root")
    repos.add_small_commits(light, 1000)
    against_gitleaks("pre-push hook, 1,000 small commits", light, 1000, 11.5)
    long = with_checks(scratch, "long", 1000, 1100, "root")
    against_gitleaks("pre-push hook, 1,000 larger commits", long, 1000, 11.5, rounds=7)
    row("`git log -p` of the same commits", Run(long, "git log -p -U0 HEAD~1000.."), rounds=7)


def profile(scratch):
    """A second table: where the time goes, in times bare Python."""
    repo = with_checks(scratch, "profiled", 100, 50, "root")
    large = with_checks(scratch, "profiled-large", 100, 50, "root")
    repos.fill_records(large, 10_000)
    runs = {
        "pre-push hook": pushing(repo, 1, "sessionloop hook git pre-push"),
        "prompt hook": hook(repo, "prompt", ""),
        "`catchup`": Run(repo, "sessionloop catchup"),
        "`wrap`": Run(repo, "sessionloop wrap -m {n}"),
        "`decide`": Run(repo, "sessionloop decide {n}"),
        "`catchup`, 10,000": Run(large, "sessionloop catchup"),
        "`decide`, 10,000": Run(large, "sessionloop decide {n}"),
    }
    print("\n| Work | Libraries | Our modules | Patterns | Programs | The job |\n|---|" + "--:|" * 5)
    launcher = Path(__file__).with_name("phases.py")
    for name, run in runs.items():
        timed = run._replace(command=run.command.replace("sessionloop", f"python -P {launcher}", 1))
        samples = [measure_phases(timed) for _ in range(12)][1:]
        shares = [f"{statistics.median(column):.1f}" for column in zip(*samples, strict=True)]
        print(f"| {name} | {' | '.join(shares)} |", flush=True)


def measure_phases(run):
    bare, _ = Run(run.folder, "python -I -c pass").once()
    ended = subprocess.run(run.words, cwd=run.folder, input=run.stdin, capture_output=True, text=True, check=True)
    return [took / bare for took in json.loads(ended.stderr.rpartition("\n")[2]).values()]


def small(scratch):
    repo = in_use(scratch, "small", 100, 50)
    for flag in ("--version", "--help"):
        row(f"`{flag}`", Run(repo, f"sessionloop {flag}"), 6)
    row("stop hook", hook(repo, "stop", repos.transcript(scratch / "talk.jsonl", 20)), 8, [(1, "git status")])


def backups(scratch):
    """A wrap with 20 dirty files that each gain a line before every run, against one with its backup cut out."""
    launcher = Path(__file__).with_name("launch.py")
    pair = {choice: in_use(scratch, f"backups-{choice}", 100, 50) for choice in ("with", "without")}
    runs = [EditingRun(repo, f"python -P {launcher} {choice} wrap -m {{n}}") for choice, repo in pair.items()]
    (took, without, bare), peak = measure(*runs, Run(pair["with"], "python -I -c pass"), rounds=3 * ROUNDS)
    verdict = judge(took <= 1.1 * without)
    print(
        f"| `wrap` with a backup of 20 dirty files | {took:.0f} | {took / bare:.1f} | {peak:.0f} | "
        f"{took / without - 1:.1%} more than the {without:.0f} ms without it (limit: a tenth): {verdict} |",
        flush=True,
    )


class PlainPush(EditingRun):
    """The edits are committed first, which is not timed."""

    def once(self):
        EditingRun(self.folder, "git commit -qam Work").once()
        return Run(*self).once()


def sending(scratch):
    """Against the same wrap that sends nothing, and a push of the same edits. The remote is a local folder."""
    sender, wrapper, gated, ungated = (in_use(scratch, f"sending{number}", 100, 50) for number in range(4))
    (took, wrap, *pushes, bare), peak = measure(
        EditingRun(sender, "sessionloop wrap -m {n} --send"),
        EditingRun(wrapper, "sessionloop wrap -m {n}"),
        PlainPush(gated, "git push -q"),
        PlainPush(ungated, "git push -q --no-verify"),
        Run(sender, "python -I -c pass"),
    )
    with_gate, without = (f"{wrap + 2 * push:.0f} ms: {judge(took <= wrap + 2 * push)}" for push in pushes)
    print(
        f"| `wrap --send`, 20 dirty files | {took:.0f} | {took / bare:.1f} | {peak:.0f} | "
        f"1 `wrap` + 2 `git push`: with the push gate {with_gate}; with no hook {without} |",
        flush=True,
    )


class CommittingRun(Run):
    """A commit comes before each run, and is not timed."""

    def once(self):
        git(self.folder, "commit", "-qm", "Work", "--allow-empty")
        time.sleep(0.1)
        return super().once()


def editing(repo, path, kind=Run):
    payload = {"session_id": "s", "cwd": str(repo), "tool_input": {"file_path": str(repo / path)}}
    return kind(repo, "sessionloop hook claude edit", json.dumps(payload))


def edits(scratch):
    """The edit hook with nothing to say. Each run is on a new file, so that none is a repeat."""
    few = in_use(scratch, "edits-few", 100, 50)
    many = in_use(scratch, "edits-many", 1000, 50)
    repos.add_branches(many, 20)
    repos.fill_facts(many, decisions=1000, wraps=9000)
    git(many, "worktree", "add", "-q", scratch / "edits-other", "work/0")
    folder = in_use(scratch, "edits-folder", 100, 50)
    repos.fill_record_folder(folder, 1000)
    for repo in (many, folder):
        run = editing(repo, "area7/first.py")
        assert "Reason 7" in subprocess.check_output(run.words, input=run.stdin, text=True)
    large = "1,000 decisions, 9,000 wraps, 20 branches"
    cases = (
        ("edit hook, nothing to say", few, "src/d0/new{n}.py"),
        (f"edit hook, nothing to say, {large}", many, "src/d0/new{n}.py"),
        ("the same, on files whose decision it has told", many, "area7/new{n}.py"),
        ("edit hook, nothing to say, 1,000 decisions in a file each", folder, "src/d0/new{n}.py"),
    )
    for name, repo, path in cases:
        time.sleep(0.1)
        row(name, editing(repo, path), 3.5)
    for name, repo in (("a small repo", few), (large, many)):
        run = editing(repo, "src/d0/new{n}.py", CommittingRun)
        (took, bare), peak = measure(run, Run(repo, "python -I -c pass"), rounds=7)
        print(f"| edit hook, first after a commit, {name} | {took:.0f} | {took / bare:.1f} | {peak:.0f} | |")


def crowd(scratch):
    """A checkpoint among 50,000 untracked files, against one in a small repo. The first has nothing to reuse."""
    few, many = (in_use(scratch, name, 100, 50) for name in ("uncrowded", "crowded"))
    repos.add_untracked_files(many, 50_000)
    runs = [EditingRun(repo, "sessionloop checkpoint -m {n}") for repo in (many, few)]
    first, first_peak = runs[0].once()
    (took, before, bare), peak = measure(*runs, Run(few, "python -I -c pass"), rounds=7)
    verdict = judge(took < 5 * before and max(peak, first_peak) < 100)
    print(
        f"| `checkpoint`, 50,000 untracked files | {took:.0f} | {took / bare:.1f} | {peak:.0f} | "
        f"{took / before:.1f} times a small repo's (limit: 5, within 100 MB): {verdict}; "
        f"the first takes {first:.0f} ms and {first_peak:.0f} MB |",
        flush=True,
    )


def turns(scratch):
    """The stop hook on 20 dirty files that stay as they are, against one with its backup cut out."""
    launcher = Path(__file__).with_name("launch.py")
    runs = []
    for choice in ("with", "without"):
        repo = in_use(scratch, f"turns-{choice}", 100, 50)
        stop = hook(repo, "stop", "")
        stop = stop._replace(command=stop.command.replace("sessionloop", f"python -P {launcher} {choice}"))
        EditingRun(*stop).once()
        runs.append(stop)
    (took, without, bare), peak = measure(*runs, Run(repo, "python -I -c pass"), rounds=3 * ROUNDS)
    print(
        f"| stop hook, 20 dirty files, unchanged | {took:.0f} | {took / bare:.1f} | {peak:.0f} | "
        f"{took / without - 1:.1%} more than the {without:.0f} ms without backups (limit: a tenth): "
        f"{judge(took <= 1.1 * without)} |",
        flush=True,
    )
    (took, bare), peak = measure(EditingRun(*runs[0]), Run(repo, "python -I -c pass"))
    print(f"| stop hook, 20 dirty files, all changed | {took:.0f} | {took / bare:.1f} | {peak:.0f} | |", flush=True)


def teams(scratch):
    """Each against the catch-up of a small repo in the same layout."""
    for layout in ("root", "team"):
        small = Run(in_use(scratch, f"few-{layout}", 100, 50, layout), "sessionloop catchup")
        many = in_use(scratch, f"branches-{layout}", 1000, 50, layout)
        repos.add_branches(many, 200)
        row(f"`status`, 200 branches, {layout}", Run(many, "sessionloop status"), 30, rounds=11)
    against_small("`catchup`, one of 200 branches", Run(many, "sessionloop catchup"), small)
    uncollected = in_use(scratch, "uncollected", 100, 50, "team")
    repos.add_pending_files(uncollected, 1000)
    against_small("`catchup`, 1,000 uncollected files", Run(uncollected, "sessionloop catchup"), small)


def against_small(name, large, small):
    (took, before, bare), peak = measure(large, small, Run(small.folder, "python -I -c pass"), rounds=11)
    verdict = judge(took <= 3 * before and peak < 100)
    print(
        f"| {name} | {took:.0f} | {took / bare:.1f} | {peak:.0f} | "
        f"{took / before:.1f} times a small repo's `catchup` (limit: 3, within 100 MB): {verdict} |",
        flush=True,
    )


def peers(scratch):
    repo = repos.make(scratch / "peers", 100, 50)
    (repo / "src/d0/f0.py").write_text("changed = True\n")
    local = {"id": "none", "name": "none", "entry": "true", "language": "system", "stages": ["pre-push"]}
    (repo / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [{"repo": "local", "hooks": [local]}]}))
    (repo / "lefthook.yml").write_text("pre-push:\n  commands:\n    none:\n      run: 'true'\n")
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Change")
    # lefthook's package starts its binary through Python.
    [binary] = (path for path in (scratch / "venv").glob("lib/*/site-packages/lefthook/bin/*/lefthook"))
    os.environ["LEFTHOOK_BIN"] = str(binary)
    installs = {
        "pre-commit": "install -t pre-push",
        "prek": "install -f -t pre-push",
        "lefthook": "install --force",
    }
    for name, install in installs.items():
        Run(repo, f"{name} {install}").once()
        row(f"{name}, an empty hook", pushing(repo, 1))
    if shutil.which("adr"):
        Run(repo, "adr init").once()
        row("`adr new`", Run(repo, "adr new Choice {n}"))


def large(scratch):
    repo = in_use(scratch, "large", 50_000, 5_000)
    row(
        "pre-push hook, 1,000 commits, 50,000 files",
        pushing(repo, 1000),
        8,
        [(1.5, "git log -p -U0 HEAD~1000.."), (1, "git status")],
        7,
    )
    row("stop hook, 50,000 files", hook(repo, "stop", ""), 8, [(1, "git status")], 7)
    for words in ("catchup --no-verify", "drift", "wrap -m {n}"):
        row(
            f"`{words.split(' -m')[0]}`, 50,000 files",
            Run(repo, f"sessionloop {words}"),
            18,
            [(2, "git status")],
            7,
        )
    floors = [(2, "git status"), (1, "git grep -nIwE TODO|FIXME|XXX|HACK")]
    row("`open-loops`, 50,000 files", Run(repo, "sessionloop open-loops"), 18, floors, 7)
    growth(
        "`wrap`, 50,000 files and 5,000 commits",
        *(Run(one, "sessionloop wrap -m {n}") for one in (in_use(scratch, "tenth", 5000, 500), repo)),
    )


def records(scratch):
    pair = [in_use(scratch, f"records{entries}", 100, 50) for entries in (1000, 10_000)]
    for repo, entries in zip(pair, (1000, 10_000), strict=True):
        repos.fill_records(repo, entries)
    for words, times in (("catchup", 20), ("wrap -m {n}", 0), ("decide {n}", 25)):
        runs = [Run(repo, f"sessionloop {words}") for repo in pair]
        growth(f"`{words.split()[0]}`, 10,000 decisions and entries", *runs, 80, times)
    talks = [repos.transcript(scratch / f"talk{size}.jsonl", size) for size in (20, 200)]
    growth(
        "`wrap --deferred`, 200 MB transcript",
        *(Run(pair[0], f"sessionloop wrap --deferred --transcript {talk}") for talk in talks),
        100,
    )
    row("prompt hook, 200 MB transcript", hook(pair[0], "prompt", talks[1]), 4)
    with open(pair[0] / "huge.txt", "wb") as file:
        for _ in range(200):
            file.write(b"some text in a very large file\n" * 34_000)
    git(pair[0], "add", "huge.txt")
    git(pair[0], "commit", "-qm", "Huge")
    [took], peak = measure(pushing(pair[0], 1), rounds=1)
    verdict = judge(peak < 100)
    print(f"| pre-push hook, a 200 MB file | {took:.0f} | | {peak:.0f} | 100 MB: {verdict} |")


def folders(scratch):
    repo = in_use(scratch, "folder", 100, 50)
    repos.fill_record_folder(repo, 2000)
    Run(repo, "sessionloop wrap -m Began --next Continue --commit").once()
    row("`catchup`, 2,000 decisions in a file each", Run(repo, "sessionloop catchup"), 25, rounds=11)


def timeline(scratch):
    repo = repos.make(scratch / "timeline", 1000, 5000)
    repos.fill_timeline(repo, wraps=9000, decisions=1000)
    for words in ("log --search parse_token", "why src/d0/f7.py", "why src/d0"):
        (took, bare), peak = measure(Run(repo, f"sessionloop {words}"), Run(repo, "python -I -c pass"), rounds=11)
        verdict = judge(took <= 40 * bare and peak < 150)
        print(
            f"| `{words}`, 10,000 entries and 5,000 commits | {took:.0f} | {took / bare:.1f} | {peak:.0f} | "
            f"40 = {40 * bare:.0f} ms, within 150 MB: {verdict} |",
            flush=True,
        )


def deployed(scratch, name, is_shared):
    """A repo with one deploy, which has moved its one observation. Production is a link beside it."""
    repo = in_use(scratch, name, 100, 50)
    (scratch / f"{name}.live").symlink_to("nothing")
    with open(repo / ".sessionloop/config.yaml", "a") as config:
        config.write(f"checks:\n  release: readlink ../{name}.live\ntargets:\n  prod: {{}}\n")
        config.write("share_deploys: true\n" * is_shared)
    git(repo, "commit", "-qam", "Add a target")
    for words in ("trust --yes", "wrap -m Checked --next Continue --commit"):
        Run(repo, f"sessionloop {words}").once()
    git(repo, "push", "-q", "--no-verify")
    releasing(repo).once()
    return repo


def releasing(repo):
    return Run(repo, f"sessionloop drift --target prod -- ln -sfn release-{{n}} ../{repo.name}.live")


def deploys(scratch):
    """Each logged deploy has moved the observation. The timed runs add to both logs, so there are few."""
    sizes = (10_000, 10)
    for kind in ("local", "shared"):
        pair = [deployed(scratch, f"deploys-{kind}-{size}", kind == "shared") for size in sizes]
        for repo, size in zip(pair, sizes, strict=True):
            repos.add_deploys(repo, size)
        idle = [Run(repo, "sessionloop drift --target prod -- true") for repo in pair]
        against_ten(f"deploy gate, 10,000 {kind} deploys", *idle, limit=1.5)
        against_ten("the same, when it moves a baseline", *map(releasing, pair), limit=1.5)
    pair = [deployed(scratch, f"deploys-commits-{size}", True) for size in sizes]
    for repo, size in zip(pair, sizes, strict=True):
        repos.add_deploy_commits(repo, size)
    first = [FreshRun(repo, "sessionloop drift --checks-only --target prod -- true") for repo in pair]
    against_ten("a fresh clone's first gate, 10,000 shared deploys in 20,000 commits", *first)


def against_ten(name, many, ten, limit=0):
    (took, before, bare), peak = measure(many, ten, Run(ten.folder, "python -I -c pass"), rounds=9)
    verdict = f" (limit: {limit}): {judge(took <= limit * before)}" if limit else ""
    print(
        f"| {name} | {took:.0f} | {took / bare:.1f} | {peak:.0f} | "
        f"{took / before:.2f} times the {before:.0f} ms with ten{verdict} |",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        print("| Work | ms | Times bare Python | Peak MB | Target, in times bare Python |\n|---|--:|--:|--:|---|")
        for group in (
            daily,
            small,
            backups,
            sending,
            crowd,
            turns,
            edits,
            teams,
            peers,
            large,
            records,
            folders,
            timeline,
            deploys,
            profile,
        ):
            if any(word in group.__name__ for word in sys.argv[1:] or [""]):
                group(Path(folder))
