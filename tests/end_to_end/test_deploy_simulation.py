"""Three clones and CI deploy to two targets, at random. SESSIONLOOP_TEST_SEEDS=N tries more seeds.

A seed also picks the layout, and whether staging is `scratch`.
The model asks only git and the files that stand for production, and never the gate, what the answer should be.
Each piece of work adds a file of its own under work/, so a commit has a piece exactly if it has that file.
"""

import itertools
import os
import random
import shutil
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pytest

from tests.end_to_end.layouts.helpers import WAYS_TO_MERGE, merge
from tests.safety.deploy.shop import TARGETS as SHOP_TARGETS
from tests.safety.deploy.shop import Shop

STEPS = 45
LAYOUTS = ("root", "team", "private")
TARGETS = ("prod", "staging")
OBSERVATIONS = ("release", "replicas")
CONFIG = """\
checks:
  release: cat ../$STAGE/release
  replicas: cat ../$STAGE/replicas
  health: {run: grep -q ok ../$STAGE/health, compare: exit}
targets:
  prod: {env: {STAGE: prod}, commands: [./deploy.sh prod]}
  staging: {env: {STAGE: staging}, commands: [./deploy.sh staging], scratch: %s}
share_deploys: true
"""
DEPLOY = """\
#!/bin/sh
echo "$STAGE $2" >> ../runs
[ "$3" = fails-early ] || echo "$2" > ../$STAGE/release
[ "$3" != scales ] || echo "$2" > ../$STAGE/replicas
case $3 in fails-*) exit 7;; esac
"""
# What a deploy that succeeds changes in production.
MOVES = {"works": ("release",), "scales": OBSERVATIONS}
ENDINGS = ["works"] * 7 + ["scales"] * 3 + ["fails-early", "fails-late"]


class Run(NamedTuple):
    target: str
    release: str
    commit: str
    work: frozenset
    author: str
    ending: str
    override: str


class Baseline(NamedTuple):
    """A clone must see it if it is in the log, if it has the commit with `piece`, or if `place` is its own.

    Any other clone is free to see it or not.
    """

    value: str
    is_logged: bool = False
    piece: str = ""
    place: tuple = ()


class Verdict(NamedTuple):
    """With no reason and no doubt, the deploy must run."""

    reasons: set
    doubts: set


def list_work(clone, commit="HEAD"):
    return frozenset(clone.git("ls-tree", "--name-only", commit, "work/").split())


def has_commit(repo, commit):
    return repo.run("git", "cat-file", "-e", commit).exit_code == 0


class Model:
    """What is true of production, and what the gate therefore has to say."""

    def __init__(self, folder, remote, first, scratch):
        self.folder, self.remote, self.scratch = folder, remote, scratch
        self.runs = []
        self.waivers = []
        self.baselines = {}
        for target in TARGETS:
            (folder / target).mkdir()
            self.write(target, "health", "ok")
            for check in OBSERVATIONS:
                self.write(target, check, "first")
                self.baselines[target, check] = [Baseline("first", place=(first, "main"))]

    def read(self, target, check):
        """None during an outage."""
        path = self.folder / target / check
        return path.read_text().strip() if path.exists() else None

    def write(self, target, check, value):
        (self.folder / target / check).write_text(f"{value}\n")

    def find_live(self, target):
        return next((run for run in reversed(self.runs) if run.target == target and run.ending in MOVES), None)

    def judge(self, clone, target, is_ci):
        verdict = Verdict(set(), set())
        if self.read(target, "health") != "ok":
            verdict.reasons.add("health")
        for check in OBSERVATIONS:
            possible, now = self.list_possible_baselines(clone, target, check), self.read(target, check)
            if possible != {now}:
                (verdict.doubts if now in possible else verdict.reasons).add(check)
        if not is_ci and clone.run("git", "rev-list", "HEAD..@{upstream}").stdout:
            verdict.reasons.add("upstream")
        if not self.remote.path.exists():
            verdict.reasons.add("log")
        elif target not in self.scratch:
            head = clone.git("rev-parse", "HEAD")
            if not self.remote.run("git", "branch", "--contains", head).stdout:
                verdict.reasons.add("unpushed")
            self.judge_live(clone, target, verdict)
        return verdict

    def judge_live(self, clone, target, verdict):
        live, work = self.find_live(target), list_work(clone)
        if live is None:
            return
        if live.work <= work and (has_commit(self.remote, live.commit) or has_commit(clone, live.commit)):
            return
        waivers = [who for who, commit, instead in self.waivers if commit == live.commit and instead <= work]
        if (clone, target) not in waivers:
            is_waived_elsewhere = any(place == target for _, place in waivers)
            (verdict.doubts if is_waived_elsewhere else verdict.reasons).add("live")

    def list_possible_baselines(self, clone, target, check):
        """The newest that the clone must see, and all that are newer."""
        possible = set()
        for baseline in reversed(self.baselines[target, check]):
            possible.add(baseline.value)
            # Without the remote, a clone cannot know how new its copy of the log is.
            if self.remote.path.exists() and (baseline.is_logged or self.must_see(clone, baseline)):
                break
        return possible

    def must_see(self, clone, baseline):
        if baseline.piece:
            return any(baseline.piece in list_work(clone, tip) for tip in ("HEAD", "main", "origin/main"))
        return baseline.place in [(clone, "main"), (clone, clone.git("branch", "--show-current"))]

    def record(self, run, verdict):
        self.runs.append(run)
        for check in MOVES.get(run.ending, ()):
            if check not in verdict.reasons:
                is_sure = not (run.override and check in verdict.doubts)
                self.baselines[run.target, check].append(Baseline(self.read(run.target, check), is_sure))


class Simulation:
    def __init__(self, seed, first, remote, folder, set_clock):
        self.dice = random.Random(seed)
        self.layout = LAYOUTS[seed % len(LAYOUTS)]
        self.remote, self.folder, self.set_clock = remote, folder, set_clock
        self.model = Model(folder, remote, first, scratch=["staging"] if seed % 2 else [])
        self.time = datetime(2026, 3, 1, tzinfo=UTC)
        self.numbers = itertools.count(1000)
        self.outcomes = Counter()
        self.set_up(first)
        self.clones = [first, self.join("ben"), self.join("cy")]
        self.forge = self.join("forge")

    def set_up(self, first):
        first.git("config", "user.name", first.path.name)
        first.write("deploy.sh", DEPLOY, mode=0o755)
        first.config(CONFIG % str(bool(self.model.scratch)).lower())
        first.commit("Set up")
        self.call(first, "init", f"--{self.layout}", "--no-hooks")
        self.call(first, "trust", "--yes")
        first.commit("Choose a layout")
        self.wrap(first)
        self.push(first)
        for target in TARGETS:
            assert self.try_gate(first, target, ending="scales") == set()

    def join(self, name):
        clone = self.remote.clone(self.folder / name)
        clone.git("config", "user.name", name)
        self.call(clone, "init", f"--{self.layout}", "--no-hooks")
        self.call(clone, "trust", "--yes")
        return clone

    def run(self, clone, *words):
        self.time += timedelta(seconds=self.dice.choice([1, 60, 40_000]))
        self.set_clock(self.time.isoformat())
        self.tell(clone, "sessionloop", *words)
        return clone.sessionloop(*words)

    def call(self, clone, *words):
        result = self.run(clone, *words)
        assert result.exit_code == 0, result.output
        return result

    def tell(self, clone, *words):
        """pytest shows the story of a run that fails."""
        print(f"{clone.path.name}:", *words)

    def step(self):
        in_git = [self.commit, self.commit, self.push, self.pull, self.branch, self.land, self.land, self.revise]
        in_production = [self.change_by_hand, self.lose_service, self.lose_remote]
        deploys = [self.deploy] * 4 + [self.ship] * 5 + [self.deploy_from_ci] * 2
        actions = [*in_git, *in_production, *deploys, self.wrap, self.wrap, self.check_records]
        self.dice.choice(actions)(self.dice.choice(self.clones))

    def commit(self, clone):
        piece = f"work/{next(self.numbers)}.py"
        self.tell(clone, "commits", piece)
        clone.commit(f"Add {piece}", {piece: f"value = {self.dice.random()}\n"})
        return piece

    def revise(self, clone):
        """A later commit on the trunk rewrites an earlier piece, which undoes no deploy."""
        self.forge.git("pull", "-q", "--ff-only")
        for piece in sorted(list_work(self.forge))[-2:]:
            self.forge.write(piece, f"value = {self.dice.random()}\n")
        self.commit(self.forge)
        self.forge.git("push", "-q")

    def wrap(self, clone):
        self.call(clone, "wrap", "-m", f"Day {next(self.numbers)}", "--next", "Go on")
        if clone.git("status", "--porcelain"):
            clone.commit("Wrap")

    def pull(self, clone):
        way = self.dice.choice(["--rebase", "--no-rebase"])
        if clone.git("branch", "--show-current") != "main":
            way = "--no-rebase"
        self.tell(clone, "pulls main", way)
        clone.git("pull", "-q", "--no-edit", way, "origin", "main")

    def push(self, clone):
        if clone.git("branch", "--show-current") == "main":
            self.pull(clone)
        self.tell(clone, "pushes")
        clone.git("push", "-qu", "origin", "HEAD")

    def branch(self, clone):
        """Begin a branch, or go to and fro between it and main."""
        others = clone.git("branch", "--format=%(if)%(HEAD)%(then)%(else)%(refname:short)%(end)").split()
        if others:
            self.tell(clone, "switches to", others[0])
            clone.git("switch", "-q", others[0])
            return
        self.tell(clone, "begins a branch")
        clone.git("switch", "-q", "--no-track", "-c", f"topic-{next(self.numbers)}", "origin/main")
        self.commit(clone)

    def land(self, clone):
        if clone.git("branch", "--show-current") == "main":
            self.branch(clone)
            return
        branch, way = clone.git("branch", "--show-current"), self.dice.choice(WAYS_TO_MERGE)
        self.push(clone)
        self.tell(self.forge, "lands", branch, "by", way)
        self.forge.git("pull", "-q", "--ff-only")
        merge(self.forge, f"origin/{branch}", way)
        self.forge.git("push", "-q", "origin", "main", f":{branch}")
        clone.git("switch", "-q", "main")
        clone.git("branch", "-qD", branch)
        self.pull(clone)

    def change_by_hand(self, clone):
        """Someone may wrap, or try the gate, before the change is put back or left."""
        target, check = self.dice.choice(TARGETS), self.dice.choice(OBSERVATIONS)
        before = self.model.read(target, check)
        self.tell(clone, "changes", check, "of", target, "by hand")
        self.model.write(target, check, f"hand-{next(self.numbers)}")
        self.wrap(clone)
        self.try_gate(clone, target)
        if self.dice.random() < 0.3:
            self.tell(clone, "puts it back")
            self.model.write(target, check, before)

    def lose_service(self, clone):
        target, checks = (
            self.dice.choice(TARGETS),
            self.dice.choice([["health"], ["replicas", "health"], ["replicas"]]),
        )
        self.tell(clone, "sees an outage of", *checks, "on", target)
        for check in checks:
            (self.folder / target / check).rename(self.folder / target / f"{check}.away")
        self.wrap(clone)
        self.try_gate(clone, target, override=self.dice.random() < 0.3)
        for check in checks:
            (self.folder / target / f"{check}.away").rename(self.folder / target / check)

    def lose_remote(self, clone):
        target = self.dice.choice(TARGETS)
        self.tell(clone, "sees an outage of the remote")
        self.remote.path.rename(self.folder / "away.git")
        self.dice.choice([self.commit, self.wrap])(clone)
        self.try_gate(clone, target, override=self.dice.random() < 0.4)
        (self.folder / "away.git").rename(self.remote.path)
        # This gate also sends what the remote has missed.
        self.try_gate(clone, target)

    def ship(self, clone):
        """As a careful person does it."""
        self.pull(clone)
        self.push(clone)
        self.deploy(clone)

    def deploy(self, clone):
        target = self.dice.choice(TARGETS)
        objections = self.try_gate(clone, target)
        if not objections or self.dice.random() < 0.15:
            return
        if self.dice.random() < 0.25:
            self.try_gate(clone, target, override=True)
            return
        for check in sorted(objections.intersection(OBSERVATIONS)):
            self.accept(clone, target, check)
        self.pull(clone)
        self.push(clone)
        if "live" in self.try_gate(clone, target) and self.dice.random() < 0.6:
            self.accept_live(clone, target)
            self.try_gate(clone, target)

    def accept(self, clone, target, check):
        self.call(clone, "drift", "--target", target, "--accept", check, "--reason", "Meant")
        baseline = Baseline(self.model.read(target, check))
        if self.layout == "private":
            baseline = baseline._replace(place=(clone, clone.git("branch", "--show-current")))
        else:
            baseline = baseline._replace(piece=self.commit(clone))
        self.model.baselines[target, check].append(baseline)

    def accept_live(self, clone, target):
        self.call(clone, "drift", "--target", target, "--accept", "live")
        self.model.waivers.append(((clone, target), self.model.find_live(target).commit, list_work(clone)))
        if clone.git("status", "--porcelain"):
            clone.commit("Accept")
            self.push(clone)

    def deploy_from_ci(self, _):
        ci = self.remote.clone(self.folder / "ci", "--depth=1")
        ci.git("config", "user.name", "ci")
        self.call(ci, "trust", "--yes", "--only", "config")
        self.try_gate(ci, self.dice.choice(TARGETS), is_ci=True)
        shutil.rmtree(ci.path)

    def try_gate(self, clone, target, *, override=False, is_ci=False, ending=""):
        """The names of the rows that refused it."""
        verdict = self.model.judge(clone, target, is_ci)
        release = f"release-{next(self.numbers)}"
        ending = ending or self.dice.choice(ENDINGS)
        reason = f"Incident {next(self.numbers)}" if override else ""
        flags = ["--checks-only", "--target", target] * is_ci + ["--override", reason] * override
        head, work = clone.git("rev-parse", "HEAD"), list_work(clone)
        result = self.run(clone, "drift", *flags, "--", "./deploy.sh", target, release, ending)
        has_run = f"{target} {release}" in self.list_real_runs()
        print(f"  {'ran' if has_run else 'refused'} at {head[:7]}; the model says {verdict}")
        assert clone.git("status", "--porcelain") == ""
        if has_run:
            assert override or not verdict.reasons, f"it ran in spite of {verdict.reasons}\n{result.output}"
            assert result.exit_code == (0 if ending in MOVES else 7), result.output
            self.model.record(Run(target, release, head, work, clone.path.name, ending, reason), verdict)
            self.outcomes["overridden" if override else "in doubt" if verdict.doubts else "ran"] += 1
            return set()
        assert not override and (verdict.reasons or verdict.doubts), f"a false alarm\n{result.output}"
        assert result.exit_code in (1, 3), result.output
        self.outcomes["refused" if verdict.reasons else "in doubt"] += 1
        return self.check_objections(clone, target, flags, verdict)

    def check_objections(self, clone, target, flags, verdict):
        """One true reason must not hide a false alarm, nor a reason that was missed."""
        rows = clone.sessionloop("drift", "--dry-run", "--json", *flags, "--", "./deploy.sh", target).json["drift"]
        objections = {row["name"] for row in rows if row["verdict"] not in ("matched", "expected")}
        if "log" in verdict.reasons:
            assert "log" in objections, rows
        else:
            assert verdict.reasons <= objections <= verdict.reasons | verdict.doubts, rows
        return objections

    def list_real_runs(self):
        path = self.folder / "runs"
        return path.read_text().splitlines() if path.exists() else []

    def check_records(self, clone):
        runs = self.model.runs
        assert self.list_real_runs() == [f"{run.target} {run.release}" for run in runs]
        shown = self.call(clone, "status", "--fetch", "--json").json["deploys"]
        live = map(self.model.find_live, TARGETS)
        assert sorted((one["target"], one["commit"], one["author"]) for one in shown) == [
            (run.target, run.commit, run.author) for run in live
        ]
        entries = [entry for entry in clone.json("log")["entries"] if entry["kind"] == "deploy"]
        assert len(entries) == len(runs)
        for entry, run in zip(entries, reversed(runs), strict=True):
            outcome = "succeeded" if run.ending in MOVES else "failed with exit 7"
            facts = (run.target, run.release, run.commit[:7], outcome, run.override)
            assert all(fact in entry["title"] + entry["text"] for fact in facts), (entry, run)
        loops = [loop["text"] for loop in clone.json("open-loops")["loops"] if loop["kind"] == "override"]
        reasons = [run.override for run in runs if run.override]
        assert len(loops) == len(reasons) and all(reason in "\n".join(loops) for reason in reasons)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SESSIONLOOP_TEST_SEEDS", "3"))))
def test_the_gate_stops_each_bad_deploy_and_no_good_one(repo, remote, tmp_path, at, seed):
    simulation = Simulation(seed, repo, remote, tmp_path, at)
    for _ in range(STEPS):
        simulation.step()
    for clone in simulation.clones:
        simulation.check_records(clone)

    outcomes = simulation.outcomes
    print(outcomes)
    assert min(outcomes["ran"], outcomes["refused"]) >= max(5, outcomes.total() / 6)
    assert outcomes["in doubt"] <= outcomes.total() / 5


def test_status_answers_while_main_has_diverged_and_branches_fork_from_different_commits(repo, teammate):
    """Seeds 13, 14, 22 and 31 lead here."""
    repo.commit("Not pushed", {"mine.py": "mine = 1\n"})
    for branch in ("early", "late"):
        teammate.commit("Landed", {f"before-{branch}.py": f"{branch} = 1\n"})
        teammate.git("push", "-q")
        repo.git("fetch", "-q")
        repo.git("switch", "-q", "--no-track", "-c", branch, "origin/main")
        repo.commit("Work", {f"{branch}.py": f"{branch} = 2\n"})
    assert repo.json("status")["overlaps"] == []


def test_an_amend_that_takes_out_what_is_live_is_refused(repo, tmp_path):
    shop = Shop.open(repo, tmp_path, SHOP_TARGETS)
    shop.commit("Hotfix", {"app.py": "print('hello')\ncheck_permission()\n", "notes.txt": "A hotfix\n"})
    assert shop.deploy().exit_code == 0
    shop.git("checkout", "-q", "HEAD~", "--", "app.py")
    shop.git("commit", "-q", "--amend", "--no-edit")
    assert shop.objections() == {"live": "concerning"}
